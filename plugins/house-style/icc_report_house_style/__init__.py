"""An example of a house style: a rule on the length of stems, and a chapter on the coverage of topics.

The logo and the colours are in the templates folder.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report import Analysis, Cutoffs, Flag, Interpreter, ItemAnalysis, Section, Verdict, hookimpl

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def reading_load(result: ItemAnalysis) -> Iterator[Verdict | Flag]:
    """Yield a verdict on the number of words in an item's stem, and a flag if there are too many."""
    if words := len(result.item.stem.split()):
        label = result.cutoffs["reading"].label(words)  # the bank's cut-offs, if it sets any
        yield Verdict(label, f"Words in the stem: {words}.")
        if label == "heavy":
            yield Flag("long-stem", "note", f"The stem has {words} words.", "Check that it does not test reading.")


def topics(analysis: Analysis) -> Counter[str]:
    """Return the number of items in each topic."""
    return Counter(result.item.topic or "No topic" for result in analysis.items)


def draw_topics(analysis: Analysis, figure: "Figure") -> None:
    """Draw a bar chart of the number of items in the twelve largest topics."""
    names, counts = zip(*topics(analysis).most_common(12), strict=True)
    axes = figure.add_subplot(xlabel="Items")
    axes.barh(names[::-1], counts[::-1], height=0.6)
    axes.locator_params(axis="x", integer=True)


@hookimpl
def icc_interpreters() -> list[Interpreter]:
    """Return the interpreter for the reading load."""
    return [
        Interpreter(
            "reading",
            reading_load,
            title="Reading load",
            description="The number of words in the stem.",
            cutoffs=Cutoffs({"light": 0, "heavy": 40}, source="House style"),
            flags={"long-stem": "The reading load is “heavy”."},
        )
    ]


@hookimpl
def icc_sections() -> list[Section]:
    """Return the chapter on the coverage of topics."""
    return [
        Section(
            "coverage",
            "Coverage of topics",
            Path(__file__).with_name("coverage.html.j2"),
            context=lambda analysis: {"topics": topics(analysis), "fewest": 5},
            figure=draw_topics,
            caption="Items in the largest topics.",
        )
    ]

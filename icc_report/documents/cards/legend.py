"""Build the legend that explains the cards' charts. templates/html/marks_key.html.j2 draws its symbols."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Paragraph, Strong
from icc_report.core.grid import CHART_REACH
from icc_report.core.item_results import ItemAnalysis
from icc_report.documents.cards.evidence import charted_options
from icc_report.documents.cards.observed_points import shows_means
from icc_report.support.language import N_, _

SYMBOLS = {
    "curve": (
        N_("Curve"),
        N_("The chance of a correct answer, from low ability (θ) on the left to high on the right."),
    ),
    "categories": (
        N_("Numbered curves"),
        N_("The chance of each score, from low ability (θ) on the left to high on the right."),
    ),
    "dot": (N_("Dot"), N_("The item’s difficulty, where its curve is halfway up.")),
    "upright": (N_("Vertical dashes"), N_("They point down to the item’s difficulty on the scale.")),
    "level": (N_("Horizontal dashes"), N_("A floor or a ceiling that the curve never passes.")),
    "arrowhead": (N_("Arrowhead"), N_("The item’s difficulty lies beyond this edge of the chart.")),
    "strip": (
        N_("Shaded strip"),
        N_("Information: the taller it is, the more the item tells about people at that level."),
    ),
    "rings": (
        N_("Rings with bars"),
        N_("How groups of people at similar levels answered, with 95% intervals. Most bars should cross the curve."),
    ),
    "mean": (
        N_("Line with rings"),
        N_(
            "The average score expected, from the lowest (0) to the highest (1). "
            "The rings are the real averages of groups of people, and the bars their 95% intervals."
        ),
    ),
    "ticked": (
        N_("Line with a ✓"),
        N_("In the chart of options, the share who chose the correct answer. It should rise."),
    ),
}


class LegendEntry(NamedTuple):
    """One symbol of the legend, with its name and its meaning."""

    shape: str
    name: str
    meaning: str


@dataclass(frozen=True)
class ChartLegend(Block):
    """The block headed "How to read the charts"."""

    title: str
    entries: Sequence[LegendEntry]

    def plain(self) -> Iterator[Block]:
        yield Paragraph(Strong(self.title))
        for entry in self.entries:
            yield Paragraph([Strong(entry.name), " ", entry.meaning], "bullet")


def chart_legend(results: Sequence[ItemAnalysis]) -> list[Block]:
    """Return the legend as a list of one block, with only the symbols on these items' cards. Return [] if none."""
    used = {shape for result in results for shape in _shapes(result)}
    entries = [LegendEntry(shape, _(name), _(meaning)) for shape, (name, meaning) in SYMBOLS.items() if shape in used]
    return [ChartLegend(_("How to read the charts"), entries)] if entries else []


def _shapes(result: ItemAnalysis) -> Iterator[str]:
    """Yield the name of each symbol on an item's card."""
    curves, difficulty, evidence = result.curves, result.shown_difficulty, result.observed
    yield "curve" if curves.maximum == 1 else "categories"
    yield "strip"
    if curves.inner_asymptotes:
        yield "level"
    if difficulty and abs(difficulty.standardized) > CHART_REACH:
        yield "arrowhead"
    elif difficulty:
        yield "upright"
        if curves.maximum == 1 and curves.score_at_difficulty is not None:
            yield "dot"
    if evidence and evidence.points:
        yield "mean" if shows_means(result) else "rings"
    if evidence and any(option.is_key for option in charted_options(evidence)):
        yield "ticked"

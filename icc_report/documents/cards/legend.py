"""The key to the marks on the cards' charts. templates/html/marks_key.html.j2 draws each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Paragraph, Strong
from icc_report.core.grid import CHART_REACH
from icc_report.core.item_results import ItemAnalysis
from icc_report.documents.cards.evidence import charted_options
from icc_report.documents.cards.observed_points import shows_means
from icc_report.support.language import N_, _

WORDS = {
    "curve": (
        N_("Curve"),
        N_("The chance of a correct answer, from low ability (θ) on the left to high on the right."),
    ),
    "categories": (
        N_("Numbered curves"),
        N_("The chance of each score, from low ability (θ) on the left to high on the right."),
    ),
    "dot": (N_("Dot"), N_("The item’s difficulty, where its curve is halfway up.")),
    "upright": (N_("Upright dashes"), N_("They point down to the item’s difficulty on the scale.")),
    "level": (N_("Level dashes"), N_("A floor or a ceiling that the curve never passes.")),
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


class Mark(NamedTuple):
    shape: str
    name: str
    meaning: str


@dataclass(frozen=True)
class MarksKey(Block):
    title: str
    marks: Sequence[Mark]

    def plain(self) -> Iterator[Block]:
        yield Paragraph(Strong(self.title))
        for mark in self.marks:
            yield Paragraph([Strong(mark.name), " ", mark.meaning], "bullet")


def marks_key(results: Sequence[ItemAnalysis]) -> list[Block]:
    """Only the marks that some card has."""
    used = {shape for result in results for shape in _shapes(result)}
    marks = [Mark(shape, _(name), _(meaning)) for shape, (name, meaning) in WORDS.items() if shape in used]
    return [MarksKey(_("How to read the charts"), marks)] if marks else []


def _shapes(result: ItemAnalysis) -> Iterator[str]:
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

"""Define the technical words that a report uses, and link to their definitions from the chapter "Method"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Heading, Link, Paragraph, Span
from icc_report.core.results import Analysis
from icc_report.support.language import N_, _

ALWAYS = {
    N_("θ"): N_("Ability, as the items measure it. It is the horizontal axis of every curve."),
    N_("Population"): N_("The people whom the test is meant for, taken to lie on a bell curve along θ."),
    N_("SD"): N_("Standard deviation: the usual distance from the mean. Two people in three are within one SD."),
    N_("Information"): N_("How much an item, or all of them, can say about someone at a given θ."),
    N_("Standard error"): N_(
        "How far an estimate is likely to be off. A 95% interval reaches about two standard errors to each side."
    ),
    N_("Reliability"): N_("The share of the differences between scores that is real and not chance, from 0 to 1."),
}
WITH_RESPONSES = {
    N_("Alpha"): N_("Cronbach’s estimate of the reliability of the total score."),
    N_("SEM"): N_("The standard error of one person’s total score: SD × √(1 − alpha)."),
    N_("Rest score"): N_("A person’s total on the other items, or θ from them if not everyone was given every item."),
    N_("Item-rest correlation"): N_(
        "How closely an item’s score follows the rest score, from −1 to 1. From 0.2 it is usually satisfactory."
    ),
    N_("S-X²"): N_("A test of whether the responses follow the item’s curve. A very small p says that they do not."),
    N_("RMSD"): N_("The typical gap between the responses and the curve, after allowing for chance."),
}


class GlossaryTerm(NamedTuple):
    """One word or phrase of the glossary, with its meaning and its link target."""

    word: str
    meaning: str
    anchor: str


@dataclass(frozen=True)
class Glossary(Block):
    """The block that lists the technical words with their meanings."""

    terms: Sequence[GlossaryTerm]

    @classmethod
    def of(cls, analysis: Analysis) -> "Glossary":
        """Return the glossary of the terms that this report uses."""
        meanings = ALWAYS | WITH_RESPONSES if analysis.has_evidence else ALWAYS
        if not any(result.observed and result.observed.s_x2 for result in analysis.items):
            meanings = {word: meaning for word, meaning in meanings.items() if word != "S-X²"}
        return cls(
            [GlossaryTerm(_(word), _(meanings[word]), f"term-{number}") for number, word in enumerate(meanings, 1)]
        )

    def plain(self) -> Iterator[Block]:
        for term in self.terms:
            yield Heading(term.word, term.anchor)
            yield Paragraph(term.meaning)

    def linked(self, text: str) -> list[str | Span]:
        """Return the text, with a link at the first mention of each term."""
        anchors = {term.word.lower(): term.anchor for term in self.terms}
        any_term = "|".join(map(re.escape, sorted(anchors, key=len, reverse=True)))
        parts = re.split(rf"(?<![A-Za-z/])({any_term})(?![A-Za-z²])", text, flags=re.IGNORECASE)
        spans: list[str | Span] = []
        for part in parts:
            anchor = anchors.pop(part.lower(), None)
            spans.append(Link(part, anchor) if anchor else part)
        return spans

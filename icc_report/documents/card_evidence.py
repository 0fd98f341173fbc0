"""The evidence from responses, as a card shows it."""

from collections.abc import Sequence
from typing import NamedTuple

from icc_report.core.blocks import Table
from icc_report.core.evidence import OMITTED, OTHER, Evidence, OptionEvidence
from icc_report.core.hooks import Statistic
from icc_report.core.results import ItemAnalysis
from icc_report.documents.evidence_marks import OptionLine, observed_marks, option_lines
from icc_report.support.language import _, decimal, percent

POOLED = (OMITTED, OTHER)


class CardEvidence(NamedTuple):
    figures: list[str]
    marks: list[str]  # a path of points and intervals for each curve that is drawn
    options: Table | None
    drawn_options: list[OptionEvidence]
    lines: list[OptionLine]
    alt: str


def card_evidence(result: ItemAnalysis, statistics: Sequence[Statistic]) -> CardEvidence | None:
    evidence, population = result.evidence, result.scale.population
    if evidence is None:
        return None
    drawn = [option for option in evidence.options if option.label not in POOLED and option.n]
    return CardEvidence(
        figures=figures(evidence, statistics),
        marks=observed_marks(evidence.points, population),
        options=option_table(evidence),
        drawn_options=drawn,
        lines=option_lines(drawn, evidence.points, population),
        alt=_("The share who chose each option of item {id}, by ability.", id=result.item.id),
    )


def figures(evidence: Evidence, statistics: Sequence[Statistic]) -> list[str]:
    phrases = (each.phrase(evidence[each.name]) for each in statistics if evidence[each.name] is not None)
    return [phrase.replace(" = ", "\xa0=\xa0") for phrase in phrases]


def option_table(evidence: Evidence) -> Table | None:
    rows = [[_label(each), f"{each.n:,}", percent(each.share), decimal(each.rest)] for each in evidence.options]
    return Table([_("Option"), "n", _("Share"), _("Correlation with rest")], rows) if rows else None


def _label(option: OptionEvidence) -> str:
    if option.label in POOLED:
        return _(option.label)
    return f"{option.label}\xa0✓" if option.is_key else option.label

"""The evidence from responses, as a card shows it."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from icc_report.core.blocks import Table
from icc_report.core.evidence import OMITTED, OTHER, Evidence, OptionEvidence
from icc_report.core.hooks import Statistic
from icc_report.core.results import ItemAnalysis
from icc_report.documents.evidence_marks import (
    DrawnOption,
    OptionLine,
    mean_line,
    observed_marks,
    option_lines,
    shows_means,
    text_width,
)
from icc_report.support.language import _, decimal, percent

POOLED = (OMITTED, OTHER)
LONGEST_LABEL = 5  # letters; where an answer is longer, the chart and the table call each by a letter
LONGEST_TABBED = 11  # letters in the first column of the PDF's quick table
# Every line has its own dashes, for print without colour. The third colour comes last, as it is near the key's green.
DASHES = [(), (30, 12), (6, 10), (36, 10, 6, 10), (14, 10), (64, 14), (24, 9, 6, 9, 6, 9), (6, 8, 6, 28)]
COLOURS = ["series-1", "series-2", "series-4", "ink", "series-5", "series-6", "note", "series-3"]


class CardEvidence(NamedTuple):
    figures: list[str]
    marks: list[str]  # a path of points and intervals for each curve that has them
    mean_line: str  # empty unless the marks are mean scores
    options: Table | None
    drawn_options: list[DrawnOption]
    lines: list[OptionLine]
    caption: str
    alt: str

    @property
    def has_long_options(self) -> bool:
        return self.options is not None and any(text_width(str(row[0])) > LONGEST_TABBED for row in self.options.rows)


def card_evidence(result: ItemAnalysis, statistics: Sequence[Statistic]) -> CardEvidence | None:
    evidence, population = result.evidence, result.scale.population
    if evidence is None:
        return None
    options = charted_options(evidence)
    drawn = _styled(options)
    has_all = len(options) == len(_chosen(evidence))
    return CardEvidence(
        figures=figures(evidence, statistics),
        marks=observed_marks(result),
        mean_line=mean_line(result) if shows_means(result) else "",
        options=option_table(evidence, options),
        drawn_options=drawn,
        lines=option_lines(drawn, evidence.points, population),
        caption=_("The share who chose each option") if has_all else _("The share who chose the commonest options"),
        alt=_("The share who chose each option of item {id}, by ability.", id=result.item.id),
    )


def _chosen(evidence: Evidence) -> list[OptionEvidence]:
    return [option for option in evidence.options if option.label not in POOLED and option.n]


def charted_options(evidence: Evidence) -> list[OptionEvidence]:
    """The key and the commonest of the others, as many as can be told apart, in the table's order."""
    if len(evidence.points) < 2:
        return []
    chosen = _chosen(evidence)
    kept = sorted(chosen, key=lambda option: (not option.is_key, -option.n))[: len(DASHES)]
    return [option for option in chosen if option in kept]


def _letters(options: Sequence[OptionEvidence]) -> dict[str, str]:
    if all(text_width(option.label) <= LONGEST_LABEL for option in options):
        return {}
    return {option.label: f"({letter})" for option, letter in zip(options, ascii_lowercase, strict=False)}


def _styled(options: Sequence[OptionEvidence]) -> list[DrawnOption]:
    letters = _letters(options)
    keys_first = sorted(options, key=lambda option: not option.is_key)
    colours = iter(COLOURS)
    return [
        DrawnOption(
            option,
            label=letters.get(option.label, option.label) + (" ✓" if option.is_key else ""),
            series="key" if option.is_key else next(colours),
            dashes=DASHES[keys_first.index(option)],
        )
        for option in options
    ]


def figures(evidence: Evidence, statistics: Sequence[Statistic]) -> list[str]:
    phrases = (each.phrase(evidence[each.name]) for each in statistics if evidence[each.name] is not None)
    return [phrase.replace(" = ", "\xa0=\xa0") for phrase in phrases if phrase]


def option_table(evidence: Evidence, charted: Sequence[OptionEvidence] = ()) -> Table | None:
    letters = _letters(charted)
    rows = [
        [_label(each, letters), f"{each.n:,}", percent(each.share), decimal(each.rest)] for each in evidence.options
    ]
    return Table([_("Option"), "n", _("Share"), _("Correlation with rest")], rows) if rows else None


def _label(option: OptionEvidence, letters: Mapping[str, str]) -> str:
    if option.label in POOLED:
        return _(option.label)
    label = f"{letters[option.label]}\xa0{option.label}" if option.label in letters else option.label
    return f"{label}\xa0✓" if option.is_key else label

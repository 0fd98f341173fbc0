"""The evidence from responses, as a card shows it."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from icc_report.core.blocks import Paragraph, Strong, Table
from icc_report.core.evidence import OMITTED, OTHER, ItemEvidence, OptionEvidence
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.plugins.hooks import Statistic
from icc_report.documents.cards.observed_points import mean_line, observed_marks, shows_means
from icc_report.documents.cards.panels import COLOURS, DASHES, Line, Panel, placed, text_width
from icc_report.support.frozen import EMPTY
from icc_report.support.language import _, decimal, percent

POOLED = (OMITTED, OTHER)
LONGEST_LABEL = 5  # letters; where an answer is longer, the chart and the table call each by a letter


class CardEvidence(NamedTuple):
    figures: list[str]
    marks: list[str]  # a path of points and intervals for each curve that has them
    mean_line: str  # empty unless the marks are mean scores


def card_evidence(result: ItemAnalysis, statistics: Sequence[Statistic]) -> CardEvidence | None:
    if result.observed is None:
        return None
    line = mean_line(result) if shows_means(result) else ""
    return CardEvidence(figures(result.observed, statistics), observed_marks(result), line)


def responses_line(figures: Sequence[str]) -> Paragraph:
    return Paragraph([Strong(_("Responses")), " ", " · ".join(figures)])


def options_panel(result: ItemAnalysis) -> Panel | None:
    evidence = result.observed
    if evidence is None or not evidence.options:
        return None
    options, theta = charted_options(evidence), [point.theta for point in evidence.points]
    has_all = len(options) == len(_chosen(evidence))
    return Panel(
        "options",
        caption=_("The share who chose each option") if has_all else _("The share who chose the commonest options"),
        alt=_("The share who chose each option of item {id}, by ability.", id=result.item.id),
        theta=theta,
        lines=placed(_styled(options), theta, result.scale.population),
        table=option_table(evidence, options),
    )


def _chosen(evidence: ItemEvidence) -> list[OptionEvidence]:
    return [option for option in evidence.options if option.label not in POOLED and option.n]


def charted_options(evidence: ItemEvidence) -> list[OptionEvidence]:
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


def _styled(options: Sequence[OptionEvidence]) -> list[Line]:
    letters = _letters(options)
    keys_first = sorted(options, key=lambda option: not option.is_key)
    colours = iter(COLOURS)
    return [
        Line(
            option.shares,
            label=letters.get(option.label, option.label) + (" ✓" if option.is_key else ""),
            series="key" if option.is_key else next(colours),
            dashes=DASHES[keys_first.index(option)],
        )
        for option in options
    ]


def figures(evidence: ItemEvidence, statistics: Sequence[Statistic]) -> list[str]:
    values = evidence.by_name
    phrases = (each.phrase(values[each.name]) for each in statistics if values[each.name] is not None)
    return [phrase.replace(" = ", "\xa0=\xa0") for phrase in phrases if phrase]


def option_table(evidence: ItemEvidence, charted: Sequence[OptionEvidence] = ()) -> Table | None:
    letters = _letters(charted)
    rows = [
        [option_label(each, letters), f"{each.n:,}", percent(each.share), decimal(each.rest)]
        for each in evidence.options
    ]
    return Table([_("Option"), "n", _("Share"), _("Correlation with rest")], rows) if rows else None


def option_label(option: OptionEvidence, letters: Mapping[str, str] = EMPTY) -> str:
    if option.label in POOLED:
        return _(option.label)
    label = f"{letters[option.label]}\xa0{option.label}" if option.label in letters else option.label
    return f"{label}\xa0✓" if option.is_key else label

"""Prepare what a card shows of the responses: the statistics, the observed points and the options chosen."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from icc_report.core.blocks import Paragraph, Strong, Table
from icc_report.core.evidence import OMITTED, OTHER, ItemEvidence, OptionEvidence
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.plugins.hooks import Statistic
from icc_report.documents.cards.observed_points import mean_line, observed_paths, shows_means
from icc_report.documents.cards.panels import COLOURS, DASHES, Line, Panel, text_width, with_end_labels
from icc_report.support.frozen import EMPTY
from icc_report.support.language import _, decimal, percent

POOLED = (OMITTED, OTHER)
LONGEST_LABEL = 5  # letters. If any answer is longer, the chart and the table call the answers (a), (b), …


class CardEvidence(NamedTuple):
    """The statistics and the observed points that one card shows."""

    figures: list[str]
    points: list[str]  # a path of points and intervals for each curve that has them
    mean_line: str  # empty unless the points are mean scores


def card_evidence(result: ItemAnalysis, statistics: Sequence[Statistic]) -> CardEvidence | None:
    """Return the statistics and the observed points for an item's card, or None if the item has no responses."""
    if result.observed is None:
        return None
    line = mean_line(result) if shows_means(result) else ""
    return CardEvidence(statistic_phrases(result.observed, statistics), observed_paths(result), line)


def responses_line(statistic_phrases: Sequence[str]) -> Paragraph:
    """Return the line headed "Responses", with these phrases."""
    return Paragraph([Strong(_("Responses")), " ", " · ".join(statistic_phrases)])


def options_panel(result: ItemAnalysis) -> Panel | None:
    """Return the chart and table of the options that people chose, or None if the options are not known."""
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
        lines=with_end_labels(_styled(options), theta, result.scale.population),
        table=option_table(evidence, options),
    )


def _chosen(evidence: ItemEvidence) -> list[OptionEvidence]:
    """Return the options that somebody chose, without the rows for omitted and other answers."""
    return [option for option in evidence.options if option.label not in POOLED and option.n]


def charted_options(evidence: ItemEvidence) -> list[OptionEvidence]:
    """Return the options that get a line in the chart, in the order of the table.

    These are the key and the most often chosen distractors. There are at most as many as there are patterns in DASHES.
    """
    if len(evidence.points) < 2:
        return []
    chosen = _chosen(evidence)
    kept = sorted(chosen, key=lambda option: (not option.is_key, -option.n))[: len(DASHES)]
    return [option for option in chosen if option in kept]


def _letters(options: Sequence[OptionEvidence]) -> dict[str, str]:
    """Return a short label, such as "(a)", for each option. Return {} if all the real labels fit in the chart."""
    if all(text_width(option.label) <= LONGEST_LABEL for option in options):
        return {}
    return {option.label: f"({letter})" for option, letter in zip(options, ascii_lowercase, strict=False)}


def _styled(options: Sequence[OptionEvidence]) -> list[Line]:
    """Return each option's line, with its label, colour and dash pattern."""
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


def statistic_phrases(evidence: ItemEvidence, statistics: Sequence[Statistic]) -> list[str]:
    """Return a phrase for each of these statistics that has a value, such as "73% correct"."""
    values = evidence.by_name
    phrases = (each.phrase(values[each.name]) for each in statistics if values[each.name] is not None)
    return [phrase.replace(" = ", "\xa0=\xa0") for phrase in phrases if phrase]


def option_table(evidence: ItemEvidence, charted: Sequence[OptionEvidence] = ()) -> Table | None:
    """Return the table of options with their counts, shares and correlations, or None if there are no options."""
    letters = _letters(charted)
    rows = [
        [option_label(each, letters), f"{each.n:,}", percent(each.share), decimal(each.rest)]
        for each in evidence.options
    ]
    return Table([_("Option"), "n", _("Share"), _("Correlation with rest")], rows) if rows else None


def option_label(option: OptionEvidence, letters: Mapping[str, str] = EMPTY) -> str:
    """Return an option's label for a table, after any short label from `letters`, and with a ✓ if it is a key."""
    if option.label in POOLED:
        return _(option.label)
    label = f"{letters[option.label]}\xa0{option.label}" if option.label in letters else option.label
    return f"{label}\xa0✓" if option.is_key else label

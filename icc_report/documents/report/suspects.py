"""Summarize the findings of a long test: how many there are of each kind, and the possible miskeys, likeliest first.

A suspect is an item that is flagged as a possible miskey, and has an estimated probability that its key is wrong.
"""

from collections import Counter
from collections.abc import Sequence

from icc_report.analysis.long_test_flags import format_probability
from icc_report.core.blocks import Block, Cell, Number, Paragraph, Table, Topic
from icc_report.core.item_results import ItemResult
from icc_report.core.plugins.hooks import MISKEY, Flag
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import item_link
from icc_report.support.language import NO_VALUE_DASH, _, ngettext, percent, sentences

FEW_TO_REVIEW = 20  # a list of up to this many items needs no overview
MOST_SUSPECTS = 1000
LONGEST_KEY = 30  # characters


def is_suspect(result: ItemResult, flag: Flag) -> bool:
    """Return whether a flag is a miskey that has a probability, and so belongs in the table of suspects."""
    return flag.code == MISKEY and bool(result.observed and result.observed.suspicion)


def suspects_of(analysis: Analysis) -> list[tuple[ItemResult, Flag]]:
    """Return each suspect with its flag, the strongest evidence first."""
    flags = ((result, flag) for result in analysis.all_flagged for flag in result.open_flags)
    return [(result, flag) for result, flag in flags if is_suspect(result, flag)]


def counts_by_kind(analysis: Analysis) -> Table | None:
    """Return a table of how many items have each finding, or None if there are too few to need an overview."""
    flags = [finding.flag for result in analysis.all_flagged for finding in result.findings]
    if not flags or not (analysis.has_fault_probabilities or analysis.to_review > FEW_TO_REVIEW):
        return None
    counts = Counter((flag.title, flag.level) for flag in flags)
    kinds = [(title, counts[title, "review"], counts[title, "note"]) for title in dict.fromkeys(f.title for f in flags)]
    kinds.sort(key=lambda kind: (-kind[1], -kind[2]))
    rows: list[list[Cell]] = [[title, review or None, notes or None] for title, review, notes in kinds]
    return Table([_("Finding"), _("To review"), _("Notes")], rows)


def suspects(analysis: Analysis) -> list[Block]:
    """Return the subsection "Possible miskeys" as a list of one block, or [] if there are no suspects."""
    found = suspects_of(analysis)
    if not found:
        return []
    parts = [
        _("The strongest evidence comes first. Answer each question yourself, and correct its key if it is wrong.")
    ]
    if to_review := [result for result, flag in found if flag.level == "review"]:
        expected = sum(1 - _miskey_probability(result) for result in to_review)
        keys = ngettext(
            "Of those to review, expect about {n} key to be right after all.",
            "Of those to review, expect about {n} keys to be right after all.",
            max(round(expected), 1),
        )
        parts.append(keys)
    if len(to_review) < len(found):
        parts.append(_("An item with a probability under 50% is only a note."))
    if len(found) > MOST_SUSPECTS:
        parts.append(first_of(MOST_SUSPECTS, len(found)))
    blocks = [Paragraph(sentences(parts), "intro"), suspects_table(found[:MOST_SUSPECTS])]
    return [Topic(_("Possible miskeys"), blocks, "miskeys")]


def first_of(shown: int, total: int) -> str:
    """Return the sentences that say that a list is cut short, and where to find all of it."""
    return _(
        "These are the first {shown} of {total}. The CSV and the workbook have them all.",
        shown=f"{shown:,}",
        total=f"{total:,}",
    )


def suspects_table(found: Sequence[tuple[ItemResult, Flag]]) -> Table:
    """Return the table with a row for each suspect. A column with nothing to show is left out."""
    words = [_("Item"), _("Topic"), _("Key"), _("Suggested key")]
    right = _("Chose the key") if any(flag.suggested_key for _result, flag in found) else _("Correct")
    head = [*words, right, _("Chose the suggestion"), _("Probability")]
    rows = [_row(*each) for each in found]
    shown = [index for index in range(len(head)) if any(row[index] for row in rows)]
    return Table(
        [head[index] for index in shown],
        [[row[index] or NO_VALUE_DASH for index in shown] for row in rows],
        text_columns=sum(index < len(words) for index in shown),
    )


def _row(result: ItemResult, flag: Flag) -> list[Cell]:
    assert result.observed
    item, right = result.item, (result.observed.percent_correct or 0) / 100
    chosen = next((each.share for each in result.observed.options if each.label == flag.suggested_key), None)
    return [
        item_link(item.id),
        item.topic,
        _shortened(item.key),
        _shortened(flag.suggested_key),
        Number(percent(right), right),
        None if chosen is None else Number(percent(chosen), chosen),
        Number(format_probability(_miskey_probability(result)), _miskey_probability(result)),
    ]


def _miskey_probability(result: ItemResult) -> float:
    """Return the probability that a suspect's key is wrong."""
    assert result.observed and result.observed.suspicion
    return result.observed.suspicion.wrong_key


def _shortened(key: str) -> str:
    line = " / ".join(key.splitlines())
    return line if len(line) <= LONGEST_KEY else f"{line[: LONGEST_KEY - 1]}…"

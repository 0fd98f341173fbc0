"""Build the chapter "Decisions": how many items were accepted, rejected and so on, and then each item's decisions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Cell, Listing, Paragraph, Prose, Span, Strong, Table
from icc_report.core.decisions import DECISION_WORDS, OUTCOMES, Decision
from icc_report.core.item_results import ItemResult
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import item_link
from icc_report.documents.decision_words import decision_line, outcome_word
from icc_report.documents.report.summary import KeyFigures
from icc_report.documents.spans import with_commas
from icc_report.support.language import _, ngettext

LONGEST_STEM = 160  # characters
LONGEST_LIST = 30  # items. A longer list is replaced by a count


class DecidedItem(NamedTuple):
    """One item with its reviewers' decisions and their combined outcome, such as "accept" or "disputed"."""

    item: Span
    stem: Prose | None  # None if the stem is empty or too long
    outcome: str
    decisions: Sequence[Decision]


@dataclass(frozen=True)
class DecisionList(Listing):
    """The block that lists the items with a reviewer's note, a stale decision, or a decision other than "accept"."""

    entries: Sequence[DecidedItem]
    work = 0.25

    def plain(self) -> list[Block]:
        rows: list[list[Cell]] = []
        for entry in self.entries:
            lines: list[str | Span] = [entry.stem, "\n"] if entry.stem else []
            for decision in entry.decisions:
                lines += [*decision_line(decision), "\n"]
            outcome = outcome_word(entry.outcome)
            rows.append([entry.item, Strong(outcome) if entry.outcome == "disputed" else outcome, lines[:-1]])
        details = _("Wording and reviewers") if any(entry.stem for entry in self.entries) else _("Reviewers")
        return [Table([_("Item"), _("Outcome"), details], rows, text_columns=3)]


def decisions(analysis: Analysis) -> list[Block]:
    """Return the blocks of the chapter, or nothing if no decisions were given."""
    if not analysis.is_reviewed:
        return []
    results = analysis.everything
    tally = [
        (outcome_word(outcome), f"{analysis.outcomes[outcome]:,}") for outcome in (*DECISION_WORDS, "disputed", "none")
    ]
    blocks: list[Block] = [Paragraph(_introduction(results), "intro"), KeyFigures(tally)]
    if listed := sorted(filter(_has_something_to_read, results), key=_disputed_first):
        blocks.append(DecisionList([_decided(each, analysis.markdown) for each in listed]))
    blocks += _other_items(results, analysis.redacted)
    if reopened := [item_link(each.item.id) for each in results if each.is_reopened]:
        blocks.append(Paragraph([Strong(_("Reopened by a new flag")), " ", *with_commas(reopened)], "note"))
    if reviewers := _by_reviewer(results):
        blocks.append(reviewers)
    return blocks


def _decided(result: ItemResult, markdown: bool) -> DecidedItem:
    item = result.item
    is_short = 0 < len(item.stem) <= LONGEST_STEM and "\n" not in item.stem
    stem = Prose(item.stem, markdown) if is_short else None
    return DecidedItem(item_link(item.id), stem, result.outcome, result.decisions)


def _introduction(results: Sequence[ItemResult]) -> list[str | Span]:
    """Return the introduction, which explains "disputed" and counts the decisions whose items have since changed."""
    parts: list[str | Span] = [
        _("An item is disputed if its reviewers disagree. Accepting an item closes the flags that the reviewer saw.")
    ]
    if stale := sum(decision.is_stale_decision for result in results for decision in result.decisions):
        text = ngettext(
            "{n} decision is stale: its item has changed since, so it does not count.",
            "{n} decisions are stale: their items have changed since, so they do not count.",
            stale,
        )
        parts += [" ", Strong(text)]
    return parts


def _has_something_to_read(result: ItemResult) -> bool:
    """Return whether an item has a note, a stale decision, or any decision other than "accept"."""
    return any(each.note or each.stale or each.decision != "accept" for each in result.decisions)


def _disputed_first(result: ItemResult) -> tuple[bool, bool, int]:
    """Return a sort key that puts disputed items first, and then the items whose decisions are all out of date."""
    return result.outcome != "disputed", not result.is_unsettled, OUTCOMES.index(result.outcome)


def _other_items(results: Sequence[ItemResult], is_redacted: bool) -> Iterator[Paragraph]:
    """Yield a line for each of three groups of items.

    The groups are the items accepted without a note, the undecided items that need review, and the other undecided
    items.
    """
    accepted = [each for each in results if each.outcome == "accept" and not _has_something_to_read(each)]
    waiting = [each for each in results if each.needs_review and each.outcome == "none"]
    others = [each for each in results if not each.needs_review and each.outcome == "none"]
    others_title = _("Also undecided") if waiting else outcome_word("none")
    # A redacted copy has no notes, so it cannot say that there was none.
    accepted_title = _("Accepted") if is_redacted else _("Accepted without a note")
    for title, members in [
        (accepted_title, accepted),
        (_("To review, and undecided"), waiting),
        (others_title, others),
    ]:
        if len(members) > LONGEST_LIST:
            yield Paragraph([Strong(title), " ", ngettext("{n} item", "{n} items", len(members))], "note")
        elif members:
            yield Paragraph([Strong(title), " ", *with_commas([item_link(each.item.id) for each in members])], "note")


def _by_reviewer(results: Sequence[ItemResult]) -> Table | None:
    """Return a table of each reviewer's decisions, counted by kind, or None with fewer than two reviewers."""
    counts: dict[str, Counter[str | None]] = {}
    for result in results:
        for each in result.decisions:
            counts.setdefault(each.reviewer, Counter())["stale" if each.is_stale_decision else each.decision] += 1
    if len(counts) < 2:
        return None
    rows: list[list[Cell]] = [
        [name, *(own[word] for word in (*DECISION_WORDS, "stale"))] for name, own in counts.items()
    ]
    return Table([_("Reviewer"), *map(outcome_word, DECISION_WORDS), _("Stale")], rows, _("By reviewer"))

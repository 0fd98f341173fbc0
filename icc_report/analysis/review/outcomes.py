"""This module matches the rows of reviewers' files to a bank's items, and finds which decisions still apply."""

import logging
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from pathlib import Path
from typing import NamedTuple

from icc_report.analysis.interpret import interpret
from icc_report.analysis.redact import public_id
from icc_report.analysis.review.fingerprint import (
    CURVE_POINTS,
    LARGEST_IGNORED_MOVEMENT,
    ROUNDING,
    Fingerprint,
    id_checksum,
)
from icc_report.analysis.unestimated import explain
from icc_report.bank.decisions import UNDATED, DecisionRow, read_decision_rows
from icc_report.core.bank import Bank
from icc_report.core.decisions import Decision, outcome_of
from icc_report.core.item_results import ItemAnalysis, ItemResult
from icc_report.core.items import Item, items_by_scale
from icc_report.core.plugins.registry import Registry
from icc_report.irt.item_batches import probabilities
from icc_report.support.errors import BankError, DecisionsError, Problem, quoted, suggest
from icc_report.support.language import _
from icc_report.support.tables.read import WHOLE
from icc_report.support.text import fold

NUMBER_OR_DATE = re.compile(r"[\d\s.,/:+E年月日-]+")
# matches Jan-02 in any language, but also an id such as NUM-02
DATE_WITH_MONTH = re.compile(r"\d+[.\s-]+[^\W\d]{3}\.?|[^\W\d]{3}[\s-]\d+")
SAFE_NUMBER = re.compile(r"[1-9]\d{0,10}")  # a spreadsheet saves such a number unchanged
MOST_HINTS = 20  # each suggestion needs a search through all the ids

log = logging.getLogger(__name__)


class Review(NamedTuple):
    """The decisions in the reviewers' files, by item id."""

    decisions: Mapping[str, tuple[Decision, ...]]
    # For each decision that is not stale, the codes of the flags that the reviewer saw, or None if unknown.
    seen: Mapping[str, Sequence[frozenset[str] | None]]
    next_time: str  # a time just after the latest decision, for the next review workbook
    files: Sequence[Path] = ()
    reopened: frozenset[str] | None = None  # the ids of the reopened items, if they are already known

    @property
    def outcomes(self) -> dict[str, str]:
        """Each item's outcome, by id: accept, revise, reject, disputed or none."""
        return {
            name: outcome_of(decisions, name in (self.reopened or ())) for name, decisions in self.decisions.items()
        }

    def applied_to(self, result: ItemResult, item_id: str, without_responses: Callable[[], set[str]]) -> ItemResult:
        """Return the item's result with its decisions.

        If the item is accepted, the flags that a reviewer saw become accepted too. Any other flag for review reopens
        the item, which makes it undecided again. If a reviewer's file does not list the flags seen, `without_responses`
        gives their codes.
        """
        if not (decisions := self.decisions.get(item_id)):
            return result
        result = replace(result, decisions=decisions)
        if result.flags and result.outcome == "accept":
            seen = self.seen[item_id]
            covered = {code for codes in seen for code in (without_responses() if codes is None else codes)}
            reason = _("The reviewers accepted the item.")
            flags = tuple(
                replace(flag, accepted=reason) if flag.accepted is None and fold(flag.code) in covered else flag
                for flag in result.flags
            )
            result = replace(result, flags=flags)
        if self.reopened is not None:
            return replace(result, is_reopened=item_id in self.reopened)
        return replace(result, is_reopened=result.outcome == "accept" and result.needs_review)


def read_decisions(paths: Sequence[Path], bank: Bank) -> Review:
    """Read the reviewers' files, and return each reviewer's latest decision on every item."""
    if not paths:
        return Review({}, {}, "")
    problems: list[Problem] = []
    try:
        rows = read_decision_rows(paths, problems)
    except BankError as error:
        raise DecisionsError([*problems, *error.problems]) from error
    matched = _with_items(rows, _ItemFinder(bank), problems)
    if problems:
        raise DecisionsError(problems)
    files_with_rows = {row.file for row in rows}
    for path in paths:
        if str(path) not in files_with_rows:
            log.warning("%s holds no decision and no note.", path)
    now = _fingerprints({item.id: item for row, item in matched if row.fingerprint}.values(), bank)
    decisions: dict[str, list[Decision]] = {item.id: [] for item in bank.everything}
    flags: dict[str, list[frozenset[str] | None]] = {}
    stale = {row for row, item in matched if row.fingerprint and _is_stale(row, item, now[item.id])}
    for row, item in _latest(matched, stale):
        decisions[item.id].append(Decision(row.reviewer, row.decision, row.note, row in stale))
        if row.decision and row not in stale:
            flags.setdefault(item.id, []).append(row.flags)
    next_time = max((row.time for row in rows), default=UNDATED) + timedelta(milliseconds=1)
    distinct = {item_id: tuple(dict.fromkeys(item_decisions)) for item_id, item_decisions in decisions.items()}
    return Review(distinct, flags, next_time.astimezone(UTC).isoformat(timespec="milliseconds"), paths)


def _is_stale(row: DecisionRow, item: Item, now: Fingerprint) -> bool:
    """Return whether the item has changed since the decision in this row was made."""
    if (seen := Fingerprint.read(row.fingerprint)) is None:
        return True
    # After the bank is reordered, a position in a redacted copy means another item. Only the curve can show that, so it
    # must match exactly.
    return seen.migrated(item).differs_from(now, LARGEST_IGNORED_MOVEMENT if seen.id == now.id else ROUNDING)


def _latest(
    matched: Sequence[tuple[DecisionRow, Item]], stale: Collection[DecisionRow]
) -> list[tuple[DecisionRow, Item]]:
    """Return each reviewer's latest rows on each item. Rows with the same time are all kept.

    Log a warning if a reviewer's decisions conflict and their order is unclear.
    """

    def counts(row: DecisionRow) -> bool:
        return bool(row.decision) and row not in stale

    latest: dict[tuple[str, str], DecisionRow] = {}
    for row, item in sorted(matched, key=lambda pair: (pair[0].time, counts(pair[0]))):
        latest[item.id, fold(row.reviewer)] = row
    standing = []
    for row, item in matched:
        last = latest[item.id, fold(row.reviewer)]
        if row.time == last.time and (row.decision or row.note):
            standing.append((row, item))
        if counts(row) and row.decision != last.decision and row.time in (UNDATED, last.time):
            result = "Both are kept" if row.time == last.time else "That one has a time, so it counts as the later"
            other = f"This reviewer has a different decision on {quoted(item.id)} in {last.file}, line {last.line}."
            log.warning("%s", row.problem(f"{other} {result}. To order them, fill in decided_at."))
    return standing


def flags_without_responses(result: ItemResult, registry: Registry) -> set[str]:
    """Return the codes of the flags that the item has without any responses.

    If a reviewer's file does not list the flags that the reviewer saw, accepting the item accepts these flags.
    """
    if isinstance(result, ItemAnalysis):
        bare = ItemAnalysis(result.item, result.scale, result.traits, result.curves, result.cutoffs)
        flags = interpret(bare, registry, result.wording, None, lenient=True).flags
    else:
        flags = explain(result.item, result.scale, None).flags
    return {fold(flag.code) for flag in flags}


def by_position(items: Sequence[Item]) -> dict[str, list[Item]]:
    """Return the items that each position in a redacted copy, such as `[7]`, may mean.

    The first is the item at that position in the bank. Version 0.2.0 numbered the items without parameters last. If
    that numbering gives a different item, that item is listed second.
    """
    found: dict[str, dict[str, Item]] = {}
    for order in (items, sorted(items, key=lambda item: bool(item.unestimated))):
        for position, item in enumerate(order, 1):
            if (name := public_id(item, position)).startswith("["):
                found.setdefault(name, {})[item.id] = item
    return {name: list(candidates.values()) for name, candidates in found.items()}


class _ItemFinder:
    """An index that finds the item for a row of decisions, by its id, its fingerprint or its redacted id."""

    def __init__(self, bank: Bank) -> None:
        items = bank.everything
        self.exact = {public_id(item, position): item for position, item in enumerate(items, 1)} | {
            item.id: item for item in items
        }
        self.by_position = by_position(items)
        self.ids = {item.id for item in items}
        self.bank = bank
        self.by_normalized_id: dict[str, list[Item]] = {}
        self.by_checksum: dict[str, list[Item]] = {}
        for item in items:
            self.by_normalized_id.setdefault(_normalized_id(item.id), []).append(item)
            self.by_checksum.setdefault(id_checksum(item.id), []).append(item)

    def find(self, row: DecisionRow) -> Item | None:
        """Return the item that the row is about, or None if the bank has no such item."""
        seen = Fingerprint.read(row.fingerprint)
        owners = self.by_checksum.get(seen.id, []) if seen else []
        if len(owners) == 1 and self.may_be_converted(row.id) and not SAFE_NUMBER.fullmatch(owners[0].id):
            return owners[0]
        if seen and seen.id != id_checksum(row.id) and self.was_deleted(row):
            return None
        if seen and row.id not in self.ids and (item := self.at_position(row.id, seen)):
            return item
        by_normalized_id = self.by_normalized_id.get(_normalized_id(row.id), [])
        return self.exact.get(row.id) or (by_normalized_id[0] if len(by_normalized_id) == 1 else None)

    def at_position(self, name: str, seen: Fingerprint) -> Item | None:
        """Return the item that a redacted copy called `name`. If two are possible, the curve in `seen` decides."""
        candidates = self.by_position.get(name, [])
        if len(candidates) == 1:
            return candidates[0]
        now = _fingerprints(candidates, self.bank)
        return next((item for item in candidates if not seen.differs_from(now[item.id], ROUNDING)), None)

    def may_be_converted(self, cell: str) -> bool:
        """Return whether a spreadsheet may have made this cell from a different id.

        A spreadsheet saves the id 1.10 as 1.1, which may be another item's id, and saves 1-2 as a date.
        """
        if NUMBER_OR_DATE.fullmatch(cell):
            return True
        return bool(DATE_WITH_MONTH.fullmatch(cell)) and cell not in self.exact

    def was_deleted(self, row: DecisionRow) -> bool:
        """Return whether the row's fingerprint shows that its item was deleted, and not that its id is mistyped."""
        seen = Fingerprint.read(row.fingerprint)
        if seen is None or seen.id in self.by_checksum:
            return False
        return seen.id == id_checksum(row.id) or self.may_be_converted(row.id)


def _normalized_id(item_id: str) -> str:
    """Return an id without letter case, and without the zeros that a spreadsheet adds to or drops from a number."""
    whole = WHOLE.fullmatch(item_id)
    digits = whole[1] if whole else item_id
    return digits.lstrip("0") if digits.isdecimal() else fold(item_id)


def _with_items(
    rows: Sequence[DecisionRow], ids: _ItemFinder, problems: list[Problem]
) -> list[tuple[DecisionRow, Item]]:
    """Return each row with its item. A row without an item is added to `problems`, unless the item was deleted."""
    found = [(row, ids.find(row)) for row in rows]
    of_this_bank = {row.file for row, item in found if item}
    for row in (row for row, item in found if item is None):
        if row.file in of_this_bank and ids.was_deleted(row):  # rejected items are often deleted
            log.warning("%s", row.problem(f"Item {quoted(row.id)} is no longer in the bank, and is left out."))
        elif not row.id:
            problems.append(row.problem("This row has no id."))
        else:
            hint = suggest(row.id, (item.id for item in ids.exact.values())) if len(problems) < MOST_HINTS else ""
            advice = "If you have deleted the item, delete this row too." if row.decision == "reject" else ""
            parts = [f"The bank has no item {quoted(row.id)}.", advice, hint]
            problems.append(row.problem(" ".join(filter(None, parts))))
    return [(row, item) for row, item in found if item]


def _fingerprints(items: Collection[Item], bank: Bank) -> Mapping[str, Fingerprint]:
    """Return the current fingerprints of these items, by id."""
    fingerprints = {item.id: Fingerprint.of(item, None) for item in items if item.unestimated}
    for name, members in items_by_scale(item for item in items if not item.unestimated).items():
        scale = bank.scales[name]
        curves = probabilities(members, scale, bank.registry, scale.population.theta(CURVE_POINTS))
        fingerprints |= {item.id: Fingerprint.of(item, p) for item, p in zip(members, curves, strict=True)}
    return fingerprints

"""Reviewers' marks, held against the bank as it is now."""

import logging
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, timedelta
from pathlib import Path
from typing import NamedTuple

from icc_report.analysis.interpret import interpret
from icc_report.analysis.redact import public_id
from icc_report.analysis.review.fingerprint import POINTS, ROUNDING, STILL, Fingerprint, id_digest
from icc_report.analysis.unestimated import explain
from icc_report.bank.decisions import UNDATED, Mark, read_marks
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
DATE_WITH_MONTH = re.compile(r"\d+[.\s-]+[^\W\d]{3}\.?|[^\W\d]{3}[\s-]\d+")  # Jan-02 in any language, but NUM-02 too
SAFE_NUMBER = re.compile(r"[1-9]\d{0,10}")  # which a spreadsheet saves as it is
MOST_HINTS = 20  # each takes a search through all the ids

log = logging.getLogger(__name__)


class Review(NamedTuple):
    """What the reviewers' files say, by the items' ids."""

    decisions: Mapping[str, tuple[Decision, ...]]
    seen: Mapping[str, Sequence[frozenset[str] | None]]  # for each current decision, the flags that were seen, if known
    next_time: str  # just after the latest decision, for a workbook that follows them
    files: Sequence[Path] = ()
    reopened: frozenset[str] | None = None  # if an analysis of the whole bank has found them already

    @property
    def outcomes(self) -> dict[str, str]:
        return {name: outcome_of(own, name in (self.reopened or ())) for name, own in self.decisions.items()}

    def applied_to(self, result: ItemResult, item_id: str, without_responses: Callable[[], set[str]]) -> ItemResult:
        """Return a result with its decisions. An accept closes the flags that were seen, and any other reopens it."""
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
    """Return each reviewer's latest decision on every item."""
    if not paths:
        return Review({}, {}, "")
    problems: list[Problem] = []
    try:
        marks = read_marks(paths, problems)
    except BankError as error:
        raise DecisionsError([*problems, *error.problems]) from error
    marked = _with_items(marks, _Ids(bank), problems)
    if problems:
        raise DecisionsError(problems)
    with_marks = {mark.file for mark in marks}
    for path in paths:
        if str(path) not in with_marks:
            log.warning("%s holds no decision and no note.", path)
    now = _fingerprints({item.id: item for mark, item in marked if mark.fingerprint}.values(), bank)
    decisions: dict[str, list[Decision]] = {item.id: [] for item in bank.everything}
    flags: dict[str, list[frozenset[str] | None]] = {}
    stale = {mark for mark, item in marked if mark.fingerprint and _is_stale(mark, item, now[item.id])}
    for mark, item in _latest(marked, stale):
        decisions[item.id].append(Decision(mark.reviewer, mark.decision, mark.note, mark in stale))
        if mark.decision and mark not in stale:
            flags.setdefault(item.id, []).append(mark.flags)
    next_time = max((mark.time for mark in marks), default=UNDATED) + timedelta(milliseconds=1)
    distinct = {item_id: tuple(dict.fromkeys(own)) for item_id, own in decisions.items()}
    return Review(distinct, flags, next_time.astimezone(UTC).isoformat(timespec="milliseconds"), paths)


def _is_stale(mark: Mark, item: Item, now: Fingerprint) -> bool:
    if (seen := Fingerprint.read(mark.fingerprint)) is None:
        return True
    # A position in a redacted copy is another item's once the bank is rearranged, and only the curve can tell.
    return seen.migrated(item).differs_from(now, STILL if seen.id == now.id else ROUNDING)


def _latest(marked: Sequence[tuple[Mark, Item]], stale: Collection[Mark]) -> list[tuple[Mark, Item]]:
    """Return each reviewer's latest marks on each item. Marks of the same time all stand."""

    def counts(mark: Mark) -> bool:
        return bool(mark.decision) and mark not in stale

    latest: dict[tuple[str, str], Mark] = {}
    for mark, item in sorted(marked, key=lambda pair: (pair[0].time, counts(pair[0]))):
        latest[item.id, fold(mark.reviewer)] = mark
    standing = []
    for mark, item in marked:
        last = latest[item.id, fold(mark.reviewer)]
        if mark.time == last.time and (mark.decision or mark.note):
            standing.append((mark, item))
        if counts(mark) and mark.decision != last.decision and mark.time in (UNDATED, last.time):
            result = "Both stand" if mark.time == last.time else "That one has a time, so it counts as the later"
            other = f"This reviewer decides otherwise on {quoted(item.id)} in {last.file}, line {last.line}."
            log.warning("%s", mark.problem(f"{other} {result}. To order them, fill in decided_at."))
    return standing


def flags_without_responses(result: ItemResult, registry: Registry) -> set[str]:
    """Return the codes that an accept covers if its file does not list any."""
    if isinstance(result, ItemAnalysis):
        bare = ItemAnalysis(result.item, result.scale, result.traits, result.curves, result.cutoffs)
        flags = interpret(bare, registry, result.wording, None, lenient=True).flags
    else:
        flags = explain(result.item, result.scale, None).flags
    return {fold(flag.code) for flag in flags}


def by_position(items: Sequence[Item]) -> dict[str, list[Item]]:
    """Return the items that a redacted copy's `[7]` may mean: today's first, and then that of version 0.2.0."""
    found: dict[str, dict[str, Item]] = {}
    for order in (items, sorted(items, key=lambda item: bool(item.unestimated))):
        for at, item in enumerate(order, 1):
            if (name := public_id(item, at)).startswith("["):
                found.setdefault(name, {})[item.id] = item
    return {name: list(own.values()) for name, own in found.items()}


class _Ids:
    """Finds the item that a mark means, also by the name that it has in a redacted copy."""

    def __init__(self, bank: Bank) -> None:
        items = bank.everything
        self.exact = {public_id(item, at): item for at, item in enumerate(items, 1)} | {item.id: item for item in items}
        self.by_position = by_position(items)
        self.ids = {item.id for item in items}
        self.bank = bank
        self.alike: dict[str, list[Item]] = {}
        self.by_digest: dict[str, list[Item]] = {}
        for item in items:
            self.alike.setdefault(_as_typed(item.id), []).append(item)
            self.by_digest.setdefault(id_digest(item.id), []).append(item)

    def find(self, mark: Mark) -> Item | None:
        seen = Fingerprint.read(mark.fingerprint)
        owners = self.by_digest.get(seen.id, []) if seen else []
        if len(owners) == 1 and self.may_be_converted(mark.id) and not SAFE_NUMBER.fullmatch(owners[0].id):
            return owners[0]
        if seen and seen.id != id_digest(mark.id) and self.was_deleted(mark):
            return None
        if seen and mark.id not in self.ids and (item := self.at_position(mark.id, seen)):
            return item
        alike = self.alike.get(_as_typed(mark.id), [])
        return self.exact.get(mark.id) or (alike[0] if len(alike) == 1 else None)

    def at_position(self, name: str, seen: Fingerprint) -> Item | None:
        """Return the item that a redacted copy called `name`, where its curve must tell which of two that was."""
        candidates = self.by_position.get(name, [])
        if len(candidates) == 1:
            return candidates[0]
        now = _fingerprints(candidates, self.bank)
        return next((item for item in candidates if not seen.differs_from(now[item.id], ROUNDING)), None)

    def may_be_converted(self, cell: str) -> bool:
        """A spreadsheet saves the id 1.10 as 1.1, which may be another item's, and 1-2 as a date."""
        if NUMBER_OR_DATE.fullmatch(cell):
            return True
        return bool(DATE_WITH_MONTH.fullmatch(cell)) and cell not in self.exact

    def was_deleted(self, mark: Mark) -> bool:
        """Whether its fingerprint shows that the id is no typing mistake."""
        seen = Fingerprint.read(mark.fingerprint)
        if seen is None or seen.id in self.by_digest:
            return False
        return seen.id == id_digest(mark.id) or self.may_be_converted(mark.id)


def _as_typed(item_id: str) -> str:
    """Without the letters' case, and what a spreadsheet adds to a whole number or takes from it."""
    whole = WHOLE.fullmatch(item_id)
    digits = whole[1] if whole else item_id
    return digits.lstrip("0") if digits.isdecimal() else fold(item_id)


def _with_items(marks: Sequence[Mark], ids: _Ids, problems: list[Problem]) -> list[tuple[Mark, Item]]:
    found = [(mark, ids.find(mark)) for mark in marks]
    of_this_bank = {mark.file for mark, item in found if item}
    for mark in (mark for mark, item in found if item is None):
        if mark.file in of_this_bank and ids.was_deleted(mark):  # as a rejected item soon is
            log.warning("%s", mark.problem(f"Item {quoted(mark.id)} is no longer in the bank, and is left out."))
        elif not mark.id:
            problems.append(mark.problem("This row has no id."))
        else:
            hint = suggest(mark.id, (item.id for item in ids.exact.values())) if len(problems) < MOST_HINTS else ""
            way_out = "If you have deleted the item, delete this row too." if mark.decision == "reject" else ""
            said = [f"The bank has no item {quoted(mark.id)}.", way_out, hint]
            problems.append(mark.problem(" ".join(filter(None, said))))
    return [(mark, item) for mark, item in found if item]


def _fingerprints(items: Collection[Item], bank: Bank) -> Mapping[str, Fingerprint]:
    found = {item.id: Fingerprint.of(item, None) for item in items if item.unestimated}
    for name, members in items_by_scale(item for item in items if not item.unestimated).items():
        scale = bank.scales[name]
        curves = probabilities(members, scale, bank.registry, scale.population.at(POINTS))
        found |= {item.id: Fingerprint.of(item, own) for item, own in zip(members, curves, strict=True)}
    return found

"""This module finds what a regrade changed: the rules, the mean, the reliability and people's levels.

A regrade is a change to the marking after the test was taken. For example, an item gets another key, is dropped, or is
credited, which gives everyone full marks on it.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from icc_report.analysis.forms import as_counted, forms_of, part_of
from icc_report.analysis.observe import as_read, sample_of
from icc_report.analysis.scores.pass_rates import NO_LEVEL, level_counts, ranks_of
from icc_report.analysis.scores.person_results import PersonResults, person_results
from icc_report.analysis.scores.tables import MOST_TOTALS, passing_total
from icc_report.analysis.statistics import scale_statistic
from icc_report.bank.cut_scores import totals_of, with_cuts_restated
from icc_report.core.bank import Bank
from icc_report.core.evidence import NEARLY_EVERYONE, ScaleEvidence
from icc_report.core.items import Item, ItemId
from icc_report.core.pass_rates import MarkingResults, Regrade, RuleChange
from icc_report.core.points import with_points
from icc_report.core.responses.data import ResponseData
from icc_report.support.tables.cells import Mask

REGRADE_STATUSES = ("credited", "dropped")  # the other statuses are set before people take the test


@dataclass(frozen=True)
class Marking:
    """A bank, with responses that were marked under one set of rules."""

    bank: Bank
    data: ResponseData

    @cached_property
    def read(self) -> Bank:
        """The bank with the keys and rules by which the responses were read."""
        return as_read(self.bank, self.data)

    @cached_property
    def results(self) -> dict[str, PersonResults]:
        """Everyone's results, by scale."""
        return person_results(self.bank, self.data, quietly=True)


def marking_before(now: Marking) -> Marking | None:
    """Return the responses as they were marked before the regrade, or None if there was no regrade.

    If the last key file changed the rules, the result is the marking without that file (`now.data.before`).
    Otherwise it is the present marking with every credited or dropped item scored as usual.
    """
    data = now.data.before
    if data is None:
        if not any(item.status in REGRADE_STATUSES for item in now.data.content.everything):
            return None
        data = replace(now.data, content=_without_regrade_statuses(now.data.content))
    earlier = {item.id: item for item in data.content.everything}
    changed = [
        item
        for current in now.bank.everything
        if current.id in earlier and (item := _as_before(current, earlier[current.id], data, now.bank)) != current
    ]
    if not changed:
        return Marking(now.bank, data)
    # The bank has the new rules, so restate its cut scores to keep their standard under the old rules.
    return Marking(with_cuts_restated(now.bank.with_items(changed)), data)


def _as_before(item: Item, old: Item, data: ResponseData, bank: Bank) -> Item:
    """Return a bank's item with the status and the points that it had before the regrade."""
    if item.points and item.points != old.points:
        item = with_points(item, float(data.items[item.id].maximum), bank.registry.categories_of(item))
    return replace(item, status=old.status)


def _without_regrade_statuses(bank: Bank) -> Bank:
    """Return the bank with its credited and dropped items scored as usual."""
    return bank.with_items(replace(item, status="") for item in bank.everything if item.status in REGRADE_STATUSES)


def regrade(
    before: Marking, now: Marking, scale: str, evidence: ScaleEvidence, ids: Collection[str], who: Mask
) -> Regrade | None:
    """Return the changed rules of one scale, with the mean, reliability and levels before and after the change.

    Only the items in `ids` and the people in the mask `who` are considered. `evidence` has the scale's statistics after
    the change. The result is None if none of these items has a changed key, status, points or reverse scoring.
    """
    on_the_scale = {item.id for item in now.read.everything if item.scale == scale and item.id in ids}
    changes = tuple(_changes(before, now, on_the_scale))
    if not changes or scale not in before.results or scale not in now.results:
        return None
    old, new = before.results[scale], now.results[scale]
    sat = who & ((old.answered > 0) | (new.answered > 0))
    is_alpha = evidence.alpha is not None and evidence.complete >= NEARLY_EVERYONE * evidence.n
    old_reliability = _reliability(before, on_the_scale, who, "alpha" if is_alpha else "reliability")
    old_ranks, new_ranks = ranks_of(old), ranks_of(new)
    moves = (new_ranks - old_ranks)[sat & (old_ranks != NO_LEVEL) & (new_ranks != NO_LEVEL)]
    return Regrade(
        changes,
        n=int(sat.sum()),
        before=_outcome(before, scale, sat, old_reliability),
        after=_outcome(now, scale, sat, evidence.alpha if is_alpha else evidence.reliability),
        is_alpha=is_alpha,
        moved_up=int((moves > 0).sum()) if new.levels else None,
        moved_down=int((moves < 0).sum()) if new.levels else None,
    )


def _changes(before: Marking, now: Marking, ids: Collection[str]) -> Iterator[RuleChange]:
    """Yield each change of key, status, points or reversal among the items in `ids`."""
    earlier = {item.id: item for item in before.read.everything if item.id in before.data.items}
    for item in now.read.everything:
        if item.id in ids and (old := earlier.get(item.id)):
            name = ItemId(item.id)
            if item.has_another_key(old.key):
                yield RuleChange(name, "key", old.key, item.key)
            if _status(old) != _status(item):
                yield RuleChange(name, "status", _status(old), _status(item))
            old_points, points = (float(each.data.items[name].maximum) for each in (before, now))
            if not np.isclose(old_points, points):
                yield RuleChange(name, "points", old_points, points)
            if old.reverse != item.reverse:
                yield RuleChange(name, "reverse", old.reverse, item.reverse)


def _status(item: Item) -> str:
    return item.status or "scored"


def _reliability(marking: Marking, ids: Collection[str], who: Mask, statistic: str) -> float | None:
    """Return the reliability of the items in `ids` for the people in the mask `who`, under one marking.

    `statistic` names the coefficient, and is "alpha" or "reliability".
    """
    data = part_of(marking.data, ids, who)
    bank = as_counted(marking.read, data)
    items = [item for item in bank.everything if item.id in data.items and data.items[item.id].given.any()]
    sample = sample_of(items, bank, data, calibrated=False, forms=forms_of(bank, data))
    value: float | None = scale_statistic(statistic, sample, bank.registry)
    return value


def _outcome(marking: Marking, scale: str, sat: Mask, reliability: float | None) -> MarkingResults:
    """Return the mean total, the reliability and the number of people at each level, under one marking.

    `sat` is a mask of the people to include. `reliability` is passed through to the result.
    """
    results = marking.results[scale]
    levels = level_counts("", ranks_of(results)[sat], results.levels) if results.levels else None
    has_total = sat & np.isfinite(results.total) & np.isfinite(results.percent)
    if not has_total.any():
        return MarkingResults(None, None, None, reliability, levels, {})
    maximum = results.maximum[has_total]
    return MarkingResults(
        mean=float(results.total[has_total].mean()),
        maximum=float(maximum[0]) if np.allclose(maximum, maximum[0]) else None,
        mean_percent=float(results.percent[has_total].mean()),
        reliability=reliability,
        levels=levels,
        cut_totals=_cut_totals(marking, scale, sat),
    )


def _cut_totals(marking: Marking, scale: str, sat: Mask) -> dict[str, float]:
    """Return the lowest total that reaches each cut score, by the cut score's name.

    The result is empty if levels are decided by θ, or if the people who have a level differ in their form or their
    maximum, so that no single total applies to them all.
    """
    results = marking.results[scale]
    has_level = sat & (results.level != "")
    forms, maxima = set(results.form[has_level]), np.unique(results.maximum[has_level])
    if not marking.read.scales[scale].is_by_total or len(forms) != 1 or len(maxima) != 1:
        return {}
    totals = totals_of(marking.read, scale, forms.pop(), results.counted)
    if not totals.exist or totals.count > MOST_TOTALS or not np.isclose(totals.maximum, maxima[0]):
        return {}
    return {cut: passing_total(totals, cut) for cut in results.levels[1:]}


def public_regrade(effects: Regrade, names: Mapping[str, str], open_ids: Collection[str]) -> Regrade:
    """Return a copy of a `Regrade` that is safe to show in a report.

    Each item's id is replaced by its entry in `names`. For a change of key or of reverse scoring, the old and new
    values are removed unless the item's id is in `open_ids`.
    """
    changes = []
    for change in effects.changes:
        is_secret = change.rule in ("key", "reverse") and change.item not in open_ids
        kept = change._replace(before=None, after=None) if is_secret else change
        changes.append(kept._replace(item=ItemId(names[change.item])))
    return effects._replace(changes=tuple(changes))

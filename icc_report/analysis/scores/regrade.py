"""What a regrade changed: the rules, the mean, the reliability and people's levels."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from icc_report.analysis.forms import as_counted, forms_of, part_of
from icc_report.analysis.observe import as_read, sample_of
from icc_report.analysis.scores.pass_rates import NO_LEVEL, level_counts, ranks_of
from icc_report.analysis.scores.person_results import Judged, judge
from icc_report.analysis.scores.tables import MOST_TOTALS, passing_total
from icc_report.analysis.statistics import scale_statistic
from icc_report.bank.cut_scores import totals_of, with_cuts_restated
from icc_report.core.bank import Bank
from icc_report.core.evidence import NEARLY_EVERYONE, ScaleEvidence
from icc_report.core.items import Item, ItemId
from icc_report.core.pass_rates import Outcome, Regrade, RuleChange
from icc_report.core.points import worth_points
from icc_report.core.responses.data import ResponseData
from icc_report.support.tables.cells import Mask

OF_A_REGRADE = ("credited", "dropped")  # the other statuses are set before a test is sat


@dataclass(frozen=True)
class Marking:
    """A bank, and responses as one set of rules marked them."""

    bank: Bank
    data: ResponseData

    @cached_property
    def read(self) -> Bank:
        return as_read(self.bank, self.data)

    @cached_property
    def judged(self) -> dict[str, Judged]:
        return judge(self.bank, self.data, quietly=True)


def marking_before(now: Marking) -> Marking | None:
    """Return the marking without the regrade's key or, failing that, with no item credited or dropped."""
    data = now.data.before
    if data is None:
        if not any(item.status in OF_A_REGRADE for item in now.data.content.everything):
            return None
        data = replace(now.data, content=_cleared(now.data.content))
    earlier = {item.id: item for item in data.content.everything}
    changed = [
        item
        for own in now.bank.everything
        if own.id in earlier and (item := _as_before(own, earlier[own.id], data, now.bank)) != own
    ]
    if not changed:
        return Marking(now.bank, data)
    # The bank itself has the new rules. Its standards are the same under the old ones.
    return Marking(with_cuts_restated(now.bank.with_items(changed)), data)


def _as_before(item: Item, old: Item, data: ResponseData, bank: Bank) -> Item:
    """Return a bank's item with the status and the points that it had before."""
    if item.points and item.points != old.points:
        item = worth_points(item, float(data.items[item.id].maximum), bank.registry.categories_of(item))
    return replace(item, status=old.status)


def _cleared(bank: Bank) -> Bank:
    return bank.with_items(replace(item, status="") for item in bank.everything if item.status in OF_A_REGRADE)


def regrade(
    before: Marking, now: Marking, scale: str, evidence: ScaleEvidence, ids: Collection[str], who: Mask
) -> Regrade | None:
    """Return what changed on a scale for the people in `who`, or None if no rule of the items in `ids` did."""
    on_the_scale = {item.id for item in now.read.everything if item.scale == scale and item.id in ids}
    changes = tuple(_changes(before, now, on_the_scale))
    if not changes or scale not in before.judged or scale not in now.judged:
        return None
    old, new = before.judged[scale], now.judged[scale]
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
    data = part_of(marking.data, ids, who)
    bank = as_counted(marking.read, data)
    items = [item for item in bank.everything if item.id in data.items and data.items[item.id].given.any()]
    sample = sample_of(items, bank, data, calibrated=False, forms=forms_of(bank, data))
    value: float | None = scale_statistic(statistic, sample, bank.registry)
    return value


def _outcome(marking: Marking, scale: str, sat: Mask, reliability: float | None) -> Outcome:
    judged = marking.judged[scale]
    levels = level_counts("", ranks_of(judged)[sat], judged.levels) if judged.levels else None
    has_total = sat & np.isfinite(judged.total) & np.isfinite(judged.percent)
    if not has_total.any():
        return Outcome(None, None, None, reliability, levels, {})
    maximum = judged.maximum[has_total]
    return Outcome(
        mean=float(judged.total[has_total].mean()),
        maximum=float(maximum[0]) if np.allclose(maximum, maximum[0]) else None,
        mean_percent=float(judged.percent[has_total].mean()),
        reliability=reliability,
        levels=levels,
        cut_totals=_cut_totals(marking, scale, sat),
    )


def _cut_totals(marking: Marking, scale: str, sat: Mask) -> dict[str, float]:
    """Return the lowest total that reaches each cut score, if that is the same for everyone who has a level."""
    judged = marking.judged[scale]
    has_level = sat & (judged.level != "")
    forms, maxima = set(judged.form[has_level]), np.unique(judged.maximum[has_level])
    if not marking.read.scales[scale].is_by_total or len(forms) != 1 or len(maxima) != 1:
        return {}
    totals = totals_of(marking.read, scale, forms.pop(), judged.counted)
    if not totals.exist or totals.count > MOST_TOTALS or not np.isclose(totals.maximum, maxima[0]):
        return {}
    return {cut: passing_total(totals, cut) for cut in judged.levels[1:]}


def public_regrade(found: Regrade, names: Mapping[str, str], open_ids: Collection[str]) -> Regrade:
    """Return a regrade with the items' public names. Only the items in `open_ids` keep their keys and reversals."""
    changes = []
    for change in found.changes:
        is_secret = change.rule in ("key", "reverse") and change.item not in open_ids
        kept = change._replace(before=None, after=None) if is_secret else change
        changes.append(kept._replace(item=ItemId(names[change.item])))
    return found._replace(changes=tuple(changes))

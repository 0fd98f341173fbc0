"""This module follows each item through a bank's sittings, and flags the items that have drifted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from icc_report.analysis.linking.constants import AnchorPairs
from icc_report.analysis.linking.drift import drifted
from icc_report.analysis.measure import measure
from icc_report.core.bank import Bank, Sitting
from icc_report.core.history import ItemUse, SittingSummary
from icc_report.core.item_results import ItemAnalysis, ItemResult, flag_sort_key
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import DRIFT, Flag, Level
from icc_report.core.scales import Scale
from icc_report.irt.totals import mark_span
from icc_report.support.language import _, percent, sentences

DRIFT_SEVERITY = 75


class History(NamedTuple):
    """The sittings of one scale, and each item's results in each sitting."""

    sittings: tuple[SittingSummary, ...]
    uses: Mapping[str, Sequence[ItemUse]]  # by item id, with the oldest sitting first


class _Estimate(NamedTuple):
    """An item's curves from one sitting."""

    result: ItemAnalysis
    people: int | None  # the size of that sitting's sample


def history_of(bank: Bank, name: str) -> History:
    """Return the history of the named scale.

    Each item's curve in a sitting is compared with its latest earlier curve on the bank's scale.
    """
    if not bank.sittings:
        return History((), {})
    scale = bank.scales[name]
    members = [item for item in bank.everything if item.scale == name]
    summaries = []
    uses: dict[str, list[ItemUse]] = {}
    last: dict[str, _Estimate] = {}
    for sitting in bank.sittings:
        sitting_scale = sitting.scale_of(members)
        if sitting_scale is None:
            continue
        used = [item for item in members if item.id in sitting.items]
        people = sitting.bank.calibration.get("n")
        results = _measured(sitting, used, bank)
        moved = _drifted(results, sitting_scale, people, last, bank)
        last |= {item_id: _Estimate(result, people) for item_id, result in results.items()}
        on_scale = sitting_scale.origin == scale.origin
        for item in used:
            use = _use(sitting, item.id, results.get(item.id), on_scale, item.id in moved)
            uses.setdefault(item.id, []).append(use)
        summaries.append(_summary(sitting, sitting_scale, len(used), on_scale))
    return History(tuple(summaries), uses)


def _measured(sitting: Sitting, used: Sequence[Item], bank: Bank) -> dict[str, ItemAnalysis]:
    """Return the curves of a sitting's items that can be compared with the bank's, by their ids in the bank."""
    comparable = [replace(sitting.items[item.id], id=item.id) for item in used if sitting.is_comparable(item, bank)]
    with_curves = [item for item in comparable if item.parameters and bank.registry.models[item.model].ordered]
    if not with_curves:
        return {}
    measured = measure(with_curves, bank.scales[used[0].scale], bank.cutoffs, bank.registry)
    return {result.item.id: result for result in measured.items}


def _drifted(
    results: Mapping[str, ItemAnalysis],
    sitting_scale: Scale,
    people: int | None,
    last: Mapping[str, _Estimate],
    bank: Bank,
) -> set[str]:
    """Return the ids of the items whose curves in this sitting have drifted from their earlier curves in `last`."""
    ids = [name for name, now in results.items() if name in last and _can_be_linked(last[name].result, now, bank)]
    if not ids:
        return set()
    new = [replace(results[name], scale=sitting_scale) for name in ids]
    earlier_people = min(last[name].people or 0 for name in ids)
    anchors = AnchorPairs([last[name].result for name in ids], new, bank.registry)
    indices, _constants = drifted(anchors, [size for size in (earlier_people, people) if size])
    return {ids[index] for index in indices}


def _can_be_linked(old: ItemAnalysis, new: ItemAnalysis, bank: Bank) -> bool:
    """Return whether two versions of an item have location parameters and the same number of categories."""
    models = [bank.registry.models[result.item.model] for result in (old, new)]
    have_locations = all(any(parameter.location for parameter in model.parameters) for model in models)
    return have_locations and old.curves.maximum == new.curves.maximum


def _use(sitting: Sitting, item_id: str, result: ItemAnalysis | None, on_scale: bool, has_moved: bool) -> ItemUse:
    """Return the record of one item in one sitting."""
    item = sitting.items[item_id]
    n, mean = sitting.bank.observed.get(item.id, (None, None))
    least, most = mark_span(item, sitting.bank.registry)
    linked = sitting.bank.scales[item.scale].linked
    difficulty = result and result.traits.difficulty
    return ItemUse(
        sitting.name,
        n,
        mean,
        share=None if mean is None or most <= least else (mean - least) / (most - least),
        model=item.model,
        parameters=item.parameters,
        on_scale=on_scale,
        # A fixed anchor keeps its old curve, so only the calibration's link record shows that it drifted.
        drifted=has_moved or bool(on_scale and linked and item.id in linked.drifted),
        edited=sitting.edited.get(item_id, ()),
        difficulty=difficulty.value if difficulty else None,
        curve=result.curves.expected_share if result else None,
    )


def _summary(sitting: Sitting, sitting_scale: Scale, used: int, on_scale: bool) -> SittingSummary:
    """Return the summary of one sitting on one scale."""
    known = {item.id for item in sitting.items.values()}
    left_out = sum(item.scale == sitting_scale.name and item.id not in known for item in sitting.bank.everything)
    linked = sitting_scale.linked and replace(sitting_scale.linked, to="", excluded=(), drifted=())
    people = sitting.bank.calibration.get("n")
    return SittingSummary(sitting.name, people, used, left_out, on_scale, sitting_scale.population, linked)


def with_history(result: ItemResult, uses: Sequence[ItemUse]) -> ItemResult:
    """Return `result` with `uses` as its history, and with a flag if the item has drifted."""
    if not uses:
        return result
    flags = result.flags
    if any(use.drifted for use in uses):
        flags = tuple(sorted([*flags, _drift_flag(result.item, uses)], key=flag_sort_key))
    return replace(result, history=tuple(uses), flags=flags)


def _drift_flag(item: Item, uses: Sequence[ItemUse]) -> Flag:
    """Return the flag for an item's latest drift.

    The flag is only a note if the item did not drift in its latest sitting, or is now dropped or retired.
    """
    on_scale = [use for use in uses if use.on_scale]
    latest = max(index for index, use in enumerate(on_scale) if use.drifted)
    is_current = latest == len(on_scale) - 1
    # A fixed anchor that drifted misfits again in every later sitting, so go back to the first of those.
    while latest and on_scale[latest - 1].drifted and on_scale[latest - 1].parameters == on_scale[latest].parameters:
        latest -= 1
    now, before = on_scale[latest], on_scale[latest - 1] if latest else None
    parts = [_("In {sitting}, its curve moved more than those of the other items.", sitting=now.sitting)]
    if before and before.share is not None and now.share is not None:
        parts.append(
            _(
                "Its mean score went from {before} in {sitting} to {now}.",
                before=percent(before.share),
                sitting=before.sitting,
                now=percent(now.share),
            )
        )
    is_in_use = item.status not in ("dropped", "retired")
    level: Level = "review" if is_current and is_in_use else "note"
    advice = _("Find out whether it has leaked, was edited or is taught differently, before it is an anchor again.")
    accepted = item.accept.get(DRIFT)
    return Flag(DRIFT, level, sentences(parts), advice, title=_("Drift"), severity=DRIFT_SEVERITY, accepted=accepted)

"""Match the items of a bank's sittings to the bank's items, and take parameters from the sittings.

A sitting is the calibrated bank of one administration of a test. The main bank lists such files under `sittings`. A
scale's origin is an id for its zero point and unit: scales with the same origin have comparable θ.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from icc_report.bank.folder import BankFolder
from icc_report.core.bank import Bank, ReadingRules, Sitting
from icc_report.core.identity import match_items, unused_id
from icc_report.core.items import UNLINKED, UNUSED, Item, items_by_scale
from icc_report.core.points import with_points
from icc_report.core.scales import Scale
from icc_report.core.wording import Wording
from icc_report.irt.rescale import rescaled

CALIBRATED_FIELDS = (
    "model",
    "parameters",
    "se",
    "scores",
    "marks",
    "mark_means",
    "mark_range",
    "out_of",
    "unestimated",
)
# An item takes these from a sitting if the bank does not state them.
FILLED_IN = (
    "scale",
    "topic",
    "stem",
    "image",
    "alt",
    "meta",
    "points",
    "reverse",
)
SCALE_SETTINGS = ("kind", "D", "population")


def as_a_sitting(bank: Bank, folder: BankFolder) -> Bank:
    """Return a bank that was read from a sitting's file, prepared for use by the main bank in `folder`.

    Each scale gets an explicit `origin` (the id of its zero point and unit), and each picture's name becomes its path
    from `folder`.
    """
    assert bank.path is not None
    scales = {name: replace(scale, origin=bank.origin_of(name)) for name, scale in bank.scales.items()}
    renamed = [
        replace(item, image=replace(item.image, name=folder.name_of(bank.path.parent / item.image.name)))
        for item in bank.everything
        if item.image
    ]
    return replace(bank.with_items(renamed), scales=scales, path=None, sources=bank.files)


def match_sittings(listed: Sequence[Item], banks: Mapping[str, Bank]) -> tuple[list[Item], tuple[Sitting, ...]]:
    """Return the main bank's items, and a `Sitting` for each of `banks` that records which of those items it has.

    `listed` has the items that the main bank itself lists, and `banks` has each sitting's bank by name. An item that is
    waiting for parameters from a sitting also takes any content that it lacks, such as its stem, from the sittings.

    If `listed` is empty, the main bank gets the items of all the sittings, each under the id with which it first
    appeared.
    """
    stated = {item.id: item for item in listed}
    known = dict(stated)
    shared: dict[str, dict[str, Item]] = {name: {} for name in banks}
    for name, bank in banks.items():
        answered = [item for item in bank.everything if item.id in bank.observed or not bank.observed]
        matches = match_items(list(known.values()), answered)
        for item in answered:
            if item.id in matches:
                bank_id = matches[item.id].old.id
            elif listed:
                continue
            else:
                bank_id = unused_id(f"{item.id} ({name})" if item.id in known else item.id, known)
            shared[name][bank_id] = item
            in_bank = stated.get(bank_id) or Item(bank_id, unestimated=UNUSED)
            if in_bank.unestimated == UNUSED:
                known[bank_id] = _filled_in(_filled_in(in_bank, item), known.get(bank_id, in_bank))
    wordings = {bank_id: Wording(item) for bank_id, item in known.items()}
    sittings = (Sitting(name, banks[name], items, _edits(items, wordings)) for name, items in shared.items())
    return list(known.values()), tuple(sittings)


def _filled_in(item: Item, other: Item) -> Item:
    """Return `item` with any content that it lacks, such as its stem, options or key, copied from `other`.

    The status, such as "dropped", is not copied, because it applies to only one sitting.
    """
    filled = {name: getattr(item, name) or getattr(other, name) for name in FILLED_IN}
    if not item.options:
        filled |= {"options": other.options, "option_count": item.option_count or other.option_count}
    if not (item.options and other.options) or item.options == other.options:  # else the labels may differ
        filled["key"] = item.key or other.key
    return replace(item, **filled)


def as_content(item: Item) -> Item:
    """Return the item with `unestimated` cleared if it is `UNUSED`, which means that no sitting gave it parameters.

    This is for a bank that is read only for its content, as a key file is. No item in such a bank has parameters.
    """
    return replace(item, unestimated="") if item.unestimated == UNUSED else item


def _edits(items: Mapping[str, Item], now: Mapping[str, Wording]) -> dict[str, tuple[str, ...]]:
    """Return, by item id, which of "stem", "options" and "key" differ between a sitting and the main bank.

    `items` has the sitting's items, and `now` has the main bank's wording of them.
    """
    return {bank_id: Wording(item).differences(now[bank_id]) for bank_id, item in items.items()}


def with_parameters_of_sittings(bank: Bank, stated: Callable[[str], Collection[str]]) -> Bank:
    """Return the bank with parameters from its sittings for the items that have none.

    Each such item gets the parameters from the latest sitting that marked it in the same way and has the same θ scale
    as the bank. `stated(scale_name)` returns the names of the settings, such as "D", that the bank's own file gives for
    a scale. The other settings come from the sittings.
    """
    scales = {
        name: _scale_with_origin(bank, members, stated(name))
        for name, members in items_by_scale(bank.everything).items()
    }
    last = bank.sittings[-1]
    bank = replace(bank, scales=scales, responses=bank.responses or _reading_rules(last))
    if "markdown" not in stated("") and not any(item.line for item in bank.everything):
        bank = replace(bank, markdown=last.bank.markdown)
    bank = replace(bank, sittings=tuple(_with_the_banks_constant(each, bank) for each in bank.sittings))
    return bank.with_items(_with_parameters(item, bank) for item in bank.everything if item.unestimated == UNUSED)


def _reading_rules(sitting: Sitting) -> ReadingRules:
    """Return a sitting's settings for reading a file of responses, with their item ids changed to the main bank's."""
    rules = sitting.bank.responses
    if "rescored" not in rules:
        return rules
    return {**rules, "rescored": tuple(name for name, item in sitting.items.items() if item.id in rules["rescored"])}


def _scale_with_origin(bank: Bank, members: Sequence[Item], stated: Collection[str]) -> Scale:
    """Return the scale of the items `members`, with its `origin` (the id of its zero point and unit) filled in.

    If the bank states an origin, or some of the items have parameters, the origin is the bank's own. Otherwise it is
    that of the first sitting that has these items.

    If none of the items has parameters, the scale also takes its kind, D, population and reported scale from the
    sittings with the same origin, except where the bank states them. `stated` names the settings that it states.
    """
    result = bank.scales[members[0].scale]
    of_sittings = [scale for each in bank.sittings if (scale := each.scale_of(members))]
    has_parameters = any(item.parameters for item in members)
    if result.origin or has_parameters:
        result = replace(result, origin=bank.origin_of(result.name))
    elif of_sittings:
        result = replace(result, origin=of_sittings[0].origin)
    on_scale = [scale for scale in of_sittings if scale.origin == result.origin]
    if has_parameters or not on_scale:
        return result
    settings = {name: getattr(on_scale[0], name) for name in SCALE_SETTINGS if name not in stated}
    reported = next((scale.reported for scale in reversed(on_scale) if scale.reported), None)
    return replace(result, **settings, reported=result.reported or reported)


def _with_the_banks_constant(sitting: Sitting, bank: Bank) -> Sitting:
    """Return a sitting with its parameters converted to the main bank's scaling constant D.

    The curves do not change. Only the scales that have the same origin (zero point and unit) as a scale of the main
    bank are converted.
    """
    constants = {scale.origin: scale.D for scale in bank.scales.values()}
    result = sitting.bank
    for name, members in items_by_scale(result.items).items():
        scale = result.scales[name]
        target = replace(scale, D=constants.get(scale.origin, scale.D))
        if target != scale:
            moved = result.with_items(rescaled(members, scale, target, 1, 0, bank.registry))
            result = replace(moved, scales={**result.scales, name: target})
    by_id = {item.id: item for item in result.everything}
    return replace(sitting, bank=result, items={bank_id: by_id[item.id] for bank_id, item in sitting.items.items()})


def _with_parameters(item: Item, bank: Bank) -> Item:
    """Return the item with its parameters from the latest sitting that is comparable with the main bank.

    A sitting is comparable if it marked the item in the same way and has the same θ scale. If the item is only in
    sittings that are not comparable, it gets `unestimated=UNLINKED`. If it is in no sitting, it is unchanged.
    """
    uses = [each for each in reversed(bank.sittings) if item.id in each.items]
    usable = [each.items[item.id] for each in uses if each.is_comparable(item, bank)]
    if not usable:
        return replace(item, unestimated=UNLINKED) if uses else item
    latest = next((each for each in usable if each.parameters), usable[0])
    taken = replace(item, **{name: getattr(latest, name) for name in CALIBRATED_FIELDS})
    if item.points and item.points != latest.points:
        return with_points(taken, item.points, bank.registry.categories_of(taken))
    return taken

"""Match the items of a bank's sittings to the bank's items, and take parameters from the sittings."""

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
    """Return a sitting's bank with its origins stated, and its pictures' paths starting from the main bank's folder."""
    assert bank.path is not None
    scales = {name: replace(scale, origin=bank.origin_of(name)) for name, scale in bank.scales.items()}
    renamed = [
        replace(item, image=replace(item.image, name=folder.name_of(bank.path.parent / item.image.name)))
        for item in bank.everything
        if item.image
    ]
    return replace(bank.with_items(renamed), scales=scales, path=None, sources=bank.files)


def match_sittings(listed: Sequence[Item], banks: Mapping[str, Bank]) -> tuple[list[Item], tuple[Sitting, ...]]:
    """Return a bank's items, and its sittings with the items that each shares with the bank.

    A bank that lists no items gets the items of all its sittings, each under the id with which it first appeared.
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
    """Return an item with its missing content taken from `other`.

    The status is not taken, because it applies to only one sitting.
    """
    filled = {name: getattr(item, name) or getattr(other, name) for name in FILLED_IN}
    if not item.options:
        filled |= {"options": other.options, "option_count": item.option_count or other.option_count}
    if not (item.options and other.options) or item.options == other.options:  # else the labels may differ
        filled["key"] = item.key or other.key
    return replace(item, **filled)


def as_content(item: Item) -> Item:
    """Return an item without the status of being unused, for a key, in which no item is calibrated yet."""
    return replace(item, unestimated="") if item.unestimated == UNUSED else item


def _edits(items: Mapping[str, Item], now: Mapping[str, Wording]) -> dict[str, tuple[str, ...]]:
    """Return, for each item of a sitting, the parts of its wording that differ from the bank's present wording."""
    return {bank_id: Wording(item).differences(now[bank_id]) for bank_id, item in items.items()}


def with_parameters_of_sittings(bank: Bank, stated: Callable[[str], Collection[str]]) -> Bank:
    """Return the bank with parameters from its sittings for the items that have none.

    Each item gets the latest parameters that are on the bank's scale. `stated` gives the names of the settings that the
    bank's file states for a scale. The other settings come from the sittings.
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
    """Return the rules by which a sitting's responses were read, with its item ids changed to the bank's."""
    rules = sitting.bank.responses
    if "rescored" not in rules:
        return rules
    return {**rules, "rescored": tuple(name for name, item in sitting.items.items() if item.id in rules["rescored"])}


def _scale_with_origin(bank: Bank, members: Sequence[Item], stated: Collection[str]) -> Scale:
    """Return the scale of `members` with its origin, and with settings from the sittings where it needs them.

    The origin is that of the first sitting, unless the bank states an origin or has parameters.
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
    """Return a sitting with its parameters converted to the bank's D, for each scale that has the bank's origin."""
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
    """Return an item with the parameters of its latest comparable sitting.

    An item that was used only in sittings that are not comparable is returned as unlinked.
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

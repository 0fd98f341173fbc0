"""A bank's sittings: which of their items are the bank's, and the parameters that the bank takes from them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from icc_report.bank.folder import BankFolder
from icc_report.core.bank import Bank, ReadingRules, Sitting
from icc_report.core.identity import match_items, unused_id
from icc_report.core.items import UNLINKED, UNUSED, Item, items_by_scale
from icc_report.core.points import worth_points
from icc_report.core.scales import Scale
from icc_report.core.wording import Wording
from icc_report.irt.rescale import rescaled

OF_A_CALIBRATION = ("model", "parameters", "se", "scores", "marks", "mark_means", "mark_range", "out_of", "unestimated")
FILLED_IN = (
    "scale",
    "topic",
    "stem",
    "image",
    "alt",
    "meta",
    "points",
    "reverse",
)  # where the bank's item does not state them
OF_A_SCALE = ("kind", "D", "population")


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


def matched(listed: Sequence[Item], banks: Mapping[str, Bank]) -> tuple[list[Item], tuple[Sitting, ...]]:
    """Return a bank's items, and its sittings with the items that each shares with it.

    A bank that lists no items has those of all its sittings, each under the id with which it first appeared.
    """
    stated = {item.id: item for item in listed}
    known = dict(stated)
    shared: dict[str, dict[str, Item]] = {name: {} for name in banks}
    for name, bank in banks.items():
        answered = [item for item in bank.everything if item.id in bank.observed or not bank.observed]
        matches = match_items(list(known.values()), answered)
        for item in answered:
            if item.id in matches:
                own_id = matches[item.id].old.id
            elif listed:
                continue
            else:
                own_id = unused_id(f"{item.id} ({name})" if item.id in known else item.id, known)
            shared[name][own_id] = item
            own = stated.get(own_id) or Item(own_id, unestimated=UNUSED)
            if own.unestimated == UNUSED:
                known[own_id] = _filled_in(_filled_in(own, item), known.get(own_id, own))
    wordings = {own_id: Wording(item) for own_id, item in known.items()}
    sittings = (Sitting(name, banks[name], items, _edits(items, wordings)) for name, items in shared.items())
    return list(known.values()), tuple(sittings)


def _filled_in(item: Item, other: Item) -> Item:
    """Return an item with the content of `other` where it has none. A status is of one sitting, and is not taken."""
    filled = {name: getattr(item, name) or getattr(other, name) for name in FILLED_IN}
    if not item.options:
        filled |= {"options": other.options, "option_count": item.option_count or other.option_count}
    if not (item.options and other.options) or item.options == other.options:  # else a label may name another option
        filled["key"] = item.key or other.key
    return replace(item, **filled)


def as_content(item: Item) -> Item:
    """Return an item for a key, where every item is yet to be calibrated."""
    return replace(item, unestimated="") if item.unestimated == UNUSED else item


def _edits(items: Mapping[str, Item], now: Mapping[str, Wording]) -> dict[str, tuple[str, ...]]:
    return {own_id: Wording(item).differences(now[own_id]) for own_id, item in items.items()}


def with_parameters_of_sittings(bank: Bank, stated: Callable[[str], Collection[str]]) -> Bank:
    """Return the bank with the latest parameters that are on its scale, for the items that have none.

    `stated` gives the settings that the bank's file states for a scale. The others come from the sittings.
    """
    scales = {name: _scale(bank, members, stated(name)) for name, members in items_by_scale(bank.everything).items()}
    last = bank.sittings[-1]
    bank = replace(bank, scales=scales, responses=bank.responses or _reading_rules(last))
    if "markdown" not in stated("") and not any(item.line for item in bank.everything):
        bank = replace(bank, markdown=last.bank.markdown)
    bank = replace(bank, sittings=tuple(_with_the_banks_constant(each, bank) for each in bank.sittings))
    return bank.with_items(_with_parameters(item, bank) for item in bank.everything if item.unestimated == UNUSED)


def _reading_rules(sitting: Sitting) -> ReadingRules:
    """Return how a sitting's responses were read, with the bank's ids."""
    rules = sitting.bank.responses
    if "rescored" not in rules:
        return rules
    return {**rules, "rescored": tuple(name for name, item in sitting.items.items() if item.id in rules["rescored"])}


def _scale(bank: Bank, members: Sequence[Item], stated: Collection[str]) -> Scale:
    """Return a scale with its origin. That is the first sitting's, unless the bank has an origin or parameters."""
    own = bank.scales[members[0].scale]
    theirs = [scale for each in bank.sittings if (scale := each.scale_of(members))]
    has_parameters = any(item.parameters for item in members)
    if own.origin or has_parameters:
        own = replace(own, origin=bank.origin_of(own.name))
    elif theirs:
        own = replace(own, origin=theirs[0].origin)
    on_scale = [scale for scale in theirs if scale.origin == own.origin]
    if has_parameters or not on_scale:
        return own
    settings = {name: getattr(on_scale[0], name) for name in OF_A_SCALE if name not in stated}
    reported = next((scale.reported for scale in reversed(on_scale) if scale.reported), None)
    return replace(own, **settings, reported=own.reported or reported)


def _with_the_banks_constant(sitting: Sitting, bank: Bank) -> Sitting:
    """Return a sitting whose parameters are written for the bank's D, where it is on the bank's scale."""
    constants = {scale.origin: scale.D for scale in bank.scales.values()}
    own = sitting.bank
    for name, members in items_by_scale(own.items).items():
        scale = own.scales[name]
        target = replace(scale, D=constants.get(scale.origin, scale.D))
        if target != scale:
            moved = own.with_items(rescaled(members, scale, target, 1, 0, bank.registry))
            own = replace(moved, scales={**own.scales, name: target})
    by_id = {item.id: item for item in own.everything}
    return replace(sitting, bank=own, items={own_id: by_id[item.id] for own_id, item in sitting.items.items()})


def _with_parameters(item: Item, bank: Bank) -> Item:
    uses = [each for each in reversed(bank.sittings) if item.id in each.items]
    usable = [each.items[item.id] for each in uses if each.is_comparable(item, bank)]
    if not usable:
        return replace(item, unestimated=UNLINKED) if uses else item
    latest = next((each for each in usable if each.parameters), usable[0])
    taken = replace(item, **{name: getattr(latest, name) for name in OF_A_CALIBRATION})
    if item.points and item.points != latest.points:
        return worth_points(taken, item.points, bank.registry.categories_of(taken))
    return taken

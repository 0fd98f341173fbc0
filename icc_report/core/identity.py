"""Which items of two banks are the same item."""

from collections.abc import Sequence
from typing import NamedTuple

from icc_report.core.items import Item


class Match(NamedTuple):
    """One item, as an older and a newer bank have it. Its ids may differ."""

    old: Item
    new: Item
    edited: tuple[str, ...]  # of stem, options and key: those that both banks state, and that differ


def match_items(old: Sequence[Item], new: Sequence[Item]) -> dict[str, Match]:
    """Return the items that both lists have, by their ids in `new` and in its order."""
    known = {item.id: item for item in old}
    return {item.id: Match(known[item.id], item, _edited(known[item.id], item)) for item in new if item.id in known}


def _edited(old: Item, new: Item) -> tuple[str, ...]:
    was, now = _content(old), _content(new)
    return tuple(name for name in was if was[name] and now[name] and was[name] != now[name])


def _content(item: Item) -> dict[str, object]:
    options = " ".join(f"{label} {text}" for label, text in item.options.items())
    return {"stem": item.stem.split(), "options": options.split(), "key": item.key_answers}

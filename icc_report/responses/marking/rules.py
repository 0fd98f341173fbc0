"""Apply a key's marking rules, such as right answers, points and statuses, to a bank or an earlier key."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.identity import unused_id
from icc_report.core.items import Item
from icc_report.core.keys import key_as_labels
from icc_report.core.points import with_points
from icc_report.core.responses.data import ResponseData
from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.core.wording import Wording
from icc_report.responses.columns.pairing import match_items
from icc_report.support.errors import IccReportError, quoted, some, suggest
from icc_report.support.questions import Reading
from icc_report.support.text import fold

LEAST_SIMILARITY = 0.85  # the similarity at which one scale's name may be a misspelling of another's


def changes_marks(entry: Item) -> bool:
    """Return whether an item in a key file has a status such as "dropped", points, or a full mark (`out_of`)."""
    return bool(entry.status or entry.points or entry.out_of)


def keyed_ids(source: ResponseSource, items: Sequence[Item], key: Bank) -> set[str]:
    """Return the ids of the items whose right answer the key gives."""
    return {items[i].id for i, entry in _entries(source, items, key).items() if entry.key}


def marks_differ(before: ResponseData, after: ResponseData) -> bool:
    """Return whether two markings of the same people and items differ in a mark, or in whether an item counts."""
    if before.items.keys() != after.items.keys() or not np.array_equal(before.roster.places, after.roster.places):
        return False
    for old, new in zip(before.content.everything, after.content.everything, strict=True):
        has_other_marks = not np.array_equal(before.items[old.id].marks(), after.items[new.id].marks(), equal_nan=True)
        if has_other_marks or (old.is_scored, old.counts) != (new.is_scored, new.counts):
            return True
    return False


def with_rules(source: ResponseSource, bank: Bank, key: Bank) -> list[Item]:
    """Return a bank's items, changed by the right answers, points, statuses and reversals in a key file.

    It is an error if the key file matches none of the bank's items. If it matches only some, it is also an error if it
    gives a right answer, points, a full mark or a status to an id that the bank lacks.
    """
    items = list(bank.everything)
    entries = _entries(source, items, key)
    if not entries:
        source.refuse(
            f"The key {source.options.key_name} has none of the bank's items. Use the same ids as the bank, such as "
            f"{items[0].id}."
        )
    if len(entries) < len(items):
        refuse_unknown_ids(source, key.everything, list(entries.values()), [item.id for item in items])
    for i, entry in entries.items():
        items[i] = _refined(source, items[i], entry, bank.registry.categories_of(items[i]))
    return items


def refined_key(source: ResponseSource, earlier: Bank, later: Bank) -> Bank:
    """Return two keys combined into one. Where both state something, the later key takes priority."""
    items = list(earlier.everything)
    entries = _entries(source, items, later)
    for i, entry in entries.items():
        content = {name: getattr(entry, name) or getattr(items[i], name) for name in ("stem", "topic", "scale")}
        items[i] = replace(_refined(source, items[i], entry, categories=0), **content)
    taken = {entry.id for entry in entries.values()}
    ids = {item.id for item in items}
    items += [replace(entry, id=unused_id(entry.id, ids)) for entry in later.everything if entry.id not in taken]
    stated = {name: scale for name, scale in later.scales.items() if scale.cut_scores or scale.reported}
    scales = {**later.scales, **earlier.scales, **stated}
    return replace(earlier, everything=tuple(items), scales=scales, forms={**earlier.forms, **later.forms})


def _entries(source: ResponseSource, items: Sequence[Item], key: Bank) -> dict[int, Item]:
    """Return, by index in `items`, the matching item of the key file. Items without a match are left out."""
    columns = {
        i: ItemColumn(
            item.id, id=item.id, stem=item.stem, key="\n".join(Wording(item).key), offered=[*item.options.values()]
        )
        for i, item in enumerate(items)
    }
    return match_items(source, columns, key.everything)


def _refined(source: ResponseSource, item: Item, entry: Item, categories: int) -> Item:
    """Return the item with whatever the key's entry states: its right answer, reversal, status and points."""
    key = entry.key
    if key and item.options:
        try:
            key = key_as_labels(key, item.options)
        except IccReportError as error:
            source.refuse(f"In {source.options.key_name}, item {item.id}: {error}")
    item = replace(item, key=key or item.key, reverse=entry.reverse or item.reverse, status=entry.status or item.status)
    if entry.points:
        item = with_points(item, entry.points, categories)
    return replace(item, out_of=entry.out_of or item.out_of)


def refuse_unknown_ids(source: ResponseSource, key: Sequence[Item], used: Sequence[Item], ids: Sequence[str]) -> None:
    """Raise an error if the key has a rule for an id that matches no item, since it is probably mistyped."""
    known = {entry.id for entry in used}
    if unknown := [entry.id for entry in key if entry.id not in known and (entry.key or changes_marks(entry))]:
        name = source.options.key_name
        source.refuse(
            f"The key {name} has a rule for {some(unknown)}, which is not an item. {suggest(unknown[0], ids)}"
        )


def ask_about_scales(source: ResponseSource, key: Bank) -> None:
    """Ask the user about a scale name that may be a misspelling of another scale's name.

    That is so if the names differ only in case, spacing or punctuation, or if they are similar and the scale has only
    one item.
    """
    sizes = Counter(item.scale for item in key.everything if item.scale)
    for name, size in sizes.items():
        larger = [
            other
            for other in sizes
            if (sizes[other], other) > (size, name) and _numbers_and_initials(other) == _numbers_and_initials(name)
        ]
        alike = [other for other in larger if _without_punctuation(other) == _without_punctuation(name)]
        alike = alike or (get_close_matches(name, larger, 1, LEAST_SIMILARITY) if size == 1 else [])
        if alike and name not in source.options.valid:
            readings = [
                Reading(f"If they are the same scale, write {quoted(alike[0])} throughout {key.path}."),
                Reading("They are different scales", ("--valid", name)),
            ]
            source.ask(
                f"The key has a scale {quoted(name)}, which may be a misspelling of {quoted(alike[0])}.",
                readings=readings,
            )


def _without_punctuation(name: str) -> str:
    """Return a name in lower case, without spaces or common punctuation."""
    return re.sub(r"[\s.,;:_]", "", fold(name))


def _numbers_and_initials(name: str) -> list[str]:
    """Return the numbers and single letters in a name, which distinguish scales such as Part A and Part B."""
    return re.findall(r"\d+|\b\w\b", fold(name))

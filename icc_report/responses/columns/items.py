"""Build each column's `Item` from what the bank, the key and the file say about it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from icc_report.bank.read import read_content
from icc_report.bank.tree import Node
from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.keys import normalize_answer
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.data import OTHER_KEYS
from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.core.scales import Scale
from icc_report.responses.columns import anchors
from icc_report.responses.columns.selection import ItemColumnChoice, matching_columns
from icc_report.responses.key_file import is_its_own_key
from icc_report.responses.marking.rules import keyed_ids, with_rules
from icc_report.support import limits
from icc_report.support.text import to_number


def known_items(source: ResponseSource, bank: Bank | None, key: Bank | None) -> list[Item]:
    """Return the items that the user's bank and --key file describe, or an empty list if there is neither.

    If there are both, the result has the bank's items, changed by any right answers, points, statuses and reversals in
    the key file.
    """
    if bank and key:
        return with_rules(source, bank, key)
    source_of_items = bank or key
    return list(source_of_items.everything) if source_of_items else []


def keyed_columns(source: ResponseSource, selection: ItemColumnChoice, bank: Bank | None, key: Bank | None) -> set[int]:
    """Return the indices in `selection.columns` of the columns for which --key gives a right answer."""
    known = {i: item for i, item in enumerate(selection.known) if item and key}
    if bank and key:
        ids = keyed_ids(source, bank.everything, key)
        return {i for i, item in known.items() if item.id in ids}
    return {i for i, entry in known.items() if entry.key}


def items_of(
    source: ResponseSource, selection: ItemColumnChoice, keyed: Collection[int], registry: Registry
) -> list[Item]:
    """Return the item for each selected column.

    Where the file and the bank have different keys, the bank's key is used, unless --key names the file itself. If
    there is no --key at all, the difference is noted for the report.
    """
    items = _build_items(source, selection.columns, selection.known, registry)
    pairs = zip(items, selection.columns, strict=True)
    others = {item.id: column.key for item, column in pairs if item.has_another_key(column.key)}
    if is_its_own_key(source):
        refined = {items[i].id for i in keyed}
        return [item if item.id in refined else replace(item, key=others.get(item.id, item.key)) for item in items]
    if not source.options.key:
        source.note(OTHER_KEYS, names=others)
    return items


def items_with_anchors(source: ResponseSource, selection: ItemColumnChoice, anchor: Bank) -> list[Item]:
    """Return the item for each selected column, taking the anchors from the old bank."""
    known = [
        anchors.merge_anchor(source, column, entry, old, anchor.registry) if old else entry
        for column, entry, old in zip(selection.columns, selection.known, selection.shared, strict=True)
    ]
    items = _build_items(source, selection.columns, known, anchor.registry)
    return anchors.fit_to_old_bank(items, selection.shared, anchor)


def _build_items(
    source: ResponseSource, columns: Sequence[ItemColumn], known: Sequence[Item | None], registry: Registry
) -> list[Item]:
    """Return an `Item` for each column.

    It is the column's item in `known`, if any, with its empty fields filled in from the file of responses. It is
    reverse-scored if --reverse names it.
    """
    missing = set(map(normalize_answer, source.options.missing))
    fields = [_bank_fields(column, missing) for column in columns]
    from_file = read_content(Node.of(fields), Path(source.options.name), registry).items
    items = [_completed(given, own) for given, own in zip(known, from_file, strict=True)]
    named = [replace(column, id=item.id) for column, item in zip(columns, items, strict=True)]
    for i in matching_columns(source, "--reverse", source.options.reverse, named):
        items[i] = replace(items[i], reverse=True)
    return items


def _bank_fields(column: ItemColumn, missing: set[str]) -> dict[str, Any]:
    """Return what the file says about a column's item, as the fields of a bank entry."""
    codes = [code for code in column.labels if to_number(code) is not None and normalize_answer(code) not in missing]
    options = {code: column.labels[code] for code in sorted(codes, key=lambda code: to_number(code) or 0)}
    has_options = 1 < len(options) <= limits.OPTIONS
    texts = {"id": column.id, "topic": column.topic, "stem": column.stem, "key": column.key}
    return {**texts, "options": options if has_options else None}


def _completed(given: Item | None, from_file: Item) -> Item:
    """Return the item of the bank or the key, with its empty fields filled in from the file."""
    if given is None:
        return replace(from_file, line=None)
    options = given.options if given.options or given.key else from_file.options
    stem, topic = given.stem or from_file.stem, given.topic or from_file.topic
    return replace(given, stem=stem, topic=topic, key=given.key or from_file.key, options=options)


def as_a_bank(base: Bank | None, items: Sequence[Item], kind: str | None, registry: Registry) -> Bank:
    """Return a bank of these items with the settings of `base`, which is the user's bank or key, if any."""
    base = base or read_content(Node.of([{"id": "1"}]), None, registry)  # for the defaults, as no bank is empty
    scales = {name: base.scales.get(name, Scale(name)) for name in dict.fromkeys(item.scale for item in items)}
    if kind and all(scale.kind == "test" for scale in scales.values()):
        scales = {name: replace(scale, kind=kind) for name, scale in scales.items()}
    return replace(base, everything=tuple(items), scales=scales)

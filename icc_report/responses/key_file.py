"""Read the answer keys and codebooks that --key names.

Such a file is either a table or a YAML bank. The items of a bank that is used as a key need no parameters. A
codebook is such a file for a survey: it gives each item's scale, wording or reversal instead of a right answer.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from string import ascii_uppercase, digits
from typing import NamedTuple

from icc_report.bank.read import read_content
from icc_report.bank.tree import Node, parse
from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.keys import key_accepting, split_key
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.options import Responses
from icc_report.core.responses.source import ResponseSource
from icc_report.core.source import ImportOptions, Source
from icc_report.responses.columns.item_columns import header_pattern
from icc_report.responses.layouts.reordering import Order, QuestionPosition
from icc_report.responses.layouts.versions import VersionKeys, Versions
from icc_report.responses.marking.rules import ask_about_scales, changes_marks, refined_key
from icc_report.responses.vocabulary import ABOUT_PEOPLE, VERSION, is_one_of, mentions
from icc_report.support.errors import quoted, some
from icc_report.support.files import YAML_SUFFIXES, same_files
from icc_report.support.frozen import EMPTY
from icc_report.support.questions import Reading
from icc_report.support.tables.read import HEADER_DEPTH, Row, whole_numbers
from icc_report.support.text import fold, to_number

HEADERS = {
    **dict.fromkeys(["id", "item", "item id", "item_id", "variable", "question", "题号"], "id"),
    **dict.fromkeys(["key", "answer", "answer key", "correct", "correct answer", "答案", "正确答案"], "key"),
    **dict.fromkeys(["stem", "text", "wording", "label", "题干"], "stem"),
    **dict.fromkeys(["scale", "subscale", "维度"], "scale"),
    **dict.fromkeys(
        ["reverse", "reversed", "reverse scored", "reverse_scored", "reverse-scored", "反向", "反向计分"], "reverse"
    ),
    "topic": "topic",
    "options": "options",
    **dict.fromkeys(["points", "分值"], "points"),
    **dict.fromkeys(["out of", "out_of", "满分"], "out_of"),
    **dict.fromkeys(["status", "状态"], "status"),
}
# Columns with these headers are for people to read, and are ignored without a question.
REMARKS = {"", "note", "notes", "comment", "comments", "remark", "remarks", "reason", "备注"}
ORDER_WORDS = {"position": "position", "位置": "position", "options": "options", "选项": "options"}
ORDER = re.compile(rf"({'|'.join(ORDER_WORDS)})[ _.]+(?:in )?(?:version |form )?(.+)")  # as in 'position B'
OWN_TABLE_HEADER = "scaling_constant"  # only a table that icc-report wrote has this header
REVERSED = {"true", "yes", "y", "x", "r", "1", "reverse", "reversed", "是", "wahr", "vrai"}
NOT_REVERSED = {"", "false", "no", "n", "0", "-", "na", "否", "falsch", "faux"}


class KeyFiles(NamedTuple):
    """The combined content of the --key files.

    `bank` holds the entries that have item ids. `versions` holds each test version's keys and question order.
    `in_order` holds the right answers of a key that has no ids, in the order of the items.
    """

    bank: Bank | None = None
    versions: Versions = Versions()
    in_order: Sequence[str] = ()


def read_key_files(source: ResponseSource, registry: Registry) -> KeyFiles:
    """Read and combine the --key files. A later file overrides an earlier one.

    If --key names the file of responses itself, that file is skipped here, because its row of keys is read with the
    rest of its table.
    """
    paths = [path for path in source.options.keys if not _is_the_response_file(source, path)]
    keys = [_read_key(source, path, registry) for path in paths]
    banks = [key.bank for key in keys if key.bank]
    for bank in banks:
        ask_about_scales(source, bank)
    by_version: VersionKeys = next((key.versions.keys for key in reversed(keys) if key.versions.keys), EMPTY)
    order: Order = next((key.versions.order for key in reversed(keys) if key.versions.order), EMPTY)
    in_order = next((key.in_order for key in reversed(keys) if key.in_order), ())
    combined = reduce(partial(refined_key, source), banks) if banks else None
    return KeyFiles(combined, Versions(by_version, order), in_order)


def _read_key(source: ResponseSource, path: Path, registry: Registry) -> KeyFiles:
    """Read one --key file, whichever of the supported layouts it has."""
    file = Source(path, ImportOptions(encoding=source.options.encoding), registry.models)
    if path.suffix.lower() in YAML_SUFFIXES:
        return KeyFiles(read_content(parse(file.text, str(path)), path, registry))
    rows = next(iter(file.sheets.values()), [])
    if in_order := _keys_without_ids(rows):
        return KeyFiles(in_order=in_order)
    if by_version := _keys_by_version(rows, source.options):
        return KeyFiles(versions=Versions(by_version))
    return _key_with_ids(source, file, rows, registry)


def _keys_without_ids(rows: Sequence[Row]) -> list[str]:
    """Return the right answers from a key that is a single row or column, or an empty list for any other key.

    A first cell such as "key" is a label and is skipped. A single cell such as BADC has one character for each item.
    """
    filled = [[cell.strip() for cell in row.cells if cell.strip()] for row in rows]
    if len(rows) > 1 and max(map(len, filled)) > 1:
        return []
    keys = [cell for row in filled for cell in row]
    if keys and (HEADERS.get(fold(keys[0])) == "key" or fold(keys[0]) == "x"):  # R gives a vector the header x
        keys = keys[1:]
    return list(keys[0]) if len(keys) == 1 else keys


def _keys_by_version(rows: Sequence[Row], options: Responses) -> VersionKeys:
    """Return the right answers as {version: {item id: key}}, or {} if the key file has fewer than two versions.

    The table may have a row for each version, or a row for each version and item.
    """
    header = rows[0].cells if rows else []
    index = next(
        (i for i, name in enumerate(header) if is_one_of(VERSION, name) or options.maps("version", name)), None
    )
    if index is None:
        return {}
    keys: dict[str, dict[str, str]] = {}
    indices = _field_columns(rows[0])
    for row in rows[1:]:
        cells = [cell.strip() for cell in row.cells] + [""] * len(header)
        is_long = indices.keys() >= {"id", "key"}
        pairs = [(cells[indices["id"]], cells[indices["key"]])] if is_long else zip(header, cells, strict=False)
        keys.setdefault(cells[index], {}).update({fold(name): key for name, key in pairs})
    return keys if len(keys) > 1 else {}


def with_keys_in_order(source: ResponseSource, items: Sequence[Item], keys: Sequence[str]) -> list[Item]:
    """Return the items with the right answers from a key that has no ids, matched by position."""
    if len(keys) != len(items):
        source.refuse(
            f"The key {source.options.key_name} has {len(keys):,} keys and no ids, but there are {len(items):,} items. "
            "Give the key file the columns id and key, or name the item columns with --items."
        )
    is_refined = len(source.options.keys) > 1
    return [item if is_refined and item.key else replace(item, key=key) for item, key in zip(items, keys, strict=True)]


def is_its_own_key(source: ResponseSource) -> bool:
    """Return whether the user has passed the file of responses itself to --key.

    The user does this to say that the right answers in that file take priority over those in the bank.
    """
    return any(_is_the_response_file(source, path) for path in source.options.keys)


def _is_the_response_file(source: ResponseSource, path: Path) -> bool:
    return bool(source.path and same_files([path], [source.path]))


def refuse_an_unusable_key(source: ResponseSource, key: Bank, has_options: bool) -> None:
    """Raise an error if a --key file gives only right answers, but there are no chosen options to mark with them.

    `has_options` says whether the responses show the options that people chose for any item.
    """
    has_more_than_keys = any(
        item.stem or item.scale or item.topic or item.options or not item.key for item in key.items
    )
    if not (has_more_than_keys or has_options or any(map(changes_marks, key.items))):
        name = source.options.key_name
        source.refuse(
            f"The key {name} cannot apply, because the file holds scores and not the options that people chose. Leave "
            "out --key, or use an export that has the chosen options."
        )


def _key_with_ids(source: ResponseSource, file: Source, rows: Sequence[Row], registry: Registry) -> KeyFiles:
    """Read a key that names its items: either in an id column, or in a row of ids above a row of keys."""
    for i, header in enumerate(rows[:HEADER_DEPTH]):
        indices, body = _field_columns(header), rows[i + 1 :]
        has_rows_of_items = len(indices) > 1 or _order_columns(header) or (len(body) > 1 and len(header.cells) == 2)
        if "id" in indices and body and has_rows_of_items:
            _ask_about_other_columns(source, file, header, body)
            cells = {name: _column(body, index) for name, index in indices.items()}
            order = _version_order(file, header, body, whole_numbers(cells["id"]))
            if order and len(cells) == 1:  # the table gives only the order, and nothing else about the items
                return KeyFiles(versions=Versions(order=order))
            bank = _bank_of_entries(file, cells, [row.line for row in body], registry)
            return KeyFiles(bank, Versions(order=order))
    ids, keys = _id_and_key_rows(file, rows)
    pairs = [
        (name.strip(), key.strip())
        for name, key in zip(ids.cells, keys.cells, strict=False)
        if HEADERS.get(fold(key)) != "key" and (header_pattern(name) or not mentions(ABOUT_PEOPLE, name))
    ]
    cells = {"id": [name for name, _ in pairs], "key": [key for _, key in pairs]}
    return KeyFiles(_bank_of_entries(file, cells, [keys.line] * len(pairs), registry))


def _order_columns(header: Row) -> dict[tuple[str, str], int]:
    """Return the index of each column of a key file that gives a version's order of questions or of options.

    For example, the header ["id", "position B", "options B"] gives {("position", "b"): 1, ("options", "b"): 2}.
    """
    found = ((ORDER.fullmatch(fold(cell)), i) for i, cell in enumerate(header.cells))
    return {(ORDER_WORDS[each[1]], each[2]): i for each, i in found if each}


def _version_order(file: Source, header: Row, body: Sequence[Row], ids: Sequence[str]) -> Order:
    """Return the position and option order of each question in each version.

    If a question has several rows, the first is used.
    """
    cells = {name: whole_numbers(_column(body, i)) for name, i in _order_columns(header).items()}
    order: dict[str, dict[str, QuestionPosition]] = {version: {} for _, version in cells}
    for version, by_id in order.items():
        positions, options = (cells.get((word, version), [""] * len(body)) for word in QuestionPosition._fields)
        for name, position, typed, row in zip(ids, positions, options, body, strict=True):
            labels = "".join(re.findall(r"\w", typed.upper()))
            if "".join(sorted(labels)) not in (ascii_uppercase[: len(labels)], digits[1 : len(labels) + 1]):
                file.refuse(
                    f"The order of options {quoted(typed)} must have each label once. Write it like CADB or 3142.",
                    row.line,
                )
            if name:
                by_id.setdefault(name, QuestionPosition(position, labels))
    return order


def _ask_about_other_columns(source: ResponseSource, file: Source, header: Row, body: Sequence[Row]) -> None:
    """Ask the user about unrecognised columns of a key, which may have been meant to change the marks."""
    used = {*_field_columns(header).values(), *_order_columns(header).values()}
    names = [name.strip() for i, name in enumerate(header.cells) if i not in used and any(_column(body, i))]
    names = [name for name in names if fold(name) not in REMARKS]
    source.key_columns += names
    unused = [name for name in names if not source.options.ignores(name)]
    if unused and OWN_TABLE_HEADER not in header.cells:
        readings = [
            Reading("Ignore these columns", tuple(word for name in unused for word in ("--ignore", name))),
            Reading(
                "To use them, rename each to key, points, status, scale, topic, stem or reverse. For a second right "
                "answer, add another row with the same id."
            ),
        ]
        source.ask(
            f"The key {file.path} has columns that are not recognised: {some(map(quoted, unused))}.", readings=readings
        )


def _field_columns(header: Row) -> dict[str, int]:
    """Return the index of each recognised column of a key file, by the name of the `Item` field that it holds.

    For example, the header ["Item", "Correct answer"] gives {"id": 0, "key": 1}.
    """
    indices: dict[str, int] = {}
    for index, cell in enumerate(header.cells):
        field = HEADERS.get(fold(cell))
        if field == "id" and "id" in indices and fold(cell) == "question":
            field = "stem"
        if field:
            indices.setdefault(field, index)
    return indices


def _id_and_key_rows(source: Source, rows: Sequence[Row]) -> tuple[Row, Row]:
    """Return the row of ids and the row of right answers, from a key that has a column for each item."""
    labelled = [row for row in rows[1:] if any(HEADERS.get(fold(cell)) == "key" for cell in row.cells[:3])]
    keys = labelled or rows[1:]
    if len(keys) != 1:
        source.refuse(
            "The layout of this key is not recognised. A key needs the columns id and key, or a row of ids above one "
            "row of right answers that is labelled KEY. A codebook needs the column id, and at least one of scale, "
            "stem and reverse."
        )
    above = [row for row in rows[:HEADER_DEPTH] if row.line < keys[0].line]
    widest = max(sum(map(bool, row.cells)) for row in above)
    return next(row for row in above if sum(map(bool, row.cells)) >= 0.75 * widest), keys[0]


def _column(rows: Sequence[Row], index: int) -> list[str]:
    return ["".join(row.cells[index : index + 1]).strip() for row in rows]


def _bank_of_entries(source: Source, cells: dict[str, list[str]], lines: Sequence[int], registry: Registry) -> Bank:
    """Return the entries of a key table as a bank.

    Several rows with the same id each add an accepted answer. An item with 0 points gets the status dropped, unless it
    has another status.
    """
    columns = {name: whole_numbers(column) for name, column in cells.items()}
    items: dict[str, dict[str, str]] = {}
    first_lines: dict[str, int] = {}
    for i, line in enumerate(lines):
        fields = {name: column[i] for name, column in columns.items() if name == "id" or column[i] not in ("", "NA")}
        if "reverse" in fields:
            fields["reverse"] = _is_reversed(source, fields["reverse"], line)
        if to_number(fields.get("points", "")) == 0:
            del fields["points"]
            fields.setdefault("status", "dropped")
        earlier = items.get(fields["id"], {})
        if "key" in earlier and "key" in fields:
            fields["key"] = key_accepting([*split_key(earlier["key"], ()), *split_key(fields["key"], ())])
        if others := [name for name in fields if name != "key" and earlier.get(name, fields[name]) != fields[name]]:
            source.refuse(
                f"item {fields['id']} has a different value for {others[0]} in an earlier row. Keep only one of the "
                "two values.",
                line,
            )
        if fields["id"]:
            items[fields["id"]] = earlier | fields
            first_lines.setdefault(fields["id"], line)
    nodes = [Node.of(fields, first_lines[name]) for name, fields in items.items()]
    return read_content(Node(nodes, None), source.path, registry)


def _is_reversed(source: Source, cell: str, line: int) -> str:
    """Return "true" or "false" for a cell of the reverse column, or raise an error if the cell means neither."""
    if fold(cell) not in REVERSED | NOT_REVERSED:
        source.refuse(f"The column reverse has {quoted(cell)}. Write yes or no.", line)
    return "true" if fold(cell) in REVERSED else "false"

"""The answer key or codebook: a table, or a bank whose items need have no parameters."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from icc_report.bank.read import read_content
from icc_report.bank.tree import Node, parse
from icc_report.core.items import Bank, Item
from icc_report.core.registry import Registry
from icc_report.core.response_options import Responses
from icc_report.core.response_source import ResponseSource
from icc_report.core.source import ImportOptions, Source
from icc_report.responses.item_columns import shape
from icc_report.responses.layouts.versions import VersionKeys
from icc_report.responses.vocabulary import ABOUT_PEOPLE, VERSION, mentions, says
from icc_report.support.errors import quoted
from icc_report.support.files import YAML_SUFFIXES, same_files
from icc_report.support.frozen import EMPTY
from icc_report.support.tables import HEADER_DEPTH, Row, whole_numbers
from icc_report.support.text import fold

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
}
REVERSED = {"true", "yes", "y", "x", "r", "1", "reverse", "reversed", "是", "wahr", "vrai"}
NOT_REVERSED = {"", "false", "no", "n", "0", "-", "na", "否", "falsch", "faux"}


class Key(NamedTuple):
    """What --key gives: items by their ids, or keys for each version, or keys alone in the items' order."""

    bank: Bank | None = None
    by_version: VersionKeys = EMPTY
    in_order: Sequence[str] = ()


def named_key(source: ResponseSource, registry: Registry) -> Key:
    """Return the key that --key names. A file's own row of keys is used anyway."""
    options = source.options
    if not options.key or is_its_own_key(source):
        return Key()
    file = Source(Path(options.key), ImportOptions(encoding=options.encoding), registry.models)
    if file.path.suffix.lower() in YAML_SUFFIXES:
        return Key(read_content(parse(file.text, str(file.path)), file.path, registry))
    rows = next(iter(file.sheets.values()), [])
    if in_order := _without_ids(rows):
        return Key(in_order=in_order)
    if by_version := _by_version(rows, options):
        return Key(by_version=by_version)
    return Key(_with_ids(file, rows, registry))


def _without_ids(rows: Sequence[Row]) -> list[str]:
    """Return the keys of a file that is one row or one column, after any label. One cell has a letter for each."""
    filled = [[cell.strip() for cell in row.cells if cell.strip()] for row in rows]
    if len(rows) > 1 and max(map(len, filled)) > 1:
        return []
    keys = [cell for row in filled for cell in row]
    keys = keys[1:] if keys and (HEADERS.get(fold(keys[0])) == "key" or fold(keys[0]) == "x") else keys  # R writes x
    return list(keys[0]) if len(keys) == 1 else keys


def _by_version(rows: Sequence[Row], options: Responses) -> VersionKeys:
    """Return the keys of a table that has a row for each version, or for each version and item."""
    header = rows[0].cells if rows else []
    place = next((at for at, name in enumerate(header) if says(VERSION, name) or options.maps("version", name)), None)
    if place is None:
        return {}
    keys: dict[str, dict[str, str]] = {}
    places = _places(rows[0])
    for row in rows[1:]:
        cells = [cell.strip() for cell in row.cells] + [""] * len(header)
        is_long = places.keys() >= {"id", "key"}
        pairs = [(cells[places["id"]], cells[places["key"]])] if is_long else zip(header, cells, strict=False)
        keys.setdefault(cells[place], {}).update({fold(name): key for name, key in pairs})
    return keys if len(keys) > 1 else {}


def with_keys_in_order(source: ResponseSource, items: Sequence[Item], keys: Sequence[str]) -> list[Item]:
    if len(keys) != len(items):
        source.refuse(
            f"The key {source.options.key} has {len(keys):,} keys and no ids, but there are {len(items):,} items. "
            "Give it the columns id and key, or name the items with --items."
        )
    return [replace(item, key=key) for item, key in zip(items, keys, strict=True)]


def is_its_own_key(source: ResponseSource) -> bool:
    return bool(source.options.key and source.path and same_files([Path(source.options.key)], [source.path]))


def refuse_an_idle_key(source: ResponseSource, key: Bank, has_options: bool) -> None:
    says_more = any(item.stem or item.scale or item.topic or item.options or not item.key for item in key.items)
    if not says_more and not has_options:
        source.refuse(
            f"The key {source.options.key} cannot apply: the file has scores, and no options to hold it against."
        )


def _with_ids(source: Source, rows: Sequence[Row], registry: Registry) -> Bank:
    for at, header in enumerate(rows[:HEADER_DEPTH]):
        places = _places(header)
        if "id" in places and len(places) > 1 and len(rows) > at + 1:
            body = rows[at + 1 :]
            cells = {name: _column(body, place) for name, place in places.items()}
            return _bank(source, cells, [row.line for row in body], registry)
    ids, keys = _two_rows(source, rows)
    pairs = [
        (name.strip(), key.strip())
        for name, key in zip(ids.cells, keys.cells, strict=False)
        if HEADERS.get(fold(key)) != "key" and (shape(name) or not mentions(ABOUT_PEOPLE, name))
    ]
    cells = {"id": [name for name, _ in pairs], "key": [key for _, key in pairs]}
    return _bank(source, cells, [keys.line] * len(pairs), registry)


def _places(header: Row) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, cell in enumerate(header.cells):
        field = HEADERS.get(fold(cell))
        if field == "id" and "id" in places and fold(cell) == "question":
            field = "stem"
        if field:
            places.setdefault(field, place)
    return places


def _two_rows(source: Source, rows: Sequence[Row]) -> tuple[Row, Row]:
    """A row of ids, and a row of keys."""
    marked = [row for row in rows[1:] if any(HEADERS.get(fold(cell)) == "key" for cell in row.cells[:3])]
    keys = marked or rows[1:]
    if len(keys) != 1:
        source.refuse(
            "A key needs the columns id and key, or a row of ids with one row of keys, marked KEY, below. "
            "A codebook needs id, and any of scale, stem and reverse."
        )
    above = [row for row in rows[:HEADER_DEPTH] if row.line < keys[0].line]
    widest = max(sum(map(bool, row.cells)) for row in above)
    return next(row for row in above if sum(map(bool, row.cells)) >= 0.75 * widest), keys[0]


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return ["".join(row.cells[place : place + 1]).strip() for row in rows]


def _bank(source: Source, cells: dict[str, list[str]], lines: Sequence[int], registry: Registry) -> Bank:
    columns = {name: whole_numbers(column) for name, column in cells.items()}
    items = []
    for at, line in enumerate(lines):
        fields = {name: column[at] for name, column in columns.items() if name == "id" or column[at] not in ("", "NA")}
        if "reverse" in fields:
            fields["reverse"] = _is_reversed(source, fields["reverse"], line)
        if fields["id"]:
            items.append(Node.of(fields, line))
    return read_content(Node(items, None), source.path, registry)


def _is_reversed(source: Source, cell: str, line: int) -> str:
    if fold(cell) not in REVERSED | NOT_REVERSED:
        source.refuse(f"reverse is {quoted(cell)}. Write yes or no.", line)
    return "true" if fold(cell) in REVERSED else "false"

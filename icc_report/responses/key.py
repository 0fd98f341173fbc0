"""The answer key: a table, or a bank whose items need have no parameters."""

from collections.abc import Sequence
from pathlib import Path

from icc_report.bank.read import read_content
from icc_report.bank.tree import Node, parse
from icc_report.core.items import Bank
from icc_report.core.registry import Registry
from icc_report.core.source import ImportOptions, Source
from icc_report.responses.columns import ABOUT_PEOPLE, header_place
from icc_report.support.files import YAML_SUFFIXES
from icc_report.support.tables import HEADER_DEPTH, Row, whole_numbers
from icc_report.support.text import fold

HEADERS = {
    **dict.fromkeys(["id", "item", "item id", "item_id", "question", "题号"], "id"),
    **dict.fromkeys(["key", "answer", "correct", "correct answer", "答案", "正确答案"], "key"),
    **{name: name for name in ("stem", "topic", "scale", "options")},
}


def load_key(path: Path, registry: Registry, encoding: str | None) -> Bank:
    source = Source(path, ImportOptions(encoding=encoding), registry.models)
    if path.suffix.lower() in YAML_SUFFIXES:
        return read_content(parse(source.text, str(path)), path, registry)
    rows = next(iter(source.sheets.values()), [])
    for at, header in enumerate(rows[:HEADER_DEPTH]):
        columns = {
            HEADERS[fold(c)]: place for place, c in reversed(list(enumerate(header.cells))) if fold(c) in HEADERS
        }
        if columns.keys() >= {"id", "key"} and len(rows) > at + 1:
            cells = {name: _column(rows[at + 1 :], place) for name, place in columns.items()}
            return _bank(cells, [row.line for row in rows[at + 1 :]], path, registry)
    marked = [row for row in rows[1:] if any(HEADERS.get(fold(cell)) == "key" for cell in row.cells[:3])]
    if len(keys := marked or rows[1:]) != 1:
        source.refuse("A key needs the columns id and key, or a row of ids with one row of keys, marked KEY, below.")
    header = rows[header_place(rows[:HEADER_DEPTH], None)]
    pairs = [
        (name, key)
        for name, key in zip(header.cells, keys[0].cells, strict=False)
        if not ABOUT_PEOPLE.fullmatch(fold(name))
    ]
    pairs = [pair for pair in pairs if HEADERS.get(fold(pair[1])) != "key"]
    cells = {"id": [name.strip() for name, _ in pairs], "key": [key.strip() for _, key in pairs]}
    return _bank(cells, [keys[0].line] * len(pairs), path, registry)


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return ["".join(row.cells[place : place + 1]).strip() for row in rows]


def _bank(cells: dict[str, list[str]], lines: Sequence[int], path: Path, registry: Registry) -> Bank:
    rows = (dict(zip(cells, row, strict=True)) for row in zip(*map(whole_numbers, cells.values()), strict=True))
    items = [
        Node.of({name: cell for name, cell in row.items() if name == "id" or cell not in ("", "NA")}, line)
        for row, line in zip(rows, lines, strict=True)
        if row["id"]
    ]
    return read_content(Node(items, None), path, registry)

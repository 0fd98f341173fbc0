"""Finding the tables in a sheet: under titles, one below another, and with headers of one row or two."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from icc_report import Source
from icc_report.builtin.importers.parameter_tables.headers import ERROR, Headers, matches, normal
from icc_report.toolkit import HEADER_DEPTH, Row, padded, to_number

DECIMAL = re.compile(r"-?\d*\.\d+(e-?\d+)?")
FEWEST_FIELDS = 2  # that a further header must name


class Block(NamedTuple):
    header: Row
    rows: list[Row]  # each as wide as the header


def count_numbers(row: Row) -> int:
    return sum(to_number(cell) is not None for cell in row.cells)


def _has_number(row: Row) -> bool:
    return any(to_number(cell) is not None for cell in row.cells)


def find_blocks(headers: Headers, rows: Sequence[Row]) -> Iterator[Block]:
    starts = _header_positions(headers, rows)
    for start, end in pairwise([*starts, len(rows)]):
        header, *body = rows[start:end]
        if body and (joined := _joined(header, body[0])):
            header, body = joined, body[1:]
        if body or len(starts) == 1:
            yield _rectangle(headers.source, header, body)


def _header_positions(headers: Headers, rows: Sequence[Row]) -> list[int]:
    def is_above_numbers(at: int) -> bool:
        return not _has_number(rows[at]) and at + 1 < len(rows) and _has_number(rows[at + 1])

    candidates = [at for at in range(len(rows)) if at < HEADER_DEPTH or is_above_numbers(at)]
    named = {at: _fields_named(headers, rows[at]) for at in candidates}
    if not any(named.values()):
        return []
    # A title may name one parameter, and so may an answer such as B. Only the best row needs no more than that.
    positions = {max(named, key=lambda at: named[at])}
    for at, count in named.items():
        filled = sum(1 for cell in rows[at].cells if cell.strip())
        if count >= FEWEST_FIELDS and count >= filled / 2 and not _has_number(rows[at]):
            positions.add(at)
    return sorted(positions)


def first_block(source: Source, rows: Sequence[Row]) -> Block | None:
    """For a sheet whose headers name nothing that we know: the numbers, under the last row that has none."""
    start = next((at for at, row in enumerate(rows[:HEADER_DEPTH]) if _has_number(row)), 0)
    if not start or any(len(row.cells) > len(rows[start - 1].cells) for row in rows[start:]):
        return None
    return _rectangle(source, rows[start - 1], list(rows[start:]))


def _fields_named(headers: Headers, row: Row) -> int:
    """How many known fields a row names, if any is a parameter."""
    columns = headers.read(row)
    refused = any(matches(pattern, cell) for pattern in headers.layout.refused for cell in row.cells)
    if not refused and not any(column.is_parameter for column in columns):
        return 0
    known = len({(column.field, column.key) for column in columns if column.field})
    return known + 1 if refused else known  # a refused column counts, so that its table is found and then refused


def _joined(header: Row, below: Row) -> Row | None:
    """One header from two rows, where the second says which column is the estimate and which its error."""
    pairs = [
        (top, "" if sub == top else normal(sub)) for top, sub in zip_longest(header.cells, below.cells, fillvalue="")
    ]
    subs = [sub for _, sub in pairs if sub]
    if not subs or not all(map(ERROR.fullmatch, subs)):
        return None
    cells, over = [], ""
    for top, sub in pairs:
        over = top.strip() or over  # a merged cell has its text only in its first column
        cells.append(f"{over} SE" if sub else top)
    return Row(header.line, cells)


def _rectangle(source: Source, header: Row, rows: list[Row]) -> Block:
    rows = [row for row in rows if row.cells != header.cells]
    if _has_row_names(header, rows):
        header = Row(header.line, ["", *header.cells])
    cause = "A decimal comma or a comma in text may have split one: put it in quotes."
    return Block(header, list(padded(header, rows, lambda message, line: source.refuse(f"{message} {cause}", line))))


def _has_row_names(header: Row, rows: Sequence[Row]) -> bool:
    """R writes no header over its row names. Decimal points show that no decimal comma made the extra cell."""
    if {len(row.cells) for row in rows} != {len(header.cells) + 1}:
        return False
    names = {row.cells[0] for row in rows if not DECIMAL.fullmatch(row.cells[0])}
    has_decimals = any(DECIMAL.fullmatch(cell) for row in rows for cell in row.cells)
    return has_decimals and len(names) == len(rows) and any(row.cells[-1].strip() for row in rows)

"""Find the tables in a sheet. A sheet may have several, with titles above them and headers of one or two rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from icc_report import Source
from icc_report.builtin.importers.parameter_tables.headers import ERROR_WORDS, HeaderReader, matches, normalize_header
from icc_report.toolkit import HEADER_DEPTH, Row, padded, to_number

DECIMAL = re.compile(r"-?\d*\.\d+(e-?\d+)?")
FEWEST_FIELDS = 2  # a second header in a sheet must name at least this many fields


class SheetTable(NamedTuple):
    """One table in a sheet: its header and the rows below it."""

    header: Row
    rows: list[Row]  # each as wide as the header


def count_numbers(row: Row) -> int:
    """Return how many of a row's cells are numbers."""
    return sum(to_number(cell) is not None for cell in row.cells)


def _has_number(row: Row) -> bool:
    return any(to_number(cell) is not None for cell in row.cells)


def find_tables(headers: HeaderReader, rows: Sequence[Row]) -> Iterator[SheetTable]:
    """Yield each table in the rows of a sheet."""
    starts = _header_indexes(headers, rows)
    for start, end in pairwise([*starts, len(rows)]):
        header, *body = rows[start:end]
        if body and (joined := _two_row_header(header, body[0])):
            header, body = joined, body[1:]
        if body or len(starts) == 1:
            yield _padded_table(headers.source, header, body)


def _header_indexes(headers: HeaderReader, rows: Sequence[Row]) -> list[int]:
    """Return the index of each row that is the header of a table."""

    def is_above_numbers(index: int) -> bool:
        return not _has_number(rows[index]) and index + 1 < len(rows) and _has_number(rows[index + 1])

    candidates = [index for index in range(len(rows)) if index < HEADER_DEPTH or is_above_numbers(index)]
    named = {index: _count_known_fields(headers, rows[index]) for index in candidates}
    if not any(named.values()):
        return []
    # A title, or an answer such as B, may name one parameter. So one name is enough only for the row that has the most.
    indexes = {max(named, key=lambda index: named[index])}
    for index, count in named.items():
        filled = sum(1 for cell in rows[index].cells if cell.strip())
        if count >= FEWEST_FIELDS and count >= filled / 2 and not _has_number(rows[index]):
            indexes.add(index)
    return sorted(indexes)


def table_without_known_header(source: Source, rows: Sequence[Row]) -> SheetTable | None:
    """Return the table of a sheet that has no known header, or None if there is no such table.

    The header is taken to be the row above the first row that has a number.
    """
    start = next((index for index, row in enumerate(rows[:HEADER_DEPTH]) if _has_number(row)), 0)
    if not start or any(len(row.cells) > len(rows[start - 1].cells) for row in rows[start:]):
        return None
    return _padded_table(source, rows[start - 1], list(rows[start:]))


def _count_known_fields(headers: HeaderReader, row: Row) -> int:
    """Return how many distinct headers are recognised in a row, or 0 if none of them names an item parameter.

    A header that the preset lists as unsupported counts as a parameter.
    """
    columns = headers.read(row)
    refused = any(matches(pattern, cell) for pattern in headers.preset.refused for cell in row.cells)
    if not refused and not any(column.is_parameter for column in columns):
        return 0
    known = len({(column.field, column.key) for column in columns if column.field})
    return known + 1 if refused else known  # a refused column counts, so that its table is found and then refused


def _two_row_header(header: Row, below: Row) -> Row | None:
    """Return one header made from two rows, or None if the second row is not part of the header.

    The second row is part of the header if it only says which columns are estimates and which are standard errors. For
    example, 'Slope' above 'Estimate' and 'SE' gives the headers 'Slope' and 'Slope SE'.
    """
    pairs = [
        (top, "" if subheader == top else normalize_header(subheader))
        for top, subheader in zip_longest(header.cells, below.cells, fillvalue="")
    ]
    subheaders = [subheader for _, subheader in pairs if subheader]
    if not subheaders or not all(map(ERROR_WORDS.fullmatch, subheaders)):
        return None
    cells, above = [], ""
    for top, subheader in pairs:
        above = top.strip() or above  # a merged cell has its text only in its first column
        cells.append(f"{above} SE" if subheader else top)
    return Row(header.line, cells)


def _padded_table(source: Source, header: Row, rows: list[Row]) -> SheetTable:
    """Return a table in which every row is as wide as the header, without any repeats of the header."""
    rows = [row for row in rows if row.cells != header.cells]
    if _has_row_names(header, rows):
        header = Row(header.line, ["", *header.cells])
    cause = "A decimal comma or a comma in text may have split a cell: put that cell in quotes."
    return SheetTable(
        header, list(padded(header, rows, lambda message, line: source.refuse(f"{message} {cause}", line)))
    )


def _has_row_names(header: Row, rows: Sequence[Row]) -> bool:
    """Return whether each row starts with a name that has no header, as R writes it.

    A decimal comma could also cause the extra cell, so the table must have decimal points.
    """
    if {len(row.cells) for row in rows} != {len(header.cells) + 1}:
        return False
    names = {row.cells[0] for row in rows if not DECIMAL.fullmatch(row.cells[0])}
    has_decimals = any(DECIMAL.fullmatch(cell) for row in rows for cell in row.cells)
    return has_decimals and len(names) == len(rows) and any(row.cells[-1].strip() for row in rows)

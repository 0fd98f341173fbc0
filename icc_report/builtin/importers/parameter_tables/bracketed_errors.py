"""Cells such as 1.20 (0.10), in which journals print an estimate and its standard error."""

import re

from icc_report.builtin.importers.parameter_tables.find_tables import Block
from icc_report.builtin.importers.parameter_tables.headers import Column, Headers
from icc_report.toolkit import Row, to_number

PAIR = re.compile(r"([^()]+)\(([^()]+)\)")


def split_errors(headers: Headers, block: Block) -> Block:
    """The table, with a column headed SE after each parameter whose cells hold both."""
    titles = {}
    for column in headers.read(block.header):
        if column.is_parameter and any(_parts(row.cells[column.at])[1] for row in block.rows):
            title = _title_of_estimate(headers, column)
            if title is not None:
                titles[column.at] = title
    if not titles:
        return block
    header = []
    for at, cell in enumerate(block.header.cells):
        header += [titles[at], "SE"] if at in titles else [cell]
    rows = []
    for row in block.rows:
        cells: list[str] = []
        for at, cell in enumerate(row.cells):
            cells += _parts(cell) if at in titles else [cell]
        rows.append(Row(row.line, cells))
    return Block(Row(block.header.line, header), rows)


def _parts(cell: str) -> tuple[str, str]:
    pair = PAIR.fullmatch(cell.strip())
    if pair and to_number(pair[1]) is not None and to_number(pair[2]) is not None:
        return pair[1].strip(), pair[2].strip()
    return cell, ""


def _title_of_estimate(headers: Headers, column: Column) -> str | None:
    """Over such cells 'a (SE)' heads the estimate too, and not its error alone."""
    if not column.is_error:
        return column.header
    title = column.header.rpartition("(")[0].strip()
    return title if f"se_{headers.guess(column.at, title).field}" == column.field else None

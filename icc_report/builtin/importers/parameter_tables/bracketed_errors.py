"""Split cells such as 1.20 (0.10), in which journals print an estimate and its standard error."""

import re

from icc_report.builtin.importers.parameter_tables.find_tables import SheetTable
from icc_report.builtin.importers.parameter_tables.headers import Column, HeaderReader
from icc_report.toolkit import Row, to_number

PAIR = re.compile(r"([^()]+)\(([^()]+)\)")


def split_errors(headers: HeaderReader, table: SheetTable) -> SheetTable:
    """Return the table with each column of cells such as '1.20 (0.10)' split into two columns.

    The first has the estimates. The second has the standard errors, and is headed SE.
    """
    titles = {}
    for column in headers.read(table.header):
        if column.is_parameter and any(_estimate_and_error(row.cells[column.position])[1] for row in table.rows):
            title = _title_of_estimate(headers, column)
            if title is not None:
                titles[column.position] = title
    if not titles:
        return table
    header = []
    for index, cell in enumerate(table.header.cells):
        header += [titles[index], "SE"] if index in titles else [cell]
    rows = []
    for row in table.rows:
        cells: list[str] = []
        for index, cell in enumerate(row.cells):
            cells += _estimate_and_error(cell) if index in titles else [cell]
        rows.append(Row(row.line, cells))
    return SheetTable(Row(table.header.line, header), rows)


def _estimate_and_error(cell: str) -> tuple[str, str]:
    """Return a cell's estimate and its standard error. Any other cell is returned whole, with an empty error."""
    pair = PAIR.fullmatch(cell.strip())
    if pair and to_number(pair[1]) is not None and to_number(pair[2]) is not None:
        return pair[1].strip(), pair[2].strip()
    return cell, ""


def _title_of_estimate(headers: HeaderReader, column: Column) -> str | None:
    """Return the header for the estimates when a column of cells such as '1.20 (0.10)' is split in two.

    The headers 'a' and 'a (SE)' both give 'a'. A header that names only a standard error, such as 'SE of a', gives
    None, and the column is then not split.
    """
    if not column.is_error:
        return column.header
    title = column.header.rpartition("(")[0].strip()
    return title if f"se_{headers.guess(column.position, title).field}" == column.field else None

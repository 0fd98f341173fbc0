"""Reading CSV, TSV and spreadsheet files as rows of text with their line numbers."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, TextIOWrapper
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, NoReturn

from icc_report.support.errors import IccReportError

SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", ".", "-", "--", "\u2013", "\u2014"}
# A formula's first characters, the white space that can hide them, and the apostrophe that `guarded` adds.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'", " ")
SUMMARY = re.compile(
    r"((overall|grand|test|class|item) )?(mean|average|median|totals?|sum|min|max|minimum|maximum|mittelwert):?|"
    r"(sd|s\.d\.|st(andar)?d\.? ?dev(iation|\.)?|平均[值分]?|均值|合计|总计|标准差):?"
)
WHOLE = re.compile(r"(\d+)(\.0+|,00?)")  # not 1,000, which may be a thousand
QUOTED_LINES = re.compile(r'(?<![^,;\t|\n])"(?=[^",;\t|\n])[^"\n]*+\n(?:[^"]|"")*+("|\Z)')  # a cell of several lines
HEADER_DEPTH = 30  # the number of rows in which to look for the header
LONG_WORD = re.compile(r"[A-Za-z0-9]{200,}")  # CleverCSV's search for URLs takes quadratic time on these
DIALECT_SAMPLE = 10_000  # characters


class Row(NamedTuple):
    """One row of a table: its `line` number in the file, counted from 1, and its `cells` as text."""

    line: int
    cells: list[str]


def read_sheets(data: bytes, path: Path, sheet: str | None, text: Callable[[], str]) -> dict[str, Iterator[Row]]:
    """Return the rows that are not blank, by the name of their sheet.

    `sheet` selects one sheet of a workbook. A file that is not a workbook has one sheet, named "". For such a file,
    `text` is called to get the decoded content.
    """
    if is_workbook(data, path):
        from icc_report.support.tables.spreadsheets import unpack

        return {name: _grid_rows(*grid) for name, grid in unpack(data, path, sheet).items()}
    if sheet:
        raise IccReportError(f"{path}: only a spreadsheet has sheets, and this file is text. Leave out --sheet.")
    return {"": _delimited_rows(text(), path)}


def is_workbook(data: bytes, path: Path) -> bool:
    """Return whether a file is a workbook.

    The suffix .xls is not enough, because Blackboard and other tools give it to delimited text.
    """
    suffix = path.suffix.lower()
    return suffix in SPREADSHEETS and (suffix != ".xls" or data.startswith((b"PK", b"\xd0\xcf")))


def transposed(rows: Iterable[Row]) -> Iterator[Row]:
    """Return each column as a row. The row's `line` is the column's number."""
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return _grid_rows(1, map(list, columns))


def padded(header: Row, rows: Iterable[Row], refuse: Callable[[str, int], NoReturn]) -> Iterator[Row]:
    """Yield the rows with as many cells as the header has, adding or removing empty cells at the end.

    If a row has a filled cell beyond the header, its cells may be in the wrong columns. Then `refuse` is called with a
    message and the line number, and must raise an error. An importer passes `source.refuse`.
    """
    width = len(header.cells)
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif any(map(str.strip, row.cells[width:])):
            advice = "Check the row for an extra separator, or give every column a header."
            refuse(f"This row has {len(row.cells)} cells, but the header has {width}. {advice}", row.line)
        else:
            yield Row(row.line, (row.cells + [""] * width)[:width])


def guarded(text: str) -> str:
    """Return text for a CSV cell, with an apostrophe in front if a spreadsheet could take it for a formula."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def unguarded(cell: str) -> str:
    """Return a CSV cell without the apostrophe that icc-report puts before text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell


def whole_numbers(cells: list[str]) -> list[str]:
    """Return a column with 7 in place of 7.0, as spreadsheets often add such a decimal to ids and codes.

    A column that has other decimals, such as 1.0 and 1.1, is returned unchanged.
    """
    if any(re.fullmatch(r"\d+[.,]\d+", cell) and not WHOLE.fullmatch(cell) for cell in cells):
        return cells
    return [whole[1] if (whole := WHOLE.fullmatch(cell)) else cell for cell in cells]


def _detect_delimiter(text: str, path: Path) -> str:
    sample = text[:DIALECT_SAMPLE].replace("\r\n", "\n").replace("\r", "\n")
    sample = QUOTED_LINES.sub("x", sample)  # the commas inside such cells could outnumber the delimiters
    sample = LONG_WORD.sub("x", sample)
    if len(text) > DIALECT_SAMPLE:
        sample = sample.rpartition("\n")[0] or sample
    candidates = [separator for separator in ",;\t|" if separator in sample] or [" "]  # R's write.table uses spaces
    if candidates == [","]:  # the usual case, which need not wait for clevercsv to load
        return ","
    import clevercsv

    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    except clevercsv.Error as error:
        raise IccReportError(f"{path}: this is not a table ({error}). Save it as CSV.") from error
    return (dialect and dialect.delimiter) or ","


def _delimited_rows(text: str, path: Path) -> Iterator[Row]:
    """Yield the rows of a CSV or TSV text that are not blank."""
    delimiter = _detect_delimiter(text, path)
    # StringIO would use four bytes for each character.
    lines = TextIOWrapper(BytesIO(text.encode()), "utf-8")
    del text
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise IccReportError(f"{path}:{line}: this row cannot be read ({error}). Check its quotes.") from error


def _grid_rows(first_line: int, grid: Iterable[list[str]]) -> Iterator[Row]:
    """Return the rows that are not blank, with lines numbered from `first_line`."""
    return (Row(line, cells) for line, cells in enumerate(grid, first_line) if any(map(str.strip, cells)))

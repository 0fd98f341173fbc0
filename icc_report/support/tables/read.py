"""The one reader of CSV, TSV and spreadsheets: rows of text, with their line numbers."""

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
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'", " ")  # with what hides one, and the guard itself
SUMMARY = re.compile(
    r"((overall|grand|test|class|item) )?(mean|average|median|totals?|sum|min|max|minimum|maximum|mittelwert):?|"
    r"(sd|s\.d\.|st(andar)?d\.? ?dev(iation|\.)?|平均[值分]?|均值|合计|总计|标准差):?"
)
WHOLE = re.compile(r"(\d+)(\.0+|,00?)")  # 1,000 may be a thousand
QUOTED_LINES = re.compile(r'(?<![^,;\t|\n])"(?=[^",;\t|\n])[^"\n]*+\n(?:[^"]|"")*+("|\Z)')  # a cell of several lines
HEADER_DEPTH = 30  # rows in which the header is looked for
LONG_WORD = re.compile(r"[A-Za-z0-9]{200,}")  # CleverCSV's search for URLs takes the square of a word's length
DIALECT_SAMPLE = 10_000  # characters


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_sheets(data: bytes, path: Path, sheet: str | None, text: Callable[[], str]) -> dict[str, Iterator[Row]]:
    """The rows that are not blank, by sheet. Any other file is one unnamed sheet, which `text` decodes."""
    if is_a_workbook(data, path):
        from icc_report.support.tables.spreadsheets import unpack

        return {name: _grid_rows(*grid) for name, grid in unpack(data, path, sheet).items()}
    if sheet:
        raise IccReportError(f"{path}: only a spreadsheet has sheets. Drop --sheet.")
    return {"": _delimited(text(), path)}


def is_a_workbook(data: bytes, path: Path) -> bool:
    """Return whether a file is a workbook. Blackboard and others write delimited text under the suffix .xls."""
    suffix = path.suffix.lower()
    return suffix in SPREADSHEETS and (suffix != ".xls" or data.startswith((b"PK", b"\xd0\xcf")))


def transposed(rows: Iterable[Row]) -> Iterator[Row]:
    """Return each column as a row, whose line is the column's number."""
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return _grid_rows(1, map(list, columns))


def padded(header: Row, rows: Iterable[Row], refuse: Callable[[str, int], NoReturn]) -> Iterator[Row]:
    """Rows of the header's width. One with more to say is refused, as its cells may have slipped."""
    width = len(header.cells)
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif any(map(str.strip, row.cells[width:])):
            refuse(f"This row has {len(row.cells)} cells, and the header {width}.", row.line)
        else:
            yield Row(row.line, (row.cells + [""] * width)[:width])


def guarded(text: str) -> str:
    """CSV text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell


def whole_numbers(cells: list[str]) -> list[str]:
    """Undo a spreadsheet's 7.0 for 7, unless the column has other decimals, as in 1.0, 1.1."""
    if any(re.fullmatch(r"\d+[.,]\d+", cell) and not WHOLE.fullmatch(cell) for cell in cells):
        return cells
    return [whole[1] if (whole := WHOLE.fullmatch(cell)) else cell for cell in cells]


def _delimiter(text: str, path: Path) -> str:
    sample = text[:DIALECT_SAMPLE].replace("\r\n", "\n").replace("\r", "\n")
    sample = QUOTED_LINES.sub("x", sample)  # their own commas and semicolons would outnumber the table's
    sample = LONG_WORD.sub("x", sample)
    if len(text) > DIALECT_SAMPLE:
        sample = sample.rpartition("\n")[0] or sample
    candidates = [mark for mark in ",;\t|" if mark in sample] or [" "]  # R's write.table uses spaces
    if candidates == [","]:  # the usual case, which is spared the time that clevercsv takes to load
        return ","
    import clevercsv

    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    except clevercsv.Error as error:
        raise IccReportError(f"{path}: this is not a table ({error}). Save it as CSV.") from error
    return (dialect and dialect.delimiter) or ","


def _delimited(text: str, path: Path) -> Iterator[Row]:
    delimiter = _delimiter(text, path)
    # StringIO would hold four bytes a character.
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
    return (Row(line, cells) for line, cells in enumerate(grid, first_line) if any(map(str.strip, cells)))

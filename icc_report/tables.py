"""The one reader of CSV, TSV and spreadsheets: rows of text, with their line numbers."""

import csv
import re
from collections.abc import Callable, Iterator
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, NamedTuple

from icc_report.errors import IccReportError, quoted, suggest

SPREADSHEETS = {".xlsx", ".xlsm", ".xls", ".ods"}
MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", ".", "-", "--", "\u2013", "\u2014"}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'", " ")  # with what hides one, and the guard itself
SUMMARY = re.compile(r"(mean|average|median|total|sum|sd|min|max|平均值?|均值|合计|总计|标准差):?")
HEADER_DEPTH = 30  # rows in which the header is looked for
DIALECT_SAMPLE = 10_000  # characters


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_sheets(data: bytes, path: Path, sheet: str | None, text: Callable[[], str]) -> dict[str, Iterator[Row]]:
    """The rows that are not blank, by sheet. Any other file is one unnamed sheet, which `text` decodes."""
    if path.suffix.lower() in SPREADSHEETS:
        return _spreadsheet(data, path, sheet)
    if sheet:
        raise IccReportError(f"{path}: only a spreadsheet has sheets. Drop --sheet.")
    return {"": _delimited(text(), path)}


def guarded(text: str) -> str:
    """CSV text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guarded(cell[1:]) == cell else cell


def whole_numbers(cells: list[str]) -> list[str]:
    """Undo a spreadsheet's 7.0 for 7, unless the column has other decimals, as in 1.0, 1.1."""
    if any(re.fullmatch(r"\d+[.,]\d+", cell) and not re.fullmatch(r"\d+[.,]0+", cell) for cell in cells):
        return cells
    return [re.sub(r"^(\d+)[.,]0+$", r"\1", cell) for cell in cells]


def _delimited(text: str, path: Path) -> Iterator[Row]:
    import clevercsv

    sample = text[:DIALECT_SAMPLE].replace("\r\n", "\n").replace("\r", "\n")
    if len(text) > DIALECT_SAMPLE:
        sample = sample.rpartition("\n")[0] or sample
    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=",;\t|")
    except clevercsv.Error as error:
        raise IccReportError(f"{path}: this is not a table ({error}). Save it as CSV.") from error
    # StringIO would hold four bytes a character.
    lines = TextIOWrapper(BytesIO(text.encode()), "utf-8")
    del text
    reader = csv.reader(lines, delimiter=(dialect and dialect.delimiter) or ",", skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise IccReportError(f"{path}:{line}: this row cannot be read ({error}). Check its quotes.") from error


def _spreadsheet(data: bytes, path: Path, chosen: str | None) -> dict[str, Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if chosen:
            names = [sheet.name for sheet in sheets if sheet.name.strip().casefold() == chosen.strip().casefold()]
            if not names:
                raise IccReportError(f"{path}: there is no sheet {quoted(chosen)}. {suggest(chosen, book.sheet_names)}")
        grids = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except CalamineError as error:
        raise IccReportError(f"{path}: this spreadsheet cannot be read ({error}). Save it again as XLSX.") from error
    return {
        name: _grid_rows(grid.to_python(preserve_errors=True), grid.start[0] + 1)
        for name, grid in grids.items()
        if grid.start
    }


def _grid_rows(grid: list[list[Any]], first_line: int) -> Iterator[Row]:
    for line, values in enumerate(grid, first_line):
        if any(map(str.strip, cells := list(map(as_text, values)))):
            yield Row(line, cells)


def as_text(value: object) -> str:
    """A spreadsheet's cell, which may be a number, a date or an error such as #DIV/0!."""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(getattr(value, "value", value)).replace("\r\n", "\n")

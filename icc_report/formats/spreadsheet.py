"""A document's sheets as XLSX, or the first of them as CSV."""

import csv
import logging
import math
import re
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO, StringIO
from typing import Any

from icc_report.core.blocks import Document, Grid
from icc_report.core.hooks import WriteOptions
from icc_report.support.errors import some
from icc_report.support.progress import track
from icc_report.support.tables import guarded

LONGEST_CELL = 32_767  # characters, in Excel
LONGEST_SHEET_NAME = 31
NUMBER_WIDTH, WIDEST_COLUMN = 8, 50  # in characters

log = logging.getLogger(__name__)


def render_csv(document: Document, options: WriteOptions) -> bytes:
    sheets = document.sheets()
    _say_what_is_lost(options.name, [*sheets.beyond_first, *sheets.beyond_all])
    text = StringIO()
    rows = next(iter(sheets.grids.values()))
    csv.writer(text).writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads all but ASCII


def render_xlsx(document: Document, options: WriteOptions) -> bytes:
    sheets = document.sheets()
    cut = [words for grid in sheets.grids.values() for words in _cut_cells(grid)]
    _say_what_is_lost(options.name, [*sheets.beyond_all, *cut])
    output = BytesIO()
    with workbook(output, document.title) as book:
        for name, grid in sheets.grids.items():
            add_sheet(book, name, grid)
    return output.getvalue()


def workbook(output: BytesIO, title: str) -> Any:
    import xlsxwriter

    book = xlsxwriter.Workbook(output, {"in_memory": True})
    book.set_properties({"title": title, "created": datetime(2000, 1, 1)})  # fixed, so that bytes repeat
    return book


def _say_what_is_lost(name: str, lost: list[str]) -> None:
    if lost:
        log.info("%s cannot hold %s.", name, some(lost))


def _cut_cells(grid: Grid) -> Iterator[str]:
    for row in grid[1:]:
        for name, cell in zip(grid[0], row, strict=True):
            if isinstance(cell, str) and len(cell) > LONGEST_CELL:
                yield f"all of item {row[0]}'s {name}, which is cut at {LONGEST_CELL:,} characters"


def add_sheet(book: Any, name: str, grid: Grid) -> None:
    name = re.sub(r"[^\w -]", "-", name.removeprefix("section-"))[-LONGEST_SHEET_NAME:]
    is_taken = name.casefold() in {sheet.name.casefold() for sheet in book.worksheets()}
    sheet = book.add_worksheet(None if is_taken else name)
    bold = book.add_format({"bold": True, "bottom": 1})
    for column, cells in enumerate(zip(*grid, strict=True)):
        widest = max(len(cell) if isinstance(cell, str) else NUMBER_WIDTH for cell in cells)
        sheet.set_column(column, column, min(widest + 4, WIDEST_COLUMN))
    for line, row in enumerate(track(grid, "Writing rows")):
        for column, cell in enumerate(row):
            if isinstance(cell, str) and cell:
                sheet.write_string(line, column, cell, None if line else bold)
            elif isinstance(cell, float | int) and math.isfinite(cell):
                sheet.write_number(line, column, cell)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(grid) - 1, len(grid[0]) - 1)

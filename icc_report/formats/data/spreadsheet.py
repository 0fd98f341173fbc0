"""A document's sheets as XLSX, or the first of them as CSV."""

import csv
import logging
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from io import BytesIO, StringIO
from typing import Any

from icc_report.core.blocks import Document, Grid
from icc_report.core.decisions import WORDS
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.support.errors import some
from icc_report.support.progress import track
from icc_report.support.saving.checksum import zip_with_checksum
from icc_report.support.tables.read import guarded

LONGEST_CELL = 32_767  # characters, in Excel
LONGEST_SHEET_NAME = 31
NUMBER_WIDTH, WIDEST_COLUMN = 8, 50  # in characters
TO_FILL_IN = {"decision": 12, "note": 36, "reviewer": 14}  # with their widths
TO_READ = ("stem", "key", "flag_text")

log = logging.getLogger(__name__)


def render_csv(document: Document, options: WriteOptions) -> bytes:
    sheets = document.sheets()
    _say_what_is_lost(options.name, [*sheets.beyond_first, *sheets.beyond_all])
    rows = next(iter(sheets.grids.values()))
    return csv_bytes([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads all but ASCII


def render_xlsx(document: Document, options: WriteOptions) -> bytes:
    sheets = document.sheets()
    cut = [words for grid in sheets.grids.values() for words in _cut_cells(grid)]
    _say_what_is_lost(options.name, [*sheets.beyond_all, *cut])

    def add_sheets(book: Any) -> None:
        (name, first), *others = sheets.grids.items()
        if sheets.fingerprints:
            _add_sheet_to_fill_in(book, name, first, sheets.fingerprints, sheets.decided_at)
        else:
            add_sheet(book, name, first)
        for name, grid in others:
            add_sheet(book, name, grid)

    return workbook_bytes(document.title, add_sheets)


def _add_sheet_to_fill_in(book: Any, name: str, grid: Grid, fingerprints: Sequence[str], time: str) -> None:
    """With a reviewer's empty columns beside the id, and then what they need to read."""
    titles, *rows = grid
    first = [titles.index(title) for title in TO_READ if title in titles]
    order = [*first, *(column for column in range(1, len(titles)) if column not in first)]
    widened: Grid = [[titles[0], *TO_FILL_IN, *(titles[column] for column in order), "decided_at", "fingerprint"]]
    for row, fingerprint in zip(rows, fingerprints, strict=True):
        widened.append([row[0], *[None] * len(TO_FILL_IN), *(row[column] for column in order), time, fingerprint])
    sheet = add_sheet(book, name, widened)
    # As text, a note that starts with = or - is not taken for a formula.
    blank = book.add_format({"num_format": "@", "bg_color": "#FFFBE6", "border": 1, "border_color": "#DDDDDD"})
    for column, width in enumerate(TO_FILL_IN.values(), 1):
        sheet.set_column(column, column, width)
        sheet.write_column(1, column, [None] * len(rows), blank)
    sheet.data_validation(1, 1, len(rows), 1, {"validate": "list", "source": list(WORDS)})
    sheet.freeze_panes(1, 2)


def workbook_bytes(title: str, add_sheets: Callable[[Any], object]) -> bytes:
    """Return an XLSX file with its checksum. `add_sheets` fills the empty workbook."""
    import xlsxwriter

    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": title, "created": datetime(2000, 1, 1)})  # fixed, so that bytes repeat
        add_sheets(book)
    with zipfile.ZipFile(output) as package:
        return zip_with_checksum({name: package.read(name) for name in package.namelist()})


def _say_what_is_lost(name: str, lost: list[str]) -> None:
    if lost:
        log.info("%s cannot hold %s.", name, some(lost))


def _cut_cells(grid: Grid) -> Iterator[str]:
    for row in grid[1:]:
        for name, cell in zip(grid[0], row, strict=True):
            if isinstance(cell, str) and len(cell) > LONGEST_CELL:
                yield f"all of item {row[0]}'s {name}, which is cut at {LONGEST_CELL:,} characters"


def add_sheet(book: Any, name: str, grid: Grid) -> Any:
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
    return sheet

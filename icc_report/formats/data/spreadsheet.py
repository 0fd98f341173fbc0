"""Write a document's sheets as XLSX, or the first sheet as CSV."""

import csv
import logging
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from io import BytesIO, StringIO
from typing import Any

from icc_report.core.blocks import Document, SheetRows
from icc_report.core.decisions import DECISION_WORDS
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.support.errors import some
from icc_report.support.progress import track
from icc_report.support.saving.checksum import zip_with_checksum
from icc_report.support.tables.read import guarded

LONGEST_CELL = 32_767  # characters, in Excel
LONGEST_SHEET_NAME = 31
NUMBER_WIDTH, WIDEST_COLUMN = 8, 50  # in characters
REVIEWER_COLUMNS = {"decision": 12, "note": 36, "reviewer": 14}  # empty columns for a reviewer, with their widths
FIRST_COLUMNS = ("stem", "key", "flag_text")  # a reviewer needs these most, so they come next

log = logging.getLogger(__name__)


def render_csv(document: Document, options: WriteOptions) -> bytes:
    """Return the document's first sheet as CSV, and tell the user what the file leaves out."""
    sheets = document.sheets()
    _log_omissions(options.name, [*sheets.beyond_first, *sheets.beyond_all])
    rows = next(iter(sheets.grids.values()))
    return csv_bytes([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Return rows as CSV in UTF-8."""
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without a byte order mark, Excel misreads non-ASCII text


def render_xlsx(document: Document, options: WriteOptions) -> bytes:
    """Return the document's sheets as a workbook, and tell the user what the file leaves out."""
    sheets = document.sheets()
    cut = [words for grid in sheets.grids.values() for words in _truncated_cells(grid)]
    _log_omissions(options.name, [*sheets.beyond_all, *cut])

    def add_sheets(book: Any) -> None:
        (name, first), *others = sheets.grids.items()
        if sheets.fingerprints:
            _add_review_sheet(book, name, first, sheets.fingerprints, sheets.decided_at)
        else:
            add_sheet(book, name, first)
        for name, grid in others:
            add_sheet(book, name, grid)

    return workbook_bytes(document.title, add_sheets)


def _add_review_sheet(book: Any, name: str, grid: SheetRows, fingerprints: Sequence[str], time: str) -> None:
    """Add the sheet of items, with empty columns after the id for a reviewer to fill in."""
    titles, *rows = grid
    first = [titles.index(title) for title in FIRST_COLUMNS if title in titles]
    order = [*first, *(column for column in range(1, len(titles)) if column not in first)]
    widened: SheetRows = [
        [titles[0], *REVIEWER_COLUMNS, *(titles[column] for column in order), "decided_at", "fingerprint"]
    ]
    for row, fingerprint in zip(rows, fingerprints, strict=True):
        widened.append([row[0], *[None] * len(REVIEWER_COLUMNS), *(row[column] for column in order), time, fingerprint])
    sheet = add_sheet(book, name, widened)
    # As text, a note that starts with = or - is not taken for a formula.
    blank = book.add_format({"num_format": "@", "bg_color": "#FFFBE6", "border": 1, "border_color": "#DDDDDD"})
    for column, width in enumerate(REVIEWER_COLUMNS.values(), 1):
        sheet.set_column(column, column, width)
        sheet.write_column(1, column, [None] * len(rows), blank)
    sheet.data_validation(1, 1, len(rows), 1, {"validate": "list", "source": list(DECISION_WORDS)})
    sheet.freeze_panes(1, 2)


def workbook_bytes(title: str, add_sheets: Callable[[Any], object]) -> bytes:
    """Return an XLSX file with its checksum. `add_sheets` fills the empty workbook."""
    import xlsxwriter

    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"title": title, "created": datetime(2000, 1, 1)})  # fixed, for reproducible bytes
        add_sheets(book)
    with zipfile.ZipFile(output) as package:
        return zip_with_checksum({name: package.read(name) for name in package.namelist()})


def _log_omissions(name: str, lost: list[str]) -> None:
    if lost:
        log.info("%s cannot hold %s.", name, some(lost))


def _truncated_cells(grid: SheetRows) -> Iterator[str]:
    """Yield a description of each cell that is too long for Excel."""
    for row in grid[1:]:
        for name, cell in zip(grid[0], row, strict=True):
            if isinstance(cell, str) and len(cell) > LONGEST_CELL:
                yield f"all of item {row[0]}'s {name}, which is cut at {LONGEST_CELL:,} characters"


def add_sheet(book: Any, name: str, grid: SheetRows) -> Any:
    """Add a sheet that holds the grid, with a frozen header row and a filter, and return the sheet."""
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

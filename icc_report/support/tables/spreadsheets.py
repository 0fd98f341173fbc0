"""Reading the cells of a workbook.

This is done in a separate process (a worker) with limited memory, because a very small file can describe billions of
cells.
"""

import re
import sys
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.parsers import expat

from icc_report.support import limits
from icc_report.support.errors import IccReportError, quoted, suggest
from icc_report.support.processes.workers import WorkerLostError, in_a_worker

Grids = dict[str, tuple[int, list[list[str]]]]  # by sheet name: the number of its first line, and its rows
Corners = tuple[tuple[int, int], tuple[int, int]]  # the row and column of a range's first and last cells, from 0

STATED_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
SHEET_HEAD = 4000  # a sheet states its size within this many bytes
ZIP_HEAD = 100  # an ODS file names its type within this many bytes
MOST_CELLS_TO_UNPACK = 2 * limits.SPREADSHEET_CELLS  # a sheet that is not selected may be a little past the limit
TOO_LARGE = (
    f"the spreadsheet is past the limit of {limits.SPREADSHEET_CELLS:,} cells or "
    f"{limits.SPREADSHEET_BYTES // limits.MEGABYTE} MB unpacked. "
    "Delete any cells that lie far outside the table, or save it as CSV."
)


def unpack(data: bytes, path: Path, sheet: str | None) -> Grids:
    """Return the cells of the named sheet or, if `sheet` is None, of every visible sheet that is not empty."""
    try:
        return in_a_worker(_unpack, (data, sheet), preload="python_calamine")
    except MemoryError as error:
        raise IccReportError(f"{path}: {TOO_LARGE}") from error
    except IccReportError as error:
        is_too_large = isinstance(error, WorkerLostError) and error.lacked_memory
        raise IccReportError(f"{path}: {TOO_LARGE if is_too_large else error}") from error


def as_text(value: object) -> str:
    """Return the value of a spreadsheet's cell as text: "" for None, and "7" for 7.0.

    The value may also be a date, or an error such as #DIV/0!.
    """
    if value is None:
        return ""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(getattr(value, "value", value)).replace("\r\n", "\n")


def _unpack(task: tuple[bytes, str | None]) -> Grids:
    """Limit the memory of the present process, and return the cells of a workbook as `unpack` does.

    This runs in the worker process. `task` holds the file's bytes, and the name of a sheet or None.
    """
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.SPREADSHEET_MEMORY, limits.SPREADSHEET_MEMORY))
    try:
        return _grids(*task)
    except (IccReportError, MemoryError):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        if "limit" in str(error).lower():
            raise IccReportError(TOO_LARGE) from None
        raise IccReportError(f"this spreadsheet cannot be read ({error}). Save it again.") from None


def _grids(data: bytes, chosen: str | None) -> Grids:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(b"PK"):
        _check_size(zipfile.ZipFile(BytesIO(data)))
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if chosen:
        names = [sheet.name for sheet in sheets if sheet.name.strip().casefold() == chosen.strip().casefold()]
        if not names:
            raise IccReportError(f"there is no sheet {quoted(chosen)}. {suggest(chosen, book.sheet_names)}")
    is_ods = b"opendocument" in data[:ZIP_HEAD]
    grids = {name: book.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in names}
    if sum(grid.height * grid.width for grid in grids.values()) > limits.SPREADSHEET_CELLS:
        raise MemoryError
    merged = _merged_in_ods(data) if is_ods else {name: grid.merged_cell_ranges or [] for name, grid in grids.items()}
    return {name: (grid.start[0] + 1, _rows(grid, merged.get(name, []))) for name, grid in grids.items() if grid.start}


def _merged_in_ods(data: bytes) -> dict[str, list[Corners]]:
    """Return, by sheet name, the first and last cell of each merged range in an ODS file that spans several rows.

    The library calamine, which reads the cells, does not give these ranges for ODS.
    """
    merged: dict[str, list[Corners]] = {}
    sheet, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        if tag == "table:table":
            sheet, next_row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                merged.setdefault(sheet, []).append(((row, column), (row + height - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with zipfile.ZipFile(BytesIO(data)).open("content.xml") as content:
        parser.ParseFile(content)
    return merged


def _check_size(archive: zipfile.ZipFile) -> None:
    """Raise MemoryError if the workbook is too large to read.

    The size is checked before reading, because the library calamine creates every cell up to the last one that is
    filled, and the memory of a process can be limited only on Linux.
    """
    if sum(file.file_size for file in archive.filelist) > limits.SPREADSHEET_BYTES:
        raise MemoryError
    for name in archive.namelist():
        if name.startswith("xl/worksheets/sheet"):
            with archive.open(name) as sheet:
                # The stated size includes cells that have only a format. So if it is large, check the filled cells.
                is_small = _extent(STATED_CORNER.findall(sheet.read(SHEET_HEAD))) <= MOST_CELLS_TO_UNPACK
            if not is_small and _extent(FILLED_CELL.findall(archive.read(name))) > MOST_CELLS_TO_UNPACK:
                raise MemoryError


def _extent(cells: list[tuple[bytes, bytes]]) -> int:
    """Return the number of cells in the range from A1 to the last column and the last row of these cells.

    Each cell is given as (column letters, row number). For example, C1 and A10 give the range A1:C10, of 30 cells.
    """
    letters = max({column for column, _ in cells}, key=lambda column: (len(column), column), default=b"")
    columns = 0
    for letter in letters:  # a number in base 26, where A is 1
        columns = 26 * columns + letter - ord("A") + 1
    return columns * max((int(row) for _, row in cells), default=0)


def _rows(grid: Any, merged: list[Corners]) -> list[list[str]]:
    """Return the rows of a sheet that calamine has read, with every cell as text.

    `merged` has the first and last cell of each merged range. A range that spans several rows has its text repeated in
    each of those rows that is not blank.
    """
    rows = [list(map(as_text, row)) for row in grid.to_python(preserve_errors=True)]
    for (top, left), (bottom, _) in merged:
        # Repeat a cell that is merged downwards, such as a scale's name, in each of its rows.
        top, bottom, left = top - grid.start[0], bottom - grid.start[0], left - grid.start[1]
        starts_among_values = top >= 0 and 0 <= left < len(rows[0])
        if not starts_among_values:
            continue
        for row in rows[top + 1 : bottom + 1]:
            row[left] = rows[top][left] if any(row) else ""
    return rows

"""People's scores as CSV or XLSX, written a row at a time."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from icc_report.core.scores import PersonScores
from icc_report.formats.spreadsheet import add_sheet, csv_bytes, workbook_bytes
from icc_report.support.errors import IccReportError
from icc_report.support.files import StrPath
from icc_report.support.overwrite_guard import write_outputs
from icc_report.support.tables import guarded

DECIMALS = 6
BLOCK = 20_000
MOST_ROWS = 1_048_575  # in a sheet, under its header


def write_scores(scores: PersonScores, *paths: StrPath, force: bool = False) -> None:
    """Write each path as .csv or .xlsx. A file that we did not write, or that was edited, needs `force`."""
    files = list(map(Path, paths))
    refuse_other_suffixes(files)
    outputs = {path: partial(RENDERERS[path.suffix.lower()], scores) for path in files}
    write_outputs(outputs, scores.inputs, force=force)


def refuse_other_suffixes(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in RENDERERS:
            raise IccReportError(f"{path}: people's scores are written as .csv or .xlsx.")


def _rows(scores: PersonScores) -> Iterator[Any]:
    yield list(scores.columns)
    for start in range(0, len(scores), BLOCK):
        yield from zip(*(_cells(column[start : start + BLOCK]) for column in scores.columns.values()), strict=True)


def _cells(column: Any) -> list[Any]:
    if column.dtype.kind != "f":
        return list(column.tolist())
    rounded = column.round(DECIMALS) + 0.0  # which has no −0
    cells = rounded.astype(object)
    is_whole = rounded % 1 == 0
    cells[is_whole] = rounded[is_whole].astype(int)
    cells[np.isnan(rounded)] = None
    return list(cells)


def _csv(scores: PersonScores) -> bytes:
    """Only the person, the scale and the level are text."""
    return csv_bytes((guarded(row[0]), guarded(row[1]), *row[2:-1], guarded(row[-1])) for row in _rows(scores))


def _xlsx(scores: PersonScores) -> bytes:
    if len(scores) > MOST_ROWS:
        raise IccReportError(f"A sheet holds {MOST_ROWS:,} rows, and there are {len(scores):,}. Write a .csv.")
    return workbook_bytes("Scores", lambda book: add_sheet(book, "scores", list(_rows(scores))))


RENDERERS = {".csv": _csv, ".xlsx": _xlsx}

"""People's scores as CSV or XLSX, written a row at a time."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from icc_report.core.scores import PersonScores
from icc_report.formats import authorship
from icc_report.formats.spreadsheet import add_sheet, csv_bytes, workbook
from icc_report.support import drafts
from icc_report.support.errors import IccReportError
from icc_report.support.files import StrPath, refuse_overwriting
from icc_report.support.tables import guarded

DECIMALS = 6
BLOCK = 20_000
MOST_ROWS = 1_048_575  # in a sheet, under its header


def write_scores(scores: PersonScores, *paths: StrPath, force: bool = False) -> None:
    """Write each path as .csv or .xlsx. A file that we did not write, or that was edited, needs `force`."""
    files = list(map(Path, paths))
    check_outputs(files, scores.inputs, force)
    drafts.write_files({path: _csv(scores) if path.suffix.lower() == ".csv" else _xlsx(scores) for path in files})


def check_outputs(paths: list[Path], inputs: tuple[Path, ...], force: bool) -> None:
    recognizers = {".csv": authorship.are_our_scores, ".xlsx": authorship.is_our_score_workbook}
    refuse_overwriting(paths, inputs)
    for path in paths:
        if path.suffix.lower() not in recognizers:
            raise IccReportError(f"{path}: people's scores are written as .csv or .xlsx.")
        if not force:
            authorship.refuse_theirs(path, recognizers[path.suffix.lower()])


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
    output = BytesIO()
    with workbook(output, "Scores") as book:
        add_sheet(book, "scores", list(_rows(scores)))
    return output.getvalue()

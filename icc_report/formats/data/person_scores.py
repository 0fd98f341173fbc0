"""Write people's scores as a CSV, XLSX or SPSS file."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.core.scores import PersonScores, Rule
from icc_report.formats.data.spreadsheet import add_sheet, csv_bytes, workbook_bytes
from icc_report.formats.data.spss import sav_bytes
from icc_report.support.errors import IccReportError
from icc_report.support.files import StrPath
from icc_report.support.saving.overwrite_guard import write_outputs
from icc_report.support.tables.read import FORMULA_STARTS, guarded

DECIMALS = 6
RULE_WIDTH = 20  # characters
ROWS_PER_BATCH = 20_000
MAX_ROWS = 1_048_575  # in a sheet, under its header


def write_scores(scores: PersonScores, *paths: StrPath, force: bool = False) -> None:
    """Write people's scores to each path, as .csv, .xlsx or .sav.

    A file that icc-report did not write, or that has been edited since, is replaced only with `force`.
    """
    files = list(map(Path, paths))
    refuse_other_suffixes(files)
    outputs = {path: partial(RENDERERS[path.suffix.lower()], scores) for path in files}
    write_outputs(outputs, scores.inputs, force=force)


def refuse_other_suffixes(paths: Iterable[Path]) -> None:
    """Raise an error if a path does not end in .csv, .xlsx or .sav."""
    for path in paths:
        if path.suffix.lower() not in RENDERERS:
            raise IccReportError(f"{path}: people's scores are written as .csv, .xlsx or .sav.")


def _cells(column: NDArray[Any]) -> NDArray[Any]:
    """Return a column as Python values, with whole numbers as int and missing numbers as None."""
    if column.dtype.kind != "f":
        return column
    rounded = column.round(DECIMALS) + 0.0  # adding zero turns −0 into 0
    cells: NDArray[Any] = rounded.astype(object)
    is_whole = rounded % 1 == 0
    cells[is_whole] = rounded[is_whole].astype(int)
    cells[np.isnan(rounded)] = None
    return cells


def _texts(column: NDArray[Any]) -> list[str]:
    """Return a column as text for a CSV file. Most columns have few distinct values, and each is converted once."""
    if column.dtype.kind == "O":
        texts: list[str] = column.tolist()
        return list(map(guarded, texts)) if any(text.startswith(FORMULA_STARTS) for text in set(texts)) else texts
    values, indexes = np.unique(column, return_inverse=True)
    written = ["" if value is None else str(value) for value in _cells(values).tolist()]
    return list(np.array(written, object)[indexes].tolist())


def _arrays(scores: PersonScores) -> dict[str, NDArray[Any]]:
    """Return each column as an array. A column of text has the dtype object."""
    arrays = {name: np.asarray(column) for name, column in scores.columns.items()}
    return {name: array.astype(object) if array.dtype.kind == "U" else array for name, array in arrays.items()}


def _csv(scores: PersonScores) -> bytes:
    columns, parts = _arrays(scores), [csv_bytes([map(guarded, scores.columns)])]
    for start in range(0, len(scores), ROWS_PER_BATCH):
        rows = zip(*(_texts(column[start : start + ROWS_PER_BATCH]) for column in columns.values()), strict=True)
        parts.append(csv_bytes(rows).removeprefix(BOM_UTF8))
    return b"".join(parts)


def _xlsx(scores: PersonScores) -> bytes:
    if len(scores) > MAX_ROWS:
        raise IccReportError(
            f"The scores have {len(scores):,} rows, but an Excel sheet holds only {MAX_ROWS:,}. Write a .csv file."
        )
    rows: list[Any] = [
        list(scores.columns),
        *zip(*(_cells(each).tolist() for each in _arrays(scores).values()), strict=True),
    ]

    def add_sheets(book: Any) -> None:
        add_sheet(book, "scores", rows)
        if scores.rules:
            _add_rules(book, scores.rules)

    return workbook_bytes("Scores", add_sheets)


def _add_rules(book: Any, rules: Sequence[Rule]) -> None:
    """Add the sheet "rules", which says how people were scored. A row that follows an empty row is a bold header."""
    sheet, bold = book.add_worksheet("rules"), book.add_format({"bold": True, "bottom": 1})
    sheet.set_column(0, max(map(len, rules)) - 1, RULE_WIDTH)
    for line, row in enumerate(rules):
        for column, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write_number(line, column, cell)
            elif cell:
                sheet.write_string(line, column, cell, bold if line and not rules[line - 1] else None)


def _sav(scores: PersonScores) -> bytes:
    columns = _arrays(scores)
    return sav_bytes({name: each.round(DECIMALS) if each.dtype.kind == "f" else each for name, each in columns.items()})


RENDERERS = {".csv": _csv, ".xlsx": _xlsx, ".sav": _sav}

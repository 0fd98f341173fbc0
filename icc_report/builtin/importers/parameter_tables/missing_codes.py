"""Find numbers such as -9, 888 and 99.99 that stand for a missing parameter."""

import re
from collections.abc import Mapping, Sequence
from statistics import median

from icc_report.builtin.importers.collector import RowError
from icc_report.builtin.importers.parameter_tables.headers import Column
from icc_report.toolkit import to_number

CODE = re.compile(r"-?(([789])\2*\.0|99+\.9+)")  # matched against the number as Python prints it
CODE_DISTANCE = 7  # a code is more than this many median absolute deviations from the median


def find_codes(texts: Mapping[Column, Sequence[str]]) -> set[tuple[str, str]]:
    """Return (field, cell text) for each parameter value that seems to be a missing-value code, such as ("b", "-99").

    A value must both look like a code and be far from the other values of that parameter, because 99 may be a real
    value on a wide scale.
    """
    cells: dict[str, list[str]] = {}
    for column, column_cells in texts.items():
        if column.is_parameter and not column.is_error:
            cells.setdefault(column.field, []).extend(column_cells)
    codes = set()
    for field, field_cells in cells.items():
        values = {cell: value for cell in set(field_cells) if (value := to_number(cell)) is not None}
        suspects = {cell for cell, value in values.items() if CODE.fullmatch(str(value))}
        others = [value for cell, value in values.items() if cell not in suspects] or [0]
        middle = median(others)
        distance = max(1, median(abs(value - middle) for value in others))
        codes |= {(field, cell) for cell in suspects if abs(values[cell] - middle) > CODE_DISTANCE * distance}
    return codes


def refuse_codes(cells: Mapping[Column, str], codes: set[tuple[str, str]]) -> None:
    """Raise a `RowError` if any of a row's cells is one of the `codes`."""
    found = [f"{column.header} is {cell}" for column, cell in cells.items() if (column.field, cell) in codes]
    if found:
        raise RowError(
            f"{' and '.join(found)}, which looks like a code for a missing value. Leave such a cell empty. "
            "If the value is real, add a small decimal, as in -9.001 for -9."
        )

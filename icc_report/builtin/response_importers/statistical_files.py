"""Import SPSS and Stata files, with their variable labels, value labels and declared missing codes."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from icc_report import IccReportError, ItemColumn, ResponseImporter, ResponseSource
from icc_report.internal import ItemIndices, Layout, RowRole, TableWithLayout
from icc_report.toolkit import (
    ABSENT,
    N_,
    SPSS,
    STATA,
    Cells,
    Frame,
    are_related,
    as_text,
    in_a_worker,
    limits,
    to_number,
)

MOST_CELLS = limits.SPREADSHEET_CELLS * 4  # each is a Python object while it is read
TOO_LARGE = f"it is past the limit of {MOST_CELLS:,} cells. Save it as CSV."
MOST_RATING_VALUES = 12  # the most different values that a rating has


class LabelledVariable(NamedTuple):
    """One variable of an SPSS or Stata file. `labels` are its value labels, and `missing` its missing codes."""

    name: str
    label: str
    cells: Cells
    labels: dict[str, str]
    missing: list[str]


def recognizes(source: ResponseSource) -> bool:
    """Return whether the file starts with the signature of an SPSS or a Stata file."""
    return bool(SPSS.match(source.start) or STATA.match(source.start))


def read(source: ResponseSource) -> TableWithLayout:
    """Return the table and its layout. It is a survey if most variables have value labels or look like ratings."""
    is_spss = bool(SPSS.match(source.start))
    try:
        title, variables = in_a_worker(_variables, (source.data, is_spss), preload="pyreadstat")
    except IccReportError as error:
        source.refuse(f"This {'SPSS' if is_spss else 'Stata'} file cannot be read: {error}")
    if not variables:
        source.refuse("The file has no variables. Save it again with its data.")
    columns = [_column(variable) for variable in variables]
    questions = [column for column in columns if not source.options.describes_people(column.header)] or columns
    labelled = sum(len(column.labels) > 2 for column in questions)
    is_survey = labelled > len(questions) / 2 or _are_ratings(questions)
    table = Frame(
        [each.header for each in columns], [each.cells for each in columns], np.arange(len(columns[0].cells)) + 1
    )
    items = tuple(ItemIndices(replace(column, answers=None), index) for index, column in enumerate(columns))
    rows: dict[int, RowRole] = dict.fromkeys(source.options.rows.get("skip", ()), "skip")
    kind = N_("SPSS file") if is_spss else N_("Stata file")
    return TableWithLayout(table, Layout(kind, items, rows=rows, survey=is_survey, title=title))


def _are_ratings(columns: Sequence[ItemColumn]) -> bool:
    """Return whether the columns look like a survey's ratings, such as 1 to 5.

    At least half of the columns must have only a few distinct values, and those columns must be correlated. The numbers
    of the options chosen in a multiple-choice test also have few values, but are not correlated.
    """
    coded = [column.cells.numbers() for column in columns if 3 <= len(column.cells.counts) <= MOST_RATING_VALUES]
    return len(coded) >= len(columns) / 2 and are_related(coded)


def _column(variable: LabelledVariable) -> ItemColumn:
    """Return a variable as an `ItemColumn`, in which each declared missing code is `ABSENT` (item not given)."""
    missing = {code: variable.cells.counts.get(code, 0) for code in variable.missing}
    labels = {code: label for code, label in variable.labels.items() if code not in missing}
    cells = variable.cells.put(variable.cells.where(missing.__contains__), ABSENT)
    return ItemColumn(
        variable.name, cells, id=variable.name, stem=variable.label, labels=labels, declared_missing=missing
    )


def _parse(data: bytes, is_spss: bool, **options: Any) -> Any:
    """Return the data and the metadata that pyreadstat reads, or raise an `IccReportError`."""
    import pyreadstat

    read_file: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    try:
        return read_file(BytesIO(data), output_format="dict", **options)
    except Exception as error:
        raise IccReportError(f"{str(error).rstrip('.')}. Save it again, or as CSV.") from None


def _variables(task: tuple[bytes, bool]) -> tuple[str, list[LabelledVariable]]:
    """Return the title (file label) and the variables of an SPSS or Stata file.

    `task` holds the file's bytes, and True for SPSS or False for Stata. This function runs in a separate process,
    because a damaged file can crash pyreadstat.
    """
    _, meta = _parse(*task, metadataonly=True)
    if meta.number_columns > limits.ITEMS:
        raise IccReportError(f"it is past the limit of {limits.ITEMS:,} variables.")
    most_rows = MOST_CELLS // max(meta.number_columns, 1)
    if (meta.number_rows or 0) > most_rows:
        raise IccReportError(TOO_LARGE)
    # Some programs leave the number of rows unstated.
    table, meta = _parse(*task, user_missing=True, row_limit=most_rows + 1)
    if any(len(column) > most_rows for column in table.values()):
        raise IccReportError(TOO_LARGE)
    variables = []
    for name, column in table.items():
        cells = Cells.of(map(as_text, column))
        labels = {as_text(code): label for code, label in meta.variable_value_labels.get(name, {}).items()}
        missing = [text for text in dict.fromkeys([*cells.texts, *labels]) if _is_declared_missing(text, name, meta)]
        variables.append(LabelledVariable(name, meta.column_names_to_labels.get(name) or "", cells, labels, missing))
    return meta.file_label or "", variables


def _is_declared_missing(text: str, name: str, meta: Any) -> bool:
    """Return whether a value is declared as missing: by a range in SPSS, or as one of .a to .z in Stata."""
    number = to_number(text)
    for span in meta.missing_ranges.get(name, ()):
        if isinstance(span["lo"], str):
            if text == span["lo"]:
                return True
        elif number is not None and span["lo"] <= number <= span["hi"]:
            return True
    return text in meta.missing_user_values.get(name, ())


IMPORTER = ResponseImporter("spss-stata", recognizes, read)

"""A file of item parameters as an importer sees it, and the user's options for reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NoReturn

from icc_report.support import limits
from icc_report.support.errors import BankError, Problem
from icc_report.support.files import decode, read_bytes
from icc_report.support.tables.read import Row, read_sheets

if TYPE_CHECKING:
    from icc_report.core.plugins.hooks import Model


@dataclass(frozen=True)
class ImportOptions:
    """The options for importing item parameters, for what the file itself does not say. Pass them to `load_bank`.

    - `preset`: the name of the file's layout, if it is not recognised.
    - `D`: the scaling constant with which the parameters were estimated.
    - `model`: the model of the rows that name none.
    - `step_sign`: "minus" if a step's location is b - d, and "plus" if it is b + d.
    - `columns`: the header of the column that holds each field, such as `{"b": "Location"}`.
    - `sheet`: the name of the workbook's sheet to read.
    - `encoding`: the file's text encoding, if it is detected wrongly.
    - `zeros`: whether a step of exactly 0 is "padding" for an absent step, or one of the real "steps".
    - `rest_meta`: whether to put every column that is not recognised into the items' `meta`.
    """

    preset: str | None = None
    D: float | None = None
    model: str | None = None
    step_sign: Literal["minus", "plus"] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None
    zeros: Literal["padding", "steps"] | None = None
    rest_meta: bool = False


@dataclass(frozen=True)
class Source:
    """A file of item parameters, as it is given to an `Importer`.

    The content is available as `data`, `text` and `sheets`. Each is read once, when it is first used.

    - `path`: the file.
    - `options`: the user's `ImportOptions`.
    - `models`: every known `Model`, by name.
    """

    path: Path
    options: ImportOptions
    models: Mapping[str, "Model"]

    @cached_property
    def data(self) -> bytes:
        """The file's bytes."""
        return read_bytes(self.path)

    @cached_property
    def text(self) -> str:
        """The file's content as decoded text."""
        text = decode(self.data, self.path, self.options.encoding)
        if limits.count_values(text) > limits.VALUES:
            self.refuse(f"The file is past the limit of {limits.VALUES:,} lines, separators and brackets. Split it.")
        return text

    @cached_property
    def sheets(self) -> dict[str, list[Row]]:
        """The rows that are not blank, by the name of their sheet. A CSV file has one sheet, named ""."""
        read = read_sheets(self.data, self.path, self.options.sheet, lambda: self.text)
        sheets = {name: list(islice(rows, limits.TABLE_ROWS + 1)) for name, rows in read.items()}
        if sum(map(len, sheets.values())) > limits.TABLE_ROWS:
            self.refuse(f"The table is past the limit of {limits.TABLE_ROWS:,} rows. Split it.")
        if any(len(row.cells) > limits.TABLE_COLUMNS for rows in sheets.values() for row in rows):
            self.refuse(
                f"The table is past the limit of {limits.TABLE_COLUMNS} columns for parameters. Give each item a "
                f"row, not a column. A table of answers may have {limits.ITEMS:,} columns."
            )
        return sheets

    def with_options(self, options: ImportOptions) -> "Source":
        """Return a `Source` for the same file with `options`. The file is reread only for a new sheet or encoding."""
        other = replace(self, options=options)
        if (options.sheet, options.encoding) == (self.options.sheet, self.options.encoding):
            vars(other).update(vars(self), options=options)
        return other

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        """Raise a BankError with this message about the file, or about one of its lines."""
        raise BankError([Problem(str(self.path), line, None, message)])

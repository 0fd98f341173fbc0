"""A file as importers see it, with what the user said about it."""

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
    """What a file cannot say of itself."""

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
    """Each form of the file is read once, when an importer first asks for it."""

    path: Path
    options: ImportOptions
    models: Mapping[str, "Model"]

    @cached_property
    def data(self) -> bytes:
        return read_bytes(self.path)

    @cached_property
    def text(self) -> str:
        text = decode(self.data, self.path, self.options.encoding)
        if limits.count_values(text) > limits.VALUES:
            self.refuse(f"The file is past the limit of {limits.VALUES:,} lines, separators and brackets. Split it.")
        return text

    @cached_property
    def sheets(self) -> dict[str, list[Row]]:
        read = read_sheets(self.data, self.path, self.options.sheet, lambda: self.text)
        sheets = {name: list(islice(rows, limits.TABLE_ROWS + 1)) for name, rows in read.items()}
        if sum(map(len, sheets.values())) > limits.TABLE_ROWS:
            self.refuse(f"The table is past the limit of {limits.TABLE_ROWS:,} rows. Split it.")
        if any(len(row.cells) > limits.TABLE_COLUMNS for rows in sheets.values() for row in rows):
            self.refuse(
                f"The table is past the limit of {limits.TABLE_COLUMNS} columns for parameters, whose items go in "
                f"rows. A table of answers may have {limits.ITEMS:,} columns."
            )
        return sheets

    def with_options(self, options: ImportOptions) -> "Source":
        """Return the same file with other options, without decoding it again where that would give the same."""
        other = replace(self, options=options)
        if (options.sheet, options.encoding) == (self.options.sheet, self.options.encoding):
            vars(other).update(vars(self), options=options)
        return other

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        raise BankError([Problem(str(self.path), line, None, message)])

"""Where the responses are, and what their file cannot say of itself."""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Literal, NoReturn

from icc_report.support.errors import IccReportError
from icc_report.support.files import StrPath


@dataclass(frozen=True)
class Responses:
    """`table` is a file, a DataFrame or dict of columns by item id, or an array with a row a person."""

    table: Any
    _: KW_ONLY
    key: StrPath | None = None
    cells: Literal["scores", "options"] | None = None
    blank: Literal["wrong", "missing"] | None = None
    missing: Sequence[str] = ()
    lowest: int | None = None
    ignore: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None

    @property
    def path(self) -> Path | None:
        return Path(self.table) if isinstance(self.table, str | os.PathLike) else None

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(Path(file) for file in (self.path, self.key) if file)

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        raise IccReportError(f"{self.path or 'responses'}{f':{line}' if line else ''}: {message}")


def as_responses(given: Any) -> Responses:
    return given if isinstance(given, Responses) else Responses(given)

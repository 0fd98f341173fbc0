"""Where the responses are, and what their file cannot say of itself."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, NoReturn, Protocol

from numpy.typing import ArrayLike

from icc_report.support.errors import IccReportError
from icc_report.support.files import StrPath
from icc_report.support.text import fold

LISTS = ("items", "ignore", "missing", "valid", "order", "reverse", "group", "reference")
CHOICES = {"cells": ("scores", "options"), "blank": ("wrong", "missing"), "kind": ("test", "survey"), "lowest": (0, 1)}
BANDS = re.compile(r"(.+):\s*(each|-?\d+(?:\.\d+)?(?:\s*,\s*-?\d+(?:\.\d+)?)*)\s*", re.DOTALL)


class Columns(Protocol):
    """A table that gives each column with its name, as a DataFrame or a dict does."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


ResponseTable = StrPath | Columns | ArrayLike


@dataclass(frozen=True)
class Responses:
    """`table` is a file, a DataFrame or dict of columns by item id, or an array with a row a person."""

    table: ResponseTable
    _: KW_ONLY
    key: StrPath | None = None
    items: Sequence[str] = ()
    ignore: Sequence[str] = ()
    cells: Literal["scores", "options"] | None = None
    kind: Literal["test", "survey"] | None = None
    blank: Literal["wrong", "missing"] | None = None
    missing: Sequence[str] = ()
    valid: Sequence[str] = ()
    lowest: int | None = None
    order: Sequence[str] = ()
    reverse: Sequence[str] = ()
    group: Sequence[str] = ()
    reference: Sequence[str] = ()
    person: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name in LISTS:
            given = getattr(self, name)
            values = [given] if isinstance(given, str | int | float) else given
            object.__setattr__(self, name, tuple(map(str, values)))
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                self.refuse(f"{name} is {getattr(self, name)!r}, but must be {choices[0]!r} or {choices[1]!r}.")
        if self.person is not None:
            object.__setattr__(self, "person", str(self.person))
        if self.reference and not self.group:
            self.refuse("--reference names a group, so it needs --group COLUMN.")

    def names_groups(self, header: str) -> bool:
        return any(_is_called(header, name) or _is_called(header, split_bands(name)[0]) for name in self.group)

    def names_people(self, header: str) -> bool:
        return self.person is not None and _is_called(header, self.person)

    def describes_people(self, header: str) -> bool:
        """Whether the user has said so of this column, which then holds no answers."""
        return self.names_groups(header) or self.names_people(header)

    @property
    def path(self) -> Path | None:
        return Path(self.table) if isinstance(self.table, str | os.PathLike) else None

    @property
    def name(self) -> str:
        return str(self.path or "responses")

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(Path(file) for file in (self.path, self.key) if file)

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        place = f"{self.name}:{line}" if line else self.name
        raise IccReportError(f"{place}: {message}")


def split_bands(group: str) -> tuple[str, str]:
    """Return the column and the bands of a --group such as age:30,45 or age:each. The bands may be empty."""
    found = BANDS.fullmatch(group)
    return (found[1], found[2]) if found else (group, "")


def _is_called(header: str, name: str) -> bool:
    return fold(header) == fold(name) or fnmatchcase(fold(header), fold(name))

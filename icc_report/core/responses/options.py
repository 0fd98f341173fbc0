"""Where the responses are, and what their file cannot say of itself."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, NoReturn, Protocol

from numpy.typing import ArrayLike

from icc_report.support.errors import IccReportError, quoted, suggest
from icc_report.support.files import StrPath
from icc_report.support.text import fold

LISTS = ("items", "ignore", "missing", "valid", "order", "reverse", "group", "reference")
COLUMN_ROLES = ("person", "total", "version", "item", "answer", "key", "score")
ROW_ROLES = ("header", "key", "maximum", "person", "repeated", "skip")
CHOICES = {
    "cells": ("scores", "options"),
    "blank": ("wrong", "missing"),
    "kind": ("test", "survey"),
    "lowest": (0, 1),
    "match": ("id", "wording"),
}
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
    key: StrPath | Sequence[StrPath] | None = None  # later files refine earlier ones
    cut_scores: Mapping[str, str | float] = field(default_factory=dict)  # by name, a total or a text such as "50%"
    items: Sequence[str] = ()
    ignore: Sequence[str] = ()
    cells: Literal["scores", "options"] | None = None
    kind: Literal["test", "survey"] | None = None
    blank: Literal["wrong", "missing"] | None = None
    match: Literal["id", "wording"] | None = None  # which says what item a question is, where they conflict
    missing: Sequence[str] = ()
    valid: Sequence[str] = ()
    lowest: int | None = None
    order: Sequence[str] = ()
    reverse: Sequence[str] = ()
    group: Sequence[str] = ()
    reference: Sequence[str] = ()
    person: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # by role, as --map gives them
    rows: Mapping[str, Any] = field(default_factory=dict)  # by role, a row's number or several
    transpose: bool = False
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
        object.__setattr__(
            self, "columns", {self._role("--map", role): str(name) for role, name in self.columns.items()}
        )
        object.__setattr__(self, "rows", {self._role("--row", role): self._lines(n) for role, n in self.rows.items()})
        if self.reference and not self.group:
            self.refuse("--reference names a group, so it needs --group COLUMN.")

    def _role(self, option: str, role: str) -> str:
        roles = COLUMN_ROLES if option == "--map" else ROW_ROLES
        if fold(role) not in roles:
            self.refuse(f"For answers, {option} has no role {quoted(role)}. {suggest(role, roles)}")
        return fold(role)

    def _lines(self, given: object) -> tuple[int, ...]:
        numbers = map(str, given) if isinstance(given, list | tuple | range) else [str(given)]
        texts = [text.strip() for each in numbers for text in each.split(",")]
        if wrong := [text for text in texts if not re.fullmatch(r"[0-9]{1,9}", text)]:
            self.refuse(f"--row takes the number that a spreadsheet shows for the row, not {quoted(wrong[0])}.")
        return tuple(map(int, texts))

    def with_words(self, words: Sequence[str]) -> "Responses":
        """Return the options with some more, which are given as words of the command line."""
        changed: dict[str, Any] = {"columns": dict(self.columns), "rows": dict(self.rows)}
        remaining = iter(words)
        for option in remaining:
            name = option.removeprefix("--").removesuffix("-score")
            value = "" if name == "transpose" else next(remaining, "")
            role, _, named = value.partition("=")
            if name == "map":
                changed["columns"][role] = named
            elif name == "row":
                changed["rows"][role] = (*changed["rows"].get(role, ()), named)
            elif name == "cut":
                changed["cut_scores"] = {**changed.get("cut_scores", self.cut_scores), role: named}
            elif name == "key":
                changed["key"] = (*changed.get("key", self.keys), value)
            elif name in LISTS:
                changed[name] = (*changed.get(name, getattr(self, name)), value)
            elif name in vars(self):
                changed[name] = {"transpose": True, "lowest": value == "1"}.get(name, value)
            else:
                self.refuse(f"{option} is no option for responses.")
        return replace(self, **changed)

    def maps(self, role: str, header: str) -> bool:
        return role in self.columns and matches(header, self.columns[role])

    def ignores(self, header: str) -> bool:
        return any(matches(header, name) for name in self.ignore)

    def names_groups(self, header: str) -> bool:
        return any(matches(header, name) or matches(header, split_bands(name)[0]) for name in self.group)

    def names_people(self, header: str) -> bool:
        return self.maps("person", header) or (self.person is not None and matches(header, self.person))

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
        return (self.path, *self.keys) if self.path else self.keys

    @property
    def keys(self) -> tuple[Path, ...]:
        files = [self.key] if isinstance(self.key, str | os.PathLike) else self.key or ()
        return tuple(Path(file) for file in files if file)

    @property
    def key_name(self) -> str:
        return ", ".join(map(str, self.keys))

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        place = f"{self.name}:{line}" if line else self.name
        raise IccReportError(f"{place}: {message}")


def split_bands(group: str) -> tuple[str, str]:
    """Return the column and the bands of a --group such as age:30,45 or age:each. The bands may be empty."""
    found = BANDS.fullmatch(group)
    return (found[1], found[2]) if found else (group, "")


def matches(header: str, name: str) -> bool:
    """Return whether a header is this name, or fits it as a pattern."""
    return fold(header) == fold(name) or fnmatchcase(fold(header), fold(name))

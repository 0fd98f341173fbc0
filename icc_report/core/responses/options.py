"""The user's options for reading responses."""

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

LIST_OPTIONS = ("items", "ignore", "missing", "valid", "order", "reverse", "group", "reference")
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
    """A table whose `items()` gives each column's name and values, as a DataFrame or a dict does."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


ResponseTable = StrPath | Columns | ArrayLike


@dataclass(frozen=True)
class Responses:
    """A table of responses together with the options for reading it.

    Pass it to `read_responses`, `calibrate`, `analyze` or `score`. The options match those of the command line.

    - `table`: a file's path, a DataFrame, a dict of columns by item id, or an array with a row for each person.
    - `key`: the path of a key file, or several paths. Later files add to or change earlier ones.
    - `cut_scores`: each cut score by name, as a total or as a text such as "50%".
    - `items`, `ignore`: the columns that are items, and the columns to leave out, as names or patterns such as "Q*".
    - `cells`: whether the cells hold "scores" or chosen "options".
    - `kind`: "test" or "survey".
    - `blank`: whether a blank cell is a "wrong" answer or is "missing", which means that the item was not given.
    - `match`: whether a column is matched to an item of the bank or the key by its "id" or by its "wording", if the
      two give different matches.
    - `missing`: the codes that mean that the item was not given.
    - `valid`: values that look like codes for a missing answer, but are real answers, such as a mark of 9.
    - `lowest`: the lowest score, 0 or 1.
    - `order`: a survey's answers in words, from the lowest to the highest.
    - `reverse`: the ids of the reverse-scored items.
    - `group`: the columns of groups to compare, such as "gender" or, in bands, "age:30,45".
    - `reference`: the reference group for each column in `group`. The default is the column's largest group.
    - `person`: the column of people's ids.
    - `columns`: a column's name for each role, like `--map`: for example `{"person": "ID"}`.
    - `rows`: one or more row numbers for each role, like `--row`: for example `{"key": 2}`.
    - `transpose`: whether people are in columns.
    - `sheet`, `encoding`: the workbook's sheet to read, and the file's text encoding.
    """

    table: ResponseTable
    _: KW_ONLY
    key: StrPath | Sequence[StrPath] | None = None
    cut_scores: Mapping[str, str | float] = field(default_factory=dict)
    items: Sequence[str] = ()
    ignore: Sequence[str] = ()
    cells: Literal["scores", "options"] | None = None
    kind: Literal["test", "survey"] | None = None
    blank: Literal["wrong", "missing"] | None = None
    match: Literal["id", "wording"] | None = None
    missing: Sequence[str] = ()
    valid: Sequence[str] = ()
    lowest: int | None = None
    order: Sequence[str] = ()
    reverse: Sequence[str] = ()
    group: Sequence[str] = ()
    reference: Sequence[str] = ()
    person: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    rows: Mapping[str, Any] = field(default_factory=dict)
    transpose: bool = False
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name in LIST_OPTIONS:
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
        """Return a role of --map or --row in lower case. Raise IccReportError if it is unknown."""
        roles = COLUMN_ROLES if option == "--map" else ROW_ROLES
        if fold(role) not in roles:
            self.refuse(f"For answers, {option} has no role {quoted(role)}. {suggest(role, roles)}")
        return fold(role)

    def _lines(self, given: object) -> tuple[int, ...]:
        """Return the value of a --row option as a tuple of row numbers. For example, "2,5" and [2, 5] give (2, 5)."""
        numbers = map(str, given) if isinstance(given, list | tuple | range) else [str(given)]
        texts = [text.strip() for each in numbers for text in each.split(",")]
        if wrong := [text for text in texts if not re.fullmatch(r"[0-9]{1,9}", text)]:
            self.refuse(f"--row takes the number that a spreadsheet shows for the row, not {quoted(wrong[0])}.")
        return tuple(map(int, texts))

    def with_arguments(self, words: Sequence[str]) -> "Responses":
        """Return a copy with more options, given as command-line arguments such as `["--ignore", "age"]`."""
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
            elif name in LIST_OPTIONS:
                changed[name] = (*changed.get(name, getattr(self, name)), value)
            elif name in vars(self):
                changed[name] = {"transpose": True, "lowest": value == "1"}.get(name, value)
            else:
                self.refuse(f"{option} is not an option for reading responses.")
        return replace(self, **changed)

    def maps(self, role: str, header: str) -> bool:
        """Return whether the user has given this role, such as "total", to the column with this header (--map)."""
        return role in self.columns and matches(header, self.columns[role])

    def ignores(self, header: str) -> bool:
        """Return whether the user has asked to leave out the column with this header (--ignore)."""
        return any(matches(header, name) for name in self.ignore)

    def names_groups(self, header: str) -> bool:
        """Return whether the user has named the column with this header as a column of groups (--group)."""
        return any(matches(header, name) or matches(header, split_bands(name)[0]) for name in self.group)

    def names_people(self, header: str) -> bool:
        """Return whether the user has named the column with this header as the people's ids."""
        return self.maps("person", header) or (self.person is not None and matches(header, self.person))

    def describes_people(self, header: str) -> bool:
        """Return whether the user has named this column as groups or as ids, so that it holds no answers."""
        return self.names_groups(header) or self.names_people(header)

    @property
    def path(self) -> Path | None:
        """The path of the table's file, or None for a table in memory."""
        return Path(self.table) if isinstance(self.table, str | os.PathLike) else None

    @property
    def name(self) -> str:
        """The name for the table in a message: its path, or "responses" for a table in memory."""
        return str(self.path or "responses")

    @property
    def files(self) -> tuple[Path, ...]:
        """The table's file, if it has one, and the key files."""
        return (self.path, *self.keys) if self.path else self.keys

    @property
    def keys(self) -> tuple[Path, ...]:
        """The paths of the key files."""
        files = [self.key] if isinstance(self.key, str | os.PathLike) else self.key or ()
        return tuple(Path(file) for file in files if file)

    @property
    def key_name(self) -> str:
        """The paths of the key files as one text, for a message."""
        return ", ".join(map(str, self.keys))

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        """Raise an IccReportError with this message about the table, or about one of its lines."""
        location = f"{self.name}:{line}" if line else self.name
        raise IccReportError(f"{location}: {message}")


def split_bands(group: str) -> tuple[str, str]:
    """Split a value of --group into the column's name and the text that divides its numbers into bands.

    For example, "age:30,45" gives ("age", "30,45"), "age:each" gives ("age", "each"), and "sex" gives ("sex", "").
    """
    found = BANDS.fullmatch(group)
    return (found[1], found[2]) if found else (group, "")


def matches(header: str, name: str) -> bool:
    """Return whether a header equals `name`, or matches it as a pattern such as Q*. Letter case is ignored."""
    return fold(header) == fold(name) or fnmatchcase(fold(header), fold(name))

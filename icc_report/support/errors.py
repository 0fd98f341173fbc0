"""Mistakes that a user can mend. The command line prints these without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple


class IccReportError(Exception):
    """Bad input or usage."""


class PluginError(IccReportError):
    """A plugin could not be loaded, or misbehaved."""


class Problem(NamedTuple):
    """One mistake in a file: where it is, what was found and how to mend it."""

    file: str
    line: int | None
    item: str | None
    message: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: item {self.item}: {self.message}" if self.item else f"{place}: {self.message}"


class BankError(IccReportError):
    """Every problem of a bank, in the order of its lines."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line or 0))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class DecisionsError(BankError):
    """Every problem of the reviewers' files."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or else all of them."""
    by_folded = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold()[:60], by_folded, n=1, cutoff=0.7):
        return f"Did you mean '{by_folded[close[0]]}'?"
    return f"Choose from: {some(by_folded.values(), 30)}."


def some(names: Iterable[object], most: int = 8) -> str:
    """A list short enough for a message."""
    listed = [str(name) for name in names]
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def quoted(text: str) -> str:
    """A user's text, safe and short enough to show on one line of a terminal."""
    return repr(text if len(text) <= 60 else text[:57] + "...")

"""The errors that a user can correct, and helpers for wording their messages.

The command line prints these errors without a traceback.
"""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple


class IccReportError(Exception):
    """An error in the user's input or options. It is the base class of all the errors of icc-report."""


class PluginError(IccReportError):
    """The error for a plugin that could not be loaded, raised an exception, or returned an invalid value.

    The message names the plugin, the cause and, if there is one, the item.
    """


class Problem(NamedTuple):
    """One mistake in a file, with its location.

    - `file`: the file's name.
    - `line`: the line number, or None if the mistake is not on one line.
    - `item`: the item's id, or None if the mistake is not in one item.
    - `message`: what is wrong, and how to correct it.
    """

    file: str
    line: int | None
    item: str | None
    message: str

    def __str__(self) -> str:
        location = f"{self.file}:{self.line}" if self.line else self.file
        return f"{location}: item {self.item}: {self.message}" if self.item else f"{location}: {self.message}"


class BankError(IccReportError):
    """The error for a file that has mistakes, such as a bank or a table of parameters.

    `problems` lists every `Problem`, sorted by file and line. The error's text has one line for each.
    """

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line or 0))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class DecisionsError(BankError):
    """The error for reviewers' files of decisions that have mistakes."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the known word nearest to `word`, or lists the known words if none is near."""
    by_lower_case = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold()[:60], by_lower_case, n=1, cutoff=0.7):
        return f"Did you mean '{by_lower_case[close[0]]}'?"
    return f"Choose from: {some(by_lower_case.values(), 30)}."


def some(names: Iterable[object], most: int = 8) -> str:
    """Return the names joined by commas, for a message. After `most` names, the rest are counted: "and 5 more"."""
    listed = [str(name) for name in names]
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def quoted(text: str) -> str:
    """Return a user's text in quotes for a message, cut to 60 characters and with control characters escaped."""
    return repr(text if len(text) <= 60 else text[:57] + "...")

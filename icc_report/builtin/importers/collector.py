"""Collect the items that an importer reads, merge rows that repeat an item, and report every row that is left out."""

import math
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from icc_report import BankError, Imported, Problem, Question, QuestionError, Source
from icc_report.toolkit import limits, quoted, some, to_number

Fields = dict[str, Any]
TEXT_FIELDS = {"scale", "topic", "stem", "image", "alt", "options", "key"}
FIRST_IS_KEPT = TEXT_FIELDS | {"se"}  # if two rows of one item differ in these fields, the first row is used
ITEMS_NAMED = 20  # the most items that one note lists
LONGEST_REFUSAL = 1000  # characters


class RowError(Exception):
    """A mistake in one row. Its message says what is wrong and how to correct it."""


def number(text: str, name: str) -> float:
    """Return the finite number in a cell, or raise a `RowError` that calls the cell `name`."""
    value = to_number(text)
    if value is None or not math.isfinite(value):
        raise RowError(f"{name} is {quoted(text.strip())}, not a number. Write one such as 0.5.")
    return value


def round_noise(value: float) -> float:
    """Return a computed number rounded to 12 significant digits, which removes floating-point noise."""
    return float(f"{value:z.12g}")


def location_from_intercept(intercept: float, slope: float) -> float:
    """Return the θ at which slope × θ + intercept is 0."""
    if slope == 0:
        raise RowError("The slope is 0, so the intercept gives no difficulty. Remove the item.")
    return round_noise(-intercept / slope)


class Collector:
    """The items, problems, questions and notes that an importer gathers while it reads a file."""

    def __init__(self, source: Source, *notes: str) -> None:
        self.source = source
        self.notes = list(notes)
        self.items: dict[tuple[str, str], tuple[int, Fields]] = {}
        self.problems: list[Problem] = []
        self.questions: dict[str, Question] = {}
        self.remarks: dict[str, dict[str, None]] = {}
        self.left_out: dict[str, dict[str, None]] = {}
        self.repeats = 0

    @contextmanager
    def row(self, line: int, name: str | None = None) -> Iterator[None]:
        """Catch a `RowError` in the `with` block and record it as a problem on this line, so that reading goes on."""
        try:
            yield
        except RowError as error:
            self.problems.append(Problem(str(self.source.path), line, name, str(error)))

    def ask(self, question: Question) -> None:
        """Store a question for the user about an ambiguity in the file. `raise_questions` raises them all together."""
        self.questions.setdefault(question.text, question)

    def raise_questions(self) -> None:
        """Raise a `QuestionError` if any question was asked."""
        if self.questions:
            raise QuestionError(str(self.source.path), self.questions.values())

    def remark(self, what: str, name: str) -> None:
        """Record that the remark `what` applies to the item `name`.

        Items with the same remark are listed in one note for the user, as in "All offsets are 0…: Q1, Q4."
        """
        self.remarks.setdefault(what, {})[name] = None

    def set_aside(self, why: str, name: str) -> None:
        """Record that a row or a sheet was left out, and why."""
        self.left_out.setdefault(why, {})[name] = None

    def add(self, line: int, item: Fields) -> None:
        """Add an item, or merge it with an earlier item that has the same scale and id."""
        first_line, first = self.items.setdefault((item.get("scale", ""), item["id"]), (line, item))
        if len(self.items) > limits.ITEMS:
            self.source.refuse(limits.TOO_MANY_ITEMS)
        if first is item:
            return
        self.repeats += 1
        self._merge(first, first_line, item)

    def _merge(self, first: Fields, first_line: int, repeat: Fields) -> None:
        """Add the fields of `repeat` to `first`, where both were read from rows for the same item.

        Raise a `RowError` if the two rows have different parameters.
        """
        must_agree = [name for name in first | repeat if name not in FIRST_IS_KEPT and name != "meta"]
        differing = [name for name in must_agree if first.get(name) != repeat.get(name)]
        if differing:
            raise RowError(f"It is also on line {first_line}, with another {some(differing)}. Keep one of the two.")
        for name in sorted(repeat.keys() & FIRST_IS_KEPT):
            if first.setdefault(name, repeat[name]) != repeat[name]:
                self.remark(f"Repeats differ in {name}, and the first is kept", repeat["id"])
        for name, value in repeat.get("meta", {}).items():
            meta = first.setdefault("meta", {})
            known = meta.setdefault(name, value)
            known_values = known if isinstance(known, list) else [known]
            if value != known and value not in known_values:
                meta[name] = [*known_values, value]

    def finish(self, top: Mapping[str, Any]) -> Imported:
        """Return the imported bank, or raise an error that lists the stored questions for the user or the problems.

        `top` holds the bank's settings, such as `D` and `scales`: everything in a YAML bank except `items`.
        """
        self.raise_questions()  # first, because the answers may solve the problems
        if self.problems:
            raise BankError(self.problems)
        counts = Counter(name for _, name in self.items)
        for (scale, name), (_, item) in self.items.items():
            if counts[name] > 1 and scale:
                item["id"] = f"{name} ({scale})"
                self.remark("In several scales, so the scale's name is added to the id", name)
        notes = self._all_notes(kept=counts)
        if not self.items:
            self.source.refuse(" ".join(["No row has an item's parameters.", *notes[1:]])[:LONGEST_REFUSAL])
        lines, items = zip(*self.items.values(), strict=True)
        return Imported({**top, "items": list(items)}, notes, lines)

    def _all_notes(self, kept: Container[str]) -> list[str]:
        """Return every note about the import. `kept` holds the ids of the items that are in the bank."""
        notes = list(self.notes)
        if self.repeats:
            notes.append(f"{self.repeats:,} rows repeated an item, and were merged.")
        notes += [f"{what}: {some(names, ITEMS_NAMED)}." for what, names in self.remarks.items()]
        for why, names in self.left_out.items():
            listed = (f"{name} (kept from another row)" if name in kept else name for name in names)
            notes.append(f"Set aside, {why}: {', '.join(listed)}.")
        return notes

"""Collecting an importer's items, so that repeats merge and no row is lost without a word."""

import math
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from icc_report import BankError, Imported, Problem, Question, QuestionError, Source
from icc_report.toolkit import limits, quoted, some, to_number

Fields = dict[str, Any]
TEXT = {"scale", "topic", "stem", "image", "alt", "options", "key"}
FIRST_IS_KEPT = TEXT | {"se"}  # where two rows of one item differ
ITEMS_NAMED = 20  # in one note
LONGEST_REFUSAL = 1000  # characters


class RowError(Exception):
    """What is wrong with one row, and how to mend it."""


def number(text: str, name: str) -> float:
    value = to_number(text)
    if value is None or not math.isfinite(value):
        raise RowError(f"{name} is {quoted(text.strip())}, not a number. Write one such as 0.5.")
    return value


def tidy(value: float) -> float:
    """A computed number, without the noise in its last digits."""
    return float(f"{value:z.12g}")


def position(intercept: float, slope: float) -> float:
    """Where slope × θ + intercept is 0."""
    if slope == 0:
        raise RowError("The slope is 0, so the intercept gives no difficulty. Remove the item.")
    return tidy(-intercept / slope)


class Collector:
    def __init__(self, source: Source, *notes: str) -> None:
        self.source = source
        self.notes = list(notes)
        self.items: dict[tuple[str, str], tuple[int, Fields]] = {}
        self.problems: list[Problem] = []
        self.questions: dict[str, Question] = {}
        self.remarks: dict[str, dict[str, None]] = {}
        self.aside: dict[str, dict[str, None]] = {}
        self.repeats = 0

    @contextmanager
    def row(self, line: int, name: str | None = None) -> Iterator[None]:
        try:
            yield
        except RowError as error:
            self.problems.append(Problem(str(self.source.path), line, name, str(error)))

    def ask(self, question: Question) -> None:
        """Keep a question for later, so that all questions come at once."""
        self.questions.setdefault(question.text, question)

    def raise_questions(self) -> None:
        if self.questions:
            raise QuestionError(str(self.source.path), self.questions.values())

    def remark(self, what: str, name: str) -> None:
        self.remarks.setdefault(what, {})[name] = None

    def set_aside(self, why: str, name: str) -> None:
        self.aside.setdefault(why, {})[name] = None

    def add(self, line: int, item: Fields) -> None:
        first_line, first = self.items.setdefault((item.get("scale", ""), item["id"]), (line, item))
        if len(self.items) > limits.ITEMS:
            self.source.refuse(limits.TOO_MANY_ITEMS)
        if first is item:
            return
        self.repeats += 1
        self._merge(first, first_line, item)

    def _merge(self, first: Fields, first_line: int, repeat: Fields) -> None:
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
        self.raise_questions()  # first, as their answers may mend the problems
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
        notes = list(self.notes)
        if self.repeats:
            notes.append(f"{self.repeats:,} rows repeated an item, and were merged.")
        notes += [f"{what}: {some(names, ITEMS_NAMED)}." for what, names in self.remarks.items()]
        for why, names in self.aside.items():
            listed = (f"{name} (kept from another row)" if name in kept else name for name in names)
            notes.append(f"Set aside, {why}: {', '.join(listed)}.")
        return notes

"""Summarise a column's cells in a `Profile`, so that columns can be compared with each other."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from statistics import median_low
from typing import Literal, NamedTuple

import numpy as np

from icc_report.core.keys import normalize_answer
from icc_report.core.responses.exports import ItemColumn
from icc_report.responses.marking.rating_scales import number_in, rating_scale_of
from icc_report.responses.values import answer_counts, likely_missing_codes, score_of

MOST_WORDS = 12  # in a closed question, this many different answers cover nearly everyone
MOST_VALUES = 1000  # if a column has more distinct values, only this many cells are examined
LARGEST_MARK = 200  # a column whose numbers are mostly larger holds years, seconds or ids
FEWEST_IDS = 30  # among fewer people, marks out of 100 may well all differ
LETTERS = re.compile(r"\w|[A-H]([,; ]*[A-H])+")


class Profile(NamedTuple):
    """A summary of a column's cells: their kind, and their range or most common answers."""

    kind: Literal["numbers", "letters", "ratings", "words", "text", "empty"]  # ids count as text
    low: float = 0
    high: float = 0  # without codes for no answer
    is_whole: bool = True
    words: frozenset[str] = frozenset()

    @property
    def may_hold_answers(self) -> bool:
        return self.kind not in ("text", "empty")

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("numbers", "ratings")

    @property
    def is_constant(self) -> bool:
        return self.kind == "numbers" and self.low == self.high

    def fits(self, usual: "Profile") -> bool:
        """Return whether this column's cells could come from an item whose typical profile is `usual`.

        The cells must be of the same kind, such as numbers or letters, and roughly within the same range.
        """
        slack = (usual.high - usual.low) // 3  # in a small sample, nobody may have chosen a scale's end
        is_within = usual.low - slack <= self.low and self.high <= usual.high + slack
        has_their_words = self.kind != "words" or len(self.words & usual.words) >= len(self.words) / 2
        keeps_whole_numbers = self.is_whole or not usual.is_whole
        return self.kind == usual.kind and is_within and has_their_words and keeps_whole_numbers

    def is_like(self, usual: "Profile") -> bool:
        """Return whether this column closely resembles the typical profile `usual`. This is stricter than `fits`.

        In addition, numbers must span at least half of the range of `usual`, and letters must mostly be among the
        letters of `usual`.
        """
        has_their_letters = self.kind != "letters" or len(self.words & usual.words) > len(self.words) / 2
        return self.fits(usual) and has_their_letters and self.high - self.low >= (usual.high - usual.low) / 2


def profile(column: ItemColumn, missing: Collection[str]) -> Profile:
    """Return the profile of a column, ignoring blanks and the `missing` codes."""
    cells = column.cells
    if len(cells.texts) > MOST_VALUES:
        cells = cells.take(np.arange(MOST_VALUES) % len(cells))
    counts = answer_counts(cells, missing)
    total = sum(counts.values())
    if not total:
        return Profile("empty")
    scores = {text: number for text in counts if (number := _number(text)) is not None}
    if sum(counts[text] for text in scores) > total / 2:
        return _numeric_profile(set(scores.values()), total)
    words = Counter[str]()
    for text, count in counts.items():
        words[normalize_answer(text)] += count
    common = dict(words.most_common(MOST_WORDS))
    if sum(count for text, count in counts.items() if LETTERS.fullmatch(text)) > total / 2:
        return Profile("letters", words=frozenset(common))
    if sum(common.values()) < 0.9 * total or len(common) > max(total / 2, 2):
        return Profile("text")
    return Profile("ratings" if rating_scale_of(common) else "words", words=frozenset(common))


def _number(text: str) -> float | None:
    """Return a cell as a number, also from "true" or from "1 - Never", or else None."""
    score = score_of(text)
    return number_in(text) if score is None else score


def _numeric_profile(numbers: set[float], total: int) -> Profile:
    """Return the profile of a column that has the distinct values `numbers`, in `total` filled cells.

    A column of ids, or of large numbers such as years, gets the kind "text", because it cannot hold marks.
    """
    values = sorted(numbers - likely_missing_codes(numbers)) or sorted(numbers)
    is_whole = all(value % 1 == 0 for value in values)
    is_a_run = total > 7 and max(numbers) - min(numbers) == total - 1
    is_an_id = is_whole and len(numbers) == total and (total >= FEWEST_IDS or is_a_run)
    if is_an_id or abs(median_low(values)) > LARGEST_MARK:
        return Profile("text")
    return Profile("numbers", values[0], values[-1], is_whole)


def usual_profile(profiles: Sequence[Profile]) -> Profile:
    """Return the typical profile of several columns: their most common kind, with its median range."""
    kind = Counter(each.kind for each in profiles).most_common(1)[0][0]
    alike = [each for each in profiles if each.kind == kind]
    words = Counter(word for each in alike for word in each.words)
    return Profile(
        kind,
        median_low(each.low for each in alike),
        median_low(each.high for each in alike),
        all(each.is_whole for each in alike),
        frozenset(word for word, count in words.items() if count >= max(len(alike) / 2, 2)),
    )

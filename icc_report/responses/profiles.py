"""What a column's cells are like, and whether two columns are alike."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from statistics import median_low
from typing import Literal, NamedTuple

from icc_report.core.exports import ItemColumn
from icc_report.core.keys import normalize_answer
from icc_report.responses.ladders import ladder_of, number_in
from icc_report.responses.values import answered, codes_apart, score_of

MOST_WORDS = 12  # different answers that make up nearly all of a closed question's
LARGEST_MARK = 200  # a column whose numbers are mostly larger holds years, seconds or ids
FEWEST_IDS = 30  # among fewer people, marks out of 100 may well all differ
LETTERS = re.compile(r"\w|[A-H]([,; ]*[A-H])+")


class Profile(NamedTuple):
    kind: Literal["numbers", "letters", "words", "text", "empty"]
    low: float = 0
    high: float = 0  # without codes for no answer
    is_whole: bool = True
    words: frozenset[str] = frozenset()
    numbers_people: bool = False  # whether it gives each person a number of their own, as an id does

    @property
    def is_ordered(self) -> bool:
        return self.kind == "numbers" or (self.kind == "words" and ladder_of(self.words) is not None)

    def is_like(self, usual: "Profile") -> bool:
        if self.kind != usual.kind:
            return False
        if self.kind != "numbers":
            return len(self.words & usual.words) >= len(self.words) / 2
        span = usual.high - usual.low
        slack = span // 3  # in a small sample, nobody may have chosen a scale's end
        is_within = usual.low - slack <= self.low and self.high <= usual.high + slack
        return is_within and self.high - usual.low >= span / 2 and self.is_whole >= usual.is_whole


def profile(column: ItemColumn, missing: Collection[str]) -> Profile:
    counts = answered(column.cells, missing)
    total = sum(counts.values())
    if not total:
        return Profile("empty")
    scores = {text: number for text in counts if (number := _number(text)) is not None}
    if sum(counts[text] for text in scores) > total / 2:
        return _of_numbers(set(scores.values()), total)
    words = Counter[str]()
    for text, count in counts.items():
        words[normalize_answer(text)] += count
    common = dict(words.most_common(MOST_WORDS))
    if sum(count for text, count in counts.items() if LETTERS.fullmatch(text)) > total / 2:
        return Profile("letters", words=frozenset(common))
    is_closed = sum(common.values()) >= 0.9 * total and len(common) <= max(total / 2, 2)
    return Profile("words", words=frozenset(common)) if is_closed else Profile("text")


def _number(text: str) -> float | None:
    score = score_of(text)
    return number_in(text) if score is None else score


def _of_numbers(numbers: set[float], total: int) -> Profile:
    values = sorted(numbers - codes_apart(numbers)) or sorted(numbers)
    if abs(median_low(values)) > LARGEST_MARK:
        return Profile("text")
    is_whole = all(value % 1 == 0 for value in values)
    is_run = total > 7 and max(numbers) - min(numbers) == total - 1
    numbers_people = is_whole and len(numbers) == total and (total >= FEWEST_IDS or is_run)
    return Profile("numbers", values[0], values[-1], is_whole, numbers_people=numbers_people)


def usual_profile(profiles: Sequence[Profile]) -> Profile:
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

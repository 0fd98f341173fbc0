"""Recognise well-known rating scales, such as "strongly disagree" to "strongly agree"."""

import re
from collections.abc import Collection

from icc_report.support.text import fold

NEUTRAL = "neither agree nor disagree|neither disagree nor agree|neutral|undecided|neither"
DISAGREE = "strongly disagree|completely disagree|totally disagree"
AGREE = "strongly agree|completely agree|totally agree"
A_LITTLE = "somewhat {0}|slightly {0}|{0} a little|{0} somewhat|rather {0}"
MILD_NO, MILD_YES = A_LITTLE.format("disagree"), A_LITTLE.format("agree")


def _chinese_scale(word: str, middle: list[str]) -> list[str]:
    """Return the Chinese rating scale that is built on a word such as 同意 (agree), with these middle steps."""
    against = [f"非常不{word}|很不{word}|完全不{word}", f"不{word}|比较不{word}|不太{word}"]
    return [*against, *middle, f"{word}|比较{word}", f"非常{word}|很{word}|完全{word}"]


# Each scale lists its steps from lowest to highest, with | between synonyms. If several fit equally, the first is used.
SCALES = [
    [DISAGREE, "disagree", "agree", AGREE],
    [DISAGREE, "disagree", NEUTRAL, "agree", AGREE],
    [DISAGREE, MILD_NO, MILD_YES, AGREE],
    [DISAGREE, MILD_NO, NEUTRAL, MILD_YES, AGREE],
    [DISAGREE, "disagree", MILD_NO, MILD_YES, "agree", AGREE],
    [DISAGREE, "disagree", MILD_NO, NEUTRAL, MILD_YES, "agree", AGREE],
    ["never", "sometimes", "often", "always|almost always"],
    ["never", "rarely|seldom", "sometimes|occasionally", "often|frequently", "always|very often|almost always"],
    ["never", "sometimes", "about half the time", "most of the time", "always"],
    ["not at all", "several days", "more than half the days", "nearly every day"],
    ["not at all", "a little|a little bit|slightly", "somewhat|moderately", "quite a bit|very", "very much|extremely"],
    ["poor", "fair", "good", "excellent"],
    ["poor", "fair", "good", "very good", "excellent"],
    ["very poor", "poor", "fair|average", "good", "very good|excellent"],
    ["very dissatisfied", "dissatisfied", "satisfied", "very satisfied"],
    ["very dissatisfied", "dissatisfied", "neutral|neither satisfied nor dissatisfied", "satisfied", "very satisfied"],
    *(
        _chinese_scale(word, middle)
        for word in ("同意", "满意", "符合", "重要", "认同")
        for middle in ([], ["一般|不确定|中立"])
    ),
    ["从不|从未", "很少|偶尔", "有时", "经常", "总是"],
]
NUMBERED = re.compile(r"(-?\d{1,2})\s*[-–=.:)]?\s+\D.*|\D.*\((-?\d{1,2})\)")  # 1 - Never, or Never (1)


def number_in(answer: str) -> int | None:
    """Return the number in an answer such as "1 - Never" or "Never (1)", or None if it has none."""
    found = NUMBERED.fullmatch(answer)
    return int(found[1] or found[2]) if found else None


def rating_scale_of(answers: Collection[str]) -> list[list[str]] | None:
    """Return the known scale that contains the most of these answers, or None unless it has over half of them.

    The scale is a list of steps from lowest to highest, and each step is a list of synonyms.
    """
    words = {fold(answer) for answer in answers}
    scales = [[step.split("|") for step in scale] for scale in SCALES]
    held = [sum(word in words for step in scale for word in step) for scale in scales]
    return scales[held.index(max(held))] if max(held) > max(len(words) / 2, 1) else None


def are_ratings(answers: Collection[str]) -> bool:
    """Return whether the answers include three or more terms of a known scale, and at most one other text."""
    given = {fold(answer) for answer in answers if answer}
    words = {word for step in rating_scale_of(given) or () for word in step}
    return len(given & words) >= max(len(given) - 1, 3)

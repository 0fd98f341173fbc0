"""Decide whether a column of numbers with an unrecognised header could be an item parameter.

If it clearly is not one, it is kept as extra information about the items (`meta`). Otherwise the user is asked.
"""

import re
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from icc_report.builtin.importers.parameter_tables.headers import ERROR_WORDS, Column, HeaderReader, normalize_header
from icc_report.toolkit import quoted

# A header made of these words alone names a statistic or a fact about the item.
STATISTIC_WORDS = re.compile(
    r"n|number|no|of|count|total|item|rest|if|without|deleted|dropped|removed|alpha|cronbach|s|"
    r"(in|out|mis)?fit|in|out|mnsq|msq|ms|mean|square|sq|std|zstd|zst|z|t|(un)?weighted|statistic|index|"
    r"chi|chisq|x|g|df|p|pval|pvalue|sig|rmsd|rmsea|rmsr|md|dif|displacement|displace|"
    r"r|rit|rir|rpb|rpbis|rbis|pb|pbis|ptbis|pt|ptma|ptmea|point|bis|biserial|polyserial|cor|corr|correlation|"
    r"corrected|correct|percent|percentage|pct|prop|proportion|share|rate|facility|omit|omitted|missing|"
    r"m|sd|avg|average|median|max|maximum|min|information|info|exposure|response|time|rt|seconds|secs?|minutes|"
    r"score|points|marks|categories|ncat|form|booklet|block|part|section|position|order|page|level|grade|year|version|"
    r"通过率|正确率|得分率|点二列相关|题总相关|相关|拟合|人数|平均分|标准差|曝光率|分值|满分|年级"
)
SQUARED = re.compile(r"(?<![a-z])(x|g|r|chi)_2")
# A header that matches two of these is a limit of an interval. With one, it may be a parameter: lower, upper or ci.
INTERVAL_WORDS = (
    re.compile(r"ci|cl|confidence|credible|hpd|置信区间"),
    re.compile(r"lower|upper|low|high|lo|hi|ll|ul|lb|ub|interval|下限|上限"),
    re.compile(r"90|95|99"),
)
LARGEST_WHOLE_SLOPE = 4
SCALING_CONSTANTS = {1.7, 1.701, 1.702}
LOCATIONS = {"b", "intercept", "steps_#", "thresholds_#", "positions_#", "intercepts_#", "sums_#", "values_#"}

# Quantities that are related to a parameter but cannot be read as that parameter, each with its message.
RELATED_QUANTITIES = {
    "a": (
        re.compile("loading|lambda|载荷"),
        "Factor loadings and their thresholds are not IRT parameters. Export the IRT slopes and difficulties",
    ),
    "b": (
        re.compile("easiness|ease"),
        "Easiness is the opposite of difficulty. If the logit is slope × θ + easiness, pass --map intercept=COLUMN",
    ),
    "u": (
        re.compile("(^|_)(slip|lapse|careless|失误)"),
        "The upper asymptote is 1 minus the chance of a slip. Add a column u with that, and pass --map meta=COLUMN",
    ),
}


class UnknownColumn(NamedTuple):
    """A column of numbers whose header is not recognised, with those numbers."""

    column: Column
    values: list[float]


def may_be_parameter(unknown: UnknownColumn, known: Sequence[Column], headers: HeaderReader) -> bool:
    """Return whether an unknown column could be a parameter, so that the user must be asked."""
    name = normalize_header(unknown.column.header)
    words = SQUARED.sub(r"\1", name).split("_")
    if ERROR_WORDS.search(name) or all(STATISTIC_WORDS.fullmatch(word) for word in words):
        return False
    if sum(any(map(pattern.fullmatch, words)) for pattern in INTERVAL_WORDS) > 1:
        return False
    hinted = {headers.guess(0, word).field for word in words if len(word) > 1}
    if hinted & {column.field for column in known if column.is_mapped}:
        return False  # the user has already chosen another column for that field
    if name == "d" or not all(value.is_integer() for value in unknown.values):
        return True
    # Whole numbers are usually counts, years or codes, but may be percentages of guessing or slopes typed by hand.
    missing = _missing(known)
    distinct = set(unknown.values)
    if min(distinct) < 0 and missing & {"a", "b"}:
        return True
    is_row_number = unknown.values == list(range(1, len(unknown.values) + 1))
    like_slopes = len(distinct) > 1 and min(distinct) > 0 and max(distinct) <= LARGEST_WHOLE_SLOPE
    return bool(hinted & missing) or ("a" in missing and like_slopes and not is_row_number)


def why_unusable(unknowns: Sequence[UnknownColumn], known: Sequence[Column]) -> str | None:
    """Return an error message if the table lacks a parameter and has a related quantity in its place, or else None.

    Examples are factor loadings in place of slopes, and easiness in place of difficulty.
    """
    for field in sorted(_missing(known) & RELATED_QUANTITIES.keys()):
        pattern, reason = RELATED_QUANTITIES[field]
        for column, _ in unknowns:
            if pattern.search(normalize_header(column.header)):
                return f"The table has a column {quoted(column.header)}. {reason}."
    return None


def possible_fields(values: Sequence[float], known: Sequence[Column], is_alone: bool) -> Iterator[tuple[str, str]]:
    """Yield each parameter that an unrecognised column with these values could be, as (field, description).

    An example is ("a", "the slope"). `known` has the table's recognised columns. `is_alone` says that the table has no
    other unrecognised column, so that this one cannot be the first of several steps or thresholds.
    """
    missing, mapped_fields = _missing(known), {column.field for column in known if column.is_mapped}
    if "a" in missing and median(values) > 0:
        yield "a", "the slope"
    if "b" in missing:
        yield "b", "the difficulty"
        yield "intercept", "the intercept, as in slope × θ + intercept"
    may_start_a_list = missing >= {"b", "c", "u"} and not is_alone
    if may_start_a_list or "steps_#" in mapped_fields:
        yield "steps", "the next partial-credit step"
    if may_start_a_list or "thresholds_#" in mapped_fields:
        yield "thresholds", "the next graded threshold"
    if "c" in missing and min(values) >= 0 and max(values) < 1:
        yield "c", "the lower asymptote (guessing)"
    if "u" in missing and min(values) > 0 and max(values) <= 1:
        yield "u", "the upper asymptote"
    if set(values) <= SCALING_CONSTANTS:
        yield "scaling_constant", "the scaling constant D"


def _missing(known: Sequence[Column]) -> set[str]:
    """Return which of a, b, c and u the known columns do not give."""
    fields = {column.field for column in known}
    missing = {"a", "c", "u"} - fields
    if not fields & LOCATIONS:
        missing.add("b")
    return missing

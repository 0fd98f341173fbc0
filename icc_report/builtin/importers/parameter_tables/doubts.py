"""Columns that we do not understand. One becomes meta unasked only on evidence that it is no parameter."""

import re
from collections.abc import Collection, Sequence
from statistics import median
from typing import NamedTuple

from icc_report import Question
from icc_report.builtin.importers.parameter_tables.headers import ERROR, Column, Headers, normal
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
# A header with two of these bounds an interval. One alone may be a parameter: lower, upper, or ci for c.
INTERVAL_WORDS = (
    re.compile(r"ci|cl|confidence|credible|hpd|置信区间"),
    re.compile(r"lower|upper|low|high|lo|hi|ll|ul|lb|ub|interval|下限|上限"),
    re.compile(r"90|95|99"),
)
LOGARITHM = re.compile(r"^(logit|log|ln)")
LARGEST_WHOLE_SLOPE = 4
LARGEST_LOGIT = 10
SCALING_CONSTANTS = {1.7, 1.701, 1.702}
LOCATIONS = {"b", "intercept", "steps_#", "thresholds_#", "positions_#", "intercepts_#", "sums_#", "values_#"}

# Near relatives of a missing parameter, which no --map would turn into it.
RELATIVES = {
    "a": (
        re.compile("loading|lambda|载荷"),
        "Factor loadings and their thresholds are not IRT parameters. Export the IRT slopes and difficulties",
    ),
    "b": (
        re.compile("easiness|ease"),
        "Easiness runs against difficulty. If the logit is slope × θ + easiness, pass --map intercept=COLUMN",
    ),
    "u": (
        re.compile("(^|_)(slip|lapse|careless|失误)"),
        "The upper asymptote is 1 minus the chance of a slip. Add a column u with that, and pass --map meta=COLUMN",
    ),
}
MEANINGS = {
    "a": "a slope",
    "b": "a difficulty",
    "c": "a lower asymptote",
    "u": "an upper asymptote",
    "intercept": "an intercept",
    "steps": "a step",
    "scaling_constant": "the scaling constant",
    "meta": "none of those that are missing",
}
HOW_TO_ANSWER = (
    "Name each with --map FIELD=COLUMN, where FIELD is a, b, c, u, intercept, steps, thresholds or meta. "
    "--rest-meta makes all that you do not name meta."
)
OTHER_FORM = (
    "The column {name} may be a parameter, or a relative such as its logarithm or a classical index. "
    "Its values are {span}. Name it as {field} only if it is the model's own {field}, unchanged."
)
WHAT_D_MEANS = "In other programs d is an upper asymptote (--map u={d}), an intercept or the scaling constant."


class Unknown(NamedTuple):
    """A column of numbers whose header names no field."""

    column: Column
    values: list[float]


def may_be_parameter(unknown: Unknown, known: Sequence[Column], headers: Headers) -> bool:
    name = normal(unknown.column.header)
    words = SQUARED.sub(r"\1", name).split("_")
    if ERROR.search(name) or all(STATISTIC_WORDS.fullmatch(word) for word in words):
        return False
    if sum(any(map(pattern.fullmatch, words)) for pattern in INTERVAL_WORDS) > 1:
        return False
    hinted = {headers.guess(0, word).field for word in words if len(word) > 1}
    if hinted & {column.field for column in known if column.is_chosen}:
        return False  # a rival of the column that the user chose
    if name == "d" or not all(value >= 0 and value.is_integer() for value in unknown.values):
        return True
    # Counts, years and codes are whole numbers. So are percentages of guessing, and some typed slopes.
    missing = _missing(known)
    distinct = set(unknown.values)
    is_row_number = unknown.values == list(range(1, len(unknown.values) + 1))
    like_slopes = len(distinct) > 1 and min(distinct) > 0 and max(distinct) <= LARGEST_WHOLE_SLOPE
    return bool(hinted & missing) or ("a" in missing and like_slopes and not is_row_number)


def unusable(unknowns: Sequence[Unknown], known: Sequence[Column]) -> str | None:
    """Why the table cannot be read, if a column holds a relative of a parameter in its place."""
    for field in sorted(_missing(known) & RELATIVES.keys()):
        pattern, reason = RELATIVES[field]
        for column, _ in unknowns:
            if pattern.search(normal(column.header)):
                return f"The table has a column {quoted(column.header)}. {reason}."
    return None


def question_about(unknowns: Sequence[Unknown], known: Sequence[Column], headers: Headers, line: int) -> Question:
    """One question for all the columns. It has an answer only if each has a field that is likely to be right."""
    missing = _missing(known)
    sentences, answer = [], []
    is_answered = True
    for column, values in unknowns:
        name = quoted(column.header) if column.header else f"{column.at + 1}, which has no header,"
        span = f"{min(values):.3g} to {max(values):.3g}"
        field = _likeliest_field(column, values, missing) if column.header else "meta"
        named = _parameters_named(column, headers)
        if named and not named & missing and field != "scaling_constant":
            field = "meta"  # it is about a parameter that has its column
        elif named & missing and not (field in named and field in ("c", "u")):
            # Only an asymptote has so narrow a range that its values can confirm what its header hints.
            sentences.append(OTHER_FORM.format(name=name, span=span, field=min(named & missing)))
            is_answered = False
            continue
        elif _may_be_converted(field, values, missing):
            sentences.append(f"The column {name} may be a parameter in another form. Its values are {span}.")
            is_answered = False
            continue
        if field == "b" and sum(min(other.values) < 0 for other in unknowns) > 1:
            field = "steps"
        missing.discard(field)
        sentences.append(f"The column {name} may be a parameter. Its values, {span}, would suit {MEANINGS[field]}.")
        if normal(column.header) == "d":
            sentences.append(WHAT_D_MEANS.format(d=column.header))
        if field != "meta":
            answer += ["--map", f"{field}={column.header}"]
    if len(answer) < 2 * len(unknowns):
        answer.append("--rest-meta")
    return Question("\n  ".join([*sentences, HOW_TO_ANSWER]), tuple(answer) if is_answered else (), line)


def _parameters_named(column: Column, headers: Headers) -> set[str]:
    """Those that a header names among other words, as in log(a) and Difficulty Index."""
    words = LOGARITHM.sub("", normal(column.header)).split("_")
    return {headers.guess(0, word).field for word in words} & {"a", "b", "c", "u"}


def _may_be_converted(field: str, values: list[float], missing: Collection[str]) -> bool:
    """A difficulty that is too large for logits may be a percentage, and a chance may be 1 minus an asymptote."""
    if field == "b":
        return median(map(abs, values)) > LARGEST_LOGIT
    return field == "meta" and "u" in missing and min(values) >= 0 and max(values) <= 0.5


def _missing(known: Sequence[Column]) -> set[str]:
    fields = {column.field for column in known}
    missing = {"a", "c", "u"} - fields
    if not fields & LOCATIONS:
        missing.add("b")
    return missing


def _likeliest_field(column: Column, values: list[float], missing: Collection[str]) -> str:
    low, high = min(values), max(values)
    if set(values) <= SCALING_CONSTANTS:
        return "scaling_constant"
    if "b" in missing and normal(column.header) == "d":
        return "intercept"
    if "c" in missing and low >= 0 and high <= 0.5:
        return "c"
    if "a" in missing and low > 0 and median(values) <= LARGEST_WHOLE_SLOPE:
        return "a"
    if "b" in missing:
        return "b"
    if "u" in missing and low > 0.5 and high <= 1:
        return "u"
    return "meta"

"""Work out the full marks of each question in a Moodle quiz, which its reports round or leave out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from icc_report import Array, ItemColumn
from icc_report.internal import sum_of_some
from icc_report.toolkit import Cells, to_number

LARGEST_WEIGHT = 20  # every weight is a multiple of one unit, and at most this many units
LARGEST_DENOMINATOR = 12  # partial credit is looked for in fractions down to twelfths
LARGEST_SAMPLE = 500  # the most people from whom the weights are estimated


def exact_maximums(printed: Sequence[float], out_of: float, rounding: float) -> list[float]:
    """Return each question's full marks as they were before Moodle rounded them to the values in `printed`.

    For example, 3.33, 3.33 and 3.33 in a quiz out of 10 give 10/3 each. The results are in the simplest whole-number
    ratio for which they add up to `out_of` and each is within `rounding` of its printed value. If there is no such
    ratio, the printed values are returned.
    """
    rounded = np.array(printed)
    most_units = LARGEST_WEIGHT * len(rounded) if out_of > 0 else 0
    for units in range(1, most_units + 1):
        multiples = (rounded * units / out_of).round()
        exact = multiples * out_of / units
        if multiples.sum() == units and multiples.max() <= LARGEST_WEIGHT and (abs(exact - rounded) <= rounding).all():
            return list(exact.tolist())
    return list(printed)


def exact_marks(marks: Cells, maximum: float, rounding: float) -> Cells:
    """Return one question's marks as they were before Moodle rounded them.

    Each mark becomes the simplest fraction of `maximum` that is within `rounding` of it. For example, 1.67 out of 10/3
    is a half, and becomes 1.66666666667. A mark that is near no simple fraction is unchanged.
    """

    def exact(text: str) -> str:
        mark = to_number(text)
        if mark is None or abs(mark) > maximum + rounding:
            return text
        shares = (Fraction(mark / maximum).limit_denominator(parts) for parts in range(1, LARGEST_DENOMINATOR + 1))
        return next((f"{share * maximum:.12g}" for share in shares if abs(share * maximum - mark) <= rounding), text)

    return marks.map(exact)


def weighted(
    columns: Sequence[ItemColumn], known: Mapping[str, float], grades: Array, out_of: float, rounding: float
) -> list[ItemColumn] | None:
    """Return the questions with their 0/1 marks weighted so that each person's marks add up to their total.

    `grades` has each person's total as Moodle printed it, `out_of` is the highest possible total, and `rounding` is the
    largest difference allowed. The result is None if no weights are found.

    `known` has the full marks that a bank or a key file states, by item id and by stem. These are tried first as the
    weights, then equal weights, and then weights estimated from the totals.
    """
    right = np.column_stack([column.cells.numbers() for column in columns])
    asked, right = np.isfinite(right).sum(axis=1).max(), np.nan_to_num(right)
    stated = [known.get(column.stem) or known.get(column.id, 0) for column in columns]
    for weights in (np.array(stated), np.full(len(columns), out_of / asked)):  # Moodle's default is equal weights
        if weights.all() and abs(right @ weights - grades).max() <= rounding:
            return [_with_weight(column, weight, is_sure=True) for column, weight in zip(columns, weights, strict=True)]
    sample = slice(None, None, len(grades) // LARGEST_SAMPLE + 1)
    found = sum_of_some(right[sample], grades[sample]) if np.isfinite(grades).all() else None
    is_earned = right.any(axis=0)
    if found is None or found.differs(right, grades).any() or not (found.weights > 0)[is_earned].all():
        return None
    # A weight is sure if no other weight would give the same grades.
    # The questions that nobody got right share what is left of the maximum grade.
    is_sure = np.isclose((np.linalg.pinv(right[sample]) @ right[sample]).diagonal(), 1)
    is_sure |= ~is_earned & (np.count_nonzero(~is_earned) == 1) & (asked == len(columns))
    rest = (out_of - found.weights[is_earned].sum()) / max(np.count_nonzero(~is_earned), 1)
    weights = np.where(is_earned, found.weights, max(rest, 0))
    simplest = np.array(exact_maximums(weights.tolist(), out_of, rounding))
    if abs(right @ simplest - grades).max() <= rounding:
        weights = simplest
    return [_with_weight(column, weight, sure) for column, weight, sure in zip(columns, weights, is_sure, strict=True)]


def _with_weight(column: ItemColumn, weight: float, is_sure: bool) -> ItemColumn:
    """Return a copy of a question that is marked 0 or 1, in which each mark of 1 is replaced by `weight`.

    `is_sure` is False if another weight would fit people's totals equally well.
    """
    marks = column.cells.map(lambda text: f"{weight:.12g}" if text == "1" else text)
    return replace(column, marks=marks, maximum=float(weight) or None, has_a_sure_weight=bool(is_sure))

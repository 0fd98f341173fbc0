"""What each question of a Moodle quiz is worth, which its reports round or leave out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from icc_report import Array, ItemColumn
from icc_report.internal import sum_of_some
from icc_report.toolkit import Cells, to_number

HEAVIEST = 20  # times the unit of which every question's weight is a multiple
FINEST_SHARE = 12  # of a question's marks, as partial credit
LARGEST_SAMPLE = 500  # of people, from whom the questions' weights are worked out


def exact_maximums(printed: Sequence[float], out_of: float, rounding: float) -> list[float]:
    """Return the simplest weights that add up to the quiz's grade and round to the printed ones, such as thirds."""
    rounded = np.array(printed)
    for units in range(1, HEAVIEST * len(rounded) + 1) if out_of > 0 else ():
        multiples = (rounded * units / out_of).round()
        exact = multiples * out_of / units
        if multiples.sum() == units and multiples.max() <= HEAVIEST and (abs(exact - rounded) <= rounding).all():
            return list(exact.tolist())
    return list(printed)


def exact_marks(marks: Cells, maximum: float, rounding: float) -> Cells:
    """Return the marks as the simplest shares of the maximum that round to them."""

    def exact(text: str) -> str:
        mark = to_number(text)
        if mark is None or abs(mark) > maximum + rounding:
            return text
        shares = (Fraction(mark / maximum).limit_denominator(parts) for parts in range(1, FINEST_SHARE + 1))
        return next((f"{share * maximum:.12g}" for share in shares if abs(share * maximum - mark) <= rounding), text)

    return marks.map(exact)


def weighted(
    columns: Sequence[ItemColumn], known: Mapping[str, float], grades: Array, out_of: float, rounding: float
) -> list[ItemColumn] | None:
    """Return questions that are marked 0 or 1 with the weights that give everyone's grade, or None if none do.

    `known` has the full marks of a bank's or a key's items, by their ids and stems.
    """
    right = np.column_stack([column.cells.numbers() for column in columns])
    asked, right = np.isfinite(right).sum(axis=1).max(), np.nan_to_num(right)
    stated = [known.get(column.stem) or known.get(column.id, 0) for column in columns]
    for weights in (np.array(stated), np.full(len(columns), out_of / asked)):  # Moodle's default is equal weights
        if weights.all() and abs(right @ weights - grades).max() <= rounding:
            return [_worth(column, weight, is_sure=True) for column, weight in zip(columns, weights, strict=True)]
    sample = slice(None, None, len(grades) // LARGEST_SAMPLE + 1)
    found = sum_of_some(right[sample], grades[sample]) if np.isfinite(grades).all() else None
    is_earned = right.any(axis=0)
    if found is None or found.differs(right, grades).any() or not (found.weights > 0)[is_earned].all():
        return None
    # A weight is sure if no other would give the same grades. What is left of the quiz is for those that nobody earned.
    is_sure = np.isclose((np.linalg.pinv(right[sample]) @ right[sample]).diagonal(), 1)
    is_sure |= ~is_earned & (np.count_nonzero(~is_earned) == 1) & (asked == len(columns))
    rest = (out_of - found.weights[is_earned].sum()) / max(np.count_nonzero(~is_earned), 1)
    weights = np.where(is_earned, found.weights, max(rest, 0))
    simplest = np.array(exact_maximums(weights.tolist(), out_of, rounding))
    if abs(right @ simplest - grades).max() <= rounding:
        weights = simplest
    return [_worth(column, weight, sure) for column, weight, sure in zip(columns, weights, is_sure, strict=True)]


def _worth(column: ItemColumn, weight: float, is_sure: bool) -> ItemColumn:
    marks = column.cells.map(lambda text: f"{weight:.12g}" if text == "1" else text)
    return replace(column, marks=marks, maximum=float(weight) or None, has_a_sure_weight=bool(is_sure))

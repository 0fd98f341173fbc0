"""Find which numeric columns add up to another, allowing for rounding, rescaling and a few exceptions."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.support.tables.cells import Mask

EXCEPTIONS = 0.1  # the share of people whose total may differ, as after a penalty
FEWEST_PEOPLE = 12  # among fewer, columns agree by chance
SPARE_PEOPLE = 8  # estimating k weights needs at least 1.25 k people plus this many
STEPS = (1, 0.5, 0.25, 0.1, 0.01, 0.001, 0.0001)  # the steps to which numbers may be rounded
EXACT = 1e-6
COARSEST_ROUNDING = 0.2  # in SDs of the total. With more tolerance, one rating could look like a rounded mean
MOST_PARTS = 400  # with more columns than this, no subset of them is searched for
MOST_SUMS = 200
NEAR = 0.2  # in SDs of the total
PREDICTABLE = 0.75  # the share of a column's variance that the others must explain, for it to be tried as a sum


class SumFormula(NamedTuple):
    """A formula for a total: the offset plus each part times its weight, to within the tolerance."""

    weights: Array
    offset: float
    tolerance: float

    def differs(self, parts: Array, total: Array) -> Mask:
        """Return a mask of the people whose total does not fit the formula. `parts` has a row for each person."""
        differs: Mask = abs(parts @ self.weights + self.offset - total) > self.tolerance
        return differs


def sum_of_all(parts: Array, total: Array) -> SumFormula | None:
    """Return a formula if `total` is the sum of all the columns of `parts`, or a multiple of that sum, or None.

    Both arrays have a row for each person. A mean and a percentage are such multiples.
    """
    ones, sums = np.ones(parts.shape[1]), parts.sum(axis=1)
    scales = [1.0]
    if (sums > 0).any():
        typical = np.median(total[sums > 0] / sums[sums > 0])
        near = abs(typical * sums - total) <= 2 * _rounding(total) + 0.02 * abs(total)
        scales.append(total[near].sum() / sums[near].sum() if sums[near].sum() else typical)
    return _best((SumFormula(scale * ones, 0, 0) for scale in scales if scale > 0), parts, total)


def sum_of_some(parts: Array, total: Array, *, signed: bool = False) -> SumFormula | None:
    """Return a formula for the total as a weighted sum of some of the parts, or None if no weights fit.

    Equal weights are preferred. With `signed`, weights may be negative and a constant may be added.
    """
    found = sum_of_all(parts, total)
    # A rescaled sum of all the parts can fit within rounding if one of them is a grade that was made from the total.
    is_plain = found and (found.weights == 1).all() and _is_exact(found, parts, total)
    if is_plain or parts.shape[1] > MOST_PARTS or len(total) < FEWEST_PEOPLE:
        return found
    plain = SumFormula(_least_deviations(parts, total, 0, 1).round(), 0, 0)
    found = _best([plain, *([found] if found else [])], parts, total)
    if found and not found.differs(parts, total).any():
        return found
    others = [*_weighted(parts, total, signed=False), *(_weighted(parts, total, signed=True) if signed else ())]
    return found or _best(others, parts, total)


def _weighted(parts: Array, total: Array, signed: bool) -> Iterator[SumFormula]:
    """Yield formulas that may give `total` from the columns of `parts`, with weights estimated by regression.

    A formula with equal weights for the columns that it uses comes first, if one fits. The next has a separate weight
    for each column.
    """
    extended = np.column_stack([parts, np.full(len(total), float(signed))])
    rough = _least_deviations(extended, total, -np.inf if signed else 0, np.inf)
    rounding = max(_rounding(total), EXACT)
    counts = abs(rough) * abs(extended).max(axis=0) > min(rounding, 0.05 * total.std())
    near = abs(extended @ rough - total) <= 3 * rounding
    if near.sum() < 1.25 * counts.sum() + SPARE_PEOPLE or not counts[:-1].any():
        return
    if not signed and (equal := sum_of_all(parts[:, counts[:-1]], total)):
        yield SumFormula(counts[:-1] * equal.weights[0], 0, 0)
    weights = np.zeros(len(counts))
    weights[counts] = np.linalg.lstsq(extended[near][:, counts], total[near])[0]
    yield SumFormula(weights[:-1], weights[-1], 0)


def _least_deviations(parts: Array, total: Array, lowest: float, highest: float) -> Array:
    """Return the weights, from `lowest` to `highest`, that predict `total` from `parts` with least absolute error.

    Unlike least squares, this fit is not distorted by a few people whose totals are exceptions.
    """
    from scipy.optimize import linprog
    from scipy.sparse import csr_array, eye_array, hstack

    people, count = parts.shape
    # With a small negative cost for each weight, the fit uses the items themselves instead of their subtotal.
    costs = np.concatenate([np.full(count, -1e-3 if highest == 1 else 0), np.ones(2 * people)])
    bounds = [(lowest, highest) if part.any() else (0, 0) for part in parts.T] + [(0, np.inf)] * (2 * people)
    matrix: Any = hstack([csr_array(parts), eye_array(people), -eye_array(people)])
    solution = linprog(costs, A_eq=matrix, b_eq=total, bounds=bounds).x
    return np.zeros(count) if solution is None else solution[:count]


def _best(sums: Collection[SumFormula] | Iterator[SumFormula], parts: Array, total: Array) -> SumFormula | None:
    """Return the formula that gives the wrong total for the fewest people. In a tie, return the first.

    Return None if every formula is wrong for too many people, which is over about 10% of them.
    """
    best, fewest = None, np.inf
    for each in sums:
        each = each._replace(tolerance=_tolerance(each.weights, parts, total))
        # People with only zeros fit any formula, so they do not count. Otherwise any rare symptom would seem to be
        # the sum of two others.
        informative = int(((parts @ each.weights != 0) | (total != 0)).sum())
        exceptions = int(each.differs(parts, total).sum())
        allowed = max(EXCEPTIONS * informative, 1 if informative > 5 else 0)
        if exceptions <= allowed and exceptions < fewest and each.weights.any():
            best, fewest = each, exceptions
    return best


def _is_exact(found: SumFormula, parts: Array, total: Array) -> bool:
    return not found.differs(parts, total).any()


def _tolerance(weights: Array, parts: Array, total: Array) -> float:
    """Return the largest difference between a total and the weighted sum of its parts that rounding can explain.

    The total may be rounded. So may a part, as when a third is written 0.33.
    """
    own = _rounding(total) * (1 if set(weights) <= {0, 1} else 1.2)
    of_parts = sum(
        abs(weight) * size
        for weight, part in zip(weights, parts.T, strict=True)
        if weight and (size := _rounding(part)) < 0.01
    )
    return float(EXACT + of_parts + (own if own <= COARSEST_ROUNDING * total.std() else 0))


def _rounding(numbers: Array) -> float:
    """Return the largest rounding error of these numbers, which is half the step to which they are rounded."""
    return next((step / 2 for step in STEPS if abs(numbers / step - np.round(numbers / step)).max() < EXACT), EXACT)


def find_sums(columns: Mapping[int, Array], expected: Collection[int]) -> dict[int, dict[int, float]]:
    """Find the columns that are sums of other columns, and return {index of a sum: {index of a part: weight}}.

    No part is itself a sum. The `expected` columns are tried even if they do not look like sums.
    """
    pool, derived = dict(columns), []
    tried: set[int] = set()
    while len(tried) < MOST_SUMS and (index := _next_to_try(pool, tried, expected)) is not None:
        tried.add(index)
        if (index in expected or _may_be_a_sum(index, pool)) and (parts := _parts_of(index, pool)):
            derived.append((index, parts))
            del pool[index]
    # A copy of another column does not count as a sum, unless that other column is a sum.
    pool |= {index: columns[index] for index, parts in derived if len(parts) == 1 and parts.keys() <= pool.keys()}
    sums = {}
    for index, parts in derived:
        if index not in pool:
            sums[index] = parts if parts.keys() <= pool.keys() else _parts_of(index, pool | {index: columns[index]})
    return sums


def _may_be_a_sum(index: int, pool: Mapping[int, Array]) -> bool:
    """Return whether a weighted sum of the other columns in `pool`, with no negative weight, is near column `index`.

    This test is quick, and it avoids the slower exact search for most columns that are not sums.
    """
    from scipy.optimize import nnls

    given = np.isfinite(pool[index])
    others, total = np.nan_to_num([pool[i][given] for i in pool if i != index]).T, pool[index][given]
    if not others.size or others.shape[1] > MOST_PARTS:
        return bool(others.size)
    # Use the median error, because a few exceptions may be large.
    return bool(np.median(abs(others @ nnls(others, total, maxiter=50 * len(total))[0] - total)) < NEAR * total.std())


def _parts_of(index: int, pool: Mapping[int, Array]) -> dict[int, float]:
    """Return {index: weight} for the columns of `pool` whose weighted sum is the column at `index`.

    The result is empty if that column is not a sum of other columns.
    """
    others, given = [i for i in pool if i != index], np.isfinite(pool[index])
    if not others or given.sum() < FEWEST_PEOPLE:
        return {}
    found = sum_of_some(np.nan_to_num([pool[i][given] for i in others]).T, pool[index][given])
    return {i: weight for i, weight in zip(others, found.weights.tolist(), strict=True) if weight} if found else {}


def _next_to_try(pool: Mapping[int, Array], tried: Collection[int], expected: Collection[int]) -> int | None:
    """Return the index of the untried column that is most likely to be a sum, or None if none is likely.

    A sum can be predicted from the other columns, and has more distinct values than most of its parts.
    """
    values = {i: len(np.unique(column)) for i, column in pool.items()}
    untried = [i for i in pool if i not in tried and values[i] > 2]
    if not untried:
        return None
    table = np.nan_to_num(list(pool.values()))
    if table.shape[1] > 1.5 * len(table):
        scaled = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True).clip(EXACT)
        inverse = np.linalg.inv(scaled @ scaled.T / table.shape[1] + EXACT * np.eye(len(table)))
        unexplained = table.shape[1] / (table.shape[1] - len(table)) / inverse.diagonal()
        likely = {i for i, share in zip(pool, unexplained, strict=True) if share < 1 - PREDICTABLE}
    else:
        usual = np.median(list(values.values()))
        likely = {i for i in untried if values[i] > usual + 1}
    candidates = [i for i in untried if i in likely or i in expected]
    return max(candidates, key=lambda i: (values[i], np.nanvar(pool[i])), default=None)

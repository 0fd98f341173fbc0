"""The distribution of the total score at each θ, and the tables of item fit that rest on it."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import Scores
from icc_report.irt.batch import NEARLY_ZERO

NEGLIGIBLE = 1e-250  # set to 0, since products near underflow are slow


def summed_score_tables(
    columns: Sequence[Scores], curves: Sequence[Array], weights: Array, counted: Sequence[bool] | None = None
) -> Iterator[tuple[Array, Array]]:
    """For each item of a complete table, its observed and expected scores at each total but the two extremes.

    An item that is not `counted` is part of its own total, and of no other's.
    """
    counted = counted or [True] * len(columns)
    totals = np.sum(list(compress(columns, counted)), axis=0)
    counted_curves = list(compress(curves, counted))
    rests = _without_each(weights[None], counted_curves)
    whole = None if all(counted) else with_items(weights[None], counted_curves)
    for column, p, is_counted in zip(columns, curves, counted, strict=True):
        if whole is None or is_counted:
            yield _tables(column, p, totals, next(rests))
        else:
            yield _tables(column, p, totals + column, whole)


def _tables(column: Scores, p: Array, totals: Scores, rest: Array) -> tuple[Array, Array]:
    joint = np.zeros((len(rest) + len(p) - 1, len(p)))  # by total and by this item's score
    for k, p_of_k in enumerate(p):
        joint[k : k + len(rest), k] = rest @ p_of_k
    observed = np.bincount(totals * len(p) + column, minlength=joint.size).reshape(joint.shape).astype(float)
    expected = observed.sum(axis=1, keepdims=True) * joint / joint.sum(axis=1, keepdims=True).clip(NEARLY_ZERO)
    # Near either end some scores are impossible, so those totals are pooled (Kang and Chen, 2008).
    starts = [0, *range(len(p) - 1, len(joint) - len(p))]
    return np.add.reduceat(observed[1:-1], starts), np.add.reduceat(expected[1:-1], starts)


def _without_each(totals: Array, curves: Sequence[Array]) -> Iterator[Array]:
    """The (total, node) distribution of all items but one, for each in turn. Halving shares most of the work."""
    if len(curves) == 1:
        yield totals
        return
    first, second = curves[: len(curves) // 2], curves[len(curves) // 2 :]
    yield from _without_each(with_items(totals, second), first)
    yield from _without_each(with_items(totals, first), second)


def with_items(totals: Array, curves: Sequence[Array]) -> Array:
    """The recursion of Lord and Wingersky (1984)."""
    for p in curves:
        grown = np.zeros((len(totals) + len(p) - 1, totals.shape[1]))
        for k, p_of_k in enumerate(p):
            grown[k : k + len(totals)] += totals * p_of_k
        totals = np.where(grown < NEGLIGIBLE, 0, grown)
    return totals

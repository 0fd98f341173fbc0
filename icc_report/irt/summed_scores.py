"""This module computes the distribution of the total score at each θ, and the tables for the S-X² test of fit."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import Scores
from icc_report.irt.batch import NEARLY_ZERO

NEGLIGIBLE = 1e-250  # a smaller probability is set to 0, because arithmetic near underflow is slow


def summed_score_tables(
    columns: Sequence[Scores], curves: Sequence[Array], weights: Array, counted: Sequence[bool] | None = None
) -> Iterator[tuple[Array, Array]]:
    """Yield each item's observed and expected counts by total score and category, for the S-X² test of item fit.

    The test is that of Orlando and Thissen (2000). Every person must have a score on every item. Each of `curves` has
    shape (categories, nodes), and `weights` has the share of people at each node.

    Both tables have shape (groups of totals, categories), without the lowest and the highest total. An item that is not
    `counted` is part of the total for its own tables, and not for any other item's.
    """
    counted = counted or [True] * len(columns)
    totals = np.sum(list(compress(columns, counted)), axis=0)
    counted_curves = list(compress(curves, counted))
    rests = _rest_distributions(weights[None], counted_curves)
    whole = None if all(counted) else lord_wingersky(weights[None], counted_curves)
    for column, p, is_counted in zip(columns, curves, counted, strict=True):
        if whole is None or is_counted:
            yield _tables(column, p, totals, next(rests))
        else:
            yield _tables(column, p, totals + column, whole)


def _tables(column: Scores, p: Array, totals: Scores, rest: Array) -> tuple[Array, Array]:
    """Return one item's observed and expected counts.

    `rest` has the joint probability of each total on the other items and each node, with shape (totals, nodes).
    """
    joint = np.zeros((len(rest) + len(p) - 1, len(p)))  # shape (totals, this item's categories)
    for k, p_of_k in enumerate(p):
        joint[k : k + len(rest), k] = rest @ p_of_k
    observed = np.bincount(totals * len(p) + column, minlength=joint.size).reshape(joint.shape).astype(float)
    expected = observed.sum(axis=1, keepdims=True) * joint / joint.sum(axis=1, keepdims=True).clip(NEARLY_ZERO)
    # Near either end some scores are impossible, so those totals are pooled (Kang and Chen, 2008).
    starts = [0, *range(len(p) - 1, len(joint) - len(p))]
    return np.add.reduceat(observed[1:-1], starts), np.add.reduceat(expected[1:-1], starts)


def _rest_distributions(totals: Array, curves: Sequence[Array]) -> Iterator[Array]:
    """Yield, for each item in turn, the distribution of the total on all the other items: shape (totals, nodes).

    Splitting the items into halves lets them share most of the computation.
    """
    if len(curves) == 1:
        yield totals
        return
    first, second = curves[: len(curves) // 2], curves[len(curves) // 2 :]
    yield from _rest_distributions(lord_wingersky(totals, second), first)
    yield from _rest_distributions(lord_wingersky(totals, first), second)


def lord_wingersky(totals: Array, curves: Sequence[Array]) -> Array:
    """Return the distribution of the total after adding these items, by the recursion of Lord and Wingersky (1984).

    `totals` and the result have shape (totals, nodes). Each of `curves` has shape (categories, nodes).
    """
    for p in curves:
        extended = np.zeros((len(totals) + len(p) - 1, totals.shape[1]))
        for k, p_of_k in enumerate(p):
            extended[k : k + len(totals)] += totals * p_of_k
        totals = np.where(extended < NEGLIGIBLE, 0, extended)
    return totals

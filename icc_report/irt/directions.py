"""Which way each item points, among items that should all rise together."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores

NO_SPREAD = 1e-9


def standardized_scores(columns: Sequence[Scores] | Scores, weights: Array) -> Array:
    """(items, people), with 0 for an item that was not given."""
    scores = np.asarray(columns)
    standardized = np.zeros(scores.shape)
    for column, row in zip(scores, standardized, strict=True):
        who = np.flatnonzero((column != NOT_GIVEN) & (weights > 0))
        shares = weights[who] / max(weights[who].sum(), 1)
        centred = column[who] - column[who] @ shares
        row[who] = centred / max(np.sqrt(centred**2 @ shares), NO_SPREAD)
    return standardized


def directions(standardized: Array, weights: Array) -> Array:
    """1 or -1 for each item, so that none goes against the signed sum of the others. Most are 1, or else the first.

    Turning one item at a time also parts two sets of equal size, whose plain total says nothing.
    """
    signs = np.ones(len(standardized))
    own = standardized**2 @ weights
    with_total = standardized @ (standardized.sum(axis=0) * weights)
    while True:
        with_the_rest = signs * with_total - own
        worst = int(with_the_rest.argmin())
        if with_the_rest[worst] > -NO_SPREAD * own.sum() - NO_SPREAD:
            break
        signs[worst] = -signs[worst]
        with_total += 2 * signs[worst] * (standardized @ (standardized[worst] * weights))
    oriented: Array = signs * (np.sign(signs.sum()) or signs[0])
    return oriented

"""Which way each item points, among items that should all rise together."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.response_data import NOT_GIVEN, Scores

NO_SPREAD = 1e-9


def standardized_scores(columns: Sequence[Scores] | Scores, weights: Array) -> Array:
    """(items, people), with 0 for an item that was not given."""
    scores = np.asarray(columns)
    counted = (scores != NOT_GIVEN) * weights
    people = counted.sum(axis=1, keepdims=True).clip(1)
    centred = np.where(counted > 0, scores - (scores * counted).sum(axis=1, keepdims=True) / people, 0)
    spread = np.sqrt((centred**2 @ weights)[:, None] / people)
    standardized: Array = centred / spread.clip(NO_SPREAD)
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

"""This module finds the items whose scores fall as the scores on the other items rise."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores

NO_SPREAD = 1e-9


def standardized_scores(columns: Sequence[Scores] | Scores, weights: Array) -> Array:
    """Return each item's scores with mean 0 and SD 1, as an array of shape (items, people).

    `weights` has a weight for each person. The result is 0 where a person was not given the item.
    """
    scores = np.asarray(columns)
    standardized = np.zeros(scores.shape)
    for column, row in zip(scores, standardized, strict=True):
        people = np.flatnonzero((column != NOT_GIVEN) & (weights > 0))
        shares = weights[people] / max(weights[people].sum(), 1)
        centred = column[people] - column[people] @ shares
        row[people] = centred / max(np.sqrt(centred**2 @ shares), NO_SPREAD)
    return standardized


def directions(standardized: Array, weights: Array) -> Array:
    """Return a sign for each item, 1 or -1, such that no item correlates negatively with the signed sum of the rest.

    `standardized` has shape (items, people). Most of the signs are 1; in a tie, the first sign is 1. Signs are changed
    one at a time, which also works if half of the items are reversed, so that the items cancel each other in the plain
    total.
    """
    signs: Array = np.ones(len(standardized))
    sums_of_squares = standardized**2 @ weights
    products_with_total = standardized @ (standardized.sum(axis=0) * weights)
    while True:
        products_with_rest = signs * products_with_total - sums_of_squares
        worst = int(products_with_rest.argmin())
        if products_with_rest[worst] > -NO_SPREAD * sums_of_squares.sum() - NO_SPREAD:
            break
        signs[worst] = -signs[worst]
        products_with_total += 2 * signs[worst] * (standardized @ (standardized[worst] * weights))
    balance = signs.sum()
    most_are_negative = balance < 0 or (balance == 0 and signs[0] < 0)
    return -signs if most_are_negative else signs

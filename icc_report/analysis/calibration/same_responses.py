"""This module tests whether two sets of responses are the same, whatever the order of their rows and columns."""

import math
from collections.abc import Iterable, Mapping
from hashlib import sha256

import numpy as np

from icc_report.core.bank import ItemSummary
from icc_report.core.responses.data import NOT_GIVEN, ResponseData, Scores

MOST_ITEMS = 2 / 3  # a regrade changes the means of a few items, but a new sample changes nearly all


def checksum(columns: Iterable[Scores]) -> str:
    """Return a checksum of the counts of each item's scores."""
    counts = sorted(np.bincount(scores[scores != NOT_GIVEN]).tolist() for scores in columns)
    return "d" + sha256(str(counts).encode()).hexdigest()[:10]


def summaries_of(data: ResponseData) -> dict[str, ItemSummary]:
    """Return the number of answers and the mean mark of each item that has answers."""
    summaries = {}
    for name, responses in data.items.items():
        if (counts := responses.counts()).any():
            mean = float(np.average(responses.levels, weights=counts).round(5))
            summaries[name] = ItemSummary(int(counts.sum()), mean)
    return summaries


def are_of_the_same_people(one: Mapping[str, ItemSummary], other: Mapping[str, ItemSummary]) -> bool:
    """Return whether two sets of summaries seem to come from the same people.

    The result is True if most items that are in both have the same count and mean. Unlike a comparison of `checksum`,
    it is still True after a regrade, or after an item is deleted.
    """
    pairs = [(one[name], other[name]) for name in one.keys() & other.keys()]
    same = sum(a.n == b.n and math.isclose(a.mean, b.mean, abs_tol=1e-6) for a, b in pairs)
    return same > MOST_ITEMS * len(pairs)

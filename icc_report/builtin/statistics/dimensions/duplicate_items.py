"""Find two near-duplicate items.

Two near-duplicates dominate the estimate of θ. The Q3 between them is then small, and the Q3 of other pairs is large.
"""

import math

import numpy as np

from icc_report import Sample
from icc_report.builtin.statistics.dimensions.correlations import observed, paired_indexes
from icc_report.toolkit import Z_95, ItemId, Twins

FEWEST_OTHERS = 3
WEAKEST_OTHERS = 0.1  # if the other items' mean correlation is lower, they cannot predict the pair's
SMALLEST_CORRELATION, SMALLEST_PARTIAL = 0.65, 0.4


def twins(sample: Sample) -> Twins | None:
    """Return the two most highly correlated items if they are near-duplicates, or else None.

    Their correlation is compared with the one that a single factor predicts from their correlations with the other
    items (Spearman's tetrads). This needs no estimate of θ.
    """
    indexes, pairs = np.array(sample.shared(paired_indexes), int), sample.shared(observed)
    trusted = np.flatnonzero(np.array(sample.trusted)[indexes])
    if pairs is None or len(trusted) < FEWEST_OTHERS + 2 or np.isnan(pairs.correlations).any():
        return None
    r = pairs.correlations[np.ix_(trusted, trusted)] * (1 - np.eye(len(trusted)))
    first, second = np.unravel_index(r.argmax(), r.shape)
    others = np.delete(np.arange(len(r)), [first, second])
    among_others = r[np.ix_(others, others)].sum() / (len(others) * (len(others) - 1))
    if among_others < WEAKEST_OTHERS or r[first, second] < SMALLEST_CORRELATION:
        return None
    loadings = (r[[first, second]][:, others].mean(axis=1) / math.sqrt(among_others)).clip(0, 0.99)
    partial = (r[first, second] - loadings.prod()) / math.sqrt((1 - loadings**2).prod())
    if partial - Z_95 / math.sqrt(pairs.people[trusted[first], trusted[second]]) < SMALLEST_PARTIAL:
        return None
    one, other = (ItemId(sample.items[indexes[trusted[index]]].id) for index in (first, second))
    return Twins((one, other), float(r[first, second]), float(loadings.prod()))

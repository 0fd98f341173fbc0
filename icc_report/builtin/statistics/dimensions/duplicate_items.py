"""Two items so alike that θ follows them. Their own Q3 is then small, and that of the sound items large."""

import math

import numpy as np

from icc_report import Sample
from icc_report.builtin.statistics.dimensions.correlations import observed, paired_places
from icc_report.toolkit import Z_95, ItemId, Twins

FEWEST_OTHERS = 3
WEAKEST_OTHERS = 0.1  # their mean correlation, below which they predict nothing
SMALLEST_CORRELATION, SMALLEST_PARTIAL = 0.65, 0.4


def twins(sample: Sample) -> Twins | None:
    """The closest pair, held against Spearman's tetrads, which need no θ."""
    places, pairs = np.array(sample.shared(paired_places), int), sample.shared(observed)
    trusted = np.flatnonzero(np.array(sample.trusted)[places])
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
    one, other = (ItemId(sample.items[places[trusted[at]]].id) for at in (first, second))
    return Twins((one, other), float(r[first, second]), float(loadings.prod()))

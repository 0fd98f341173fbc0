"""Find items whose expected score rises and then falls, as in an unfolding model.

Alpha and item-rest correlations do not apply to such items.
"""

import numpy as np

from icc_report import Sample
from icc_report.toolkit import expected_score

SMALLEST_TURN = 0.05  # the expected score must both rise and fall by more than this


def peaked(sample: Sample) -> frozenset[int]:
    """Return the indexes of the items whose expected score both rises and falls with θ."""
    indexes = set()
    for index, curves in enumerate(sample.curves):
        if sample.ordered[index] and not sample.items[index].unestimated:
            steps = np.diff(expected_score(curves))
            if min(steps[steps > 0].sum(), -steps[steps < 0].sum()) > SMALLEST_TURN:
                indexes.add(index)
    return frozenset(indexes)

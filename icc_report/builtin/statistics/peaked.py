"""Items whose score rises and then falls, as in an unfolding model. Alpha and item-rest do not apply to them."""

import numpy as np

from icc_report import Sample
from icc_report.toolkit import expected_score

SMALLEST_TURN = 0.05  # of a score


def peaked(sample: Sample) -> frozenset[int]:
    """Return the places of the items whose expected score both rises and falls with θ."""
    places = set()
    for place, curves in enumerate(sample.curves):
        if sample.ordered[place] and not sample.items[place].unestimated:
            steps = np.diff(expected_score(curves))
            if min(steps[steps > 0].sum(), -steps[steps < 0].sum()) > SMALLEST_TURN:
                places.add(place)
    return frozenset(places)

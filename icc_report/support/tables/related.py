"""Whether columns of numbers rise and fall together, as a scale's ratings do and chosen options do not."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MOST_PEOPLE, MOST_COLUMNS = 2000, 200  # that are looked at
RELATED = 0.15  # among ratings, each column's strongest correlations are above this


def are_related(columns: Sequence[NDArray[np.float64]]) -> bool:
    """A questionnaire may have several scales, so only each column's two strongest correlations count."""
    sample = [column[:MOST_PEOPLE] for column in columns[:MOST_COLUMNS]]
    varied = [column for column in sample if np.isfinite(column).any() and np.nanstd(column) > 0]
    if len(varied) < 3:
        return False
    centred = np.nan_to_num([column - np.nanmean(column) for column in varied])
    second_strongest = np.sort(abs(np.corrcoef(centred)), axis=1)[:, -3]
    by_chance = np.sqrt(2 * np.log(len(varied)) / centred.shape[1])
    return bool(np.median(second_strongest) > max(RELATED + by_chance / 2, by_chance))

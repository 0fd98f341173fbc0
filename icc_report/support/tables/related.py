"""Testing whether columns of numbers are correlated.

This helps to tell a survey from a multiple-choice test. The ratings on a survey's items are correlated, while the
numbers of the options that people chose in a test are not.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MOST_PEOPLE, MOST_COLUMNS = 2000, 200  # the rest of a larger table is not examined
RELATED = 0.15  # among ratings, each column's strongest correlations are above this


def are_related(columns: Sequence[NDArray[np.float64]]) -> bool:
    """Return whether columns of numbers are correlated with each other, as the ratings of a survey's scale are.

    A survey may have several unrelated scales, so the test uses each column's second strongest correlation with another
    column. NaN is a missing value. With fewer than three columns that vary, the result is False.
    """
    sample = [column[:MOST_PEOPLE] for column in columns[:MOST_COLUMNS]]
    varied = [column for column in sample if np.isfinite(column).any() and np.nanstd(column) > 0]
    if len(varied) < 3:
        return False
    centred = np.nan_to_num([column - np.nanmean(column) for column in varied])
    second_strongest = np.sort(abs(np.corrcoef(centred)), axis=1)[:, -3]  # the last is the column with itself
    by_chance = np.sqrt(2 * np.log(len(varied)) / centred.shape[1])
    return bool(np.median(second_strongest) > max(RELATED + by_chance / 2, by_chance))

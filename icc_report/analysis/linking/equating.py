"""True-score equating: the total on the old items that goes with each total on the new."""

from typing import NamedTuple

import numpy as np

from icc_report.analysis.scores.tables import LONGEST_TEST, MOST_TOTALS
from icc_report.irt.totals import Totals


class Equivalent(NamedTuple):
    new_total: float
    theta: float | None  # None beyond the reach of the expected total
    old_total: float


def equating_table(new: Totals, old: Totals) -> tuple[Equivalent, ...]:
    """Both are on one scale. Beyond its curve's reach, as below guessing, a total is carried over in proportion."""
    if not all(each.exist and len(each.items) <= LONGEST_TEST and each.count <= MOST_TOTALS for each in (new, old)):
        return ()
    totals = new.values
    theta = new.theta_at(totals)
    is_reached = np.isfinite(theta)
    new_ends, old_ends = [(each.values[0], *each.expected_range, each.values[-1]) for each in (new, old)]
    equivalents = np.interp(totals, new_ends, old_ends)
    equivalents[is_reached] = old.expected(theta[is_reached])
    equivalents[[0, -1]] = old.values[[0, -1]]
    return tuple(
        Equivalent(int(total) if total % 1 == 0 else total, at if reached else None, equivalent)
        for total, at, reached, equivalent in zip(
            totals.tolist(), theta.tolist(), is_reached, equivalents.tolist(), strict=True
        )
    )

"""This module does IRT true-score equating, which gives the total on the old items for each total on the new items."""

from typing import NamedTuple

import numpy as np

from icc_report.analysis.scores.tables import LONGEST_TEST, MOST_TOTALS
from icc_report.irt.totals import Totals


class Equivalent(NamedTuple):
    """One row of an equating table."""

    new_total: float
    theta: float | None  # None if no θ has this expected total
    old_total: float


def equating_table(new: Totals, old: Totals) -> tuple[Equivalent, ...]:
    """Return the equivalent old total for each new total, or no rows if either test has too many totals.

    Both sets of items must be on the same θ scale. A total that is not expected at any θ, such as one below the
    guessing level, is converted by linear interpolation.
    """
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
        Equivalent(int(total) if total % 1 == 0 else total, its_theta if reached else None, equivalent)
        for total, its_theta, reached, equivalent in zip(
            totals.tolist(), theta.tolist(), is_reached, equivalents.tolist(), strict=True
        )
    )

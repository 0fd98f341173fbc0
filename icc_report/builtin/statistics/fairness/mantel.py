"""The Mantel-Haenszel and Mantel tests of one item.

A table of counts has the shape (strata, groups, marks), with the reference group first.
"""

import math
from typing import NamedTuple

import numpy as np

from icc_report import Array

SIGNIFICANT = 0.05
DELTA_UNIT = -2.35  # converts a log odds ratio to the ETS delta scale
DELTA_BANDS, EFFECT_BANDS = (1, 1.5), (0.17, 0.25)  # where the second and the third class start
ONE_SIDED = 1.645  # the critical z of a one-sided test at 5%
NEGLIGIBLE, LARGE = ("A", "AA"), ("C", "CC")  # each has the class for two marks and the class for more


class MantelResult(NamedTuple):
    """The result of testing one item. A positive effect favours the focal group."""

    chi_square: float
    p: float
    class_: str
    effect: float
    se: float
    difference: float  # in the groups' mean marks, with the strata weighted by the focal group's sizes


def chi_square_p(chi_square: float) -> float:
    """Return the p-value of a chi-square with one degree of freedom."""
    return math.erfc(math.sqrt(max(chi_square, 0) / 2))


def compare(table: Array, marks: Array) -> MantelResult | None:
    """Test an item for DIF: by Mantel-Haenszel if it has two marks, and by Mantel's test if it has more.

    Return None unless some stratum has people from both groups, and their marks vary.
    """
    shared = table[(table.sum(axis=2) > 0).all(axis=1)]
    sizes, sums = shared.sum(axis=2), shared @ marks
    reference, focal, everyone = sizes[:, 0], sizes[:, 1], sizes.sum(axis=1)
    squares = shared.sum(axis=1) @ marks**2 - sums.sum(axis=1) ** 2 / everyone
    variances = reference * focal * squares / (everyone * (everyone - 1))  # of the focal group's sum, if no DIF
    if variances.sum() < 1e-9:
        return None
    excess = float((sums[:, 1] - focal * sums.sum(axis=1) / everyone).sum())
    weights = focal / focal.sum()
    difference = float(weights @ (sums[:, 1] / focal - sums[:, 0] / reference))
    if len(marks) == 2:
        correction = (marks[1] - marks[0]) / 2
        corrected = abs(excess) - correction
        if variances.sum() < correction**2:  # in so sparse a table, the overshoot alone could be significant
            corrected = max(corrected, 0)
        return _mantel_haenszel(shared, corrected**2 / variances.sum(), difference)
    counts = table.sum(axis=(0, 1))
    sd = math.sqrt(counts @ (marks - counts @ marks / counts.sum()) ** 2 / (counts.sum() - 1))
    se = math.sqrt((weights * (1 / focal + 1 / reference)) ** 2 @ variances)  # Zwick and Thayer (1996)
    return _mantel(excess**2 / variances.sum(), difference, sd, se)


def _mantel_haenszel(table: Array, chi_square: float, difference: float) -> MantelResult:
    """Return the result for an item with two marks: the ETS delta, and the class A, B or C."""
    if not (table[:, 0, 1] @ table[:, 1, 0] and table[:, 0, 0] @ table[:, 1, 1]):
        table = np.vstack([table, np.full((1, 2, 2), 0.5)])  # so that the odds ratio is neither 0 nor infinite
    (b, a), (d, c) = table.transpose(1, 2, 0)  # wrong and right, in the reference and the focal group
    everyone = a + b + c + d
    for_reference = (a * d / everyone).sum()
    ratio = for_reference / (b * c / everyone).sum()
    # Robins, Breslow and Greenland (1986)
    variance = ((a * d + ratio * b * c) * (a + d + ratio * (b + c)) / everyone**2).sum() / (2 * for_reference**2)
    delta, se, p = DELTA_UNIT * math.log(ratio), -DELTA_UNIT * math.sqrt(variance), chi_square_p(chi_square)
    slight, large = DELTA_BANDS
    class_ = "A"
    if p < SIGNIFICANT and abs(delta) >= slight:
        class_ = "C" if abs(delta) >= large and (abs(delta) - slight) / se > ONE_SIDED else "B"
    return MantelResult(float(chi_square), p, class_, delta, se, difference)


def _mantel(chi_square: float, difference: float, sd: float, se: float) -> MantelResult:
    """Return the result for an item with over two marks: the standardized difference, and the class AA, BB or CC."""
    effect, p = difference / sd, chi_square_p(chi_square)
    slight, large = EFFECT_BANDS
    class_ = "AA"
    if p < SIGNIFICANT and abs(effect) > slight:
        class_ = "CC" if abs(effect) > large else "BB"
    return MantelResult(float(chi_square), p, class_, effect, se / sd, difference)

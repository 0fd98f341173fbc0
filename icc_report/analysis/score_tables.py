"""What a total says of θ, and how well a passing total classifies people."""

from dataclasses import replace

import numpy as np

from icc_report.core.grid import GRID, WEIGHTS
from icc_report.core.results import ScaleAnalysis
from icc_report.core.scores import Passing, ScoreRow
from icc_report.irt.totals import Totals

LONGEST_TEST = 150  # items; more are taken for a pool, unless responses show otherwise
MOST_TOTALS = 1001
ROUNDING = 1e-4  # of a total
REACH, POINTS_A_SIDE = 6, 96


def with_score_table(result: ScaleAnalysis, totals: Totals) -> ScaleAnalysis:
    if not totals.exist or totals.count > MOST_TOTALS:
        return result
    table = _table(totals)
    passing = {name: _passing(totals, table, theta) for name, theta in result.scale.cut_scores.items()}
    return replace(result, score_table=table, passing={name: each for name, each in passing.items() if each})


def _table(totals: Totals) -> tuple[ScoreRow, ...]:
    """The posterior's mean and SD, given only the total. The percentile counts half of those with the same total."""
    population, reported = totals.scale.population, totals.scale.reported
    nodes = population.at(GRID)
    joint = totals.chances(nodes) * WEIGHTS
    shares = joint.sum(axis=1)
    percentiles = 100 * (shares.cumsum() - shares / 2)
    rows = []
    for at in np.flatnonzero(shares):
        posterior = joint[at] / shares[at]
        theta = float(posterior @ nodes)
        se = float(np.sqrt(posterior @ (nodes - theta) ** 2))
        total = totals.values[at].item()
        total = int(total) if total % 1 == 0 else total
        rows.append(ScoreRow(total, theta, se, reported.of(theta) if reported else None, float(percentiles[at])))
    return tuple(rows)


def passing_total(totals: Totals, cut: float) -> float:
    """The lowest that reaches the total expected at the cut."""
    return float(totals.values[np.argmax(totals.values >= totals.expected(np.array([cut]))[0] - ROUNDING)])


def _passing(totals: Totals, table: tuple[ScoreRow, ...], cut: float) -> Passing | None:
    """Lee's (2010) indices. Each side of the cut is integrated apart, as being right changes its meaning there."""
    lowest = passing_total(totals, cut)
    total = next((row.total for row in table if row.total >= lowest), None)
    if total is None:
        return None
    population = totals.scale.population
    middle = np.clip(population.standardized(cut), -REACH, REACH)
    x, w = np.polynomial.legendre.leggauss(POINTS_A_SIDE)
    sides = [(-REACH, middle), (middle, REACH)]
    z = np.concatenate([(low + high + x * (high - low)) / 2 for low, high in sides])
    weights = np.concatenate([w * (high - low) for low, high in sides]) * np.exp(-(z**2) / 2)
    passes = totals.chances(population.at(z))[totals.values >= total].sum(axis=0)
    accuracy = np.average(np.where(z > middle, passes, 1 - passes), weights=weights)
    return Passing(total, float(accuracy), float(np.average(passes**2 + (1 - passes) ** 2, weights=weights)))

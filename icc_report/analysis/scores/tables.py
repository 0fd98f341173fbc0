"""This module converts totals to θ, and computes how accurately a passing total classifies people."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.analysis.scores.levels import levels_reached, within_levels
from icc_report.core.grid import GRID, WEIGHTS, Array, normal_weights
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scores import Passing, ScoreRow
from icc_report.irt.estimation.interpolation import cubic_weights
from icc_report.irt.totals import ROUNDING, Totals

LONGEST_TEST = 150  # items; a longer list is taken to be an item pool, unless responses show otherwise
MOST_TOTALS = 1001  # the most rows of a score table
PARTS_OF_A_STEP = 10  # each step of GRID is divided into this many for a long test
REACH, NODES_PER_SIDE = 6, 96  # the range of integration in SDs, and the nodes on each side of a cut score


class TotalsToTheta(NamedTuple):
    """A table from totals to θ.

    For each total, it has the share of the population with that total, and the mean and SD of the posterior given only
    that total.
    """

    totals: Array
    shares: Array
    theta: Array
    se: Array


def conversion_of(totals: Totals) -> TotalsToTheta:
    """Return the EAP estimate of θ for each total that can occur.

    If there are over MOST_TOTALS totals, the distribution of the total at each θ is approximated by a normal one.
    """
    nodes, weights = totals.scale.population.theta(GRID), WEIGHTS
    if totals.count <= MOST_TOTALS:
        values, probabilities = totals.values, totals.distribution(nodes)
    else:
        values, step = np.linspace(totals.values[0], totals.values[-1], MOST_TOTALS, retstep=True)
        # A long test's posterior is narrower than a step of the grid.
        to_finer = cubic_weights(len(GRID), PARTS_OF_A_STEP)
        mean, variance = to_finer @ totals.expected(nodes), to_finer @ totals.variance(nodes)
        nodes, weights = to_finer @ nodes, normal_weights(to_finer @ GRID)
        sd = np.sqrt(variance.clip(0) + min(step, 1) ** 2)
        probabilities = step * np.exp(-(((values[:, None] - mean) / sd) ** 2) / 2) / (sd * np.sqrt(2 * np.pi))
    joint = probabilities * weights
    shares = joint.sum(axis=1)
    occurs = shares > 0
    posterior = joint[occurs] / shares[occurs, None]
    theta = posterior @ nodes
    se = np.sqrt((posterior * (nodes - theta[:, None]) ** 2).sum(axis=1))
    conversion = TotalsToTheta(values[occurs], shares[occurs], theta, se)
    # With unequal weights, the posterior's mean can fall as the total rises. A higher total must never give a lower
    # grade.
    must_rise = totals.scale.cut_scores and any(item.marks for item in totals.items)
    return conversion._replace(theta=np.maximum.accumulate(conversion.theta)) if must_rise else conversion


def with_score_table(result: ScaleAnalysis, totals: Totals) -> ScaleAnalysis:
    """Return a scale's analysis with two additions: a table from totals to θ, and the total needed for each cut score.

    The analysis is returned unchanged if the model cannot predict totals for these items, or if there are more than
    `MOST_TOTALS` possible totals.
    """
    if not totals.exist or totals.count > MOST_TOTALS:
        return result
    table = _table(totals)
    passing = {name: _passing(totals, table, name) for name in result.scale.cut_scores}
    return replace(result, score_table=table, passing={name: each for name, each in passing.items() if each})


def _table(totals: Totals) -> tuple[ScoreRow, ...]:
    """Return a row for each possible total, with its θ, standard error, reported score and percentile rank.

    The percentile rank counts the people below that total, and half of those who have exactly that total.
    """
    scale, conversion = totals.scale, conversion_of(totals)
    reported = [None] * len(conversion.totals)
    if scale.reported:
        reached = levels_reached(conversion.totals + ROUNDING, map(totals.needed, scale.rising_cuts))
        reported = within_levels(scale, conversion.theta, reached).tolist()
    percentiles = 100 * (conversion.shares.cumsum() - conversion.shares / 2)
    values = [int(total) if total % 1 == 0 else total for total in conversion.totals.tolist()]
    return tuple(
        map(ScoreRow, values, conversion.theta.tolist(), conversion.se.tolist(), reported, percentiles.tolist())
    )


def passing_total(totals: Totals, cut: str) -> float:
    """Return the lowest total that reaches a cut score."""
    needed = totals.needed(cut)
    return float(min(totals.values[totals.values >= needed - ROUNDING], default=needed))


def _passing(totals: Totals, table: tuple[ScoreRow, ...], name: str) -> Passing | None:
    """Return the lowest total that reaches a cut score, with its classification accuracy and consistency (Lee, 2010).

    Return None if no total reaches the cut score. Each side of the cut score is integrated separately, by
    Gauss-Legendre quadrature, because the correct classification changes there.
    """
    cut, lowest = totals.scale.cut_scores[name], passing_total(totals, name)
    total = next((row.total for row in table if row.total >= lowest), None)
    if total is None:
        return None
    population = totals.scale.population
    middle = np.clip(population.standardized(cut), -REACH, REACH)
    x, w = np.polynomial.legendre.leggauss(NODES_PER_SIDE)
    sides = [(-REACH, middle), (middle, REACH)]
    z = np.concatenate([(low + high + x * (high - low)) / 2 for low, high in sides])
    weights = np.concatenate([w * (high - low) for low, high in sides]) * np.exp(-(z**2) / 2)
    passes = totals.distribution(population.theta(z))[totals.values >= total].sum(axis=0)
    accuracy = np.average(np.where(z > middle, passes, 1 - passes), weights=weights)
    return Passing(total, float(accuracy), float(np.average(passes**2 + (1 - passes) ** 2, weights=weights)))

"""Marginal maximum likelihood for a scale of very many items, in time and memory that grow only as the items do."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.estimation.estimator import RUNAWAY, Estimator, Fit
from icc_report.irt.estimation.interpolation import InterpolatedPatterns
from icc_report.irt.estimation.item_sets import RIDGE, STEP, ItemSet, Prior, products
from icc_report.irt.estimation.moves import Move
from icc_report.irt.estimation.posterior import Expected

MANY_POINTS = 500  # that the average person could earn
MANY_CATEGORIES = 4000  # over all items; with more, a matrix of all pairs of values is too slow
STEEPEST, STEEPEST_SD = 6, 1.5  # a normal prior holds a slope back, but only beyond this


def is_large(columns: Sequence[Scores]) -> bool:
    """Return whether a scale with these items' scores needs the `LargeEstimator`."""
    tops = np.array([column.max() for column in columns], int)
    shares_given = np.array([np.count_nonzero(column != NOT_GIVEN) / len(column) for column in columns])
    return bool(tops @ shares_given > MANY_POINTS or (tops + 1).sum() > MANY_CATEGORIES)


class LargeEstimator(Estimator):
    """Posteriors are found by interpolation, and standard errors without a matrix of all pairs of values."""

    patterns_type = InterpolatedPatterns
    tolerance = 1e-4  # among so many values, a few are always slow to settle

    def fit(self) -> Fit:
        return super().fit()._replace(is_large=True)

    def moves_the_people(self) -> bool:
        return True

    def pulls(self, estimate: Array) -> tuple[list[Prior], float]:
        """Add a prior on the steepest slopes. Among so many items, some part the people perfectly by chance."""
        pulls, log_density = super().pulls(estimate)
        for at, (item_set, values) in enumerate(zip(self.item_sets, self.split(estimate), strict=True)):
            precision = np.zeros_like(values)
            if item_set.estimation.slope_first:
                precision[0] = (abs(values[0]) > STEEPEST) / STEEPEST_SD**2
            limit = Prior(np.sign(values) * STEEPEST, precision)
            pulls[at] = pulls[at].times(limit)
            log_density += limit.log_density(values).sum()
        return pulls, log_density

    def covariances(self, estimate: Array, log_p: Array, expected: Expected) -> list[Array]:
        """Take each item on its own. What links the items is the origin and unit, whose error each of them inherits."""
        theta, move, (pulls, _) = self.nodes(estimate), self.move(estimate, expected), self.pulls(estimate)
        variance = self.mean_posterior_variance(log_p) * self.population_at(estimate).sd ** 2
        by_set = zip(self.item_sets, self.split(estimate), self.counts(expected), pulls, strict=True)
        covariances = [
            _covariances(item_set, values, theta, counts.sum(axis=0), item_set.prior.times(pull), variance, move)
            for item_set, values, counts, pull in by_set
        ]
        variances = self.join([each.diagonal(axis1=1, axis2=2).T for each in covariances], np.zeros(0))
        self.refuse(np.where((variances > 0) & (variances < RUNAWAY**2), 0.0, 1.0))
        return covariances

    def mean_posterior_variance(self, log_p: Array) -> float:
        """Return how uncertain a person's θ is on average, in variances of the population."""
        variances = []
        for block in self.patterns.blocks(log_p):
            z = self.patterns.z[block.nodes]
            variances.append(z**2 @ block.posterior - (z @ block.posterior) ** 2)
        return float(np.average(np.concatenate(variances), weights=self.patterns.weights))


def _covariances(
    item_set: ItemSet, free: Array, theta: Array, people: Array, prior: Prior, variance: float, move: Move
) -> Array:
    """Return the covariance if each θ were known, plus what the errors of each θ and of the move add."""
    scores, counts = item_set.score_functions(free, theta), people * np.exp(item_set.log_p(free, theta))
    fisher = products(scores, scores, counts)
    with_known_theta = np.linalg.inv(fisher + prior.information())

    changes = np.gradient(scores, theta, axis=-1)
    lost = variance * products(changes, changes, counts)

    in_theta = (item_set.log_p(free, theta + STEP) - item_set.log_p(free, theta - STEP)) / (2 * STEP)
    of_move = in_theta * move.directions[:, None, None]
    following = np.linalg.solve(fisher + RIDGE * np.eye(item_set.width), products(scores, of_move, counts))
    from_the_move = following @ move.covariance @ following.transpose(0, 2, 1)
    total: Array = with_known_theta + with_known_theta @ lost @ with_known_theta + from_the_move
    return total

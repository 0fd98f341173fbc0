"""This module fits a scale of very many items, in time and memory that are proportional to the number of items."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.estimation.estimator import DIVERGED, Estimator, Fit
from icc_report.irt.estimation.interpolation import InterpolatedPatterns
from icc_report.irt.estimation.item_sets import RIDGE, STEP, ItemSet, NormalPrior, products
from icc_report.irt.estimation.parameter_expansion import Rescaling
from icc_report.irt.estimation.posterior import ExpectedCounts

HIGH_MAXIMUM_SCORE = 500  # the highest total score on the items that the average person was given
MANY_CATEGORIES = 4000  # of all items together; with more, a full information matrix is too slow
STEEPEST, STEEPEST_SD = 6, 1.5  # a normal prior with this SD acts on the part of a slope beyond STEEPEST


def is_large(columns: Sequence[Scores]) -> bool:
    """Return whether a scale with these items' scores needs the `LargeEstimator`."""
    top_scores = np.array([column.max() for column in columns], int)
    shares_given = np.array([np.count_nonzero(column != NOT_GIVEN) / len(column) for column in columns])
    return bool(top_scores @ shares_given > HIGH_MAXIMUM_SCORE or (top_scores + 1).sum() > MANY_CATEGORIES)


class LargeEstimator(Estimator):
    """An estimator that interpolates the posteriors, and computes standard errors item by item."""

    patterns_type = InterpolatedPatterns
    tolerance = 1e-4  # among so many values, a few always converge slowly

    def fit(self) -> Fit:
        return super().fit()._replace(is_large=True)

    def uses_parameter_expansion(self) -> bool:
        return True

    def slope_priors(self, estimate: Array) -> tuple[list[NormalPrior], float]:
        """Return the same as `Estimator.slope_priors`, with an added prior that limits the steepest slopes.

        Among so many items, some separate the people perfectly by chance, and would have no finite slope.
        """
        slope_priors, log_density = super().slope_priors(estimate)
        for index, (item_set, values) in enumerate(zip(self.item_sets, self.split(estimate), strict=True)):
            precision = np.zeros_like(values)
            if item_set.estimation.slope_first:
                precision[0] = (abs(values[0]) > STEEPEST) / STEEPEST_SD**2
            limit = NormalPrior(np.sign(values) * STEEPEST, precision)
            slope_priors[index] = slope_priors[index].times(limit)
            log_density += limit.log_density(values).sum()
        return slope_priors, log_density

    def covariances(self, estimate: Array, log_p: Array, expected: ExpectedCounts) -> list[Array]:
        """Return approximate covariances, computed for each item separately.

        The items' estimates depend on each other through the scale's zero point and unit. So the sampling error of the
        zero point and unit is added to every item's covariance.
        """
        theta, rescaling, (slope_priors, _) = (
            self.nodes(estimate),
            self.rescaling(estimate, expected),
            self.slope_priors(estimate),
        )
        variance = self.mean_posterior_variance(log_p) * self.population_at(estimate).sd ** 2
        by_set = zip(self.item_sets, self.split(estimate), self.counts(expected), slope_priors, strict=True)
        covariances = [
            _covariances(
                item_set, values, theta, counts.sum(axis=0), item_set.prior.times(slope_prior), variance, rescaling
            )
            for item_set, values, counts, slope_prior in by_set
        ]
        variances = self.join([each.diagonal(axis1=1, axis2=2).T for each in covariances], np.zeros(0))
        self.raise_if_unconverged(np.where((variances > 0) & (variances < DIVERGED**2), 0.0, 1.0))
        return covariances

    def mean_posterior_variance(self, log_p: Array) -> float:
        """Return the mean of the people's posterior variances, as a share of the population's variance."""
        variances = []
        for block in self.patterns.blocks(log_p):
            z = self.patterns.z[block.nodes]
            variances.append(z**2 @ block.posterior - (z @ block.posterior) ** 2)
        return float(np.average(np.concatenate(variances), weights=self.patterns.weights))


def _covariances(
    item_set: ItemSet,
    free: Array,
    theta: Array,
    people: Array,
    prior: NormalPrior,
    variance: float,
    rescaling: Rescaling,
) -> Array:
    """Return the covariances of each item's free values: shape (items, values per item, values per item).

    Each is the sum of three terms: the covariance if θ were known, a term for the error of each person's θ, and a term
    for the error of the rescaling. `people` has the expected number who were given each item at each node, with shape
    (items, nodes). `variance` is the mean posterior variance of θ.
    """
    scores, counts = item_set.score_functions(free, theta), people * np.exp(item_set.log_p(free, theta))
    fisher = products(scores, scores, counts)
    with_known_theta = np.linalg.inv(fisher + prior.information())

    changes = np.gradient(scores, theta, axis=-1)
    lost_information = variance * products(changes, changes, counts)

    theta_scores = (item_set.log_p(free, theta + STEP) - item_set.log_p(free, theta - STEP)) / (2 * STEP)
    rescaling_scores = theta_scores * rescaling.directions[:, None, None]
    sensitivity = np.linalg.solve(
        fisher + RIDGE * np.eye(item_set.values_per_item), products(scores, rescaling_scores, counts)
    )
    from_rescaling = sensitivity @ rescaling.covariance @ sensitivity.transpose(0, 2, 1)
    total: Array = with_known_theta + with_known_theta @ lost_information @ with_known_theta + from_rescaling
    return total

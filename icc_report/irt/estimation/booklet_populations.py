"""This module estimates a normal population for each booklet, as in a multiple-group model.

The E-step treats a person's booklet as one more item. The "log probability" of that item is the log of the ratio of two
densities: the booklet's, and the normal density of all people. Adding it to the log likelihood gives each person the
prior of their own booklet.
"""

from collections.abc import Callable

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.scales import Population
from icc_report.irt.estimation.booklets import Booklets
from icc_report.irt.estimation.item_sets import LONGEST_STEP, RIDGE, SECOND_STEP, STEP
from icc_report.irt.estimation.missing_information import ScoreFunction
from icc_report.irt.estimation.populations import PopulationPart
from icc_report.irt.estimation.posterior import ExpectedCounts

# The SD of a small booklet can tend to 0. A prior prevents that, but acts only below this share of the SD of all
# people. The second number is the SD of that prior, on the log scale.
NARROWEST, NARROWEST_TOLERANCE = 0.25, 0.1
LOWEST_LOG_RATIO = -200  # with a lower value, single precision would lose the items' part of the sum


class BookletPopulations(PopulationPart):
    """A normal distribution of θ for each booklet.

    The free values are those of `overall`, followed by the mean and log SD of each booklet after the first, in units of
    the first booklet's distribution. Together, the booklets always have the mean and SD of `overall`. A person who is
    in no booklet comes from `overall`.
    """

    def __init__(self, overall: PopulationPart, booklets: Booklets) -> None:
        self.overall, self.first_booklet_value = overall, len(overall.start())
        self.shares = booklets.sizes / booklets.sizes.sum()
        self.columns, self.categories = [booklets.membership], [len(self.shares) + 1]

    def start(self) -> Array:
        return np.append(self.overall.start(), np.zeros(2 * (len(self.shares) - 1)))

    def at(self, values: Array) -> Population:
        return self.overall.at(values[: self.first_booklet_value])

    def of_booklets(self, values: Array) -> list[Population]:
        overall, (means, sds) = self.at(values), self._standardized(values)
        pairs = zip(overall.theta(means[:-1]), overall.sd * sds[:-1], strict=True)
        return [Population(float(mean), float(sd)) for mean, sd in pairs]

    def log_ratios(self, values: Array, z: Array) -> Array:
        return (self._log_densities(values, z) + z**2 / 2).clip(LOWEST_LOG_RATIO)

    def log_prior(self, values: Array) -> float:
        """Return the log density of the prior that keeps the booklets' SDs away from 0."""
        return -float((self._shortfalls(values) ** 2).sum()) / 2

    def m_step(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        """Return the free values after one step of Fisher scoring."""
        people, theta = self._counts(expected), self.at(values).theta(z)
        densities = np.exp(self._log_densities(values, z))
        fitted_counts = people.sum(axis=1, keepdims=True) * densities * (z[1] - z[0]) / np.sqrt(2 * np.pi)
        derivatives, of_prior = self._log_density_derivatives(values, theta), _derivatives(self._shortfalls, values)
        fisher = np.tensordot(derivatives * fitted_counts, derivatives, ((1, 2), (1, 2))) + of_prior @ of_prior.T
        step = np.linalg.solve(fisher + RIDGE * np.eye(len(values)), self._gradient(values, derivatives, people))
        improved: Array = values + step / max(abs(step).max() / LONGEST_STEP, 1)
        return improved

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return [
            (-1, each) for each in self._log_density_derivatives(values, self.at(values).theta(z))
        ]  # the booklet is the last item

    def complete_information(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        people, theta = self._counts(expected), self.at(values).theta(z)
        second = _derivatives(
            lambda trial: self._gradient(trial, self._log_density_derivatives(trial, theta), people),
            values,
            SECOND_STEP,
        )
        return -(second + second.T) / 2

    def _standardized(self, values: Array) -> tuple[Array, Array]:
        """Return the booklets' means and SDs, on a scale where all people have mean 0 and SD 1.

        Both have shape (booklets + 1,). The last entry is for the people who are in no booklet.
        """
        means, log_sds = np.append([0, 0], values[self.first_booklet_value :]).reshape(-1, 2).T
        means, sds = means - self.shares @ means, np.exp(log_sds)
        unit = np.sqrt(self.shares @ (means**2 + sds**2))
        return np.append(means / unit, 0), np.append(sds / unit, 1)

    def _log_densities(self, values: Array, z: Array) -> Array:
        """Return each booklet's log density at `z`, without the constant term: shape (booklets + 1, nodes)."""
        means, sds = (each[:, None] for each in self._standardized(values))
        log_densities: Array = -(((z - means) / sds) ** 2) / 2 - np.log(sds)
        return log_densities

    def _counts(self, expected: ExpectedCounts) -> Array:
        """Return the expected number of each booklet's people at each node: shape (booklets + 1, nodes)."""
        return expected.counts[-self.categories[0] :]

    def _log_density_derivatives(self, values: Array, theta: Array) -> Array:
        """Return the derivatives of the log densities of θ: shape (free values, booklets + 1, nodes)."""

        def log_densities(trial: Array) -> Array:
            overall = self.at(trial)
            of_theta: Array = self._log_densities(trial, (theta - overall.mean) / overall.sd) - np.log(overall.sd)
            return of_theta

        return _derivatives(log_densities, values)

    def _shortfalls(self, values: Array) -> Array:
        """Return how far each booklet's log SD is below that of NARROWEST, in SDs of the prior."""
        _, sds = self._standardized(values)
        shortfalls: Array = np.log(NARROWEST / sds).clip(0) / NARROWEST_TOLERANCE
        return shortfalls

    def _gradient(self, values: Array, derivatives: Array, people: Array) -> Array:
        """Return the gradient of the expected log posterior. `people` is the result of `_counts`."""
        of_prior = -_derivatives(self._shortfalls, values) @ self._shortfalls(values)
        gradient: Array = np.tensordot(derivatives, people) + of_prior
        return gradient


def _derivatives(function: Callable[[Array], Array], values: Array, step: float = STEP) -> Array:
    """Return the function's derivative with respect to each value, by central differences."""
    offsets = step * np.eye(len(values))
    return np.array([function(values + offset) - function(values - offset) for offset in offsets]) / (2 * step)

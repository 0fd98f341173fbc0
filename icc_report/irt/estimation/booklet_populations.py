"""A normal population for each booklet, as a part of the estimate.

The E-step takes the booklet for one more item. Its "log probability" is the log of the ratio of the booklet's density
to the normal one of all people, so adding it gives each person their booklet's prior.
"""

from collections.abc import Callable

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.scales import Population
from icc_report.irt.estimation.booklets import Booklets
from icc_report.irt.estimation.item_sets import LONGEST_STEP, RIDGE, SECOND_STEP, STEP
from icc_report.irt.estimation.missing_information import ScoreFunction
from icc_report.irt.estimation.populations import PopulationPart
from icc_report.irt.estimation.posterior import Expected

# A small booklet's SD can tend to 0, so a prior holds it up, but only below this share of the SD of all people.
NARROWEST, NARROWEST_TOLERANCE = 0.25, 0.1
LOWEST_LOG_RATIO = -200  # with a lower one, single precision would lose the items' part of a sum


class BookletPopulations(PopulationPart):
    """The values are those of `overall`, then the mean and log SD of each later booklet, in units of the first.

    Together, the booklets always have the mean and SD of `overall`, which is also the population of anyone in none.
    """

    def __init__(self, overall: PopulationPart, booklets: Booklets) -> None:
        self.overall, self.own_from = overall, len(overall.start())
        self.shares = booklets.sizes / booklets.sizes.sum()
        self.columns, self.categories = [booklets.places], [len(self.shares) + 1]

    def start(self) -> Array:
        return np.append(self.overall.start(), np.zeros(2 * (len(self.shares) - 1)))

    def at(self, values: Array) -> Population:
        return self.overall.at(values[: self.own_from])

    def of_booklets(self, values: Array) -> list[Population]:
        overall, (means, sds) = self.at(values), self._standardized(values)
        pairs = zip(overall.theta(means[:-1]), overall.sd * sds[:-1], strict=True)
        return [Population(float(mean), float(sd)) for mean, sd in pairs]

    def log_ratios(self, values: Array, z: Array) -> Array:
        return (self._log_densities(values, z) + z**2 / 2).clip(LOWEST_LOG_RATIO)

    def log_prior(self, values: Array) -> float:
        return -float((self._shortfalls(values) ** 2).sum()) / 2

    def improve(self, values: Array, z: Array, expected: Expected) -> Array:
        """Take one step of Fisher scoring."""
        people, theta = self._people(expected), self.at(values).theta(z)
        densities = np.exp(self._log_densities(values, z))
        due = people.sum(axis=1, keepdims=True) * densities * (z[1] - z[0]) / np.sqrt(2 * np.pi)
        scores, of_prior = self._scores(values, theta), _derivatives(self._shortfalls, values)
        fisher = np.tensordot(scores * due, scores, ((1, 2), (1, 2))) + of_prior @ of_prior.T
        step = np.linalg.solve(fisher + RIDGE * np.eye(len(values)), self._gradient(values, scores, people))
        improved: Array = values + step / max(abs(step).max() / LONGEST_STEP, 1)
        return improved

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return [(-1, each) for each in self._scores(values, self.at(values).theta(z))]  # -1: the last item

    def complete_information(self, values: Array, z: Array, expected: Expected) -> Array:
        people, theta = self._people(expected), self.at(values).theta(z)
        second = _derivatives(lambda at: self._gradient(at, self._scores(at, theta), people), values, SECOND_STEP)
        return -(second + second.T) / 2

    def _standardized(self, values: Array) -> tuple[Array, Array]:
        """Return each booklet's mean and SD, and last those of anyone else, in SDs from the mean of all people."""
        means, log_sds = np.append([0, 0], values[self.own_from :]).reshape(-1, 2).T
        means, sds = means - self.shares @ means, np.exp(log_sds)
        unit = np.sqrt(self.shares @ (means**2 + sds**2))
        return np.append(means / unit, 0), np.append(sds / unit, 1)

    def _log_densities(self, values: Array, z: Array) -> Array:
        """Return the log densities of z, without their constant: (booklets + 1, nodes)."""
        means, sds = (each[:, None] for each in self._standardized(values))
        log_densities: Array = -(((z - means) / sds) ** 2) / 2 - np.log(sds)
        return log_densities

    def _people(self, expected: Expected) -> Array:
        return expected.counts[-self.categories[0] :]

    def _scores(self, values: Array, theta: Array) -> Array:
        """Return the derivatives of the log densities of θ: (values, booklets + 1, nodes)."""

        def log_densities(at: Array) -> Array:
            overall = self.at(at)
            of_theta: Array = self._log_densities(at, (theta - overall.mean) / overall.sd) - np.log(overall.sd)
            return of_theta

        return _derivatives(log_densities, values)

    def _shortfalls(self, values: Array) -> Array:
        """Return how far each SD is below the narrowest, in SDs of its prior."""
        _, sds = self._standardized(values)
        shortfalls: Array = np.log(NARROWEST / sds).clip(0) / NARROWEST_TOLERANCE
        return shortfalls

    def _gradient(self, values: Array, scores: Array, people: Array) -> Array:
        """Return the gradient of the expected log posterior."""
        of_prior = -_derivatives(self._shortfalls, values) @ self._shortfalls(values)
        gradient: Array = np.tensordot(scores, people) + of_prior
        return gradient


def _derivatives(function: Callable[[Array], Array], values: Array, step: float = STEP) -> Array:
    """Return the function's derivative in each value, by central differences."""
    nudges = step * np.eye(len(values))
    return np.array([function(values + nudge) - function(values - nudge) for nudge in nudges]) / (2 * step)

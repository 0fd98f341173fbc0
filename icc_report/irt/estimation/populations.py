"""This module estimates the population's distribution of θ: its mean and SD, only its SD, or neither.

The population is normal. `values` is its free values, `z` is the quadrature nodes in SDs from its mean, and `expected`
is the result of the E-step.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import Scores
from icc_report.core.scales import Population
from icc_report.irt.estimation.missing_information import ScoreFunction
from icc_report.irt.estimation.posterior import ExpectedCounts

SMALLEST_SD = 0.05  # an estimated SD near this limit is taken to be tending to 0


class PopulationPart(ABC):
    """The population's free values, and how they are estimated. The defaults suit a single population."""

    columns: Sequence[Scores] = ()  # extra columns, such as the booklet, that the E-step treats as items
    categories: Sequence[int] = ()  # the number of categories of each extra column

    @abstractmethod
    def start(self) -> Array:
        """Return the starting values."""

    @abstractmethod
    def at(self, values: Array) -> Population:
        """Return the mean and SD of all people together."""

    @abstractmethod
    def m_step(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        """Return the free values after an M-step."""

    @abstractmethod
    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        """Return the derivative of the log density with respect to each free value, at each node."""

    @abstractmethod
    def complete_information(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        """Return the information if θ were known, with shape (free values, free values)."""

    def of_booklets(self, values: Array) -> list[Population]:
        """Return each booklet's mean and SD, or an empty list if all booklets share one population."""
        return []

    def log_ratios(self, values: Array, z: Array) -> Array:
        """Return the rows that `columns` add to the table of log probabilities: shape (categories, nodes)."""
        return np.zeros((0, len(z)))

    def log_prior(self, values: Array) -> float:
        """Return the log prior density of the free values."""
        return 0


class StandardNormal(PopulationPart):
    """A population with mean 0 and SD 1, which sets the scale's origin and unit. It has no free value."""

    def start(self) -> Array:
        return np.zeros(0)

    def at(self, values: Array) -> Population:
        return Population()

    def m_step(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        return np.zeros(0)

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return []

    def complete_information(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        return np.zeros((0, 0))


class FreeSd(PopulationPart):
    """A population with mean 0, for models whose fixed slopes set the unit. The free value is the log SD."""

    def start(self) -> Array:
        return np.zeros(1)

    def at(self, values: Array) -> Population:
        return Population(0.0, float(np.exp(values[0])))

    def m_step(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        return np.array([_log_sd(self.at(values).theta(z), expected.people)])

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return [(None, z[None] ** 2 - 1)]

    def complete_information(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        return np.array([[2 * expected.people @ z**2]])


@dataclass(frozen=True)
class FreeMeanAndSd(PopulationPart):
    """A population whose θ scale is set by anchors. The free values are the mean and the log SD."""

    starting_sd: float

    def start(self) -> Array:
        return np.array([0, np.log(self.starting_sd)])

    def at(self, values: Array) -> Population:
        return Population(float(values[0]), float(np.exp(values[1])))

    def m_step(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        theta, people = self.at(values).theta(z), expected.people
        mean = np.average(theta, weights=people)
        return np.array([mean, _log_sd(theta - mean, people)])

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return [(None, z[None] / self.at(values).sd), (None, z[None] ** 2 - 1)]

    def complete_information(self, values: Array, z: Array, expected: ExpectedCounts) -> Array:
        sd, people = self.at(values).sd, expected.people
        cross_term = 2 * people @ z / sd
        return np.array([[people.sum() / sd**2, cross_term], [cross_term, 2 * people @ z**2]])


def _log_sd(deviations: Array, people: Array) -> float:
    """Return the log of the SD, from each node's deviation from the mean and its expected number of people."""
    return float(np.log(max(np.sqrt(np.average(deviations**2, weights=people)), SMALLEST_SD)))

"""The normal population's part of the estimate: nothing, its SD, or its mean and SD.

`values` are that part, `z` the nodes in SDs, and `expected` the result of the E-step.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.responses.data import Scores
from icc_report.core.scales import Population
from icc_report.irt.estimation.missing_information import ScoreFunction
from icc_report.irt.estimation.posterior import Expected

SMALLEST_SD = 0.05  # an SD that ends near this was on its way to 0


class PopulationPart(ABC):
    """The defaults are those of one population for everyone."""

    columns: Sequence[Scores] = ()  # what the E-step takes for further items, after the real ones
    categories: Sequence[int] = ()  # of each of those

    @abstractmethod
    def start(self) -> Array: ...

    @abstractmethod
    def at(self, values: Array) -> Population:
        """Return the mean and SD of all people together."""

    @abstractmethod
    def improve(self, values: Array, z: Array, expected: Expected) -> Array:
        """Return the values after an M-step."""

    @abstractmethod
    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        """Return the derivative of the log density in each value, at each node."""

    @abstractmethod
    def complete_information(self, values: Array, z: Array, expected: Expected) -> Array: ...

    def of_booklets(self, values: Array) -> list[Population]:
        """Return each booklet's mean and SD, if they have their own."""
        return []

    def log_ratios(self, values: Array, z: Array) -> Array:
        """Return the rows that `columns` add to the items' table of log probabilities."""
        return np.zeros((0, len(z)))

    def log_prior(self, values: Array) -> float:
        return 0


class Standard(PopulationPart):
    """A mean of 0 and an SD of 1, which set the scale."""

    def start(self) -> Array:
        return np.zeros(0)

    def at(self, values: Array) -> Population:
        return Population()

    def improve(self, values: Array, z: Array, expected: Expected) -> Array:
        return np.zeros(0)

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return []

    def complete_information(self, values: Array, z: Array, expected: Expected) -> Array:
        return np.zeros((0, 0))


class FreeSd(PopulationPart):
    """Fixed slopes set the unit. The value is the log of the SD."""

    def start(self) -> Array:
        return np.zeros(1)

    def at(self, values: Array) -> Population:
        return Population(0.0, float(np.exp(values[0])))

    def improve(self, values: Array, z: Array, expected: Expected) -> Array:
        return np.array([_log_sd(self.at(values).theta(z), expected.people)])

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return [(None, z[None] ** 2 - 1)]

    def complete_information(self, values: Array, z: Array, expected: Expected) -> Array:
        return np.array([[2 * expected.people @ z**2]])


@dataclass(frozen=True)
class FreeMeanAndSd(PopulationPart):
    """Anchors set the origin and the unit. The values are the mean and the log of the SD."""

    starting_sd: float

    def start(self) -> Array:
        return np.array([0, np.log(self.starting_sd)])

    def at(self, values: Array) -> Population:
        return Population(float(values[0]), float(np.exp(values[1])))

    def improve(self, values: Array, z: Array, expected: Expected) -> Array:
        theta, people = self.at(values).theta(z), expected.people
        mean = np.average(theta, weights=people)
        return np.array([mean, _log_sd(theta - mean, people)])

    def score_functions(self, values: Array, z: Array) -> list[ScoreFunction]:
        return [(None, z[None] / self.at(values).sd), (None, z[None] ** 2 - 1)]

    def complete_information(self, values: Array, z: Array, expected: Expected) -> Array:
        sd, people = self.at(values).sd, expected.people
        of_both = 2 * people @ z / sd
        return np.array([[people.sum() / sd**2, of_both], [of_both, 2 * people @ z**2]])


def _log_sd(deviations: Array, people: Array) -> float:
    return float(np.log(max(np.sqrt(np.average(deviations**2, weights=people)), SMALLEST_SD)))

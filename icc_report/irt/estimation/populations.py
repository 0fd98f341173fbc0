"""The normal population's part of the estimate: nothing, its SD, or its mean and SD.

`values` are that part, `z` the nodes in SDs, and `people` the number expected at each node.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.items import Population

SMALLEST_SD = 0.05  # an SD that ends near this was on its way to 0


class PopulationPart(Protocol):
    def start(self) -> Array: ...

    def at(self, values: Array) -> Population: ...

    def improve(self, theta: Array, people: Array) -> Array:
        """The M-step."""

    def score_functions(self, values: Array, z: Array) -> list[Array]:
        """The derivative of the log density in each value, at each node."""

    def complete_information(self, values: Array, z: Array, people: Array) -> Array: ...


class Standard:
    """A mean of 0 and an SD of 1, which set the scale."""

    def start(self) -> Array:
        return np.zeros(0)

    def at(self, values: Array) -> Population:
        return Population()

    def improve(self, theta: Array, people: Array) -> Array:
        return np.zeros(0)

    def score_functions(self, values: Array, z: Array) -> list[Array]:
        return []

    def complete_information(self, values: Array, z: Array, people: Array) -> Array:
        return np.zeros((0, 0))


class FreeSd:
    """Fixed slopes set the unit. The value is the log of the SD."""

    def start(self) -> Array:
        return np.zeros(1)

    def at(self, values: Array) -> Population:
        return Population(0.0, float(np.exp(values[0])))

    def improve(self, theta: Array, people: Array) -> Array:
        return np.array([_log_sd(theta, people)])

    def score_functions(self, values: Array, z: Array) -> list[Array]:
        return [z**2 - 1]

    def complete_information(self, values: Array, z: Array, people: Array) -> Array:
        return np.array([[2 * people @ z**2]])


@dataclass(frozen=True)
class FreeMeanAndSd:
    """Anchors set the origin and the unit. The values are the mean and the log of the SD."""

    starting_sd: float

    def start(self) -> Array:
        return np.array([0, np.log(self.starting_sd)])

    def at(self, values: Array) -> Population:
        return Population(float(values[0]), float(np.exp(values[1])))

    def improve(self, theta: Array, people: Array) -> Array:
        mean = np.average(theta, weights=people)
        return np.array([mean, _log_sd(theta - mean, people)])

    def score_functions(self, values: Array, z: Array) -> list[Array]:
        return [z / self.at(values).sd, z**2 - 1]

    def complete_information(self, values: Array, z: Array, people: Array) -> Array:
        sd = self.at(values).sd
        of_both = 2 * people @ z / sd
        return np.array([[people.sum() / sd**2, of_both], [of_both, 2 * people @ z**2]])


def _log_sd(deviations: Array, people: Array) -> float:
    return float(np.log(max(np.sqrt(np.average(deviations**2, weights=people)), SMALLEST_SD)))

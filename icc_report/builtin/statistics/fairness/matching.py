"""Sort the people of two groups into strata of equal ability."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report import Array, Sample
from icc_report.toolkit import posterior_of

STRATUM_WIDTH = 0.2  # on θ, in the sample's SDs

Strata = NDArray[np.intp]


class ByTotal:
    """Matching on the total score.

    The items in `left_out` are not in the total, except that an item always counts when it is itself being tested.
    """

    name = "total"

    def __init__(self, sample: Sample, people: NDArray[np.intp], left_out: Collection[int]) -> None:
        self.left_out = left_out
        self.total = np.zeros(len(sample.complete), np.intp)
        for index in sample.summable:
            if index not in left_out:
                self.total += sample.scores[index]
        self.total = self.total[people]

    def strata(self, index: int, given: Any, scores: NDArray[Any]) -> Strata:
        """Return the stratum of each person who was given the item, whose scores on it are `scores`."""
        strata: Strata = self.total[given]
        return strata + scores if index in self.left_out else strata


class ByTheta:
    """Matching on θ, for people who were given different items or very many items.

    Items are left out in the same way as in `ByTotal`.
    """

    name = "theta"

    def __init__(self, sample: Sample, people: NDArray[np.intp], left_out: Collection[int]) -> None:
        self.sample, self.left_out = sample, left_out
        self.z = (sample.nodes - sample.mean) / sample.sd
        if left_out:
            kept = [index for index in range(len(sample.items)) if index not in left_out]
            curves = [sample.curves[index] for index in kept]
            self.posterior = posterior_of([sample.scores[index][people] for index in kept], curves, self.z)
        else:
            self.posterior = sample.posterior[people]
        self.of_everyone = self._strata(self.posterior @ self.z)

    def strata(self, index: int, given: Any, scores: NDArray[Any]) -> Strata:
        """Return the stratum of each person who was given the item, whose scores on it are `scores`."""
        if index not in self.left_out:
            strata: Strata = self.of_everyone[given]
            return strata
        posterior = self.posterior[given] * self.sample.curves[index][scores]
        return self._strata(posterior @ self.z / posterior.sum(axis=1))

    def _strata(self, z: Array) -> Strata:
        """Return the stratum of each θ, which is given in the sample's SDs."""
        strata: Strata = ((z - self.z[0]) / STRATUM_WIDTH).astype(np.intp).clip(0)
        return strata

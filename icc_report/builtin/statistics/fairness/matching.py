"""Sorting the people of two groups into strata of equal ability."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report import Array, Sample
from icc_report.toolkit import posterior_of

STRATUM = 0.2  # its width on θ, in the sample's SDs

Strata = NDArray[np.intp]


class ByTotal:
    """Some items may be left out of the total, but an item always counts in its own."""

    name = "total"

    def __init__(self, sample: Sample, people: NDArray[np.intp], left_out: Collection[int]) -> None:
        self.left_out = left_out
        self.total = np.zeros(len(sample.complete), np.intp)
        for place in sample.summable:
            if place not in left_out:
                self.total += sample.scores[place]
        self.total = self.total[people]

    def strata(self, place: int, given: Any, scores: NDArray[Any]) -> Strata:
        strata: Strata = self.total[given]
        return strata + scores if place in self.left_out else strata


class ByTheta:
    """The same with θ in the place of the total, for people who were given different items, or very many."""

    name = "theta"

    def __init__(self, sample: Sample, people: NDArray[np.intp], left_out: Collection[int]) -> None:
        self.sample, self.left_out = sample, left_out
        self.z = (sample.nodes - sample.mean) / sample.sd
        if left_out:
            kept = [place for place in range(len(sample.items)) if place not in left_out]
            curves = [sample.curves[place] for place in kept]
            self.posterior = posterior_of([sample.scores[place][people] for place in kept], curves, self.z)
        else:
            self.posterior = sample.posterior[people]
        self.of_everyone = self._strata(self.posterior @ self.z)

    def strata(self, place: int, given: Any, scores: NDArray[Any]) -> Strata:
        if place not in self.left_out:
            strata: Strata = self.of_everyone[given]
            return strata
        posterior = self.posterior[given] * self.sample.curves[place][scores]
        return self._strata(posterior @ self.z / posterior.sum(axis=1))

    def _strata(self, z: Array) -> Strata:
        strata: Strata = ((z - self.z[0]) / STRATUM).astype(np.intp).clip(0)
        return strata

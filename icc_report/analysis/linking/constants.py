"""This module estimates the linking constants of θ_old = A·θ_new + B.

The four methods are described by Kolen and Brennan (2014).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array, normal_weights
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.plugins.registry import Registry
from icc_report.irt.batch import expected_score
from icc_report.irt.item_batches import probabilities

METHODS = ("mean-mean", "mean-sigma", "haebara", "stocking-lord")
Z = np.linspace(-4, 4, 161)  # in SDs of the old population


class Constants(NamedTuple):
    """The slope A and the intercept B that transform the new θ to the old scale."""

    A: float
    B: float


@dataclass(frozen=True)
class AnchorPairs:
    """The anchors of one scale: the same items, in the same order, as the old and the new bank have them."""

    old: Sequence[ItemAnalysis]
    new: Sequence[ItemAnalysis]
    registry: Registry

    def without(self, indices: Sequence[int]) -> "AnchorPairs":
        """Return the anchors without those at these indices."""
        kept = [index for index in range(len(self.old)) if index not in indices]
        return AnchorPairs([self.old[index] for index in kept], [self.new[index] for index in kept], self.registry)

    @cached_property
    def theta(self) -> Array:
        """The values of θ, on the old scale, at which curves are compared."""
        return self.old[0].scale.population.theta(Z)

    @cached_property
    def old_curves(self) -> list[Array]:
        """The anchors' probabilities in the old bank, each with shape (categories, points)."""
        return probabilities([each.item for each in self.old], self.old[0].scale, self.registry, self.theta)

    def new_curves(self, constants: Constants) -> list[Array]:
        """Return the anchors' probabilities in the new bank, at `theta` after linking with these constants."""
        theta = (self.theta - constants.B) / constants.A
        return probabilities([each.item for each in self.new], self.new[0].scale, self.registry, theta)

    @cached_property
    def fixed_unit(self) -> float | None:
        """The constant A if it is known in advance, or else None.

        It is known if all slopes are fixed: two Rasch calibrations have the same unit, apart from D, and differ only by
        a shift.
        """
        if any(self.registry.models[each.item.model].has_slope for each in (*self.old, *self.new)):
            return None
        return self.new[0].scale.D / self.old[0].scale.D

    def by(self, method: str) -> Constants | None:
        """Return the constants by the named method, or None if it fails, as mean-sigma does with only one b."""
        if method == "haebara":
            return self._least_squares(lambda curves: np.vstack([p[1:] if len(p) == 2 else p for p in curves]))
        if method == "stocking-lord":
            return self._least_squares(lambda curves: np.sum([expected_score(p) for p in curves], axis=0))
        old, new = self._locations(self.old), self._locations(self.new)
        with np.errstate(all="ignore"):
            ratio = _mean_slope(self.new) / _mean_slope(self.old) if method == "mean-mean" else old.std() / new.std()
        A = float(self.fixed_unit or ratio)
        return Constants(A, float(old.mean() - A * new.mean())) if 0 < A < np.inf else None

    def _locations(self, results: Sequence[ItemAnalysis]) -> Array:
        """Return all the items' location parameters in one array. Each step or threshold counts separately."""
        locations = []
        for result in results:
            model = self.registry.models[result.item.model]
            values = {**model.implied, **result.item.parameters}
            locations += [np.ravel(values[parameter.name]) for parameter in model.parameters if parameter.location]
        return np.concatenate(locations)

    def _least_squares(self, summary: Callable[[list[Array]], Array]) -> Constants | None:
        """Return the constants that minimize the squared difference between a summary of the old and the new curves.

        Return None if the search fails. The search starts from the constants that make the old and the new median
        location equal. It measures the shift in SDs of the old population.
        """
        from scipy.optimize import least_squares

        sd, new_centre = self.old[0].scale.population.sd, float(np.median(self._locations(self.new)))
        starting_A = self.fixed_unit or sd / self.new[0].scale.population.sd
        old_centre = float(np.median(self._locations(self.old)))
        target, weights = summary(self.old_curves), np.sqrt(normal_weights(Z))

        def constants(free: Array) -> Constants:
            A = starting_A * np.exp(free[1:].sum())
            return Constants(float(A), float(old_centre + sd * free[0] - A * new_centre))

        def gaps(free: Array) -> Array:
            return np.ravel((summary(self.new_curves(constants(free))) - target) * weights)

        fit = least_squares(
            gaps, np.zeros(1 if self.fixed_unit else 2), bounds=(-20, 20), xtol=1e-12, ftol=1e-14, gtol=1e-14
        )
        return constants(fit.x) if fit.success and abs(fit.x[1:]).sum() < 5 else None


def _mean_slope(results: Sequence[ItemAnalysis]) -> np.float64:
    """Return the items' mean discrimination. Each slope is multiplied by D, so banks with different D can be linked."""
    slopes = [result.traits.discrimination for result in results]
    return np.float64(np.mean([slope.value if slope else np.nan for slope in slopes]))

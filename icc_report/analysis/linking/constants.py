"""The constants of θ_old = A·θ_new + B, by each method (Kolen and Brennan, 2014)."""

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
    A: float
    B: float


@dataclass(frozen=True)
class Anchors:
    """The same items in two banks."""

    old: Sequence[ItemAnalysis]
    new: Sequence[ItemAnalysis]
    registry: Registry

    def without(self, places: Sequence[int]) -> "Anchors":
        kept = [at for at in range(len(self.old)) if at not in places]
        return Anchors([self.old[at] for at in kept], [self.new[at] for at in kept], self.registry)

    @cached_property
    def theta(self) -> Array:
        return self.old[0].scale.population.at(Z)

    @cached_property
    def old_curves(self) -> list[Array]:
        return probabilities([each.item for each in self.old], self.old[0].scale, self.registry, self.theta)

    def new_curves(self, constants: Constants) -> list[Array]:
        """As they would be on the old scale."""
        theta = (self.theta - constants.B) / constants.A
        return probabilities([each.item for each in self.new], self.new[0].scale, self.registry, theta)

    @cached_property
    def fixed_unit(self) -> float | None:
        """A, where it is known: two Rasch calibrations have the same unit already, and differ only by a shift."""
        if any(self.registry.models[each.item.model].has_slope for each in (*self.old, *self.new)):
            return None
        return self.new[0].scale.D / self.old[0].scale.D

    def by(self, method: str) -> Constants | None:
        """None where the method is undefined, as mean-sigma is for one location."""
        if method == "haebara":
            return self._closest(lambda curves: np.vstack([p[1:] if len(p) == 2 else p for p in curves]))
        if method == "stocking-lord":
            return self._closest(lambda curves: np.sum([expected_score(p) for p in curves], axis=0))
        old, new = self._locations(self.old), self._locations(self.new)
        with np.errstate(all="ignore"):
            ratio = _mean_slope(self.new) / _mean_slope(self.old) if method == "mean-mean" else old.std() / new.std()
        A = float(self.fixed_unit or ratio)
        return Constants(A, float(old.mean() - A * new.mean())) if 0 < A < np.inf else None

    def _locations(self, results: Sequence[ItemAnalysis]) -> Array:
        """Each step or threshold counts as one."""
        found = []
        for result in results:
            model = self.registry.models[result.item.model]
            values = {**model.implied, **result.item.parameters}
            found += [np.ravel(values[parameter.name]) for parameter in model.parameters if parameter.location]
        return np.concatenate(found)

    def _closest(self, summary: Callable[[list[Array]], Array]) -> Constants | None:
        """By least squares, in the old population's SDs, from where the anchors' middle locations agree."""
        from scipy.optimize import least_squares

        sd, centre = self.old[0].scale.population.sd, float(np.median(self._locations(self.new)))
        first_A = self.fixed_unit or sd / self.new[0].scale.population.sd
        first_place = float(np.median(self._locations(self.old)))
        target, weights = summary(self.old_curves), np.sqrt(normal_weights(Z))

        def constants(free: Array) -> Constants:
            A = first_A * np.exp(free[1:].sum())
            return Constants(float(A), float(first_place + sd * free[0] - A * centre))

        def gaps(free: Array) -> Array:
            return np.ravel((summary(self.new_curves(constants(free))) - target) * weights)

        fit = least_squares(
            gaps, np.zeros(1 if self.fixed_unit else 2), bounds=(-20, 20), xtol=1e-12, ftol=1e-14, gtol=1e-14
        )
        return constants(fit.x) if fit.success and abs(fit.x[1:]).sum() < 5 else None


def _mean_slope(results: Sequence[ItemAnalysis]) -> np.float64:
    """With D, so that banks whose D differ can be linked."""
    slopes = [result.traits.discrimination for result in results]
    return np.float64(np.mean([slope.value if slope else np.nan for slope in slopes]))

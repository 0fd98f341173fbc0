"""The slope-intercept form in which the built-in models are estimated.

The logit is a·θ + intercept. In the form a(θ - b), b becomes infinite as a nears 0, so an estimate of a could not
change its sign.
"""

from dataclasses import dataclass

import numpy as np

from icc_report import Array, Estimation

# Normal priors, as (mean, SD). The slope's allows a negative value, which is how a wrong key shows.
SLOPE_PRIOR = (1.0, 1.5)
INTERCEPT_PRIOR = (0.0, 4.0)
LOGIT_C_PRIOR = (-1.4, 0.6)  # c is about 0.2, and between 0.07 and 0.44
SPREAD = 1.2  # an intercept is about this many times the logit of the population's share
STARTING_C = 0.2
LEAST_KNOWING = 0.05  # the least share assumed to know the answer, even if fewer are right than by guessing
REVERSED_SLOPE = -0.2  # the starting slope of an item that correlates negatively with the others
NEARLY_FLAT = 1e-12  # replaces a slope of exactly 0, for which b is undefined


def slope_and_intercepts(
    name: str, *, slope: bool = True, guessing: bool = False, adjacent: bool = False
) -> Estimation:
    """Return the `Estimation` of a model in slope-intercept form.

    `name` is the model's location parameter: b, steps or thresholds. `slope` and `guessing` say whether a and c are
    estimated. With `adjacent`, each intercept compares a category with the one below it, as in partial credit.
    """
    form = _SlopeInterceptForm(name, slope, guessing, adjacent)
    return Estimation(form.start, form.parameters, form.priors, needs_priors=guessing, slope_first=slope)


@dataclass(frozen=True)
class _SlopeInterceptForm:
    """The conversion between an item's parameters and the free values that the estimator changes.

    The free values are, in order: the slope (if any), the intercepts, and the logit of c (if there is guessing).
    """

    name: str
    slope: bool
    guessing: bool
    adjacent: bool

    def start(self, shares: Array, signs: Array) -> Array:
        """Return starting free values, from the share of people in each category and each item's sign, 1 or -1."""
        at_least = 1 - shares.cumsum(axis=0)[:-1]
        if self.guessing:
            at_least = ((at_least - STARTING_C) / (1 - STARTING_C)).clip(LEAST_KNOWING)
        odds = shares[1:] / shares[:-1] if self.adjacent else at_least / (1 - at_least)
        rows = []
        if self.slope:
            rows.append(np.where(signs > 0, 1, REVERSED_SLOPE))
        rows.extend(SPREAD * np.log(odds))
        if self.guessing:
            rows.append(np.full_like(signs, LOGIT_C_PRIOR[0]))
        return np.vstack(rows)

    def parameters(self, free: Array) -> dict[str, Array]:
        """Return the model's parameters for the free values."""
        found = {}
        intercepts = free
        if self.slope:
            found["a"] = np.where(free[0] == 0, NEARLY_FLAT, free[0])
            intercepts = intercepts[1:]
        if self.guessing:
            intercepts = intercepts[:-1]
        positions = -intercepts / found.get("a", 1)
        found[self.name] = positions[0] if self.name == "b" else positions
        if self.guessing:
            found["c"] = 1 / (1 + np.exp(-free[-1]))
        return found

    def priors(self, categories: int) -> list[tuple[float, float]]:
        """Return the mean and SD of the normal prior of each free value."""
        pairs = [INTERCEPT_PRIOR] * (categories - 1)
        if self.slope:
            pairs.insert(0, SLOPE_PRIOR)
        if self.guessing:
            pairs.append(LOGIT_C_PRIOR)
        return pairs

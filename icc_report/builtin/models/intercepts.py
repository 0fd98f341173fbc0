"""How the built-in models are estimated: by slope and intercepts, because with b fixed a slope cannot cross zero."""

import numpy as np

from icc_report import Array, Estimation

# Normal priors, as (mean, SD). The slope's allows a negative value, which is how a wrong key shows.
SLOPE_PRIOR = (1.0, 1.5)
INTERCEPT_PRIOR = (0.0, 4.0)
LOGIT_C_PRIOR = (-1.4, 0.6)  # c is about 0.2, and between 0.07 and 0.44
SPREAD = 1.2  # an intercept is about this many times the logit of the population's share


def slope_and_intercepts(
    name: str, *, slope: bool = True, guessing: bool = False, adjacent: bool = False
) -> Estimation:
    """`name` is the position or the list of them. The `adjacent` ones compare a score with the one below."""

    def start(shares: Array, signs: Array) -> Array:
        at_least = 1 - shares.cumsum(axis=0)[:-1]
        if guessing:
            at_least = ((at_least - 0.2) / 0.8).clip(0.05)
        odds = shares[1:] / shares[:-1] if adjacent else at_least / (1 - at_least)
        slopes = np.where(signs > 0, 1, -0.2)
        return np.vstack(
            [*[slopes] * slope, SPREAD * np.log(odds), *[np.full_like(signs, LOGIT_C_PRIOR[0])] * guessing]
        )

    def parameters(free: Array) -> dict[str, Array]:
        a = np.where(free[0] == 0, 1e-12, free[0]) if slope else np.ones_like(free[0])
        positions = -free[int(slope) : len(free) - guessing] / a
        found = {"a": a} if slope else {}
        found[name] = positions[0] if name == "b" else positions
        return found | ({"c": 1 / (1 + np.exp(-free[-1]))} if guessing else {})

    def priors(categories: int) -> list[tuple[float, float]]:
        return [SLOPE_PRIOR] * slope + [INTERCEPT_PRIOR] * (categories - 1) + [LOGIT_C_PRIOR] * guessing

    return Estimation(start, parameters, priors, needs_priors=guessing)

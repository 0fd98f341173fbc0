"""Models for right-or-wrong items: the logistic family (Birnbaum, 1968; Barton and Lord, 1981) and the normal ogive."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from icc_report import Array, Model, Parameter
from icc_report.builtin.models.intercepts import slope_and_intercepts
from icc_report.toolkit import N_

SLOPE = Parameter("a", slope=True, description="The slope, or discrimination.")
LOCATION = Parameter("b", location=True, description="The difficulty: a position on the θ scale.")
FLOOR = Parameter("c", at_least=0, below=1, example=0.2, description="The lower asymptote, or guessing.")
CEILING = Parameter("u", above=0, at_most=1, example=0.95, description="The upper asymptote.")
UNIT_SLOPE = replace(SLOPE, fixed=1)
NO_FLOOR = replace(FLOOR, fixed=0)
NO_CEILING = replace(CEILING, fixed=1)

OGIVE_TO_LOGISTIC = 1.7
LARGEST_EXPONENT = 700  # just short of overflow, where a probability is already 1e-304
N_("Normal-ogive")  # the cards print this name, so it needs a translation


def sigmoid(x: Array) -> Array:
    """Return 1 / (1 + exp(-x)), without overflow."""
    odds_against: Array = np.exp(np.minimum(-x, LARGEST_EXPONENT))
    return 1 / (1 + odds_against)


def logistic(theta: Array, a: Array, b: Array, c: Array, u: Array) -> Array:
    """Return the probability of a right answer in the four-parameter logistic model."""
    return c + (u - c) * sigmoid(a * (theta - b))


def logistic_derivative(theta: Array, a: Array, b: Array, c: Array, u: Array) -> Array:
    """Return the derivative of `logistic` with respect to θ."""
    tail = sigmoid(-abs(a * (theta - b)))  # the smaller of P and 1 - P, which keeps its precision
    return (u - c) * a * tail * (1 - tail)


def logistic_traits(a: Array, b: Array, c: Array, u: Array) -> dict[str, Array]:
    """Return the discrimination, difficulty and guessing of logistic items."""
    return {"discrimination": a, "difficulty": b, "guessing": c}


def logistic_working(theta: Array, a: Array, b: Array, c: Array, u: Array) -> dict[str, Array]:
    """Return the intermediate values of the logistic formula, which `icc-report curve` prints."""
    logit = a * (theta - b)
    return {"L": logit, "exp(-L)": np.exp(-logit), "1 + exp(-L)": 1 + np.exp(-logit)}


def check_asymptotes(a: float, b: float, c: float, u: float) -> str | None:
    """Return an error message if the upper asymptote is not above the lower one, or else None."""
    if u <= c:
        return f"u is {u:g} and c is {c:g}, but the upper asymptote u must be above c. Check both."
    return None


def ogive(theta: Array, a: Array, b: Array, c: Array, u: Array) -> Array:
    """Return the probability of a right answer in the normal ogive model."""
    # math.erfc avoids importing SciPy, which would add a quarter of a second to the command `check`.
    erfc = np.frompyfunc(math.erfc, 1, 1)
    normal: Array = np.asarray(erfc(a * (b - theta) / math.sqrt(2)), float) / 2
    return c + (u - c) * normal


def ogive_derivative(theta: Array, a: Array, b: Array, c: Array, u: Array) -> Array:
    """Return the derivative of `ogive` with respect to θ."""
    return (u - c) * a * np.exp(-((a * (theta - b)) ** 2) / 2) / math.sqrt(2 * math.pi)


_logistic = partial(
    Model,
    curve=logistic,
    derivative=logistic_derivative,
    traits=logistic_traits,
    working=logistic_working,
    inferred={"a": 1.0, "c": 0.0},
)

MODELS = [
    _logistic(
        "rasch",
        [UNIT_SLOPE, LOCATION, NO_FLOOR, NO_CEILING],
        aliases=["1pl"],
        estimation=slope_and_intercepts("b", slope=False),
        title=N_("Rasch model"),
        formula=r"P(\theta) = \frac{1}{1 + e^{-D(\theta - b)}}",
    ),
    _logistic(
        "2pl",
        [SLOPE, LOCATION, NO_FLOOR, NO_CEILING],
        estimation=slope_and_intercepts("b"),
        title=N_("Two-parameter logistic model"),
        formula=r"P(\theta) = \frac{1}{1 + e^{-Da(\theta - b)}}",
    ),
    _logistic(
        "3pl",
        [SLOPE, LOCATION, FLOOR, NO_CEILING],
        estimation=slope_and_intercepts("b", guessing=True),
        title=N_("Three-parameter logistic model"),
        formula=r"P(\theta) = c + \frac{1 - c}{1 + e^{-Da(\theta - b)}}",
    ),
    _logistic(
        "4pl",
        [SLOPE, LOCATION, FLOOR, CEILING],
        check=check_asymptotes,
        title=N_("Four-parameter logistic model"),
        formula=r"P(\theta) = c + \frac{u - c}{1 + e^{-Da(\theta - b)}}",
    ),
    Model(
        "normal-ogive",
        [replace(SLOPE, slope=False), LOCATION, replace(FLOOR, default=0), NO_CEILING],
        ogive,
        derivative=ogive_derivative,
        traits=lambda a, b, c, u: logistic_traits(OGIVE_TO_LOGISTIC * a, b, c, u),
        working=lambda theta, a, b, c, u: {"z": a * (theta - b)},
        aliases=["normal ogive", "normal_ogive"],
        estimation=slope_and_intercepts("b"),
        title=N_("Normal ogive model; D does not apply"),
        formula=r"P(\theta) = c + (1 - c)\,\Phi(a(\theta - b))",
    ),
]

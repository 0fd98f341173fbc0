"""Samejima's (2000) logistic positive exponent model: a 2PL curve raised to the power xi.

With xi above 1, an item behaves as if it had several steps that must all succeed. Its curve is then asymmetric, and its
difficulty is above b. icc-report finds that difficulty from the curve, so this file declares no traits.
"""

from pathlib import Path

import numpy as np

from icc_report import Array, Model, Parameter, hookimpl


def curve(theta: Array, a: Array, b: Array, xi: Array) -> Array:
    """Return the probability of a right answer."""
    log_logistic: Array = -np.logaddexp(0, -a * (theta - b))
    return np.exp(xi * log_logistic)


def derivative(theta: Array, a: Array, b: Array, xi: Array) -> Array:
    """Return the slope of the curve in θ.

    This function is optional. Without it, the curve is differentiated numerically.
    """
    return xi * a * curve(theta, a, b, xi) * curve(theta, -a, b, np.ones_like(xi))


MODEL = Model(
    name="lpe",
    parameters=[
        Parameter("a", slope=True),
        Parameter("b", location=True),
        Parameter("xi", above=0, default=1, example=2),
    ],
    curve=curve,
    derivative=derivative,
    title="Logistic positive exponent model",
    formula=r"P(\theta) = \left(\frac{1}{1 + e^{-Da(\theta - b)}}\right)^{\xi}",
    translations=Path(__file__).parent / "locales",
)


@hookimpl
def icc_models() -> list[Model]:
    """Return the logistic positive exponent model."""
    return [MODEL]

"""Bock's (1972) nominal response model: the categories are unordered, and each has a slope and an intercept.

An item in a bank looks like this:

    - {model: nominal, slopes: [0, 0.8, 1.6], intercepts: [0, 0.9, 0.3]}

Its items have curves and information, but no expected score, difficulty or discrimination.
"""

import numpy as np

from icc_report import Array, Model, Parameter, hookimpl


def curve(theta: Array, slopes: Array, intercepts: Array) -> Array:
    """Return the probability of each category.

    A list parameter has its values along axis 0, and the result has its categories along the same axis.
    """
    logits = slopes * theta + intercepts
    weights = np.exp(logits - logits.max(axis=0))  # subtracting the maximum prevents overflow
    probabilities: Array = weights / weights.sum(axis=0)
    return probabilities


MODEL = Model(
    name="nominal",
    parameters=[Parameter("slopes", per="category", slope=True), Parameter("intercepts", per="category")],
    curve=curve,
    ordered=False,
    title="Nominal response model, with slopes a and intercepts c",
    formula=r"P(X = k \mid \theta) \propto \exp(D a_k \theta + c_k)",
)


@hookimpl
def icc_models() -> list[Model]:
    """Return the nominal response model."""
    return [MODEL]

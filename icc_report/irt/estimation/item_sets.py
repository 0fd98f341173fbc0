"""This module has the M-step for a set of items that have the same model and number of categories.

`free` is the items' free values, with shape (values per item, items). `theta` is the quadrature nodes. `counts` is the
expected counts from the E-step, with shape (categories, items, nodes).
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.plugins.hooks import ContractError, Estimation, Model, Parameter
from icc_report.irt.batch import NEARLY_ZERO, Batch
from icc_report.irt.model_checks import list_length, typical
from icc_report.support import limits

STEP = 1e-5  # of a numerical derivative
SECOND_STEP = 100 * STEP  # longer, for the derivative of a numerical derivative
NEGATIVE = -1e-12  # a probability below this is truly negative, and not a rounded 0
LOST_P = 1e-11  # the numerical derivative of a smaller probability is only rounding error
RIDGE = 1e-6  # added to the diagonal, to keep the Fisher information invertible
LONGEST_STEP = 1  # the most that a step of Fisher scoring may change one value
HALVINGS = 12
ROUNDING = 1e-10  # the relative error of an item's expected log likelihood
PLUGIN_PRIOR_SD = 2
FLATTEST = 0.002  # the smallest absolute slope that is written to a bank
NEAREST_TO_BOUND = 0.05  # a starting value on a bound would be an infinite free value


class NormalPrior(NamedTuple):
    """A normal prior for each free value of each item. A precision of 0 means no prior."""

    mean: Array
    precision: Array

    def log_density(self, free: Array) -> Array:
        """Return each item's log prior density, without the constant term: shape (items,)."""
        each: Array = -(self.precision * (free - self.mean) ** 2).sum(axis=0) / 2
        return each

    def gradient(self, free: Array) -> Array:
        """Return the gradient of the log density, in the shape of `free`."""
        return -self.precision * (free - self.mean)

    def information(self) -> Array:
        """Return each item's diagonal matrix of precisions, plus RIDGE so that it has an inverse.

        The shape is (items, values per item, values per item).
        """
        matrices: Array = np.eye(len(self.precision)) * (self.precision.T[:, None] + RIDGE)
        return matrices

    def times(self, other: "NormalPrior") -> "NormalPrior":
        """Return the normal prior whose density is proportional to the product of the two densities."""
        precision = self.precision + other.precision
        weighted = self.precision * self.mean + other.precision * other.mean
        return NormalPrior(weighted / precision.clip(NEARLY_ZERO), precision)


class ItemSet:
    """Items that have the same model and number of categories, and are estimated together."""

    def __init__(self, model: Model, categories: int, priors: Array) -> None:
        """Set up the items' priors. `priors` has the weight of each item's prior, from 0 to 1."""
        self.model, self.categories, self.size = model, categories, len(priors)
        self.estimation = model.estimation or default_estimation(model, categories)
        mean, sd = np.array(self.estimation.priors(categories), float).T[..., None]
        if not (sd > 0).all():
            raise ContractError("priors must give a (mean, SD) pair for each value, with an SD above 0")
        self.prior = NormalPrior(mean, np.maximum(priors, self.estimation.needs_priors) / sd**2)
        self.values_per_item = len(sd)

    def parameters(self, free: Array) -> dict[str, Array]:
        """Return the model's parameters for these free values, in the shapes that `Batch` takes."""
        with np.errstate(all="ignore"):
            parameters = self.estimation.parameters(free[..., None])
        return {name: np.asarray(value, float) for name, value in parameters.items()}

    def with_nonzero_slopes(self, free: Array) -> Array:
        """Return the free values with each slope at least FLATTEST away from 0.

        With a slope of about 0, the item's location would be larger than any number that a bank can hold.
        """
        if not self.estimation.slope_first:
            return free
        return np.vstack([np.copysign(abs(free[0]).clip(FLATTEST), free[0]), free[1:]])

    def log_p(self, free: Array, theta: Array) -> Array:
        """Return the log probabilities, with shape (categories, items, nodes). A negative probability gives NaN."""
        implied = {name: np.full((self.size, 1), float(value)) for name, value in self.model.implied.items()}
        p = Batch(self.model, implied | self.parameters(free), self.size, self.categories).unchecked(theta[None])
        return clipped_log(p) if p.min() >= NEGATIVE else np.where(p < NEGATIVE, np.nan, clipped_log(p))

    def offsets(self, step: float) -> Array:
        """Return, for each free value, the array to add to `free` to change only that value in every item."""
        return step * np.eye(self.values_per_item)[..., None]

    def score_functions(self, free: Array, theta: Array) -> Array:
        """Return the derivative of `log_p` with respect to each free value, by central differences.

        The shape is (values per item, categories, items, nodes).
        """
        offsets = self.offsets(STEP)
        above = np.array([self.log_p(free + offset, theta) for offset in offsets])
        below = np.array([self.log_p(free - offset, theta) for offset in offsets])
        return np.where(np.minimum(above, below) > np.log(LOST_P), (above - below) / (2 * STEP), 0)

    def gradient(self, free: Array, score_functions: Array, counts: Array, prior: NormalPrior) -> Array:
        """Return the gradient of the expected log posterior, in the shape of `free`.

        In this module's einsum strings, v and w are free values, k is categories, i is items and q is nodes.
        """
        of_likelihood: Array = np.einsum("wkiq,kiq->wi", score_functions, counts)
        return of_likelihood + prior.gradient(free)

    def m_step(self, free: Array, theta: Array, counts: Array, prior: NormalPrior) -> Array:
        """Return the free values after one step of Fisher scoring for all the items.

        An item's step is halved until it does not lower that item's expected log posterior.
        """
        log_p, score_functions = self.log_p(free, theta), self.score_functions(free, theta)
        fisher = products(score_functions, score_functions, np.exp(log_p) * counts.sum(axis=0)) + prior.information()
        gradient = self.gradient(free, score_functions, counts, prior)
        step = np.linalg.solve(fisher, gradient.T[..., None])[..., 0].T
        step /= np.maximum(abs(step).max(axis=0) / LONGEST_STEP, 1)
        before = (counts * log_p).sum(axis=(0, 2)) + prior.log_density(free)
        for _ in range(HALVINGS):
            after = (counts * self.log_p(free + step, theta)).sum(axis=(0, 2)) + prior.log_density(free + step)
            no_worse = after >= before - ROUNDING * abs(before)  # false where the values became impossible
            if no_worse.all():
                break
            step[:, ~no_worse] /= 2
        improved: Array = free + np.where(no_worse, step, 0)
        return improved

    def complete_information(self, free: Array, theta: Array, counts: Array) -> Array:
        """Return the complete-data information, which is minus the Hessian of the expected log posterior.

        The shape is (items, values per item, values per item).
        """

        def gradient_at(values: Array) -> Array:
            return self.gradient(values, self.score_functions(values, theta), counts, self.prior)

        offsets = self.offsets(SECOND_STEP)
        above = np.array([gradient_at(free + offset) for offset in offsets])
        below = np.array([gradient_at(free - offset) for offset in offsets])
        information: Array = ((below - above) / (2 * SECOND_STEP)).transpose(2, 0, 1)
        return (information + information.transpose(0, 2, 1)) / 2

    def standard_errors(self, free: Array, covariance: Array) -> dict[str, Array]:
        """Return each parameter's standard errors, by the delta method.

        `covariance` is that of the free values, with shape (items, values per item, values per item).
        """
        step = STEP / 10  # b = -intercept / slope bends sharply where the slope is small
        above = [self.parameters(free + offset) for offset in self.offsets(step)]
        below = [self.parameters(free - offset) for offset in self.offsets(step)]
        errors = {}
        for name in above[0]:
            changes = np.array([(up[name] - down[name])[..., 0] for up, down in zip(above, below, strict=True)])
            derivatives = changes / (2 * step)
            variances = np.einsum("v...i,ivw,w...i->...i", derivatives, covariance, derivatives)
            errors[name] = np.sqrt(variances).clip(max=limits.MAGNITUDE)
        return errors


def clipped_log(p: Array) -> Array:
    """Return the log of probabilities, after raising each to at least LOST_P.

    This keeps the log from dropping suddenly where a probability rounds to 0.
    """
    logs: Array = np.log(p.clip(LOST_P))
    return logs


def products(left: Array, right: Array, counts: Array) -> Array:
    """Return each item's sums of products of two sets of functions, weighted by the counts.

    `left` and `right` have shape (functions, categories, items, nodes). The result has shape
    (items, left functions, right functions).
    """
    sums: Array = np.einsum("vkiq,wkiq->ivw", left * counts, right)
    return sums


def default_estimation(model: Model, categories: int) -> Estimation:
    """Return an `Estimation` for a model that has none.

    The free values are the model's own parameters, transformed so that any free value gives a parameter within its
    bounds.
    """
    parameters = list(model.free.values())
    lengths = [list_length(parameter, categories) for parameter in parameters]
    typicals = [np.resize(typical(p, categories), n) for p, n in zip(parameters, lengths, strict=True)]
    centre = np.concatenate([_unbounded(p, value) for p, value in zip(parameters, typicals, strict=True)])
    may_be_negative = np.repeat([p.slope and p.span == (-math.inf, math.inf) for p in parameters], lengths)

    def bounded(free: Array) -> Mapping[str, Array]:
        parts = np.split(free, np.cumsum(lengths)[:-1])
        return {p.name: _bounded(p, part if p.per else part[0]) for p, part in zip(parameters, parts, strict=True)}

    return Estimation(
        start=lambda shares, signs: centre[:, None] * np.where(may_be_negative[:, None], signs, 1),
        parameters=bounded,
        priors=lambda categories: [(mean, PLUGIN_PRIOR_SD) for mean in centre],
    )


def _bounded(parameter: Parameter, free: Array) -> Array:
    """Convert free values to a parameter's values.

    With two bounds, the free value is a logit between them. With one, it is the log of the distance from the bound.
    """
    low, high = parameter.span
    if math.isfinite(low) and math.isfinite(high):
        share: Array = (1 + np.tanh(free / 2)) / 2  # the logistic function, in a form that cannot overflow
        return low + (high - low) * share
    if math.isfinite(low):
        return low + np.exp(free)
    if math.isfinite(high):
        return high - np.exp(free)
    return free


def _unbounded(parameter: Parameter, value: Array) -> Array:
    """Convert a parameter's values to free values. This reverses `_bounded`."""

    def log_distance(bound: float) -> Array:
        return np.log(np.maximum(abs(value - bound), NEAREST_TO_BOUND))

    low, high = parameter.span
    if math.isfinite(low) and math.isfinite(high):
        return log_distance(low) - log_distance(high)
    if math.isfinite(low):
        return log_distance(low)
    if math.isfinite(high):
        return log_distance(high)
    return value

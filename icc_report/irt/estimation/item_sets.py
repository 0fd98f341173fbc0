"""Items of one model and number of categories, with their parameters as the free values that are estimated."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.plugins.hooks import ContractError, Estimation, Model, Parameter
from icc_report.irt.batch import NEARLY_ZERO, Batch
from icc_report.irt.checks import list_length, typical
from icc_report.support import limits

STEP = 1e-5  # of a numerical derivative
SECOND_STEP = 100 * STEP  # longer, for the derivative of a numerical derivative
NEGATIVE = -1e-12  # a probability below this is not just 0 after rounding
LOST_P = 1e-11  # below this a probability is lost in rounding, and its differences are noise
RIDGE = 1e-6  # keeps the Fisher information invertible
LONGEST_STEP = 1  # of Fisher scoring, in any one value
HALVINGS = 12
ROUNDING = 1e-10  # of an item's expected log likelihood, as a share of it
PLUGIN_PRIOR_SD = 2
FLATTEST = 0.002
NEAREST_TO_BOUND = 0.05  # a start on a bound would be an infinite free value


class Prior(NamedTuple):
    """A normal prior for each free value of each item. A precision of 0 is no prior."""

    mean: Array
    precision: Array

    def log_density(self, free: Array) -> Array:
        each: Array = -(self.precision * (free - self.mean) ** 2).sum(axis=0) / 2
        return each

    def gradient(self, free: Array) -> Array:
        return -self.precision * (free - self.mean)

    def information(self) -> Array:
        """Return each item's matrix of precisions, raised a little so that it has an inverse: (items, width, width)."""
        matrices: Array = np.eye(len(self.precision)) * (self.precision.T[:, None] + RIDGE)
        return matrices

    def times(self, other: "Prior") -> "Prior":
        precision = self.precision + other.precision
        weighted = self.precision * self.mean + other.precision * other.mean
        return Prior(weighted / precision.clip(NEARLY_ZERO), precision)


class ItemSet:
    def __init__(self, model: Model, categories: int, priors: Array) -> None:
        """`priors` says how far each item's count, from 0 to 1."""
        self.model, self.categories, self.size = model, categories, len(priors)
        self.estimation = model.estimation or plain_estimation(model, categories)
        mean, sd = np.array(self.estimation.priors(categories), float).T[..., None]
        if not (sd > 0).all():
            raise ContractError("priors must give a (mean, SD) pair for each value, with an SD above 0")
        self.prior = Prior(mean, np.maximum(priors, self.estimation.needs_priors) / sd**2)
        self.width = len(sd)  # free values an item; they come as (width, items)

    def parameters(self, free: Array) -> dict[str, Array]:
        with np.errstate(all="ignore"):
            parameters = self.estimation.parameters(free[..., None])
        return {name: np.asarray(value, float) for name, value in parameters.items()}

    def not_quite_flat(self, free: Array) -> Array:
        """A slope of about 0 would put the item's position beyond any number that a bank can hold."""
        if not self.estimation.slope_first:
            return free
        return np.vstack([np.copysign(abs(free[0]).clip(FLATTEST), free[0]), free[1:]])

    def log_p(self, free: Array, theta: Array) -> Array:
        """(categories, items, nodes); NaN where the values are impossible."""
        implied = {name: np.full((self.size, 1), float(value)) for name, value in self.model.implied.items()}
        p = Batch(self.model, implied | self.parameters(free), self.size, self.categories).unchecked(theta[None])
        return log_of(p) if p.min() >= NEGATIVE else np.where(p < NEGATIVE, np.nan, log_of(p))

    def nudges(self, step: float) -> Array:
        """For each free value, what to add to `free` to move that value alone, in every item."""
        return step * np.eye(self.width)[..., None]

    def score_functions(self, free: Array, theta: Array) -> Array:
        """The derivative of `log_p` in each free value: (width, categories, items, nodes)."""
        nudges = self.nudges(STEP)
        above = np.array([self.log_p(free + nudge, theta) for nudge in nudges])
        below = np.array([self.log_p(free - nudge, theta) for nudge in nudges])
        return np.where(np.minimum(above, below) > np.log(LOST_P), (above - below) / (2 * STEP), 0)

    def gradient(self, free: Array, score_functions: Array, counts: Array, prior: Prior) -> Array:
        """Of the expected log posterior. In einsum, v and w are free values, k categories, i items and q nodes."""
        of_likelihood: Array = np.einsum("wkiq,kiq->wi", score_functions, counts)
        return of_likelihood + prior.gradient(free)

    def improve(self, free: Array, theta: Array, counts: Array, prior: Prior) -> Array:
        """The M-step: one step of Fisher scoring for every item at once, halved where it overshoots."""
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
        """Minus the second derivatives of the expected log posterior: (items, width, width)."""

        def gradient_at(values: Array) -> Array:
            return self.gradient(values, self.score_functions(values, theta), counts, self.prior)

        nudges = self.nudges(SECOND_STEP)
        above = np.array([gradient_at(free + nudge) for nudge in nudges])
        below = np.array([gradient_at(free - nudge) for nudge in nudges])
        information: Array = ((below - above) / (2 * SECOND_STEP)).transpose(2, 0, 1)
        return (information + information.transpose(0, 2, 1)) / 2

    def errors(self, free: Array, covariance: Array) -> dict[str, Array]:
        """Each parameter's standard error by the delta method, from the free values' (items, width, width)."""
        step = STEP / 10  # b = -intercept / slope bends sharply where the slope is small
        above = [self.parameters(free + nudge) for nudge in self.nudges(step)]
        below = [self.parameters(free - nudge) for nudge in self.nudges(step)]
        errors = {}
        for name in above[0]:
            changes = np.array([(up[name] - down[name])[..., 0] for up, down in zip(above, below, strict=True)])
            derivatives = changes / (2 * step)
            variances = np.einsum("v...i,ivw,w...i->...i", derivatives, covariance, derivatives)
            errors[name] = np.sqrt(variances).clip(max=limits.MAGNITUDE)
        return errors


def log_of(p: Array) -> Array:
    """Return the log of probabilities. It levels off where they are lost in rounding, so that it has no sudden drop."""
    logs: Array = np.log(p.clip(LOST_P))
    return logs


def products(left: Array, right: Array, counts: Array) -> Array:
    """Return each item's sum over people of the product of each left and each right function: (items, left, right).

    The functions are (functions, categories, items, nodes), and the counts (categories, items, nodes).
    """
    sums: Array = np.einsum("vkiq,wkiq->ivw", left * counts, right)
    return sums


def plain_estimation(model: Model, categories: int) -> Estimation:
    """For a model that brings none: its own parameters, stretched so that any free value is within bounds."""
    parameters = list(model.free.values())
    lengths = [list_length(parameter, categories) for parameter in parameters]
    typicals = [np.resize(typical(p, categories), n) for p, n in zip(parameters, lengths, strict=True)]
    centre = np.concatenate([_freed(p, value) for p, value in zip(parameters, typicals, strict=True)])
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
    """A free value is a logit between two bounds, or the log of the distance from one."""
    low, high = parameter.span
    if math.isfinite(low) and math.isfinite(high):
        share: Array = (1 + np.tanh(free / 2)) / 2  # the logistic function, in a form that cannot overflow
        return low + (high - low) * share
    if math.isfinite(low):
        return low + np.exp(free)
    if math.isfinite(high):
        return high - np.exp(free)
    return free


def _freed(parameter: Parameter, value: Array) -> Array:
    """The reverse of `_bounded`."""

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

"""Items of one model and number of categories, with their parameters as the free values that are estimated."""

import math
from collections.abc import Mapping

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.hooks import ContractError, Estimation, Model, Parameter
from icc_report.irt.batch import Batch
from icc_report.irt.checks import typical

STEP = 1e-5
SMALLEST = 1e-300
PLUGIN_PRIOR_SD = 2


class ItemSet:
    def __init__(self, model: Model, categories: int, size: int, priors: bool) -> None:
        self.model, self.categories, self.size = model, categories, size
        self.estimation = model.estimation or plain_estimation(model, categories)
        self.prior_mean, sd = np.array(self.estimation.priors(categories), float).T[..., None]
        if not (sd > 0).all():
            raise ContractError("priors must give a (mean, SD) pair for each value, with an SD above 0")
        self.prior_precision = (priors or self.estimation.needs_priors) / sd**2
        self.width = len(sd)  # free values an item; they come as (width, items)

    def parameters(self, free: Array) -> dict[str, Array]:
        with np.errstate(all="ignore"):
            return {
                name: np.asarray(value, float) for name, value in self.estimation.parameters(free[..., None]).items()
            }

    def log_p(self, free: Array, theta: Array) -> Array:
        """(categories, items, nodes); NaN where the values are impossible."""
        implied = {name: np.full((self.size, 1), float(value)) for name, value in self.model.implied.items()}
        p = Batch(self.model, implied | self.parameters(free), self.size, self.categories).unchecked(theta[None])
        return np.log(np.where(p < -1e-12, np.nan, p.clip(SMALLEST)))

    def log_prior(self, free: Array) -> Array:
        each: Array = -(self.prior_precision * (free - self.prior_mean) ** 2).sum(axis=0) / 2
        return each

    def scores(self, free: Array, theta: Array) -> Array:
        """The derivative of `log_p` in each free value: (width, categories, items, nodes)."""
        nudges = STEP * np.eye(self.width)[..., None]
        above, below = (np.array([self.log_p(free + side * n, theta) for n in nudges]) for side in (1, -1))
        # Where a probability is lost in rounding, its difference is noise.
        return np.where(np.minimum(above, below) > -25, (above - below) / (2 * STEP), 0)

    def gradient(self, free: Array, scores: Array, counts: Array) -> Array:
        gradient: Array = np.einsum("wkiq,kiq->wi", scores, counts) - self.prior_precision * (free - self.prior_mean)
        return gradient

    def improve(self, free: Array, theta: Array, counts: Array) -> Array:
        """The M-step: one step of Fisher scoring for every item at once, halved where it overshoots."""
        log_p, scores = self.log_p(free, theta), self.scores(free, theta)
        fisher = np.einsum("vkiq,wkiq->ivw", scores * np.exp(log_p) * counts.sum(axis=0), scores)
        fisher += np.diag(self.prior_precision[:, 0] + 1e-6)
        step = np.linalg.solve(fisher, self.gradient(free, scores, counts).T[..., None])[..., 0].T
        step /= np.maximum(abs(step).max(axis=0), 1)
        before = (counts * log_p).sum(axis=(0, 2)) + self.log_prior(free)
        for _ in range(12):
            after = (counts * self.log_p(free + step, theta)).sum(axis=(0, 2)) + self.log_prior(free + step)
            if not (worse := ~(after >= before - 1e-10 * abs(before))).any():
                break
            step[:, worse] /= 2
        improved: Array = free + np.where(worse, 0, step)
        return improved

    def complete_information(self, free: Array, theta: Array, counts: Array) -> Array:
        """Minus the second derivatives of the expected log posterior: (items, width, width)."""
        nudges = 100 * STEP * np.eye(self.width)[..., None]
        above, below = (
            np.array([self.gradient(free + side * n, self.scores(free + side * n, theta), counts) for n in nudges])
            for side in (1, -1)
        )
        information: Array = ((below - above) / (200 * STEP)).transpose(2, 0, 1)
        return (information + information.transpose(0, 2, 1)) / 2

    def errors(self, free: Array, covariance: Array) -> dict[str, Array]:
        """Each parameter's standard error by the delta method, from the free values' (items, width, width)."""
        nudges = STEP / 10 * np.eye(self.width)[..., None]
        above, below = ([self.parameters(free + side * n) for n in nudges] for side in (1, -1))
        slopes = {
            name: np.array([(up[name] - down[name])[..., 0] for up, down in zip(above, below, strict=True)]) * 5 / STEP
            for name in above[0]
        }
        return {name: np.sqrt(np.einsum("v...i,ivw,w...i->...i", s, covariance, s)) for name, s in slopes.items()}


def plain_estimation(model: Model, categories: int) -> Estimation:
    """For a model that brings none: its own parameters, stretched so that any free value is within bounds."""
    parameters = list(model.free.values())
    lengths = [categories - (p.per == "step") if p.per else 1 for p in parameters]
    typicals = [np.resize(typical(p, categories), n) for p, n in zip(parameters, lengths, strict=True)]
    centre = np.concatenate([_freed(p, value) for p, value in zip(parameters, typicals, strict=True)])
    reversible = np.repeat([p.slope and p.span == (-math.inf, math.inf) for p in parameters], lengths)

    def bounded(free: Array) -> Mapping[str, Array]:
        parts = np.split(free, np.cumsum(lengths)[:-1])
        return {p.name: _bounded(p, part if p.per else part[0]) for p, part in zip(parameters, parts, strict=True)}

    return Estimation(
        start=lambda shares, signs: centre[:, None] * np.where(reversible[:, None], signs, 1),
        parameters=bounded,
        priors=lambda categories: [(mean, PLUGIN_PRIOR_SD) for mean in centre],
    )


def _bounded(parameter: Parameter, free: Array) -> Array:
    low, high = parameter.span
    if math.isfinite(low) and math.isfinite(high):
        share: Array = (1 + np.tanh(free / 2)) / 2
        return low + (high - low) * share
    return low + np.exp(free) if math.isfinite(low) else high - np.exp(free) if math.isfinite(high) else free


def _freed(parameter: Parameter, value: Array) -> Array:
    distances = [np.log(np.maximum(abs(value - bound), 0.05)) for bound in parameter.span if math.isfinite(bound)]
    return distances[0] - distances[1] if len(distances) == 2 else distances[0] if distances else value

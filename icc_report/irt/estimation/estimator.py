"""Marginal maximum likelihood for one scale: accelerated EM, then standard errors from the observed information."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.hooks import Model
from icc_report.core.response_data import NOT_GIVEN, Scores
from icc_report.irt.estimation.accelerate import fixed_point
from icc_report.irt.estimation.item_sets import ItemSet
from icc_report.irt.estimation.missing_information import missing_information
from icc_report.irt.estimation.posterior import Expected, Patterns
from icc_report.support.errors import IccReportError

CYCLES = 600
QUICK_CYCLES = 25  # after these, it may be the rounding of single precision that keeps the values moving
RUNAWAY = 60  # no free value of a real item is this large, nor has an error this large
STARTING_SAMPLE = 3000
SMALLEST_SD = 0.05


class UnconvergedError(IccReportError):
    """The estimates of these items did not settle. With none, it is the population's SD."""

    def __init__(self, items: Sequence[int]) -> None:
        self.items = list(dict.fromkeys(items))


class Fit(NamedTuple):
    parameters: list[dict[str, Any]]
    errors: list[dict[str, Any]]
    log_likelihood: float
    sd: float | None  # None if the slopes set the unit


class Estimator:
    """The estimate is one vector: each group's free values, then the log of the SD if no model has a slope."""

    def __init__(self, columns: Sequence[Scores], models: Sequence[Model], priors: bool = False) -> None:
        members: dict[tuple[str, int], list[int]] = {}
        for item, (column, model) in enumerate(zip(columns, models, strict=True)):
            members.setdefault((model.name, int(column.max()) + 1), []).append(item)
        self.groups = [ItemSet(models[items[0]], count, len(items), priors) for (_, count), items in members.items()]
        self.order = [item for items in members.values() for item in items]
        self.patterns = Patterns(
            [columns[item] for item in self.order], [g.categories for g in self.groups for _ in range(g.size)]
        )
        self.cycles = itertools.count()
        self.free_sd = not any(p.slope or p.name == "a" for g in self.groups for p in g.model.free.values())
        self.firsts = np.cumsum([0, *(group.size for group in self.groups)])
        self.owners = np.concatenate(
            [np.tile(np.arange(g.size) + at, g.width) for g, at in zip(self.groups, self.firsts, strict=False)]
        )

    def split(self, estimate: Array) -> tuple[list[Array], Array]:
        """Each group's free values, and the nodes."""
        *parts, rest = np.split(estimate, np.cumsum([group.width * group.size for group in self.groups]))
        sd = np.exp(rest[0]) if self.free_sd else 1
        return [part.reshape(g.width, g.size) for g, part in zip(self.groups, parts, strict=True)], sd * self.patterns.z

    def log_p(self, estimate: Array) -> Array:
        free, theta = self.split(estimate)
        tables = (g.log_p(values, theta).transpose(1, 0, 2) for g, values in zip(self.groups, free, strict=True))
        return np.vstack([table.reshape(-1, len(theta)) for table in tables])

    def counts(self, expected: Expected) -> list[Array]:
        parts = np.split(expected.counts, self.patterns.starts[self.firsts[1:-1]])
        return [p.reshape(g.size, g.categories, -1).transpose(1, 0, 2) for g, p in zip(self.groups, parts, strict=True)]

    def start(self) -> Array:
        every = max(len(self.patterns.weights) // STARTING_SAMPLE, 1)
        scores, weights = self.patterns.scores[:, ::every], self.patterns.weights[::every]
        given = (scores != NOT_GIVEN) * weights
        centred = (scores - (scores * given).sum(axis=1, keepdims=True) / given.sum(axis=1, keepdims=True).clip(1)) * (
            given > 0
        )
        signs = np.where((centred * (centred.sum(axis=0) - centred)) @ weights < 0, -1.0, 1.0)
        values = []
        for group, first in zip(self.groups, self.firsts, strict=False):
            own = slice(first, first + group.size)
            counts = np.array([(scores[own] == k) @ weights for k in range(group.categories)]) + 0.5
            values.append(np.asarray(group.estimation.start(counts / counts.sum(axis=0), signs[own]), float).ravel())
        return np.concatenate([*values, [0.0] * self.free_sd])

    def update(self, estimate: Array) -> tuple[Array, float]:
        if not np.isfinite(log_p := self.log_p(estimate)).all():
            return estimate * np.nan, -np.inf
        free, theta = self.split(estimate)
        expected = self.patterns.expect(log_p, np.float64 if next(self.cycles) > QUICK_CYCLES else None)
        improved = [
            g.improve(v, theta, c).ravel() for g, v, c in zip(self.groups, free, self.counts(expected), strict=True)
        ]
        sd = max(np.sqrt(np.average(theta**2, weights=expected.people)), SMALLEST_SD)
        objective = expected.log_likelihood + sum(g.log_prior(v).sum() for g, v in zip(self.groups, free, strict=True))
        return np.concatenate([*improved, [np.log(sd)] * self.free_sd]), objective

    def maximize(self) -> Array:
        estimate, moving = fixed_point(self.update, self.start(), CYCLES)
        if self.free_sd and estimate[-1] < np.log(2 * SMALLEST_SD):
            raise UnconvergedError([])
        self.refuse(np.where(abs(estimate) < RUNAWAY, moving, np.inf))
        return estimate

    def refuse(self, trouble: Array) -> None:
        if trouble.any():
            worst = np.argsort(-trouble[: len(self.owners)], kind="stable")
            raise UnconvergedError([self.order[self.owners[at]] for at in worst if not trouble[at] < trouble.max() / 3])

    def covariance(self, estimate: Array, log_p: Array, expected: Expected) -> Array:
        free, theta = self.split(estimate)
        information = np.zeros((len(estimate), len(estimate)))
        scores: list[tuple[int | None, Array]] = []
        for group, first, values, counts in zip(self.groups, self.firsts, free, self.counts(expected), strict=False):
            places = _places(len(scores), group)
            information[places] = group.complete_information(values, theta, counts)
            scores += [(first + i, each[:, i]) for each in group.scores(values, theta) for i in range(group.size)]
        if self.free_sd:
            scores.append((None, self.patterns.z[None] ** 2 - 1))
            information[-1, -1] = 2 * expected.people @ self.patterns.z**2
        sizes, directions = np.linalg.eigh(information - missing_information(self.patterns, log_p, scores))
        self.refuse((directions[:, sizes < RUNAWAY**-2] ** 2).sum(axis=1))
        covariance: Array = directions / sizes @ directions.T
        return covariance

    def fit(self) -> Fit:
        estimate = self.maximize()
        expected = self.patterns.expect(log_p := self.log_p(estimate), np.float64)
        covariance = self.covariance(estimate, log_p, expected)
        found, at = [], 0
        for group, values in zip(self.groups, self.split(estimate)[0], strict=True):
            parameters, errors = group.parameters(values), group.errors(values, covariance[_places(at, group)])
            at += values.size
            found += [
                (
                    {name: v[..., i, 0].tolist() for name, v in parameters.items()},
                    {name: v[..., i].tolist() for name, v in errors.items()},
                )
                for i in range(group.size)
            ]
        in_order = [found[place] for place in np.argsort(self.order)]
        sd = float(np.exp(estimate[-1])) if self.free_sd else None
        return Fit([pair[0] for pair in in_order], [pair[1] for pair in in_order], expected.log_likelihood, sd)


def _places(first: int, group: ItemSet) -> tuple[Any, Any]:
    """Where each item's (width, width) block lies in a matrix over the whole estimate."""
    own = first + np.arange(group.size)[:, None] + group.size * np.arange(group.width)
    return own[:, :, None], own[:, None, :]

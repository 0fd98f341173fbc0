"""Marginal maximum likelihood for one scale: accelerated EM, then standard errors from the observed information."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.plugins.hooks import Model
from icc_report.core.responses.data import Scores
from icc_report.core.scales import Population
from icc_report.irt.batch import expected_score
from icc_report.irt.directions import directions, standardized_scores
from icc_report.irt.estimation import common_slope
from icc_report.irt.estimation.accelerate import TOLERANCE, fixed_point
from icc_report.irt.estimation.item_sets import ItemSet, Prior, log_of
from icc_report.irt.estimation.missing_information import ScoreFunction, missing_information, symmetric
from icc_report.irt.estimation.moves import Move, to_the_anchors, to_the_standard
from icc_report.irt.estimation.populations import SMALLEST_SD, PopulationPart
from icc_report.irt.estimation.posterior import SHORT_TEST, Expected, Patterns
from icc_report.support.errors import IccReportError

CYCLES = 600
QUICK_CYCLES = 25  # after these, it may be the rounding of single precision that keeps the values moving
RUNAWAY = 60  # no free value of a real item is this large, nor has an error this large
STARTING_SAMPLE = 3000  # patterns enough for starting values
MANY_VALUES = 1000  # from here, eigenvalues take longer to find than SciPy to load
NOBODY = 1e-12  # people; a node with fewer has no effect on the M-step
LARGEST_SET = 500  # items; the tables of a larger set would not fit in the processor's cache
BLAME_RATIO = 3  # the items within this factor of the worst one are named with it


class UnconvergedError(IccReportError):
    """The estimates of these items did not settle. With none, it is the population's."""

    def __init__(self, items: Sequence[int]) -> None:
        self.items = list(dict.fromkeys(items))


class Fit(NamedTuple):
    parameters: list[dict[str, Any]]
    errors: list[dict[str, Any]]
    log_likelihood: float
    population: Population
    free_values: int
    booklets: list[Population]  # if each has its own
    is_large: bool = False  # so that its standard errors are approximate


class FixedItems(NamedTuple):
    """Items whose curves are known. They place the people, and have no part in the estimate."""

    columns: Sequence[Scores]
    curves_at: Callable[[Array], list[Array]]  # each one's (categories, nodes)

    def oriented(self, signs: Array) -> Array:
        """Which way each item points, turned over if that is against the curves of these, which come last."""
        rises = [np.sign(np.diff(expected_score(curves))[0]) for curves in self.curves_at(np.array([-1.0, 1.0]))]
        return -signs if signs[len(signs) - len(rises) :] @ rises < 0 else signs


NO_FIXED_ITEMS = FixedItems((), lambda theta: [])


class Pool(NamedTuple):
    """Slopes that are drawn together."""

    places: list[int]  # in the estimate
    strengths: Array


class Estimator:
    """The estimate is one vector: each item set's free values, then the population's.

    Inside, items are numbered set by set, with the fixed ones last. `order` has the caller's number for each.
    """

    patterns_type = Patterns
    tolerance = TOLERANCE

    def __init__(
        self,
        columns: Sequence[Scores],
        models: Sequence[Model],
        priors: Array,
        shrinkage: Array,
        population: PopulationPart,
        fixed: FixedItems = NO_FIXED_ITEMS,
    ) -> None:
        """For each item, from 0 to 1: how far its priors count, and how far its slope is drawn to the others."""
        self.item_sets: list[ItemSet] = []
        self.first_items: list[int] = []  # of each set
        self.order: list[int] = []
        self.item_of_value: list[int] = []  # the caller's number, for each free value of the estimate
        categories: list[int] = []
        for items in _sets_of_like_items(columns, models):
            count = int(columns[items[0]].max()) + 1
            item_set = ItemSet(models[items[0]], count, priors[items])
            self.item_sets.append(item_set)
            self.first_items.append(len(self.order))
            self.order += items
            self.item_of_value += items * item_set.width
            categories += [count] * len(items)

        categories += [len(curves) for curves in fixed.curves_at(np.zeros(1))]
        in_order = [*(columns[item] for item in self.order), *fixed.columns, *population.columns]
        self.patterns = self.patterns_type(in_order, [*categories, *population.categories], only_sums=True)
        self.population, self.fixed = population, fixed
        self.of_population = slice(len(self.item_of_value), None)  # its place in the estimate
        self.cycles = itertools.count()
        self.pools = _pools(self.item_of_value, models, shrinkage)

    def split(self, estimate: Array) -> list[Array]:
        """Each item set's free values."""
        free, start = [], 0
        for item_set in self.item_sets:
            end = start + item_set.width * item_set.size
            free.append(estimate[start:end].reshape(item_set.width, item_set.size))
            start = end
        return free

    def join(self, free: Sequence[Array], of_population: Array) -> Array:
        return np.concatenate([*(values.ravel() for values in free), of_population])

    def population_at(self, estimate: Array) -> Population:
        return self.population.at(estimate[self.of_population])

    def nodes(self, estimate: Array) -> Array:
        return self.population_at(estimate).theta(self.patterns.z)

    def log_p(self, estimate: Array) -> Array:
        """A row for each category of each item, and a column for each node."""
        free, theta = self.split(estimate), self.nodes(estimate)
        tables = []
        for item_set, values in zip(self.item_sets, free, strict=True):
            by_item = item_set.log_p(values, theta).transpose(1, 0, 2)
            tables.append(by_item.reshape(-1, len(theta)))
        tables += [log_of(curves) for curves in self.fixed.curves_at(theta)]
        return np.vstack([*tables, self.population.log_ratios(estimate[self.of_population], self.patterns.z)])

    def counts(self, expected: Expected) -> list[Array]:
        """Each item set's expected counts: (categories, items, nodes)."""
        parts = np.split(expected.counts, self.patterns.starts[[*self.first_items, len(self.order)]])[1:-1]
        return [
            part.reshape(item_set.size, item_set.categories, -1).transpose(1, 0, 2)
            for item_set, part in zip(self.item_sets, parts, strict=True)
        ]

    def start(self) -> Array:
        """Starting values, from each score's share and the way that each item points."""
        every = max(len(self.patterns.weights) // STARTING_SAMPLE, 1)
        items = len(self.order) + len(self.fixed.columns)
        scores, weights = self.patterns.scores[:items, ::every], self.patterns.weights[::every]
        signs = self.fixed.oriented(directions(standardized_scores(scores, weights), weights))
        free = []
        for item_set, first in zip(self.item_sets, self.first_items, strict=True):
            own = slice(first, first + item_set.size)
            counts = np.array([(scores[own] == k) @ weights for k in range(item_set.categories)])
            counts += 0.5  # so that no share is 0
            shares = counts / counts.sum(axis=0)
            free.append(np.asarray(item_set.estimation.start(shares, signs[own]), float))
        return self.join(free, self.population.start())

    def pulls(self, estimate: Array) -> tuple[list[Prior], float]:
        """What the common slopes add to each item set's prior in this cycle, and their log density."""
        centres, precisions, log_density = np.zeros_like(estimate), np.zeros_like(estimate), 0.0
        for places, strengths in self.pools:
            centres[places], precisions[places], own = common_slope.pull(estimate[places], strengths)
            log_density += own
        return list(map(Prior, self.split(centres), self.split(precisions))), log_density

    def update(self, estimate: Array) -> tuple[Array, float]:
        """One cycle of EM: the next estimate, and the log posterior at this one."""
        log_p = self.log_p(estimate)
        if not np.isfinite(log_p).all():
            return np.full_like(estimate, np.nan), -np.inf
        precision = np.float64 if next(self.cycles) > QUICK_CYCLES else None
        expected = self.patterns.expect(log_p, precision)
        free, population, z = self.split(estimate), self.population_at(estimate), self.patterns.z
        if self.moves_the_people():
            z = z + self.move(estimate, expected).change() / population.sd
        theta = population.theta(z)
        occupied = abs(expected.people) > NOBODY
        pulls, log_prior = self.pulls(estimate)
        improved = []
        for item_set, values, counts, pull in zip(self.item_sets, free, self.counts(expected), pulls, strict=True):
            improved.append(
                item_set.improve(values, theta[occupied], counts[..., occupied], item_set.prior.times(pull))
            )
            log_prior += item_set.prior.log_density(values).sum()
        own = estimate[self.of_population]
        log_posterior = expected.log_likelihood + log_prior + self.population.log_prior(own)
        return self.join(improved, self.population.improve(own, z, expected)), log_posterior

    def moves_the_people(self) -> bool:
        """Return whether each cycle moves the people. Not so for a named model on a short test, to agree with mirt."""
        return bool(self.pools) or self.patterns.points > SHORT_TEST

    def move(self, estimate: Array, expected: Expected) -> Move:
        """Return the move to the scale's origin and unit. An item with a fixed slope could not follow a stretch."""
        theta, may_stretch = self.nodes(estimate), all(each.model.has_slope for each in self.item_sets)
        if not self.fixed.columns:
            return to_the_standard(theta, expected.people, may_stretch)
        starts = self.patterns.starts[len(self.order) :][: len(self.fixed.columns) + 1]
        counts = np.split(expected.counts, starts)[1:-1]
        return to_the_anchors(theta, expected.people, may_stretch, counts, self.fixed.curves_at)

    def maximize(self) -> Array:
        estimate, moving = fixed_point(self.update, self.start(), CYCLES, self.tolerance)
        if self.population_at(estimate).sd < 2 * SMALLEST_SD:
            raise UnconvergedError([])
        self.refuse(np.where(abs(estimate) < RUNAWAY, moving, np.inf))
        return estimate

    def refuse(self, trouble: Array) -> None:
        """Stop if any free value has `trouble` above 0, and name the items with the most."""
        if not trouble.any():
            return
        worst_first = np.argsort(-trouble[: len(self.item_of_value)], kind="stable")
        is_minor = trouble < trouble.max() / BLAME_RATIO
        raise UnconvergedError([self.item_of_value[at] for at in worst_first if not is_minor[at]])

    def observed_information(self, estimate: Array, log_p: Array, expected: Expected) -> Array:
        """What there would be if θ were known, less what is lost because it is not."""
        free, theta = self.split(estimate), self.nodes(estimate)
        complete = np.zeros((len(estimate), len(estimate)))
        score_functions: list[ScoreFunction] = []
        by_set = zip(self.item_sets, self.first_items, free, self.counts(expected), strict=True)
        for item_set, first, values, counts in by_set:
            complete[_blocks(len(score_functions), item_set)] = item_set.complete_information(values, theta, counts)
            for derivatives in item_set.score_functions(values, theta):
                score_functions += [(first + item, derivatives[:, item]) for item in range(item_set.size)]
        own, z = self.of_population, self.patterns.z
        score_functions += self.population.score_functions(estimate[own], z)
        complete[own, own] = self.population.complete_information(estimate[own], z, expected)
        for places, strengths in self.pools:
            precisions = common_slope.pull(estimate[places], strengths).precisions
            complete[np.ix_(places, places)] += common_slope.information(precisions)
        return complete - missing_information(self.patterns, log_p, score_functions)

    def inverse(self, information: Array) -> Array:
        """Return the inverse, by eigenvalues: those near 0 show which values the data do not determine."""
        if len(information) >= MANY_VALUES and (inverse := _quick_inverse(information)) is not None:
            return inverse
        eigenvalues, eigenvectors = np.linalg.eigh(information)
        undetermined = eigenvectors[:, eigenvalues < RUNAWAY**-2]
        self.refuse((undetermined**2).sum(axis=1))
        covariance: Array = eigenvectors / eigenvalues @ eigenvectors.T
        return covariance

    def covariances(self, estimate: Array, log_p: Array, expected: Expected) -> list[Array]:
        """Return each item set's covariances of free values: (items, width, width)."""
        covariance = self.inverse(self.observed_information(estimate, log_p, expected))
        first_values = np.cumsum([0, *(each.width * each.size for each in self.item_sets)])[:-1]
        return [covariance[_blocks(first, each)] for first, each in zip(first_values, self.item_sets, strict=True)]

    def fit(self) -> Fit:
        estimate = self.maximize()
        log_p = self.log_p(estimate)
        expected = self.patterns.expect(log_p, np.float64)
        covariances = self.covariances(estimate, log_p, expected)

        parameters, errors = [], []
        for item_set, values, covariance in zip(self.item_sets, self.split(estimate), covariances, strict=True):
            writable = item_set.not_quite_flat(values)
            set_parameters = item_set.parameters(writable)
            set_errors = item_set.errors(writable, covariance)
            for item in range(item_set.size):
                parameters.append({name: value[..., item, 0].tolist() for name, value in set_parameters.items()})
                errors.append({name: error[..., item].tolist() for name, error in set_errors.items()})

        as_given = np.argsort(self.order)
        parameters, errors = [parameters[at] for at in as_given], [errors[at] for at in as_given]
        booklets = self.population.of_booklets(estimate[self.of_population])
        return Fit(parameters, errors, expected.log_likelihood, self.population_at(estimate), len(estimate), booklets)


def _sets_of_like_items(columns: Sequence[Scores], models: Sequence[Model]) -> Iterator[list[int]]:
    """Yield the items' numbers in sets that have one model and one number of categories."""
    members: dict[tuple[str, int], list[int]] = {}
    for item, (column, model) in enumerate(zip(columns, models, strict=True)):
        members.setdefault((model.name, int(column.max())), []).append(item)
    for items in members.values():
        for start in range(0, len(items), LARGEST_SET):
            yield items[start : start + LARGEST_SET]


def _quick_inverse(information: Array) -> Array | None:
    """By Cholesky's factor, in a tenth of the time. None if there may be an eigenvalue near 0."""
    from scipy.linalg.lapack import dpotrf, dpotri

    factor, failed = dpotrf(information.T)  # LAPACK reads by column
    if failed:
        return None
    upper, _ = dpotri(factor, overwrite_c=True)
    inverse = symmetric(upper)
    return inverse if np.linalg.norm(inverse) < RUNAWAY**2 else None  # no eigenvalue is above the norm


def _pools(item_of_value: Sequence[int], models: Sequence[Model], shrinkage: Array) -> list[Pool]:
    """One for each model, as slopes of different models are not alike. A slope is its item's first free value."""
    items, first_values = np.unique(item_of_value, return_index=True)
    members: dict[str, list[int]] = {}
    for item in items:
        estimation = models[item].estimation
        if estimation and estimation.slope_first:
            members.setdefault(models[item].name, []).append(item)
    return [Pool(first_values[some].tolist(), shrinkage[some]) for some in members.values() if shrinkage[some].any()]


def _blocks(first_value: int, item_set: ItemSet) -> tuple[Any, Any]:
    """Where each item's (width, width) block lies in a matrix over the whole estimate."""
    own = first_value + np.arange(item_set.size)[:, None] + item_set.size * np.arange(item_set.width)
    return own[:, :, None], own[:, None, :]

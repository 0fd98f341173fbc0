"""This module fits one scale by marginal maximum likelihood.

Accelerated EM finds the estimates, and the observed information gives their standard errors.
"""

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
from icc_report.irt.estimation.acceleration import TOLERANCE, fixed_point
from icc_report.irt.estimation.item_sets import ItemSet, NormalPrior, clipped_log
from icc_report.irt.estimation.missing_information import ScoreFunction, missing_information, symmetric
from icc_report.irt.estimation.parameter_expansion import Rescaling, rescaling_to_anchors, rescaling_to_standard
from icc_report.irt.estimation.populations import SMALLEST_SD, PopulationPart
from icc_report.irt.estimation.posterior import SHORT_TEST, ExpectedCounts, Patterns
from icc_report.support.errors import IccReportError

CYCLES = 600
QUICK_CYCLES = 25  # after this many cycles, use double precision, in case rounding prevents convergence
DIVERGED = 60  # a free value or a standard error this large shows that the fit has diverged
STARTING_SAMPLE = 3000  # about this many response patterns are enough for starting values
MANY_VALUES = 1000  # with this many free values, finding eigenvalues takes longer than importing SciPy
NEGLIGIBLE_COUNT = 1e-12  # the M-step skips a node whose expected number of people is smaller
LARGEST_SET = 500  # items; the tables of a larger set would not fit in the processor's cache
NAMING_RATIO = 3  # an error names every item whose problem is within this factor of the worst


class UnconvergedError(IccReportError):
    """The estimates did not converge.

    `items` has the indices of the items whose estimates are unstable. If it is empty, the population's mean or SD is
    unstable.
    """

    def __init__(self, items: Sequence[int]) -> None:
        self.items = list(dict.fromkeys(items))


class Fit(NamedTuple):
    """The estimates for one scale. `parameters` and `errors` have an entry for each item, in the caller's order."""

    parameters: list[dict[str, Any]]
    errors: list[dict[str, Any]]  # standard errors
    log_likelihood: float
    population: Population
    free_values: int  # how many were estimated
    booklets: list[Population]  # empty unless each booklet has its own population
    is_large: bool = False  # if true, the standard errors are approximate


class FixedItems(NamedTuple):
    """Items whose parameters are known, such as anchors. They inform the posteriors, and are not estimated."""

    columns: Sequence[Scores]
    curves_at: Callable[[Array], list[Array]]  # from θ to each item's probabilities: shape (categories, nodes)

    def oriented(self, signs: Array) -> Array:
        """Return `signs`, or `-signs` if the fixed items' signs mostly disagree with whether their curves rise or fall.

        `signs` has 1 or -1 for every item, with the fixed items last.
        """
        rises = [np.sign(np.diff(expected_score(curves))[0]) for curves in self.curves_at(np.array([-1.0, 1.0]))]
        return -signs if signs[len(signs) - len(rises) :] @ rises < 0 else signs


NO_FIXED_ITEMS = FixedItems((), lambda theta: [])


class SlopePool(NamedTuple):
    """A group of slopes that are shrunk towards one common value."""

    indices: list[int]  # of the slopes in the estimate
    strengths: Array  # the weight of each slope's prior, from 0 to 1


class Estimator:
    """The EM algorithm for one scale.

    `estimate` is always one vector, with the free values of each `ItemSet` and then those of the population. Inside
    this class, items are numbered set by set, and the fixed items come last. `order` has the caller's index of each
    estimated item.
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
        """Group the items into sets, and prepare the response patterns.

        `columns`, `models`, `priors` and `shrinkage` have one entry for each item. `priors` is the weight of the
        model's priors, and `shrinkage` the weight of the prior that pulls the slope towards the common slope. Both are
        from 0 to 1.
        """
        self.item_sets: list[ItemSet] = []
        self.first_items: list[int] = []  # the number of each set's first item
        self.order: list[int] = []
        self.item_of_value: list[int] = []  # for each free value of an item, the caller's index of that item
        categories: list[int] = []
        for items in _group_items(columns, models):
            count = int(columns[items[0]].max()) + 1
            item_set = ItemSet(models[items[0]], count, priors[items])
            self.item_sets.append(item_set)
            self.first_items.append(len(self.order))
            self.order += items
            self.item_of_value += items * item_set.values_per_item
            categories += [count] * len(items)

        categories += [len(curves) for curves in fixed.curves_at(np.zeros(1))]
        in_order = [*(columns[item] for item in self.order), *fixed.columns, *population.columns]
        self.patterns = self.patterns_type(in_order, [*categories, *population.categories], only_sums=True)
        self.population, self.fixed = population, fixed
        self.of_population = slice(len(self.item_of_value), None)  # the population's part of the estimate
        self.cycles = itertools.count()
        self.pools = _pools(self.item_of_value, models, shrinkage)

    def split(self, estimate: Array) -> list[Array]:
        """Return each item set's part of the estimate, with shape (values per item, items)."""
        free, start = [], 0
        for item_set in self.item_sets:
            end = start + item_set.values_per_item * item_set.size
            free.append(estimate[start:end].reshape(item_set.values_per_item, item_set.size))
            start = end
        return free

    def join(self, free: Sequence[Array], of_population: Array) -> Array:
        """Return one estimate from the item sets' free values and the population's. This reverses `split`."""
        return np.concatenate([*(values.ravel() for values in free), of_population])

    def population_at(self, estimate: Array) -> Population:
        """Return the population's mean and SD according to the estimate."""
        return self.population.at(estimate[self.of_population])

    def nodes(self, estimate: Array) -> Array:
        """Return the quadrature nodes as values of θ."""
        return self.population_at(estimate).theta(self.patterns.z)

    def log_p(self, estimate: Array) -> Array:
        """Return the log probability of every score at every node: shape (categories of all items, nodes)."""
        free, theta = self.split(estimate), self.nodes(estimate)
        tables = []
        for item_set, values in zip(self.item_sets, free, strict=True):
            by_item = item_set.log_p(values, theta).transpose(1, 0, 2)
            tables.append(by_item.reshape(-1, len(theta)))
        tables += [clipped_log(curves) for curves in self.fixed.curves_at(theta)]
        return np.vstack([*tables, self.population.log_ratios(estimate[self.of_population], self.patterns.z)])

    def counts(self, expected: ExpectedCounts) -> list[Array]:
        """Return each item set's expected counts, with shape (categories, items, nodes)."""
        parts = np.split(expected.counts, self.patterns.starts[[*self.first_items, len(self.order)]])[1:-1]
        return [
            part.reshape(item_set.size, item_set.categories, -1).transpose(1, 0, 2)
            for item_set, part in zip(self.item_sets, parts, strict=True)
        ]

    def start(self) -> Array:
        """Return starting values, from the share of people with each score and whether each item seems reversed."""
        stride = max(len(self.patterns.weights) // STARTING_SAMPLE, 1)
        items = len(self.order) + len(self.fixed.columns)
        scores, weights = self.patterns.scores[:items, ::stride], self.patterns.weights[::stride]
        signs = self.fixed.oriented(directions(standardized_scores(scores, weights), weights))
        free = []
        for item_set, first in zip(self.item_sets, self.first_items, strict=True):
            rows = slice(first, first + item_set.size)
            counts = np.array([(scores[rows] == k) @ weights for k in range(item_set.categories)])
            counts += 0.5  # so that no share is 0
            shares = counts / counts.sum(axis=0)
            free.append(np.asarray(item_set.estimation.start(shares, signs[rows]), float))
        return self.join(free, self.population.start())

    def slope_priors(self, estimate: Array) -> tuple[list[NormalPrior], float]:
        """Return each item set's shrinkage prior on its slopes in this cycle, and the priors' total log density."""
        centres, precisions, log_density = np.zeros_like(estimate), np.zeros_like(estimate), 0.0
        for indices, strengths in self.pools:
            prior = common_slope.normal_approximation(estimate[indices], strengths)
            centres[indices], precisions[indices] = prior.centre, prior.precisions
            log_density += prior.log_density
        return list(map(NormalPrior, self.split(centres), self.split(precisions))), log_density

    def update(self, estimate: Array) -> tuple[Array, float]:
        """Run one cycle of EM. Return the next estimate, and the log posterior at the given estimate."""
        log_p = self.log_p(estimate)
        if not np.isfinite(log_p).all():
            return np.full_like(estimate, np.nan), -np.inf
        precision = np.float64 if next(self.cycles) > QUICK_CYCLES else None
        expected = self.patterns.e_step(log_p, precision)
        free, population, z = self.split(estimate), self.population_at(estimate), self.patterns.z
        if self.uses_parameter_expansion():
            z = z + self.rescaling(estimate, expected).change() / population.sd
        theta = population.theta(z)
        occupied = abs(expected.people) > NEGLIGIBLE_COUNT
        slope_priors, log_prior = self.slope_priors(estimate)
        improved = []
        by_set = zip(self.item_sets, free, self.counts(expected), slope_priors, strict=True)
        for item_set, values, counts, slope_prior in by_set:
            prior = item_set.prior.times(slope_prior)
            improved.append(item_set.m_step(values, theta[occupied], counts[..., occupied], prior))
            log_prior += item_set.prior.log_density(values).sum()
        population_values = estimate[self.of_population]
        log_posterior = expected.log_likelihood + log_prior + self.population.log_prior(population_values)
        return self.join(improved, self.population.m_step(population_values, z, expected)), log_posterior

    def uses_parameter_expansion(self) -> bool:
        """Return whether each cycle rescales θ, as `parameter_expansion` describes.

        A short test without shrinkage is not rescaled, so that its estimates agree with those of R's mirt.
        """
        return bool(self.pools) or self.patterns.mean_maximum_score > SHORT_TEST

    def rescaling(self, estimate: Array, expected: ExpectedCounts) -> Rescaling:
        """Return the linear change of θ that gives mean 0 and SD 1 or, with fixed items, fits their curves better.

        If any model has a fixed slope, θ is only shifted, because such an item cannot follow a change of unit.
        """
        theta, may_stretch = self.nodes(estimate), all(each.model.has_slope for each in self.item_sets)
        if not self.fixed.columns:
            return rescaling_to_standard(theta, expected.people, may_stretch)
        starts = self.patterns.starts[len(self.order) :][: len(self.fixed.columns) + 1]
        counts = np.split(expected.counts, starts)[1:-1]
        return rescaling_to_anchors(theta, expected.people, may_stretch, counts, self.fixed.curves_at)

    def maximize(self) -> Array:
        """Run EM to convergence and return the estimate, or raise UnconvergedError."""
        estimate, changes = fixed_point(self.update, self.start(), CYCLES, self.tolerance)
        if self.population_at(estimate).sd < 2 * SMALLEST_SD:
            raise UnconvergedError([])
        self.raise_if_unconverged(np.where(abs(estimate) < DIVERGED, changes, np.inf))
        return estimate

    def raise_if_unconverged(self, problem_sizes: Array) -> None:
        """Raise UnconvergedError, naming the worst items, if `problem_sizes` is above 0 for any free value."""
        if not problem_sizes.any():
            return
        worst_first = np.argsort(-problem_sizes[: len(self.item_of_value)], kind="stable")
        is_minor = problem_sizes < problem_sizes.max() / NAMING_RATIO
        raise UnconvergedError([self.item_of_value[index] for index in worst_first if not is_minor[index]])

    def observed_information(self, estimate: Array, log_p: Array, expected: ExpectedCounts) -> Array:
        """Return the observed information, with shape (free values, free values).

        It is the complete-data information, which there would be if θ were known, minus the missing information
        (Louis, 1982).
        """
        free, theta = self.split(estimate), self.nodes(estimate)
        complete = np.zeros((len(estimate), len(estimate)))
        score_functions: list[ScoreFunction] = []
        by_set = zip(self.item_sets, self.first_items, free, self.counts(expected), strict=True)
        for item_set, first, values, counts in by_set:
            blocks = _block_indices(len(score_functions), item_set)
            complete[blocks] = item_set.complete_information(values, theta, counts)
            for derivatives in item_set.score_functions(values, theta):
                score_functions += [(first + item, derivatives[:, item]) for item in range(item_set.size)]
        part, z = self.of_population, self.patterns.z
        score_functions += self.population.score_functions(estimate[part], z)
        complete[part, part] = self.population.complete_information(estimate[part], z, expected)
        for indices, strengths in self.pools:
            precisions = common_slope.normal_approximation(estimate[indices], strengths).precisions
            complete[np.ix_(indices, indices)] += common_slope.information(precisions)
        return complete - missing_information(self.patterns, log_p, score_functions)

    def inverse(self, information: Array) -> Array:
        """Return the inverse of the information matrix, which is the covariance matrix of the estimate.

        An eigenvalue near 0 shows that the data do not determine some values, and raises UnconvergedError.
        """
        if len(information) >= MANY_VALUES and (inverse := _quick_inverse(information)) is not None:
            return inverse
        eigenvalues, eigenvectors = np.linalg.eigh(information)
        undetermined = eigenvectors[:, eigenvalues < DIVERGED**-2]
        self.raise_if_unconverged((undetermined**2).sum(axis=1))
        covariance: Array = eigenvectors / eigenvalues @ eigenvectors.T
        return covariance

    def covariances(self, estimate: Array, log_p: Array, expected: ExpectedCounts) -> list[Array]:
        """Return the covariances of each item's free values, set by set.

        Each array has shape (items, values per item, values per item).
        """
        covariance = self.inverse(self.observed_information(estimate, log_p, expected))
        first_values = np.cumsum([0, *(each.values_per_item * each.size for each in self.item_sets)])[:-1]
        return [
            covariance[_block_indices(first, each)] for first, each in zip(first_values, self.item_sets, strict=True)
        ]

    def fit(self) -> Fit:
        """Estimate the parameters and their standard errors."""
        estimate = self.maximize()
        log_p = self.log_p(estimate)
        expected = self.patterns.e_step(log_p, np.float64)
        covariances = self.covariances(estimate, log_p, expected)

        parameters, errors = [], []
        for item_set, values, covariance in zip(self.item_sets, self.split(estimate), covariances, strict=True):
            writable = item_set.with_nonzero_slopes(values)
            set_parameters = item_set.parameters(writable)
            set_errors = item_set.standard_errors(writable, covariance)
            for item in range(item_set.size):
                parameters.append({name: value[..., item, 0].tolist() for name, value in set_parameters.items()})
                errors.append({name: error[..., item].tolist() for name, error in set_errors.items()})

        callers_order = np.argsort(self.order)
        parameters, errors = [parameters[index] for index in callers_order], [errors[index] for index in callers_order]
        booklets = self.population.of_booklets(estimate[self.of_population])
        return Fit(parameters, errors, expected.log_likelihood, self.population_at(estimate), len(estimate), booklets)


def _group_items(columns: Sequence[Scores], models: Sequence[Model]) -> Iterator[list[int]]:
    """Yield the items' indices, in sets that have the same model and number of categories."""
    members: dict[tuple[str, int], list[int]] = {}
    for item, (column, model) in enumerate(zip(columns, models, strict=True)):
        members.setdefault((model.name, int(column.max())), []).append(item)
    for items in members.values():
        for start in range(0, len(items), LARGEST_SET):
            yield items[start : start + LARGEST_SET]


def _quick_inverse(information: Array) -> Array | None:
    """Return the inverse by Cholesky decomposition, or None if an eigenvalue may be near 0.

    This takes about a tenth of the time of finding the eigenvalues.
    """
    from scipy.linalg.lapack import dpotrf, dpotri

    factor, failed = dpotrf(information.T)  # LAPACK reads by column
    if failed:
        return None
    upper, _ = dpotri(factor, overwrite_c=True)
    inverse = symmetric(upper)
    return inverse if np.linalg.norm(inverse) < DIVERGED**2 else None  # no eigenvalue is above the norm


def _pools(item_of_value: Sequence[int], models: Sequence[Model], shrinkage: Array) -> list[SlopePool]:
    """Return a `SlopePool` for each model that has shrinkage, because slopes of different models are not comparable.

    An item's slope is its first free value.
    """
    items, first_values = np.unique(item_of_value, return_index=True)
    members: dict[str, list[int]] = {}
    for item in items:
        estimation = models[item].estimation
        if estimation and estimation.slope_first:
            members.setdefault(models[item].name, []).append(item)
    shrunk = [group for group in members.values() if shrinkage[group].any()]
    return [SlopePool(first_values[group].tolist(), shrinkage[group]) for group in shrunk]


def _block_indices(first_value: int, item_set: ItemSet) -> tuple[Any, Any]:
    """Return the row and column indices of each item's diagonal block in a matrix over the whole estimate."""
    indices = first_value + np.arange(item_set.size)[:, None] + item_set.size * np.arange(item_set.values_per_item)
    return indices[:, :, None], indices[:, None, :]

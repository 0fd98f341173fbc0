"""This module estimates the distribution of θ in a sample, with the item parameters fixed.

It also finds the items that fit their curves so badly that they would distort the people's posteriors. `scores` and
`curves_at` are as in `icc_report.irt.abilities`.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.evidence import is_very_long
from icc_report.core.grid import Array, normal_weights
from icc_report.core.responses.data import Scores
from icc_report.core.responses.sample import Subgroup
from icc_report.irt.abilities import CurvesAt
from icc_report.irt.batch import NEARLY_ZERO
from icc_report.irt.estimation.acceleration import fixed_point
from icc_report.irt.estimation.booklet_populations import BookletPopulations
from icc_report.irt.estimation.booklets import Booklets, gain_needed
from icc_report.irt.estimation.interpolation import InterpolatedPatterns, needs_interpolation
from icc_report.irt.estimation.populations import FreeMeanAndSd, PopulationPart
from icc_report.irt.estimation.posterior import SMALLEST_PROBABILITY, Patterns

LOWEST, HIGHEST = (-6, np.log(0.1)), (6, np.log(5))  # bounds on the sample's mean and log SD
CYCLES = 60
MISFIT_GAP = 0.08  # an item misfits if its root mean square gap from its curve exceeds chance by this much
USUAL_MAXIMUM_SCORE = 30  # up to this maximum total score, chance gives a gap of about 1 / √people
ROUNDS = 4  # of removing misfitting items and fitting again
ONE_POPULATION = FreeMeanAndSd(starting_sd=1)


class LatentDistribution(NamedTuple):
    """The distribution of θ in a sample, and each person's posterior. θ is in SDs of the bank's population."""

    mean: float
    sd: float
    nodes: Array
    weights: Array  # the share of people at each node
    subgroups: list[Subgroup]
    posterior: NDArray[Any]  # shape (people, nodes), from all the items
    trusted: list[bool]  # whether each item fits well enough to be used in judging the others
    trusted_posterior: NDArray[Any]  # the same as `posterior`, from the trusted items only


class _DistributionFit:
    """An EM fit of the sample's distribution of θ, from the items whose indices are in `items`.

    The sample's own mean and SD are estimated, so that the items do not seem to misfit in a strong or weak class.
    """

    def __init__(
        self, scores: Sequence[Scores], curves_at: CurvesAt, items: list[int], population: PopulationPart
    ) -> None:
        self.curves_at, self.items, self.population = curves_at, items, population
        categories = [len(p) for p in curves_at(np.zeros(1))]
        columns = [*(scores[index] for index in items), *population.columns]
        self.is_interpolated = needs_interpolation(scores)
        patterns_type = InterpolatedPatterns if self.is_interpolated else Patterns
        self.patterns = patterns_type(columns, [*(categories[index] for index in items), *population.categories])
        self.estimate, _ = fixed_point(self._update, population.start(), CYCLES)
        self.overall = population.at(self.estimate)

    def table(self, z: Array) -> Array:
        """Return these items' probabilities at `z`, with shape (categories of all items, nodes)."""
        curves = self.curves_at(z)
        return np.vstack([curves[index] for index in self.items]).clip(SMALLEST_PROBABILITY)

    def log_p(self, estimate: Array, z: Array) -> Array:
        """Return the log probabilities for the E-step, at nodes that are `z` SDs from the estimated mean."""
        of_items = np.log(self.table(self.population.at(estimate).theta(z)))
        return np.vstack([of_items, self.population.log_ratios(estimate, z)])

    def _update(self, estimate: Array) -> tuple[Array, float]:
        """Run one cycle of EM. Return the next estimate, and the log posterior at the given estimate."""
        estimate, z = _within_bounds(estimate), self.patterns.z
        expected = self.patterns.e_step(self.log_p(estimate, z))
        improved = self.population.m_step(estimate, z, expected)
        return _within_bounds(improved), expected.log_likelihood + self.population.log_prior(estimate)

    def log_likelihood(self) -> float:
        """Return the marginal log likelihood at the final estimate."""
        return self.patterns.e_step(self.log_p(self.estimate, self.patterns.z)).log_likelihood

    def worst_items(self) -> list[int]:
        """Return the indices of the items whose observed proportions are furthest from their curves, if any misfit.

        One bad item also makes the other items misfit, but by less than half as much. So an item is returned only if
        its gap is over half of the largest gap.
        """
        if self.is_interpolated:  # among so many items, one bad item hardly changes a posterior
            return []
        log_p = self.log_p(self.estimate, self.patterns.z)
        counts = self.patterns.e_step(log_p).counts
        # A longer test separates the people into more levels of θ. Each level has fewer people, and so more noise.
        by_chance = max(self.patterns.mean_maximum_score / USUAL_MAXIMUM_SCORE, 1) ** 0.25
        gaps = []
        for start, end in pairwise(self.patterns.starts[: len(self.items) + 1]):
            observed, curves = counts[start:end], np.exp(log_p[start:end])
            people = observed.sum(axis=0).clip(NEARLY_ZERO)
            mean_square = ((observed / people - curves) ** 2).sum(axis=0) @ people / people.sum() / 2
            gaps.append(np.sqrt(mean_square) - by_chance / np.sqrt(people.sum()))
        limit = max(MISFIT_GAP, max(gaps) / 2)
        return [item for item, gap in zip(self.items, gaps, strict=True) if gap > limit]

    def posterior(self, estimate: Array, z: Array) -> NDArray[Any]:
        """Return each person's posterior, with shape (people, nodes)."""
        return self.patterns.posterior(self.log_p(estimate, z), z)


def _within_bounds(estimate: Array) -> Array:
    """Return the estimate with its first two values, the mean and log SD of all people, held within their bounds."""
    return np.append(estimate[:2].clip(LOWEST, HIGHEST), estimate[2:])


def _fit_all_items(scores: Sequence[Scores], curves_at: CurvesAt, booklets: Booklets) -> _DistributionFit:
    """Fit the distribution from all the items.

    The booklets get their own means and SDs by the same rule as in a calibration.
    """
    items = list(range(len(scores)))
    single_group = _DistributionFit(scores, curves_at, items, ONE_POPULATION)
    needed = gain_needed(booklets, scores)
    if needed is None:
        return single_group
    multiple_group = _DistributionFit(scores, curves_at, items, BookletPopulations(ONE_POPULATION, booklets))
    return multiple_group if multiple_group.log_likelihood() - single_group.log_likelihood() > needed else single_group


def estimate_distribution(scores: Sequence[Scores], curves_at: CurvesAt, booklets: Booklets) -> LatentDistribution:
    """Return the sample's distribution of θ, and each person's posterior.

    The mean and SD are estimated without the items that misfit.
    """
    full_fit = _fit_all_items(scores, curves_at, booklets)
    people = len(scores[0])
    # With very few people at each node, many good items would seem to misfit.
    are_too_few = people < len(scores) and is_very_long(len(scores), people)
    trusted_fit = full_fit if are_too_few else _fit_trusted_items(full_fit, scores)
    estimate, z = trusted_fit.estimate, full_fit.patterns.z
    nodes = trusted_fit.overall.theta(z)
    posterior = full_fit.posterior(estimate, z)
    priors = normal_weights(z) * np.exp(full_fit.population.log_ratios(estimate, z))
    subgroups = [Subgroup(booklets.membership == index, prior / prior.sum()) for index, prior in enumerate(priors)]
    return LatentDistribution(
        mean=trusted_fit.overall.mean,
        sd=trusted_fit.overall.sd,
        nodes=nodes,
        weights=_mixture(subgroups) if subgroups else normal_weights(z),
        subgroups=subgroups,
        posterior=posterior,
        trusted=np.isin(full_fit.items, trusted_fit.items).tolist(),
        trusted_posterior=posterior if trusted_fit is full_fit else trusted_fit.posterior(estimate, z),
    )


def _mixture(subgroups: Sequence[Subgroup]) -> Array:
    """Return the share of all people at each node."""
    weights: Array = np.sum([each.people.mean() * each.weights for each in subgroups], axis=0)
    return weights


def misfitting_items(scores: Sequence[Scores], curves_at: CurvesAt, booklets: Booklets) -> list[int]:
    """Return the indices of the items that are not trusted.

    If too many items misfit for any to be removed, return the worst ones.
    """
    full_fit = _fit_all_items(scores, curves_at, booklets)
    trusted = _fit_trusted_items(full_fit, scores).items
    return [item for item in full_fit.items if item not in trusted] or full_fit.worst_items()


def _fit_trusted_items(full_fit: _DistributionFit, scores: Sequence[Scores]) -> _DistributionFit:
    """Return the fit after the misfitting items have been removed, the worst first.

    If half of the items or more would be removed, the bank as a whole is wrong, so the fit from all items is returned.
    """
    fit = full_fit
    for _ in range(ROUNDS):
        worst = set(fit.worst_items())
        if not worst:
            break
        kept = [item for item in fit.items if item not in worst]
        if len(kept) <= len(scores) / 2:
            return full_fit
        fit = _DistributionFit(scores, full_fit.curves_at, kept, full_fit.population)
    return fit

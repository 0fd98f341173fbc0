"""Where a sample's people are on θ, with the items' curves fixed."""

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
from icc_report.irt.estimation.accelerate import fixed_point
from icc_report.irt.estimation.booklet_populations import BookletPopulations
from icc_report.irt.estimation.booklets import Booklets, gain_needed
from icc_report.irt.estimation.interpolation import InterpolatedPatterns, needs_interpolation
from icc_report.irt.estimation.populations import FreeMeanAndSd, PopulationPart
from icc_report.irt.estimation.posterior import SMALLEST_PROBABILITY, Patterns

LOWEST, HIGHEST = (-6, np.log(0.1)), (6, np.log(5))  # of the sample's mean and log SD
CYCLES = 60
FAR_OFF = 0.08  # a gap from an item's curve, beyond chance, that would misplace people
USUAL_POINTS = 30  # up to this length, chance gives a gap of about 1 over the root of the number of people
ROUNDS = 4
ONE_POPULATION = FreeMeanAndSd(starting_sd=1)


class People(NamedTuple):
    """In SDs of the bank's population."""

    mean: float
    sd: float
    nodes: Array
    weights: Array  # the share of people at each node
    subgroups: list[Subgroup]
    posterior: NDArray[Any]  # (people, nodes)
    trusted: list[bool]  # whether each item is near enough to its curve to judge the others
    trusted_posterior: NDArray[Any]


class _Placing:
    """The people as some of the items place them. Their own mean and SD are estimated: an able class is no misfit."""

    def __init__(
        self, scores: Sequence[Scores], curves_at: CurvesAt, places: list[int], population: PopulationPart
    ) -> None:
        self.curves_at, self.places, self.population = curves_at, places, population
        categories = [len(p) for p in curves_at(np.zeros(1))]
        columns = [*(scores[at] for at in places), *population.columns]
        self.is_interpolated = needs_interpolation(scores)
        patterns_type = InterpolatedPatterns if self.is_interpolated else Patterns
        self.patterns = patterns_type(columns, [*(categories[at] for at in places), *population.categories])
        self.estimate, _ = fixed_point(self._update, population.start(), CYCLES)
        self.overall = population.at(self.estimate)

    def table(self, z: Array) -> Array:
        curves = self.curves_at(z)
        return np.vstack([curves[at] for at in self.places]).clip(SMALLEST_PROBABILITY)

    def log_p(self, estimate: Array, z: Array) -> Array:
        """Return the table for the E-step, at nodes that are `z` SDs from the estimate's mean."""
        of_items = np.log(self.table(self.population.at(estimate).theta(z)))
        return np.vstack([of_items, self.population.log_ratios(estimate, z)])

    def _update(self, estimate: Array) -> tuple[Array, float]:
        estimate, z = _within_bounds(estimate), self.patterns.z
        expected = self.patterns.expect(self.log_p(estimate, z))
        improved = self.population.improve(estimate, z, expected)
        return _within_bounds(improved), expected.log_likelihood + self.population.log_prior(estimate)

    def log_likelihood(self) -> float:
        return self.patterns.expect(self.log_p(self.estimate, self.patterns.z)).log_likelihood

    def worst_items(self) -> list[int]:
        """One bad item pulls the others off their curves too, but less than half as far."""
        if self.is_interpolated:  # among so many items, a bad one misplaces nobody
            return []
        log_p = self.log_p(self.estimate, self.patterns.z)
        counts = self.patterns.expect(log_p).counts
        # A longer test parts the people into more groups of θ, each with fewer people and so with more noise.
        by_chance = max(self.patterns.points / USUAL_POINTS, 1) ** 0.25
        gaps = []
        for start, end in pairwise(self.patterns.starts[: len(self.places) + 1]):
            observed, curves = counts[start:end], np.exp(log_p[start:end])
            people = observed.sum(axis=0).clip(NEARLY_ZERO)
            mean_square = ((observed / people - curves) ** 2).sum(axis=0) @ people / people.sum() / 2
            gaps.append(np.sqrt(mean_square) - by_chance / np.sqrt(people.sum()))
        limit = max(FAR_OFF, max(gaps) / 2)
        return [place for place, gap in zip(self.places, gaps, strict=True) if gap > limit]

    def posterior(self, estimate: Array, z: Array) -> NDArray[Any]:
        return self.patterns.posterior(self.log_p(estimate, z), z)


def _within_bounds(estimate: Array) -> Array:
    """Return the estimate with its first two values, the mean and log SD of all people, held within their bounds."""
    return np.append(estimate[:2].clip(LOWEST, HIGHEST), estimate[2:])


def _by_all_items(scores: Sequence[Scores], curves_at: CurvesAt, booklets: Booklets) -> _Placing:
    """Place the people by every item. The booklets get their own means and SDs by the same rule as in a calibration."""
    places = list(range(len(scores)))
    together = _Placing(scores, curves_at, places, ONE_POPULATION)
    needed = gain_needed(booklets, scores)
    if needed is None:
        return together
    apart = _Placing(scores, curves_at, places, BookletPopulations(ONE_POPULATION, booklets))
    return apart if apart.log_likelihood() - together.log_likelihood() > needed else together


def locate_people(scores: Sequence[Scores], curves_at: CurvesAt, booklets: Booklets) -> People:
    by_all = _by_all_items(scores, curves_at, booklets)
    people = len(scores[0])
    # With hardly two people at a node, many sound items would seem far from their curves.
    are_too_few = people < len(scores) and is_very_long(len(scores), people)
    by_trusted = by_all if are_too_few else _without_bad_items(by_all, scores)
    estimate, z = by_trusted.estimate, by_all.patterns.z
    nodes = by_trusted.overall.theta(z)
    posterior = by_all.posterior(estimate, z)
    priors = normal_weights(z) * np.exp(by_all.population.log_ratios(estimate, z))
    subgroups = [Subgroup(booklets.places == at, prior / prior.sum()) for at, prior in enumerate(priors)]
    return People(
        mean=by_trusted.overall.mean,
        sd=by_trusted.overall.sd,
        nodes=nodes,
        weights=_mixture(subgroups) if subgroups else normal_weights(z),
        subgroups=subgroups,
        posterior=posterior,
        trusted=np.isin(by_all.places, by_trusted.places).tolist(),
        trusted_posterior=posterior if by_trusted is by_all else by_trusted.posterior(estimate, z),
    )


def _mixture(subgroups: Sequence[Subgroup]) -> Array:
    """Return the share of all people at each node."""
    weights: Array = np.sum([each.people.mean() * each.weights for each in subgroups], axis=0)
    return weights


def far_off(scores: Sequence[Scores], curves_at: CurvesAt, booklets: Booklets) -> list[int]:
    """The items that are not trusted or, if too many are far from their curves to tell, the worst of them."""
    by_all = _by_all_items(scores, curves_at, booklets)
    trusted = _without_bad_items(by_all, scores).places
    return [place for place in by_all.places if place not in trusted] or by_all.worst_items()


def _without_bad_items(by_all: _Placing, scores: Sequence[Scores]) -> _Placing:
    """If half of the items are far off, it is the bank that is wrong, and none is better than another."""
    placing = by_all
    for _ in range(ROUNDS):
        worst = set(placing.worst_items())
        if not worst:
            break
        kept = [place for place in placing.places if place not in worst]
        if len(kept) <= len(scores) / 2:
            return by_all
        placing = _Placing(scores, by_all.curves_at, kept, by_all.population)
    return placing

"""Where a sample's people are on θ, with the items' curves fixed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.response_data import Scores
from icc_report.irt.abilities import CurvesAt
from icc_report.irt.batch import NEARLY_ZERO
from icc_report.irt.estimation.accelerate import fixed_point
from icc_report.irt.estimation.posterior import SMALLEST_PROBABILITY, Patterns

LOWEST, HIGHEST = (-6, np.log(0.1)), (6, np.log(5))  # of the sample's mean and log SD
CYCLES = 60
FAR_OFF = 0.08  # a gap from an item's curve, beyond chance, that would misplace people
ROUNDS = 4


class People(NamedTuple):
    """In SDs of the bank's population."""

    mean: float
    sd: float
    nodes: Array
    curves: list[Array]  # each item's (categories, nodes)
    posterior: NDArray[Any]  # (people, nodes)
    trusted: list[bool]  # whether each item is near enough to its curve to judge the others
    trusted_posterior: NDArray[Any]


class _Placing:
    """The people as some of the items place them. Their own mean and SD are estimated: an able class is no misfit."""

    def __init__(self, scores: Sequence[Scores], curves_at: CurvesAt, places: list[int]) -> None:
        self.curves_at, self.places = curves_at, places
        categories = [len(p) for p in curves_at(np.zeros(1))]
        self.patterns = Patterns([scores[at] for at in places], [categories[at] for at in places])
        estimate, _ = fixed_point(self._update, np.zeros(2), CYCLES)
        self.mean, self.sd = float(estimate[0]), float(np.exp(estimate[1]))

    def table(self, z: Array) -> Array:
        curves = self.curves_at(z)
        return np.vstack([curves[at] for at in self.places]).clip(SMALLEST_PROBABILITY)

    def _update(self, estimate: Array) -> tuple[Array, float]:
        mean, log_sd = estimate.clip(LOWEST, HIGHEST)
        nodes = mean + np.exp(log_sd) * self.patterns.z
        expected = self.patterns.expect(np.log(self.table(nodes)))
        mean = np.average(nodes, weights=expected.people)
        log_sd = np.log(np.average((nodes - mean) ** 2, weights=expected.people)) / 2
        return np.clip([mean, log_sd], LOWEST, HIGHEST), expected.log_likelihood

    def worst_items(self) -> list[int]:
        """One bad item pulls the others off their curves too, but less than half as far."""
        p, starts = self.table(self.mean + self.sd * self.patterns.z), self.patterns.starts
        counts = self.patterns.expect(np.log(p)).counts
        gaps = []
        for observed, curves in zip(np.split(counts, starts[1:-1]), np.split(p, starts[1:-1]), strict=True):
            people = observed.sum(axis=0).clip(NEARLY_ZERO)
            mean_square = ((observed / people - curves) ** 2).sum(axis=0) @ people / people.sum() / 2
            gaps.append(np.sqrt(mean_square) - 1 / np.sqrt(people.sum()))
        limit = max(FAR_OFF, max(gaps) / 2)
        return [place for place, gap in zip(self.places, gaps, strict=True) if gap > limit]

    def posterior(self, nodes: Array, mean: float, sd: float) -> NDArray[Any]:
        return self.patterns.posterior(np.log(self.table(nodes)), (nodes - mean) / sd)


def locate_people(scores: Sequence[Scores], curves_at: CurvesAt) -> People:
    by_all = _Placing(scores, curves_at, list(range(len(scores))))
    by_trusted = _without_bad_items(by_all, scores)
    mean, sd = by_trusted.mean, by_trusted.sd
    nodes = mean + sd * by_all.patterns.z
    posterior = by_all.posterior(nodes, mean, sd)
    return People(
        mean=mean,
        sd=sd,
        nodes=nodes,
        curves=[p.clip(SMALLEST_PROBABILITY) for p in curves_at(nodes)],
        posterior=posterior,
        trusted=np.isin(by_all.places, by_trusted.places).tolist(),
        trusted_posterior=posterior if by_trusted is by_all else by_trusted.posterior(nodes, mean, sd),
    )


def far_off(scores: Sequence[Scores], curves_at: CurvesAt) -> list[int]:
    """The items that are not trusted or, if too many are far from their curves to tell, the worst of them."""
    by_all = _Placing(scores, curves_at, list(range(len(scores))))
    trusted = _without_bad_items(by_all, scores).places
    return [place for place in by_all.places if place not in trusted] or by_all.worst_items()


def _without_bad_items(by_all: _Placing, scores: Sequence[Scores]) -> _Placing:
    """If half of the items are far off, it is the bank that is wrong, and none is better than another."""
    placing = by_all
    for _ in range(ROUNDS):
        worst = placing.worst_items()
        if not worst:
            break
        kept = [place for place in placing.places if place not in worst]
        if len(kept) <= len(scores) / 2:
            return by_all
        placing = _Placing(scores, by_all.curves_at, kept)
    return placing

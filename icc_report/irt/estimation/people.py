"""Where a sample's people are on θ, with the items' curves fixed."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.response_data import Scores
from icc_report.irt.estimation.accelerate import fixed_point
from icc_report.irt.estimation.posterior import Patterns

SMALLEST_PROBABILITY = 1e-9  # no single answer rules out a θ altogether
LOWEST, HIGHEST = (-6, np.log(0.1)), (6, np.log(5))  # of the sample's mean and log SD
CYCLES = 60


class People(NamedTuple):
    """In SDs of the bank's population."""

    mean: float
    sd: float
    nodes: Array
    curves: list[Array]  # each item's (categories, nodes)
    posterior: NDArray[Any]  # (people, nodes)


def locate_people(scores: Sequence[Scores], curves_at: Callable[[Array], Sequence[Array]]) -> People:
    """The sample's own mean and SD are estimated, so that an able class is not taken for misfit."""
    patterns = Patterns(scores, [len(p) for p in curves_at(np.zeros(1))], merge=False)

    def nodes_and_curves(estimate: Array) -> tuple[Array, list[Array]]:
        mean, log_sd = estimate.clip(LOWEST, HIGHEST)
        nodes = mean + np.exp(log_sd) * patterns.z
        return nodes, [p.clip(SMALLEST_PROBABILITY) for p in curves_at(nodes)]

    def update(estimate: Array) -> tuple[Array, float]:
        nodes, curves = nodes_and_curves(estimate)
        expected = patterns.expect(np.log(np.vstack(curves)))
        mean = np.average(nodes, weights=expected.people)
        log_sd = np.log(np.average((nodes - mean) ** 2, weights=expected.people)) / 2
        return np.clip([mean, log_sd], LOWEST, HIGHEST), expected.log_likelihood

    estimate, _ = fixed_point(update, np.zeros(2), CYCLES)
    nodes, curves = nodes_and_curves(estimate)
    posterior = np.empty((len(patterns.weights), len(nodes)), patterns.precision)
    for people, _, block, _ in patterns.blocks(np.log(np.vstack(curves))):
        posterior[people] = block.T
    return People(float(estimate[0]), float(np.exp(estimate[1])), nodes, curves, posterior)

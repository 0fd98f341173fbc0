"""Tabulate an item's probabilities from θ = −3 to 3, with any intermediate values that its model provides."""

import numpy as np

from icc_report.core.grid import TABLE
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.plugins.registry import Registry
from icc_report.irt.item_batches import batches

LARGEST_IN_FULL = 1e9  # a larger intermediate value is printed with an exponent


def worked_example(result: ItemAnalysis, registry: Registry) -> dict[str, list[str]]:
    """Return the table's columns as text, by heading: θ, each intermediate value, and each probability."""
    _, batch = next(batches([result.item], result.scale, registry))
    theta = batch.theta(range(-3, 4))
    columns = {"θ": [f"{value:g}" for value in theta[0]]}
    if batch.model.working:
        with registry.blame(batch.model):
            for name, values in batch.call(batch.model.working, theta).items():
                columns[name] = [_step(value) for value in np.ravel(values)]
    for name, probabilities in zip(probability_names(result), result.curves.drawn[:, TABLE], strict=True):
        columns[name] = [f"{p:.8f}" for p in probabilities]
    return columns


def probability_names(result: ItemAnalysis) -> list[str]:
    """Return a heading for each curve that is drawn."""
    return ["P"] if result.curves.maximum == 1 else [f"P({score})" for score in range(result.curves.maximum + 1)]


def _step(value: float) -> str:
    return f"{value:z.9f}" if abs(value) < LARGEST_IN_FULL else f"{value:.6e}"

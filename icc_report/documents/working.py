"""An item's probabilities at θ = -3..3, with the steps of the calculation that its model offers."""

import numpy as np

from icc_report.core.grid import TABLE
from icc_report.core.registry import Registry
from icc_report.core.results import ItemAnalysis
from icc_report.irt.item_batches import batches

LARGEST_IN_FULL = 1e9  # a larger step is printed with an exponent


def working(result: ItemAnalysis, registry: Registry) -> dict[str, list[str]]:
    _, batch = next(batches([result.item], result.scale, registry))
    theta = batch.theta(range(-3, 4))
    columns = {"θ": [f"{value:g}" for value in theta[0]]}
    if batch.model.working:
        with registry.blame(batch.model):
            for name, values in batch.call(batch.model.working, theta).items():
                columns[name] = [_step(value) for value in np.ravel(values)]
    is_right_or_wrong = result.curves.maximum == 1
    for score, probabilities in enumerate(result.curves.drawn[:, TABLE]):
        columns["P" if is_right_or_wrong else f"P({score})"] = [f"{p:.8f}" for p in probabilities]
    return columns


def _step(value: float) -> str:
    return f"{value:z.9f}" if abs(value) < LARGEST_IN_FULL else f"{value:.6e}"

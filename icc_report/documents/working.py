"""An item's probabilities at θ = -3..3, with the steps of the calculation that its model offers."""

import numpy as np

from icc_report.analysis.measure import batches
from icc_report.core.grid import TABLE
from icc_report.core.registry import Registry
from icc_report.core.results import ItemAnalysis


def working(result: ItemAnalysis, registry: Registry) -> dict[str, list[str]]:
    ((_, batch),) = batches([result.item], result.scale, registry)
    theta = batch.theta(range(-3, 4))
    columns = {"θ": [f"{value:g}" for value in theta[0]]}
    with registry.blame(batch.model):
        for name, values in (batch.call(batch.model.working, theta) if batch.model.working else {}).items():
            columns[name] = [f"{value:z.9f}" if abs(value) < 1e9 else f"{value:.6e}" for value in np.ravel(values)]
    probabilities = result.curves.probabilities[:, TABLE]
    names = {1: "P"} if result.curves.maximum == 1 else {score: f"P({score})" for score in range(len(probabilities))}
    return columns | {name: [f"{p:.8f}" for p in probabilities[score]] for score, name in names.items()}

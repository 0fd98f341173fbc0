"""This module groups a bank's items into batches, and computes their curves at any θ."""

from collections.abc import Iterator, Sequence
from typing import Any

from icc_report.core.grid import Array
from icc_report.core.items import Item
from icc_report.core.plugins.registry import Registry
from icc_report.core.scales import Scale
from icc_report.irt.batch import Batch

BATCH_CURVES = 1000  # the most items × categories in a batch, so that its arrays fit in the processor's cache


def batches(items: Sequence[Item], scale: Scale, registry: Registry) -> Iterator[tuple[list[Item], Batch]]:
    """Yield groups of items that have the same model and shape, each with its `Batch`."""
    by_shape: dict[Any, list[Item]] = {}
    for item in items:
        by_shape.setdefault((item.model, _shape(item)), []).append(item)
    for same_shape in by_shape.values():
        model = registry.model(same_shape[0].model)
        size = BATCH_CURVES // max(model.category_counts(same_shape[0].parameters))
        for start in range(0, len(same_shape), size):
            members = same_shape[start : start + size]
            parameters = [item.parameters for item in members]
            yield members, Batch.of(model, parameters, scale.D, scale.population.mean, scale.population.sd)


def _shape(item: Item) -> tuple[tuple[str, int], ...]:
    """Return each parameter's name with its length, which is 0 unless the parameter is a list."""
    return tuple((name, len(value) if isinstance(value, tuple) else 0) for name, value in item.parameters.items())


def probabilities(items: Sequence[Item], scale: Scale, registry: Registry, theta: Array) -> list[Array]:
    """Return each item's category probabilities at `theta`, as an array of shape (categories, points)."""
    by_id: dict[str, Array] = {}
    for members, batch in batches(items, scale, registry):
        with registry.blame(batch.model):
            p = batch.probabilities(theta[None])
        for row, item in enumerate(members):
            by_id[item.id] = p[:, row]
    return [by_id[item.id] for item in items]

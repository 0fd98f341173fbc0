"""A bank's items in batches of one model and shape, and their curves at any θ."""

from collections.abc import Iterator, Sequence
from typing import Any

from icc_report.core.grid import Array
from icc_report.core.items import Item
from icc_report.core.plugins.registry import Registry
from icc_report.core.scales import Scale
from icc_report.irt.batch import Batch

BATCH_CURVES = 1000  # keeps a batch's arrays in the processor's cache


def batches(items: Sequence[Item], scale: Scale, registry: Registry) -> Iterator[tuple[list[Item], Batch]]:
    alike: dict[Any, list[Item]] = {}
    for item in items:
        alike.setdefault((item.model, _shape(item)), []).append(item)
    for same_shape in alike.values():
        model = registry.model(same_shape[0].model)
        size = BATCH_CURVES // max(model.category_counts(same_shape[0].parameters))
        for start in range(0, len(same_shape), size):
            members = same_shape[start : start + size]
            parameters = [item.parameters for item in members]
            yield members, Batch.of(model, parameters, scale.D, scale.population.mean, scale.population.sd)


def _shape(item: Item) -> tuple[tuple[str, int], ...]:
    """Each parameter's name, and its length if it is a list."""
    return tuple((name, len(value) if isinstance(value, tuple) else 0) for name, value in item.parameters.items())


def probabilities(items: Sequence[Item], scale: Scale, registry: Registry, theta: Array) -> list[Array]:
    """Each item's (categories, points) at any θ."""
    found: dict[str, Array] = {}
    for members, batch in batches(items, scale, registry):
        with registry.blame(batch.model):
            p = batch.probabilities(theta[None])
        for row, item in enumerate(members):
            found[item.id] = p[:, row]
    return [found[item.id] for item in items]

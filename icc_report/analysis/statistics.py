"""This module computes the built-in statistics and the plugins' statistics on a sample."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from icc_report.core.evidence import ItemEvidence, ScaleEvidence
from icc_report.core.plugins.hooks import ContractError, Statistic
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.sample import ItemSample, Sample
from icc_report.support.frozen import frozen
from icc_report.support.progress import track


def scale_evidence(sample: Sample, registry: Registry) -> ScaleEvidence:
    """Return the values of all the statistics of a scale."""
    built_in = {each.name: _compute(each, sample, registry) for each in registry.built_in_statistics["scale"]}
    extra = {each.name: _compute(each, sample, registry) for each in registry.plugin_statistics["scale"]}
    return ScaleEvidence(**built_in, extra=frozen(extra))


def scale_statistic(name: str, sample: Sample, registry: Registry) -> Any:
    """Return the value of one built-in statistic of a scale."""
    return _compute(next(each for each in registry.built_in_statistics["scale"] if each.name == name), sample, registry)


def item_evidence(sample: Sample, registry: Registry) -> dict[str, ItemEvidence]:
    """Return the values of all the item statistics, by item id.

    Items are taken one at a time to save memory, because each needs arrays as long as the sample.
    """
    built_in_statistics, plugin_statistics = registry.built_in_statistics["item"], registry.plugin_statistics["item"]
    evidence = {}
    for index, item in enumerate(track(sample.items, "Computing item statistics")):
        responses = ItemSample(sample, index)
        built_in = _compute_in_turn(built_in_statistics, responses, registry)
        extra = _compute_in_turn(plugin_statistics, responses, registry)
        evidence[item.id] = ItemEvidence(**built_in, extra=frozen(extra))
    return evidence


def _compute_in_turn(statistics: Sequence[Statistic], responses: ItemSample, registry: Registry) -> dict[str, Any]:
    """Return the statistics' values by name. Each can read the earlier ones in `responses.evidence`."""
    for statistic in statistics:
        responses.evidence[statistic.name] = _compute(statistic, responses, registry, responses.item.id)
    return {statistic.name: responses.evidence[statistic.name] for statistic in statistics}


def _compute(statistic: Statistic, sample: Sample | ItemSample, registry: Registry, item: str | None = None) -> Any:
    """Return one statistic's value. If it fails, the error names the plugin that it came from."""
    with registry.blame(statistic, item):
        return _plain(statistic.compute(sample))


def _plain(value: Any) -> Any:
    """Convert a value to Python's own types, which every format can write. NaN and infinity become None."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, int | str | None):
        return value
    if isinstance(value, Mapping):
        return {str(name): _plain(inner) for name, inner in value.items()}
    if hasattr(value, "_make"):
        return value._make(map(_plain, value))
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    raise ContractError(f"a statistic must be a number, text, None, or tuples and dicts of them, not {value!r:.60}")

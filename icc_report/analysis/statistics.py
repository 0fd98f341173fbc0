"""Passing a sample through the statistics, ours and the plugins'."""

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
    built_in = {each.name: _compute(each, sample, registry) for each in registry.built_in_statistics["scale"]}
    extra = {each.name: _compute(each, sample, registry) for each in registry.plugins_statistics["scale"]}
    return ScaleEvidence(**built_in, extra=frozen(extra))


def scale_statistic(name: str, sample: Sample, registry: Registry) -> Any:
    """Return the value of one built-in statistic of a scale."""
    return _compute(next(each for each in registry.built_in_statistics["scale"] if each.name == name), sample, registry)


def item_evidence(sample: Sample, registry: Registry) -> dict[str, ItemEvidence]:
    """Return each item's evidence. Items are taken one by one, as each needs arrays as long as the sample."""
    ours, theirs = registry.built_in_statistics["item"], registry.plugins_statistics["item"]
    found = {}
    for place, item in enumerate(track(sample.items, "Weighing the evidence")):
        responses = ItemSample(sample, place)
        built_in = _compute_in_turn(ours, responses, registry)
        extra = _compute_in_turn(theirs, responses, registry)
        found[item.id] = ItemEvidence(**built_in, extra=frozen(extra))
    return found


def _compute_in_turn(statistics: Sequence[Statistic], responses: ItemSample, registry: Registry) -> dict[str, Any]:
    """Return the statistics' values by name. Each statistic can read those before it in `responses.evidence`."""
    for statistic in statistics:
        responses.evidence[statistic.name] = _compute(statistic, responses, registry, responses.item.id)
    return {statistic.name: responses.evidence[statistic.name] for statistic in statistics}


def _compute(statistic: Statistic, sample: Sample | ItemSample, registry: Registry, item: str | None = None) -> Any:
    with registry.blame(statistic, item):
        return _plain(statistic.compute(sample))


def _plain(value: Any) -> Any:
    """Python's own types, which every format can write. A number that is not finite is undefined."""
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

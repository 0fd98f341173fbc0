"""Passing a sample through the statistics, ours and the plugins'."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from icc_report.core.evidence import Evidence
from icc_report.core.hooks import ContractError, Statistic
from icc_report.core.registry import Registry
from icc_report.core.sample import ItemSample, Sample
from icc_report.support.progress import track


def scale_evidence(sample: Sample, registry: Registry) -> Evidence:
    return Evidence({name: _compute(each, sample, registry) for name, each in registry.scale_statistics.items()})


def item_evidence(sample: Sample, registry: Registry) -> dict[str, Evidence]:
    """An item at a time, as the arrays that its statistics share are as long as the sample."""
    found = {}
    for place, item in enumerate(track(sample.items, "Weighing the evidence")):
        responses = ItemSample(sample, place)
        for name, statistic in registry.item_statistics.items():
            responses.evidence[name] = _compute(statistic, responses, registry, item.id)
        found[item.id] = Evidence(responses.evidence)
    return found


def _compute(statistic: Statistic, sample: Sample | ItemSample, registry: Registry, item: str | None = None) -> Any:
    with registry.blame(statistic, item):
        return _plain(statistic.compute(sample))


def _plain(value: Any) -> Any:
    """Python's own types, which every format can write. A number that is not finite is undefined."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int | str | None):
        return value
    if isinstance(value, Mapping):
        return {str(name): _plain(inner) for name, inner in value.items()}
    if hasattr(value, "_make"):
        return value._make(map(_plain, value))
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    raise ContractError(f"a statistic must be a number, text, None, or tuples and dicts of them, not {value!r:.60}")

"""Moving items to another scale, on which θ is A·θ + B, so that their curves stay what they were."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from icc_report.core.items import Item
from icc_report.core.plugins.hooks import Model, Parameter
from icc_report.core.plugins.registry import Registry
from icc_report.core.scales import Scale
from icc_report.irt.item_batches import probabilities
from icc_report.support.errors import IccReportError

DIGITS = 9  # significant ones
SAME_CURVE = 1e-4


def rescaled(items: Sequence[Item], source: Scale, target: Scale, A: float, B: float, registry: Registry) -> list[Item]:
    """With their standard errors, and for the target's D. A fixed slope that has to change becomes a free one."""
    if (A, B, source.D) == (1, 0, target.D):
        return list(items)
    for name in dict.fromkeys(item.model for item in items):
        refuse_without_locations(registry.models[name])
    moved = [_moved(item, A, B, source.D / target.D, registry) for item in items]
    theta = source.population.mean + source.population.sd * np.linspace(-3, 3, 7)
    before, after = probabilities(items, source, registry, theta), probabilities(moved, target, registry, A * theta + B)
    for item, was, now in zip(items, before, after, strict=True):
        if abs(was - now).max() > SAME_CURVE:
            raise IccReportError(
                f"The model {item.model} cannot be moved to another scale: with the parameters that it declares as "
                f"locations and slopes, the curve of item {item.id} changes."
            )
    return moved


def refuse_without_locations(model: Model) -> None:
    if not any(parameter.location for parameter in model.parameters):
        raise IccReportError(
            f"The model {model.name} cannot be moved to another scale, as it does not say which of its parameters are "
            "positions on θ. Its plugin can declare them with Parameter(..., location=True)."
        )


def _moved(item: Item, A: float, B: float, ratio_of_D: float, registry: Registry) -> Item:
    model = registry.models[item.model]
    given = {**model.implied, **item.parameters}
    if not math.isclose(ratio_of_D / A, 1) and not model.has_slope:
        model = _with_a_slope(model, registry)

    def factor(parameter: Parameter) -> float:
        if parameter.location:
            return A
        return (ratio_of_D if parameter.slope else 1) / A if parameter.is_per_theta else 1

    parameters, errors = {}, {}
    for name, parameter in model.free.items():
        if name in item.parameters or parameter.is_per_theta:
            parameters[name] = moved_value(given[name], factor(parameter), B if parameter.location else 0)
        if name in item.se:
            errors[name] = moved_value(item.se[name], factor(parameter), 0)
    return replace(item, model=model.name, parameters=parameters, se=errors)


def _with_a_slope(model: Model, registry: Registry) -> Model:
    """The 2PL for the Rasch model, and so on. Where there is none, the check of the curves refuses."""
    alike = [other for other in registry.models.values() if other.curve is model.curve and other.has_slope]
    return min(
        (each for each in alike if each.free.keys() > model.free.keys()), key=lambda m: len(m.free), default=model
    )


def moved_value(value: Any, factor: float, shift: float) -> Any:
    if isinstance(value, tuple):
        return tuple(moved_value(each, factor, shift) for each in value)
    return value if value is None else float(f"{factor * value + shift:.{DIGITS}g}")

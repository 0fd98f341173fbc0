"""This module transforms item parameters to another scale, on which θ becomes A·θ + B."""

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

DIGITS = 9  # significant digits of a transformed parameter
SAME_CURVE = 1e-4  # the most that a probability may change


def rescaled(items: Sequence[Item], source: Scale, target: Scale, A: float, B: float, registry: Registry) -> list[Item]:
    """Return the items with their parameters and standard errors on the target scale, and for its D.

    If a model has a fixed slope that must change, the item gets the matching model with a free slope. The curves are
    compared before and after, and an error is raised if any has changed.
    """
    if (A, B, source.D) == (1, 0, target.D):
        return list(items)
    for name in dict.fromkeys(item.model for item in items):
        require_locations(registry.models[name])
    moved = [_rescaled_item(item, A, B, source.D / target.D, registry) for item in items]
    theta = source.population.mean + source.population.sd * np.linspace(-3, 3, 7)
    before, after = probabilities(items, source, registry, theta), probabilities(moved, target, registry, A * theta + B)
    for item, old_curve, new_curve in zip(items, before, after, strict=True):
        if abs(old_curve - new_curve).max() > SAME_CURVE:
            raise IccReportError(
                f"The model {item.model} cannot be moved to another scale: with the parameters that it declares as "
                f"locations and slopes, the curve of item {item.id} changes."
            )
    return moved


def require_locations(model: Model) -> None:
    """Raise an error unless the model declares which of its parameters are locations on θ."""
    if not any(parameter.location for parameter in model.parameters):
        raise IccReportError(
            f"The model {model.name} cannot be moved to another scale, as it does not say which of its parameters are "
            "positions on θ. Its plugin can declare them with Parameter(..., location=True)."
        )


def _rescaled_item(item: Item, A: float, B: float, ratio_of_D: float, registry: Registry) -> Item:
    """Return one item with its parameters and standard errors transformed."""
    model = registry.models[item.model]
    given = {**model.implied, **item.parameters}
    if not math.isclose(ratio_of_D / A, 1) and not model.has_slope:
        model = _with_a_slope(model, registry)

    def factor(parameter: Parameter) -> float:
        """Return the number by which this parameter is multiplied."""
        if parameter.location:
            return A
        if not parameter.acts_as_slope:
            return 1
        return ratio_of_D / A if parameter.slope else 1 / A

    parameters, errors = {}, {}
    for name, parameter in model.free.items():
        if name in item.parameters or parameter.acts_as_slope:
            parameters[name] = rescaled_value(given[name], factor(parameter), B if parameter.location else 0)
        if name in item.se:
            errors[name] = rescaled_value(item.se[name], factor(parameter), 0)
    return replace(item, model=model.name, parameters=parameters, se=errors)


def _with_a_slope(model: Model, registry: Registry) -> Model:
    """Return the simplest model that has the same curve and a free slope, such as the 2PL for the Rasch model.

    If there is none, return the model itself. The comparison of curves in `rescaled` then raises the error.
    """
    same_curve = [other for other in registry.models.values() if other.curve is model.curve and other.has_slope]
    more_general = [other for other in same_curve if other.free.keys() > model.free.keys()]
    return min(more_general, key=lambda other: len(other.free), default=model)


def rescaled_value(value: Any, factor: float, shift: float) -> Any:
    """Return factor × value + shift, to DIGITS significant digits. `value` may also be a tuple of numbers, or None."""
    if isinstance(value, tuple):
        return tuple(rescaled_value(each, factor, shift) for each in value)
    return value if value is None else float(f"{factor * value + shift:.{DIGITS}g}")

"""This module tries a model on example items, to find the mistakes that the model's author may have made."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from icc_report.core.grid import GRID
from icc_report.core.plugins.declarations import check_declaration, describe_error
from icc_report.core.plugins.hooks import ContractError, Model, Parameter
from icc_report.irt.batch import Batch
from icc_report.irt.curves import item_curves
from icc_report.irt.traits import item_traits

EXTREMES = np.array([-1000, -40, 40, 1000])
VARIATIONS = (0, -0.6, 0.3, 0.9, -0.2)  # how far each test item is from the example; the first is the example
EXAMPLE_CATEGORIES = 4  # used if no example shows the number of categories
SAME_PROBABILITY = 1e-9
DERIVATIVE_TOLERANCE = 1e-5  # stricter than for a bank's items, because the examples are not steep


def check_model(model: Model) -> list[str]:
    """Return a list of the faults of a model, which is empty if the model passes every check.

    In a plugin's tests, write `assert check_model(MODEL) == []`.
    """
    name = "declaration"
    try:
        check_declaration(model, Model, "icc_models")
        name = "examples"
        items = _example_items(model)
        batch = Batch.of(model, items)
    except Exception as error:
        return [f"{name}: {describe_error(error)}."]
    findings: dict[str, str] = {}
    for name, check in CHECKS.items():
        try:
            check(batch)
        except Exception as error:
            cause = describe_error(error)
            if isinstance(error, ContractError) and error.row is not None:
                cause += f", for {_format_item(items[error.row])}"
            findings.setdefault(cause, name)
            if check is _check_probabilities:  # the other checks would report the same fault
                break
    return [f"{name}: {cause}." for cause, name in findings.items()]


def _format_item(item: dict[str, Any]) -> str:
    """Return an item's parameters as text for a message."""
    return ", ".join(f"{name} = {np.round(value, 4).tolist()}" for name, value in item.items())


def list_length(parameter: Parameter, categories: int) -> int:
    """Return how many values the parameter has in an item with this number of categories."""
    if parameter.per == "step":
        return categories - 1
    return categories if parameter.per else 1


def typical(parameter: Parameter, categories: int) -> Any:
    """Return the parameter's example or default, or else a simple value within its bounds."""
    length = list_length(parameter, categories)
    given = parameter.default if parameter.example is None else parameter.example
    if given is None:
        centre = 1.0 if parameter.slope else 0.0
    elif np.ndim(given) and np.size(given) == length and parameter.per:
        return np.array(given, float)
    else:
        centre = float(np.mean(given))
    low, high = parameter.span
    if not parameter.allows(centre):
        centre = _between(low, high)
    if not parameter.per:
        return centre
    # A list is spread evenly around the centre, well inside the bounds.
    half_width = min(1, (centre - low) / 2, (high - centre) / 2)
    middle = (length - 1) / 2
    return centre + half_width * (np.arange(length) - middle) / max(middle, 1)


def _between(low: float, high: float) -> float:
    """Return a value between two bounds, one of which may be infinite."""
    if math.isfinite(low) and math.isfinite(high):
        return (low + high) / 2
    return low + 1 if math.isfinite(low) else high - 1


def _varied(parameter: Parameter, value: Any, by: float) -> Any:
    """Return the value moved up or down by the fraction `by`, without leaving the parameter's bounds.

    If the parameter has no bounds and is not a slope, no range is known to be safe, so the value changes only a little.
    """
    low, high = parameter.span
    ahead, behind = (high, low) if by > 0 else (low, high)
    if math.isfinite(ahead):
        return value + abs(by) * (ahead - value)
    if parameter.slope:
        return value * 2**by
    if math.isfinite(behind):
        return value + by * abs(value - behind)
    if np.any(value):
        return value * (1 - abs(by) / 10)
    return value + abs(by) / 20


def _example_categories(model: Model) -> int:
    """Return the number of categories that the first list among the parameters' `example` values implies."""
    for parameter in model.parameters:
        example = np.asarray(parameter.example)
        if parameter.per and example.ndim:
            return example.size + 1 if parameter.per == "step" else example.size
    return EXAMPLE_CATEGORIES


def _as_in_a_bank(value: Any) -> Any:
    """Return a NumPy value as a bank holds it: a float, or a tuple of floats."""
    plain = np.asarray(value).tolist()
    return tuple(plain) if isinstance(plain, list) else plain


def _example_items(model: Model) -> list[dict[str, Any]]:
    """Return an item with typical parameters and some variations of it, except those that `model.check` refuses."""
    categories = _example_categories(model)
    example = {name: typical(parameter, categories) for name, parameter in model.free.items()}
    items = [
        {name: _as_in_a_bank(_varied(model.free[name], value, by)) for name, value in example.items()}
        for by in VARIATIONS
    ]
    allowed = [item for item in items if not (model.check and model.check(**{**model.implied, **item}))]
    if not allowed:
        raise ContractError(f"the model's own check refuses {_format_item(items[0])}. Give each Parameter an example")
    return allowed


def _check_probabilities(batch: Batch) -> None:
    batch.probabilities(batch.theta(GRID))


def _check_extremes(batch: Batch) -> None:
    batch.information(batch.theta(EXTREMES))


def _check_one_by_one(batch: Batch) -> None:
    """Check that an item's curve does not depend on the other items or on the other points.

    In the batch, each item gets different points. Each item is then computed alone, at only some of its points. So a
    mistaken sum over items or over points changes the result.
    """
    some_points = slice(None, None, 7)
    theta = batch.theta(GRID + np.arange(batch.size)[:, None] / 10)
    together = batch.probabilities(theta)
    for row in range(batch.size):
        alone = batch.take([row]).probabilities(theta[[row], some_points])
        if not np.allclose(alone[:, 0], together[:, row, some_points], rtol=0, atol=SAME_PROBABILITY):
            raise ContractError("an item's curve depends on the other items or points. Check the axis of each sum", row)


def _check_derivative(batch: Batch) -> None:
    batch.check_derivative(batch.theta(GRID), DERIVATIVE_TOLERANCE)


def _check_traits(batch: Batch) -> None:
    theta = batch.theta(GRID)
    traits = item_traits(batch, list(batch.model.free), [{}] * batch.size)
    item_curves(batch, traits, batch.probabilities(theta), batch.information(theta))


CHECKS: dict[str, Callable[[Batch], None]] = {
    "shape, range and sums": _check_probabilities,
    "extremes": _check_extremes,
    "one by one": _check_one_by_one,
    "derivative": _check_derivative,
    "traits": _check_traits,
}

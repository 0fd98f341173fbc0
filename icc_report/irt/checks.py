"""Trying a model on example items, for the mistakes that a curve's author can make."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from icc_report.core.declarations import cause_of, check_declaration
from icc_report.core.grid import GRID
from icc_report.core.hooks import ContractError, Model, Parameter
from icc_report.irt.batch import Batch
from icc_report.irt.curves import item_curves
from icc_report.irt.traits import item_traits

EXTREMES = np.array([-1000, -40, 40, 1000])
VARIATIONS = (0, -0.6, 0.3, 0.9, -0.2)  # the first item is the example itself


def check_model(model: Model) -> list[str]:
    """What is wrong with a model; nothing if it is sound. In a test: `assert check_model(MODEL) == []`."""
    name = "declaration"
    try:
        check_declaration(model, Model, "icc_models")
        name = "examples"
        batch = Batch.of(model, items := _example_items(model))
    except Exception as error:
        return [f"{name}: {cause_of(error)}."]
    findings: dict[str, str] = {}
    for name, check in CHECKS.items():
        try:
            check(batch)
        except Exception as error:
            row = error.row if isinstance(error, ContractError) else None
            findings.setdefault(cause_of(error) + ("" if row is None else f", for {_show(items[row])}"), name)
            if check is _probabilities:  # the others would only repeat it
                break
    return [f"{name}: {cause}." for cause, name in findings.items()]


def _show(item: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {np.round(value, 4).tolist()}" for name, value in item.items())


def typical(parameter: Parameter, categories: int = 4) -> Any:
    """The parameter's example, or else a plain value within its bounds."""
    length = categories - (parameter.per == "step")
    given = parameter.default if parameter.example is None else parameter.example
    if given is not None and np.ndim(given):
        if np.size(given) == length:
            return np.array(given, float)
        given = float(np.mean(given))
    low, high = parameter.span
    centre = float(parameter.slope) if given is None else float(np.array(given))
    if not parameter.allows(centre):
        centre = (low + high) / 2 if math.isfinite(low + high) else low + 1 if math.isfinite(low) else high - 1
    if not parameter.per:
        return centre
    reach = min(1, (centre - low) / 2, (high - centre) / 2)
    return centre + reach * (np.arange(length) - (length - 1) / 2) / max((length - 1) / 2, 1)


def _varied(parameter: Parameter, value: Any, by: float) -> Any:
    """Move towards a declared bound. Without one nothing is known to be safe, so the value is only nudged."""
    low, high = parameter.span
    if math.isfinite(bound := high if by > 0 else low):
        return value + abs(by) * (bound - value)
    if parameter.slope:
        return value * 2**by
    if math.isfinite(low) or math.isfinite(high):
        return value + by * abs(value - (low if by > 0 else high))
    return value * (1 - abs(by) / 10) if np.any(value) else value + abs(by) / 20


def _example_items(model: Model) -> list[dict[str, Any]]:
    lengths = [np.size(p.example) + (p.per == "step") for p in model.parameters if p.per and np.ndim(p.example)]  # type: ignore[arg-type]
    example = {name: typical(parameter, *lengths[:1]) for name, parameter in model.free.items()}
    items = [
        {name: np.asarray(_varied(model.free[name], value, by)).tolist() for name, value in example.items()}
        for by in VARIATIONS
    ]
    items = [{name: tuple(v) if isinstance(v, list) else v for name, v in item.items()} for item in items]
    allowed = [item for item in items if not (model.check and model.check(**{**model.implied, **item}))]
    if not allowed:
        raise ContractError(f"the model's own check refuses {_show(items[0])}. Give each Parameter an example")
    return allowed


def _probabilities(batch: Batch) -> None:
    batch.probabilities(batch.theta(GRID))


def _extremes(batch: Batch) -> None:
    batch.information(batch.theta(EXTREMES))


def _one_by_one(batch: Batch) -> None:
    theta = batch.theta(GRID + np.arange(batch.size)[:, None] / 10)
    together = batch.probabilities(theta)
    for row in range(batch.size):
        alone = batch.take([row]).probabilities(theta[[row], ::7])
        if not np.allclose(alone[:, 0], together[:, row, ::7], rtol=0, atol=1e-9):
            raise ContractError("an item's curve depends on the other items or points. Check the axis of each sum", row)


def _derivative(batch: Batch) -> None:
    batch.check_derivative(batch.theta(GRID), 1e-5)


def _traits(batch: Batch) -> None:
    theta = batch.theta(GRID)
    traits = item_traits(batch, list(batch.model.free), [{}] * batch.size)
    item_curves(batch, traits, batch.probabilities(theta), batch.information(theta))


CHECKS: dict[str, Callable[[Batch], None]] = {
    "shape, range and sums": _probabilities,
    "extremes": _extremes,
    "one by one": _one_by_one,
    "derivative": _derivative,
    "traits": _traits,
}

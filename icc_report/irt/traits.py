"""Discrimination, difficulty and guessing for any model: declared by it, or read off its curve."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.item_results import TRAITS, Trait, Traits
from icc_report.core.plugins.hooks import ContractError, Parameter
from icc_report.irt.batch import Batch
from icc_report.irt.search import find_root

_FAR = 6 * 1.5 ** np.arange(1, 36)  # ever wider steps, to millions of SDs
WIDE_GRID = np.concatenate([-_FAR[::-1], np.linspace(-6, 6, 49), _FAR])  # in SDs, out to the asymptotes
FLAT = 1e-9  # a smaller change is rounding
LOGISTIC_SLOPE = 1 / 4  # of a logistic curve with a = 1, at its midpoint
NO_GUESSING = 1e-6  # a heavy tail that is this low is still on its way to 0
RELATIVE_NUDGE, SMALLEST_NUDGE = 1e-3, 1e-5


def trait_values(batch: Batch) -> Array:
    """The three traits by item, NaN where there is none."""
    declared = batch.call(batch.model.traits) if batch.model.traits else {}
    if not isinstance(declared, Mapping) or not declared.keys() <= set(TRAITS):
        raise ContractError(f"traits must return a dict with keys among {', '.join(TRAITS)}")
    derivable = batch.model.ordered and len(declared) < len(TRAITS)
    values = _read_off_curves(batch) if derivable else np.full((len(TRAITS), batch.size), np.nan)
    for name, value in declared.items():
        values[TRAITS.index(name)] = np.broadcast_to(np.asarray(value, float), (batch.size, 1))[:, 0]
    if batch.categories > 2:
        values[TRAITS.index("guessing")] = np.nan
    return np.where(np.isfinite(values), values, np.nan)


def whole_curves(batch: Batch) -> Array:
    """Each category's probability on the wide grid."""
    p = batch.unchecked(batch.theta(WIDE_GRID))
    if np.isfinite(p).all():
        return p
    # Far out, a formula such as exp(x) / (1 + exp(x)) overflows; its last finite value is the limit.
    middle = len(WIDE_GRID) // 2
    for outward, end in ((1, len(WIDE_GRID)), (-1, -1)):
        for column in range(middle + outward, end, outward):
            is_finite = np.isfinite(p[..., column]).all(axis=0)
            p[..., column] = np.where(is_finite, p[..., column], p[..., column - outward])
    return p


def _read_off_curves(batch: Batch) -> Array:
    """Direction and difficulty are the expected score's. Its slope also depends on how far apart the scores lie, so
    with several the discrimination is the mean of those of reaching each score, as a graded item's is."""
    p, scores = whole_curves(batch), np.arange(batch.categories)
    traits = _read_off(batch, p, scores / scores[-1])
    if batch.categories > 2:
        discriminations = []
        for score in scores[1:]:
            reaches_score = (scores >= score).astype(float)
            discriminations.append(_read_off(batch, p, reaches_score)[0])
        mean = np.mean(discriminations, axis=0)
        traits[0] = np.where(mean * traits[0] > 0, mean, traits[0])
    return traits


def _read_off(batch: Batch, curves: Array, weights: Array) -> Array:
    """The traits of one curve: the categories' probabilities, weighted and summed."""

    def summed(by_category: Array) -> Array:
        return np.tensordot(weights, by_category, axes=1)

    theta, p = batch.theta(WIDE_GRID)[0], summed(curves)
    rise = p[:, -1:] - p[:, :1]
    direction = np.sign(rise)
    flat = np.ptp(p, axis=1, keepdims=True) < FLAT
    monotone = (direction * np.diff(p) > -FLAT).all(axis=1, keepdims=True) & (abs(rise) >= FLAT)
    midway = (p[:, -1:] + p[:, :1]) / 2

    def past_midway(at: Array) -> Array:
        distance: Array = direction * (summed(batch.unchecked(at)) - midway)
        return distance

    first_past = (direction * (p - midway) >= 0).argmax(axis=1, keepdims=True).clip(1)
    location = find_root(past_midway, theta[first_past - 1], theta[first_past])
    slope = summed(batch.slopes(np.where(monotone, location, batch.mean)))
    lowest = p.min(axis=1, keepdims=True).round(12)
    lowest[lowest < NO_GUESSING] = 0

    discrimination = np.where(monotone, slope / LOGISTIC_SLOPE / abs(rise).clip(FLAT), np.nan)
    discrimination[flat & ~monotone] = 0
    difficulty = np.where(monotone, location, np.nan)
    guessing = np.where(monotone, lowest, np.nan)
    return np.stack([discrimination, difficulty, guessing])[..., 0]


def item_traits(batch: Batch, given: Sequence[str], errors: Sequence[Mapping[str, Any]]) -> list[Traits]:
    """Each item's traits. Nudging the `given` parameters shows which of them a trait rests on.

    A trait that rests on none is assumed. One that rests on a single number takes that number's standard error;
    with more, the error would need covariances that a bank does not hold.
    """
    values = trait_values(batch)
    sources, se = _sources_and_errors(batch, values, given, errors)
    # A row for each trait: a slope is per SD, a position is in SDs from the mean, and a probability has no unit.
    unit = np.array([[batch.sd], [1 / batch.sd], [1]])
    origin = np.array([[0], [batch.mean], [0]])
    standardized, standardized_se = (values - origin) * unit, se * unit

    def trait(name: str, row: int) -> Trait | None:
        at = TRAITS.index(name), row
        if math.isnan(values[at]):
            return None
        has_error = not math.isnan(se[at])
        return Trait(
            value=float(values[at]),
            standardized=float(standardized[at]),
            se=float(se[at]) if has_error else None,
            standardized_se=float(standardized_se[at]) if has_error else None,
            assumed=bool(sources[at] == 0),
        )

    return [
        Traits(trait("discrimination", row), trait("difficulty", row), trait("guessing", row))
        for row in range(batch.size)
    ]


def _sources_and_errors(
    batch: Batch, values: Array, given: Sequence[str], errors: Sequence[Mapping[str, Any]]
) -> tuple[Array, Array]:
    """By trait and item: how many parameters move it and, if that is one, its standard error by the delta method."""
    sources = np.zeros(values.shape)
    se = np.full(values.shape, np.nan)
    for name in given:
        parameter = batch.model.free[name]
        step = _nudge(parameter, batch.values[name])
        nudged = replace(batch, values={**batch.values, name: batch.values[name] + step})
        change = trait_values(nudged) - values
        moved = ~(abs(change) <= FLAT * (1 + abs(values)))  # a trait that became NaN has moved too
        sources += moved
        if not parameter.per:
            parameter_se = np.array([error.get(name, np.nan) for error in errors])
            se = np.where(moved, abs(change / step[:, 0]) * parameter_se, se)
    se[sources != 1] = np.nan
    return sources, se


def _nudge(parameter: Parameter, value: Array) -> Array:
    """A small step: upwards, unless that would pass the parameter's bound."""
    step = np.maximum(abs(value) * RELATIVE_NUDGE, SMALLEST_NUDGE)
    return np.where(value + step < parameter.span[1], step, -step)

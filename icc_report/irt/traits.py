"""This module finds the three traits of an item under any model: discrimination, difficulty and guessing.

A model's `traits` function may give a trait. Otherwise the trait is derived from the item's curve.
"""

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
FLAT = 1e-9  # a smaller change is rounding error
LOGISTIC_SLOPE = 1 / 4  # the slope of a logistic curve with a = 1 at its midpoint
NO_GUESSING = 1e-6  # a lower asymptote below this is taken to be 0
RELATIVE_STEP, SMALLEST_STEP = 1e-3, 1e-5


def trait_values(batch: Batch) -> Array:
    """Return the traits with shape (3, items), in the order of TRAITS. A trait that is undefined is NaN."""
    declared = batch.call(batch.model.traits) if batch.model.traits else {}
    if not isinstance(declared, Mapping) or not declared.keys() <= set(TRAITS):
        raise ContractError(f"traits must return a dict with keys among {', '.join(TRAITS)}")
    derivable = batch.model.ordered and len(declared) < len(TRAITS)
    values = _derived_traits(batch) if derivable else np.full((len(TRAITS), batch.size), np.nan)
    for name, value in declared.items():
        values[TRAITS.index(name)] = np.broadcast_to(np.asarray(value, float), (batch.size, 1))[:, 0]
    if batch.categories > 2:
        values[TRAITS.index("guessing")] = np.nan
    return np.where(np.isfinite(values), values, np.nan)


def wide_curves(batch: Batch) -> Array:
    """Return the category probabilities on WIDE_GRID, with shape (categories, items, points)."""
    p = batch.unchecked(batch.theta(WIDE_GRID))
    if np.isfinite(p).all():
        return p
    # At extreme θ, a formula such as exp(x) / (1 + exp(x)) overflows. Use its last finite value there.
    middle = len(WIDE_GRID) // 2
    for outward, end in ((1, len(WIDE_GRID)), (-1, -1)):
        for column in range(middle + outward, end, outward):
            is_finite = np.isfinite(p[..., column]).all(axis=0)
            p[..., column] = np.where(is_finite, p[..., column], p[..., column - outward])
    return p


def _derived_traits(batch: Batch) -> Array:
    """Derive the traits from the items' curves, with shape (3, items).

    The direction and the difficulty come from the expected score. With more than two categories, the slope of the
    expected score also depends on the distances between the thresholds. So the discrimination is then the mean of the
    discriminations of the curves P(score ≥ k), which gives the usual slope for the graded response model.
    """
    p, scores = wide_curves(batch), np.arange(batch.categories)
    traits = _traits_of_curve(batch, p, scores / scores[-1])
    if batch.categories > 2:
        discriminations = []
        for score in scores[1:]:
            reaches_score = (scores >= score).astype(float)
            discriminations.append(_traits_of_curve(batch, p, reaches_score)[0])
        mean = np.mean(discriminations, axis=0)
        traits[0] = np.where(mean * traits[0] > 0, mean, traits[0])
    return traits


def _traits_of_curve(batch: Batch, curves: Array, weights: Array) -> Array:
    """Derive the traits, with shape (3, items), from a weighted sum of each item's category probabilities.

    `curves` has the probabilities on WIDE_GRID, and `weights` has one weight for each category.
    """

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
    """Return each item's traits with their standard errors.

    Each of the `given` parameters is changed slightly, to see which traits depend on it. A trait that depends on none
    gets `assumed=True`. If a trait depends on one parameter that is not a list, its standard error is computed from
    that parameter's standard error in `errors`. Otherwise the standard error would need covariances, which a bank does
    not hold.
    """
    values = trait_values(batch)
    sources, se = _sources_and_errors(batch, values, given, errors)
    # A row for each trait: a slope is per SD, a position is in SDs from the mean, and a probability has no unit.
    unit = np.array([[batch.sd], [1 / batch.sd], [1]])
    origin = np.array([[0], [batch.mean], [0]])
    standardized, standardized_se = (values - origin) * unit, se * unit

    def trait(name: str, row: int) -> Trait | None:
        cell = TRAITS.index(name), row
        if math.isnan(values[cell]):
            return None
        has_error = not math.isnan(se[cell])
        return Trait(
            value=float(values[cell]),
            standardized=float(standardized[cell]),
            se=float(se[cell]) if has_error else None,
            standardized_se=float(standardized_se[cell]) if has_error else None,
            assumed=bool(sources[cell] == 0),
        )

    return [
        Traits(trait("discrimination", row), trait("difficulty", row), trait("guessing", row))
        for row in range(batch.size)
    ]


def _sources_and_errors(
    batch: Batch, values: Array, given: Sequence[str], errors: Sequence[Mapping[str, Any]]
) -> tuple[Array, Array]:
    """Return how many parameters each trait depends on, and its standard error: both of shape (3, items).

    The standard error is found by the delta method. It is NaN unless the trait depends on exactly one number.
    """
    sources = np.zeros(values.shape)
    se = np.full(values.shape, np.nan)
    for name in given:
        parameter = batch.model.free[name]
        step = _small_step(parameter, batch.values[name])
        perturbed = replace(batch, values={**batch.values, name: batch.values[name] + step})
        change = trait_values(perturbed) - values
        moved = ~(abs(change) <= FLAT * (1 + abs(values)))  # also true if the trait became NaN
        sources += moved
        if not parameter.per:
            parameter_se = np.array([error.get(name, np.nan) for error in errors])
            se = np.where(moved, abs(change / step[:, 0]) * parameter_se, se)
    se[sources != 1] = np.nan
    return sources, se


def _small_step(parameter: Parameter, value: Array) -> Array:
    """Return a small change of a parameter, which is upwards unless that would pass its upper bound."""
    step = np.maximum(abs(value) * RELATIVE_STEP, SMALLEST_STEP)
    return np.where(value + step < parameter.span[1], step, -step)

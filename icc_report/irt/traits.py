"""Discrimination, difficulty and guessing for any model: declared by it, or read off its curve."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.hooks import ContractError, Parameter
from icc_report.core.results import TRAITS, Trait, Traits
from icc_report.irt.batch import Batch
from icc_report.irt.search import find_root

_FAR = 6 * 1.5 ** np.arange(1, 36)
LADDER = np.concatenate([-_FAR[::-1], np.linspace(-6, 6, 49), _FAR])  # in SDs, out to the asymptotes
FLAT = 1e-9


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
    """Each category's probability along the ladder."""
    p = batch.unchecked(batch.theta(LADDER))
    if np.isfinite(p).all():
        return p
    # Far out, a formula such as exp(x) / (1 + exp(x)) overflows; its last finite value is the limit.
    middle = len(LADDER) // 2
    for column in [*range(middle + 1, len(LADDER)), *range(middle - 1, -1, -1)]:
        inner = column - 1 if column > middle else column + 1
        p[..., column] = np.where(np.isfinite(p[..., column]).all(axis=0), p[..., column], p[..., inner])
    return p


def _read_off_curves(batch: Batch) -> Array:
    """Direction and difficulty are the expected score's. Its slope also depends on how far apart the scores lie, so
    with several the discrimination is the mean of those of reaching each score, as a graded item's is."""
    p, scores = whole_curves(batch), np.arange(batch.categories)
    traits = _read_off(batch, p, scores / scores[-1])
    if batch.categories > 2:
        mean = np.mean([_read_off(batch, p, 1.0 * (scores >= score))[0] for score in scores[1:]], axis=0)
        traits[0] = np.where(mean * traits[0] > 0, mean, traits[0])
    return traits


def _read_off(batch: Batch, ladder: Array, weights: Array) -> Array:
    """The traits of one curve: the categories' probabilities, weighted and summed."""

    def summed(by_category: Array) -> Array:
        return np.tensordot(weights, by_category, axes=1)

    theta, p = batch.theta(LADDER)[0], summed(ladder)
    rise = p[:, -1:] - p[:, :1]
    direction = np.sign(rise)
    flat = np.ptp(p, axis=1, keepdims=True) < FLAT
    monotone = (direction * np.diff(p) > -FLAT).all(axis=1, keepdims=True) & (abs(rise) >= FLAT)
    midway = (p[:, -1:] + p[:, :1]) / 2
    above = (direction * (p - midway) >= 0).argmax(axis=1, keepdims=True).clip(1)
    location = find_root(lambda at: direction * (summed(batch.unchecked(at)) - midway), theta[above - 1], theta[above])
    slope = summed(batch.slopes(np.where(monotone, location, batch.mean)))
    discrimination = np.where(monotone, 4 * slope / abs(rise).clip(FLAT), np.where(flat, 0, np.nan))
    floor = p.min(axis=1, keepdims=True).round(12)
    floor[floor < 1e-6] = 0  # a heavy tail is still on its way there
    return np.stack([discrimination, np.where(monotone, location, np.nan), np.where(monotone, floor, np.nan)])[..., 0]


def item_traits(batch: Batch, given: Sequence[str], errors: Sequence[Mapping[str, Any]]) -> list[Traits]:
    """Each item's traits. Nudging the `given` parameters shows which of them a trait rests on.

    A trait that rests on none is assumed. One that rests on a single number takes that number's standard error;
    with more, the error would need covariances that a bank does not hold.
    """
    values = trait_values(batch)
    movers = np.zeros(values.shape, int)
    se = np.full(values.shape, np.nan)
    for name in given:
        parameter = batch.model.free[name]
        step = _nudge(parameter, batch.values[name])
        change = trait_values(replace(batch, values={**batch.values, name: batch.values[name] + step})) - values
        moved = ~(abs(change) <= FLAT * (1 + abs(values)))
        movers += moved
        if not parameter.per:
            own = np.array([error.get(name, np.nan) for error in errors])
            se = np.where(moved, abs(change / step[:, 0]) * own, se)
    se[movers != 1] = np.nan
    scale = np.array([[batch.sd], [1 / batch.sd], [1]])
    standardized = (values - np.array([[0], [batch.mean], [0]])) * scale
    columns = zip(*(array.tolist() for array in (values, standardized, se, se * scale, movers == 0)), strict=True)
    return [Traits(*three) for three in zip(*(map(_trait, *column) for column in columns), strict=True)]


def _nudge(parameter: Parameter, value: Array) -> Array:
    step = np.maximum(abs(value) * 1e-3, 1e-5)
    return np.where(value + step < parameter.span[1], step, -step)


def _trait(value: float, standardized: float, se: float, standardized_se: float, assumed: bool) -> Trait | None:
    if value != value:
        return None
    return (
        Trait(value, standardized, se, standardized_se, assumed)
        if se == se
        else Trait(value, standardized, assumed=assumed)
    )

"""Each person's total, θ, reported score and level on each scale."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.categories import categories_of
from icc_report.analysis.forms import forms_of
from icc_report.analysis.levels import levels
from icc_report.analysis.observe import as_read, curves_of
from icc_report.core.grid import Array
from icc_report.core.items import Bank, Item, items_by_scale
from icc_report.core.response_data import NOT_GIVEN, ResponseData
from icc_report.irt.abilities import eap, maximum_likelihood
from icc_report.support.cells import Mask
from icc_report.support.errors import some

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class Judged:
    """The results on one scale. Each array runs over the people of the responses, and a missing number is NaN."""

    answered: NDArray[np.int32]
    total: Array
    maximum: Array
    percent: Array
    theta: Array
    se: Array
    reported: Array
    level: NDArray[Any]  # names, or "" for none
    form: NDArray[Any]  # names, or "" for the whole scale
    is_incomplete: Mask
    topics: Mapping[str, Array]  # the totals on each
    levels: tuple[str, ...]  # the names that `level` can have, from the lowest up
    counted: tuple[str, ...]  # the ids of the items that count


def judge(bank: Bank, data: ResponseData, method: str = "eap", *, quietly: bool = False) -> dict[str, Judged]:
    """Return everyone's results, by scale. With `quietly`, nothing is asked, refused or logged."""
    read = as_read(bank, data)
    bank = _without_stale_curves(bank, read)
    by_scale = items_by_scale(item for item in bank.everything if item.id in data.items and item.counts)
    return {name: _of_a_scale(items, bank, read, data, method) for name, items in by_scale.items()}


def _without_stale_curves(given: Bank, bank: Bank) -> Bank:
    """A curve that was estimated under a wrong key would count the right answer against a person."""
    stale = [now.id for then, now in zip(given.items, bank.items, strict=True) if now.has_another_key(then.key)]
    if not stale or not given.calibration:
        return bank
    log.warning(
        "The curves of %s were estimated under another key. These items count in the total, and not in θ. For θ to "
        "count them too, calibrate again with the new key.",
        some(stale),
    )
    return bank.with_items(replace(item, unestimated="rekeyed", marks=()) for item in bank.items if item.id in stale)


def _of_a_scale(items: Sequence[Item], bank: Bank, read: Bank, data: ResponseData, method: str) -> Judged:
    scale = bank.scales[items[0].scale]
    people = len(data.items[items[0].id].places)
    answered, total, maximum = np.zeros(people, np.int32), np.zeros(people), np.zeros(people)
    topics = {item.topic: np.zeros(people) for item in items if item.topic}
    for item in items:
        responses = data.items[item.id]
        marks = responses.marks(not_given=0) if item.is_scored else responses.maximum * responses.given
        answered += responses.given
        total += marks
        maximum += responses.maximum * responses.given
        if item.topic:
            topics[item.topic] += marks
    has_total = all(item.unestimated or bank.registry.models[item.model].ordered for item in items)
    total = np.where(has_total & (answered > 0), total.round(6), np.nan)
    theta, se = _abilities(
        [item for item in items if item.is_scored and not item.unestimated], bank, data, method, people
    )
    level = levels(read.scales[scale.name], read, data, lambda: forms_of(read, data), theta, total, answered)
    rising = sorted(scale.cut_scores, key=lambda name: scale.cut_scores[name])
    maximum = np.where(maximum > 0, maximum, np.nan)
    return Judged(
        answered,
        total,
        maximum,
        100 * total / maximum,
        theta,
        se,
        scale.reported.of(theta) if scale.reported else np.full(people, np.nan),
        level,
        np.full(people, "", object),
        np.zeros(people, bool),
        topics,
        (f"below {rising[0]}", *rising) if rising else (),
        tuple(item.id for item in items),
    )


def _abilities(items: Sequence[Item], bank: Bank, data: ResponseData, method: str, people: int) -> Array:
    """θ and its standard error. Without an answer to go on, the population's mean is no score."""
    if not items:
        return np.full((2, people), np.nan)
    population = bank.scales[items[0].scale].population
    scores, curves_at = [categories_of(item, data.items[item.id]) for item in items], curves_of(items, bank)
    z, se = eap(scores, curves_at) if method == "eap" else maximum_likelihood(scores, curves_at, weighted=True)
    has_answers = np.maximum.reduce(scores) != NOT_GIVEN
    return np.where(has_answers, [population.mean + population.sd * z, population.sd * se], np.nan)

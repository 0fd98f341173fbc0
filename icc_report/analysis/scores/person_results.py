"""This module computes each person's total, θ, reported score and level on each scale."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.observe import as_read, curves_of
from icc_report.analysis.scores.checks import check, has_doubtful_blanks, stale_curves
from icc_report.analysis.scores.given_items import GivenItems
from icc_report.analysis.scores.levels import level_names, levels_reached, within_levels
from icc_report.analysis.scores.tables import conversion_of
from icc_report.core.bank import Bank
from icc_report.core.grid import Array
from icc_report.core.items import Item, items_by_scale
from icc_report.core.responses.data import NO_GROUP, NO_INDEX, NOT_GIVEN, ResponseData
from icc_report.core.scales import Scale
from icc_report.irt.abilities import eap, maximum_likelihood
from icc_report.irt.totals import ROUNDING, Totals
from icc_report.support.tables.cells import Mask

HALF_A_HUNDREDTH = 0.005  # the most that rounding to two decimals changes a mark


@dataclass(frozen=True, eq=False, repr=False)
class PersonResults:
    """Everyone's results on one scale. Each array has shape (people,), and a missing number is NaN."""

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
    topics: Mapping[str, Array]  # the totals by topic
    levels: tuple[str, ...]  # the names that `level` can have, from the lowest up
    counted: tuple[str, ...]  # the ids of the items that count


def person_results(
    bank: Bank, data: ResponseData, method: str = "eap", *, quietly: bool = False
) -> dict[str, PersonResults]:
    """Return everyone's total, θ, reported score and level, as one `PersonResults` for each scale by its name.

    An error is raised if people's levels, such as "pass", cannot be decided safely, as when they depend on blanks whose
    meaning is not stated. With `quietly`, nothing is raised or logged, and the people affected get no level.
    """
    read = as_read(bank, data)
    stale = stale_curves(bank, read)
    by_scale = items_by_scale(item for item in read.everything if item.id in data.items and item.counts)
    given_items = {name: GivenItems(items, read, data) for name, items in by_scale.items()}
    if not quietly:
        check(given_items, data, stale, method)
    return {name: _scale_results(each, read.scales[name], stale, method) for name, each in given_items.items()}


def _scale_results(given_items: GivenItems, scale: Scale, stale: list[str], method: str) -> PersonResults:
    """Return everyone's results on one scale.

    `stale` has the ids of the items whose parameters were estimated under another key or reversal. These items count in
    totals, but not in θ.
    """
    totals = Totals(given_items.items, scale, given_items.bank.registry)
    total, topics = _totals(given_items, totals.are_ordered)
    total = _prefer_file_totals(given_items, total)
    full_marks = {item.id: given_items.data.items[item.id].maximum for item in given_items.items}
    maximum = given_items.sum_of(full_marks).round(6)
    maximum[np.isnan(total) | (given_items.forms.places == NO_GROUP)] = np.nan
    theta, se = _abilities(given_items, [item for item in totals.estimated if item.id not in stale], method)

    reported_theta, goes_by_total = theta, totals.are_ordered and (scale.is_by_total or method == "total")
    if goes_by_total:
        needed = (given_items.sum_of(totals.needed_by_item(cut)) for cut in scale.rising_cuts)
        levels = levels_reached(total + ROUNDING, needed)
        if scale.reported or method == "total":
            reported_theta, total_se = _theta_by_total(given_items, scale, total, theta, se)
            theta, se = (reported_theta, total_se) if method == "total" else (theta, se)
    else:
        levels = levels_reached(theta, map(scale.cut_scores.get, scale.rising_cuts))
    reported = np.full(given_items.people, np.nan)
    if scale.reported:
        reported = within_levels(scale, reported_theta, levels) if goes_by_total else scale.reported.of(theta)

    is_incomplete = given_items.is_incomplete | has_doubtful_blanks(given_items, scale)
    is_partial = is_incomplete | given_items.data.roster.is_unmarked
    if scale.cut_scores:
        reported[is_partial] = np.nan

    names = level_names(scale)
    has_no_score = np.isnan(total if goes_by_total else theta)
    levels[has_no_score | is_partial | _levels_are_uncertain(given_items.data, scale)] = -1
    return PersonResults(
        answered=given_items.answered,
        total=total,
        maximum=maximum,
        percent=100 * total / np.where((maximum > 0) & ~is_partial, maximum, np.nan),
        theta=theta,
        se=se,
        reported=reported,
        level=np.array([*names, ""], object)[levels],
        form=np.array([*given_items.forms.names, ""], object)[given_items.forms.places],
        is_incomplete=is_incomplete,
        topics=topics,
        levels=names,
        counted=tuple(item.id for item in given_items.items),
    )


def _levels_are_uncertain(data: ResponseData, scale: Scale) -> bool:
    """Return whether nobody can be given a level, such as "pass", on this scale.

    That is so if an ambiguity in the file of responses is unresolved, or if a cut score is implausibly far from the
    population's mean.
    """
    return bool(data.questions) or not all(map(scale.population.is_near, scale.cut_scores.values()))


def _totals(given_items: GivenItems, are_ordered: bool) -> tuple[Array, dict[str, Array]]:
    """Return each person's total on the scale, and a dict with each person's total on each topic.

    A total is NaN for a person who was given none of its items. All totals are NaN if `are_ordered` is false, which
    means that some item has unordered categories.
    """
    total = np.zeros(given_items.people)
    topics = {
        topic: np.zeros(given_items.people)
        for topic in dict.fromkeys(item.topic for item in given_items.items)
        if topic
    }
    has_topic = {topic: np.zeros(given_items.people, bool) for topic in topics}
    for item in given_items.items:
        marks = given_items.marks(item)
        total += marks
        if item.topic:
            topics[item.topic] += marks
            has_topic[item.topic] |= given_items.given(item)
    topics = {name: np.where(are_ordered & has_topic[name], totals.round(6), np.nan) for name, totals in topics.items()}
    return np.where(are_ordered & (given_items.answered > 0), total.round(6), np.nan), topics


def _prefer_file_totals(given_items: GivenItems, total: Array) -> Array:
    """Return each person's total, replaced by the total in the file of responses if they differ only by rounding.

    For example, three marks that are printed as 0.33 add up to 0.99, while the file's column of totals says 1.
    """
    data, roster = given_items.data, given_items.data.roster
    has_other_rules = data.before or any(not item.is_scored for item in given_items.items)
    if roster.total_index is None or has_other_rules or len(given_items.items) < len(data.items):
        return total
    rounded = np.zeros(given_items.people)
    for responses in data.items.values():
        is_rounded = ~np.isclose(responses.levels * 20, (responses.levels * 20).round())
        if is_rounded.any():
            rounded += np.append(is_rounded, False)[responses.places]
    if not rounded.any():
        return total
    file_totals = roster.original_totals()[roster.places != NO_INDEX]
    return np.where((rounded > 0) & (abs(file_totals - total) <= HALF_A_HUNDREDTH * (rounded + 1)), file_totals, total)


def _abilities(given_items: GivenItems, items: list[Item], method: str) -> Array:
    """Return θ and its standard error, with shape (2, people). Both are NaN for a person with no answers."""
    if not items:
        return np.full((2, given_items.people), np.nan)
    population = given_items.bank.scales[items[0].scale].population
    scores, curves_at = list(map(given_items.categories, items)), curves_of(items, given_items.bank)
    z, se = maximum_likelihood(scores, curves_at, weighted=True) if method == "wle" else eap(scores, curves_at)
    has_answers = np.maximum.reduce(scores) != NOT_GIVEN
    return np.where(has_answers, [population.mean + population.sd * z, population.sd * se], np.nan)


def _theta_by_total(given_items: GivenItems, scale: Scale, total: Array, theta: Array, se: Array) -> Array:
    """Return the θ that corresponds to each person's total, and its standard error, with shape (2, people).

    The θ is the EAP estimate given only the total on the person's form. A person who was not given every item of their
    form keeps their values in `theta` and `se`, which were estimated from their answers.
    """
    estimates = np.array([theta, se])
    is_whole = given_items.answered == given_items.length
    for index, ids in enumerate(given_items.ids_by_form[:-1]):
        people = is_whole & (given_items.forms.places == index)
        totals = Totals([item for item in given_items.items if item.id in ids], scale, given_items.bank.registry)
        if people.any() and totals.exist:
            table = conversion_of(totals)
            estimates[:, people] = [
                np.interp(total[people], table.totals, column) for column in (table.theta, table.se)
            ]
    return estimates

"""Each person's total, θ, reported score and level on each scale."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.observe import as_read, curves_of
from icc_report.analysis.scores.checks import blanks_are_in_doubt, check, stale_curves
from icc_report.analysis.scores.given_items import Papers
from icc_report.analysis.scores.levels import level_names, levels_reached, within_levels
from icc_report.analysis.scores.tables import conversion_of
from icc_report.core.bank import Bank
from icc_report.core.grid import Array
from icc_report.core.items import Item, items_by_scale
from icc_report.core.responses.data import NO_GROUP, NO_PLACE, NOT_GIVEN, ResponseData
from icc_report.core.scales import Scale
from icc_report.irt.abilities import eap, maximum_likelihood
from icc_report.irt.totals import ROUNDING, Totals
from icc_report.support.tables.cells import Mask

HALF_A_HUNDREDTH = 0.005  # by which rounding moves a mark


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
    """Return everyone's results, by scale. With `quietly`, what would be asked or refused gives no level."""
    read = as_read(bank, data)
    stale = stale_curves(bank, read)
    by_scale = items_by_scale(item for item in read.everything if item.id in data.items and item.counts)
    papers = {name: Papers(items, read, data) for name, items in by_scale.items()}
    if not quietly:
        check(papers, data, stale, method)
    return {name: _judged(each, read.scales[name], stale, method) for name, each in papers.items()}


def _judged(papers: Papers, scale: Scale, stale: list[str], method: str) -> Judged:
    totals = Totals(papers.items, scale, papers.bank.registry)
    total, topics = _totals(papers, totals.are_ordered)
    total = _as_the_file_has_it(papers, total)
    maximum = papers.sum_of({item.id: papers.data.items[item.id].maximum for item in papers.items}).round(6)
    maximum[np.isnan(total) | (papers.forms.places == NO_GROUP)] = np.nan
    theta, se = _abilities(papers, [item for item in totals.estimated if item.id not in stale], method)

    reported_theta, goes_by_total = theta, totals.are_ordered and (scale.is_by_total or method == "total")
    if goes_by_total:
        needed = (papers.sum_of(totals.needed_by_item(cut)) for cut in scale.rising_cuts)
        places = levels_reached(total + ROUNDING, needed)
        if scale.reported or method == "total":
            reported_theta, its_se = _by_total(papers, scale, total, theta, se)
            theta, se = (reported_theta, its_se) if method == "total" else (theta, se)
    else:
        places = levels_reached(theta, map(scale.cut_scores.get, scale.rising_cuts))
    reported = np.full(papers.people, np.nan)
    if scale.reported:
        reported = within_levels(scale, reported_theta, places) if goes_by_total else scale.reported.of(theta)

    is_partial = papers.is_incomplete | papers.data.roster.is_unmarked
    if scale.cut_scores:
        reported[is_partial] = np.nan

    names = level_names(scale)
    places[np.isnan(total if goes_by_total else theta) | _gets_no_level(papers, scale)] = -1
    return Judged(
        answered=papers.answered,
        total=total,
        maximum=maximum,
        percent=100 * total / np.where((maximum > 0) & ~is_partial, maximum, np.nan),
        theta=theta,
        se=se,
        reported=reported,
        level=np.array([*names, ""], object)[places],
        form=np.array([*papers.forms.names, ""], object)[papers.forms.places],
        is_incomplete=papers.is_incomplete,
        topics=topics,
        levels=names,
        counted=tuple(item.id for item in papers.items),
    )


def _gets_no_level(papers: Papers, scale: Scale) -> Mask:
    data = papers.data
    if data.questions or not all(map(scale.population.is_near, scale.cut_scores.values())):
        return np.ones(papers.people, bool)
    return papers.is_incomplete | data.roster.is_unmarked | (papers.has_gaps & blanks_are_in_doubt(data))


def _totals(papers: Papers, are_ordered: bool) -> tuple[Array, dict[str, Array]]:
    """Return each person's total, and their total on each topic of which they were given an item."""
    total = np.zeros(papers.people)
    topics = {topic: np.zeros(papers.people) for topic in dict.fromkeys(item.topic for item in papers.items) if topic}
    has_topic = {topic: np.zeros(papers.people, bool) for topic in topics}
    for item in papers.items:
        marks = papers.marks(item)
        total += marks
        if item.topic:
            topics[item.topic] += marks
            has_topic[item.topic] |= papers.given(item)
    topics = {name: np.where(are_ordered & has_topic[name], own.round(6), np.nan) for name, own in topics.items()}
    return np.where(are_ordered & (papers.answered > 0), total.round(6), np.nan), topics


def _as_the_file_has_it(papers: Papers, total: Array) -> Array:
    """Return the file's own total where it differs only because marks such as 0.33 were rounded."""
    data, roster = papers.data, papers.data.roster
    has_other_rules = data.before or any(not item.is_scored for item in papers.items)
    if roster.total_place is None or has_other_rules or len(papers.items) < len(data.items):
        return total
    rounded = np.zeros(papers.people)
    for responses in data.items.values():
        is_rounded = ~np.isclose(responses.levels * 20, (responses.levels * 20).round())
        if is_rounded.any():
            rounded += np.append(is_rounded, False)[responses.places]
    if not rounded.any():
        return total
    own = roster.original_totals()[roster.places != NO_PLACE]
    return np.where((rounded > 0) & (abs(own - total) <= HALF_A_HUNDREDTH * (rounded + 1)), own, total)


def _abilities(papers: Papers, items: list[Item], method: str) -> Array:
    """Return θ and its standard error. Without an answer to go on, the population's mean is no score."""
    if not items:
        return np.full((2, papers.people), np.nan)
    population = papers.bank.scales[items[0].scale].population
    scores, curves_at = list(map(papers.categories, items)), curves_of(items, papers.bank)
    z, se = maximum_likelihood(scores, curves_at, weighted=True) if method == "wle" else eap(scores, curves_at)
    has_answers = np.maximum.reduce(scores) != NOT_GIVEN
    return np.where(has_answers, [population.mean + population.sd * z, population.sd * se], np.nan)


def _by_total(papers: Papers, scale: Scale, total: Array, theta: Array, se: Array) -> Array:
    """Return the θ of each total on the person's form, and its error.

    Someone who lacks some of their form has no total on it, and keeps the θ of their answers.
    """
    found = np.array([theta, se])
    is_whole = papers.answered == papers.length
    for place, ids in enumerate(papers.ids_by_form[:-1]):
        people = is_whole & (papers.forms.places == place)
        totals = Totals([item for item in papers.items if item.id in ids], scale, papers.bank.registry)
        if people.any() and totals.exist:
            table = conversion_of(totals)
            found[:, people] = [np.interp(total[people], table.totals, column) for column in (table.theta, table.se)]
    return found

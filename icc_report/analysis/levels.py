"""Each person's level: the highest cut score that they reach."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from icc_report.analysis.forms import Form
from icc_report.analysis.score_tables import ROUNDING
from icc_report.bank.cut_scores import totals_of
from icc_report.core.grid import Array
from icc_report.core.items import Bank, Scale
from icc_report.core.response_data import ResponseData
from icc_report.support.errors import IccReportError, quoted, some

Forms = Callable[[], Mapping[str, Form]]  # slow to find, and seldom needed

log = logging.getLogger(__name__)


def levels(
    scale: Scale, bank: Bank, data: ResponseData, forms: Forms, theta: Array, total: Array, answered: Array
) -> Any:
    """A cut score that was given as a total is judged by totals, and any other by θ."""
    _refuse_a_cut_out_of_reach(scale)
    rising = sorted(scale.cut_scores, key=lambda name: scale.cut_scores[name])
    by_total = [name for name, stated in scale.stated_cuts.items() if stated.total is not None]
    places = np.where(np.isnan(theta), 0, 1)
    for place, name in enumerate(rising, 2):
        reached = theta >= scale.cut_scores[name]
        if name in by_total:
            reached = np.where(np.isnan(total), reached, total >= _needed(name, scale, bank, data) - ROUNDING)
        places[reached & (places > 0)] = place
    if by_theta := [quoted(name) for name in rising if name not in by_total]:
        log.info("%s is reached by θ, so people with one total can differ. A {total: ...} is by total.", some(by_theta))
    if by_total:
        places[_sat_too_little(scale, forms, data, answered)] = 0
    return np.array(["", f"below {rising[0]}" if rising else "", *rising], object)[places]


def _refuse_a_cut_out_of_reach(scale: Scale) -> None:
    for name, theta in scale.cut_scores.items():
        if not scale.population.is_near(theta):
            raise IccReportError(
                f"The cut score {quoted(name)} is at θ = {theta:g}, so everyone would be on one side of it. A bare "
                "number is a θ. Write a total as {total: 15}, and a score on the reported scale as {reported: 500}."
            )


def _needed(cut: str, scale: Scale, bank: Bank, data: ResponseData) -> Any:
    """What someone exactly at the cut score is expected to earn, on the items that each person was given."""
    expected = totals_of(bank, scale.name).expected_by_item(np.array([scale.cut_scores[cut]]))
    return sum(marks * data.items[name].given for name, marks in expected.items() if name in data.items)


def _sat_too_little(scale: Scale, forms: Forms, data: ResponseData, answered: Array) -> Any:
    """Those with under half of the shortest test that people take."""
    ids = {item.id for item in data.content.everything if item.scale == scale.name}
    lengths = [len(form.ids & ids) for form in forms().values() if form.ids & ids]
    shortest = min([np.median(answered[answered > 0]), *lengths])
    too_little = (answered > 0) & (answered < shortest / 2)
    if incomplete := np.count_nonzero((answered > 0) & (answered < shortest)):
        log.warning(
            "%sPeople with fewer than %d items: %d. They are judged on the items they have, but those with under "
            "half (%d) get no level. See the column answered; with --blank wrong, a blank earns no marks.",
            f"{scale.name}: " if scale.name else "",
            shortest,
            incomplete,
            too_little.sum(),
        )
    return too_little

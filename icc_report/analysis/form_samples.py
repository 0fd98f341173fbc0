"""This module computes the statistics of the total on one form, among the people who were given its items."""

from collections.abc import Collection, Mapping

import numpy as np

from icc_report.analysis.forms import FEWEST_PEOPLE, Form, part_of
from icc_report.analysis.observe import sample_of
from icc_report.analysis.statistics import scale_statistic
from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.responses.data import ResponseData
from icc_report.core.scores import FormSample
from icc_report.support.tables.cells import Mask


def form_sample(
    ids: Collection[str], scale: str, who: Mask, bank: Bank, data: ResponseData, forms: Mapping[str, Form]
) -> FormSample | None:
    """Return the mean, SD and reliability that a report on only these items and people would give.

    Return None if too few people have all the items, if a scored item has no answers, or if no item has parameters.
    """
    part = part_of(data, ids, who)
    answered = {name for name, responses in part.items.items() if responses.given.any()}
    on_scale = [item for item in bank.everything if item.scale == scale]
    items = [item for item in on_scale if item.id in answered]
    lacks_items = any(item.is_scored and item.id in ids and item.id not in answered for item in on_scale)
    if lacks_items or all(item.unestimated for item in items):
        return None
    their_forms = {
        name: Form(form.ids, None if form.takers is None else form.takers[who]) for name, form in forms.items()
    }
    sample = sample_of(items, bank, part, calibrated=False, forms=their_forms)
    if len(sample.complete) < FEWEST_PEOPLE:
        return None
    mean, sd, alpha = (scale_statistic(name, sample, bank.registry) for name in ("mean", "sd", "alpha"))
    is_alpha = sample.is_one_test and alpha is not None
    reliability = alpha if is_alpha else scale_statistic("reliability", sample, bank.registry)
    correlation = None if mean is None else _correlation(items, on_scale, who, data)
    return FormSample(len(sample.complete), mean, sd, reliability, is_alpha, correlation)


def _correlation(form_items: list[Item], scale_items: list[Item], who: Mask, data: ResponseData) -> float | None:
    """Return the correlation of the totals on a form and on its whole scale, among the people who have both."""
    scored = [[item.id for item in items if item.is_scored] for items in (form_items, scale_items)]
    if not data.items.keys() >= set(scored[1]):
        return None
    has_both = who & np.all([data.items[each].given for each in scored[1]], axis=0)
    if np.count_nonzero(has_both) < FEWEST_PEOPLE:
        return None
    totals = np.array([sum(data.items[each].marks()[has_both] for each in ids) for ids in scored])
    return float(np.corrcoef(totals)[0, 1]) if np.ptp(totals, axis=1).all() else None

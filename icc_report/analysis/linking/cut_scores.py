"""This module transfers the old bank's cut scores to a new bank, and finds the passing totals in both banks."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.analysis.scores.tables import LONGEST_TEST, MOST_TOTALS, passing_total
from icc_report.bank.cut_scores import totals_of, with_cuts_converted
from icc_report.core.bank import Bank, Calibration
from icc_report.core.scales import Scale, StatedCut
from icc_report.irt.totals import Totals
from icc_report.support.errors import IccReportError

SAME_THETA = 0.01  # in SDs; cut scores that are closer than this are the same


class LinkedCutScore(NamedTuple):
    """One of the old bank's cut scores, with its passing totals in the old and the new bank."""

    name: str
    theta: float
    old_totals: dict[str, float]  # by form; "" is the whole scale
    new_totals: dict[str, float]
    own_theta: float | None  # the new bank's own θ for this cut score, if that is different


def last_test(old: Bank, scale: Scale) -> tuple[Bank, Scale]:
    """Return the bank and the scale of the latest sitting on this scale, or the bank itself if there is none.

    Totals are equated to a sitting, because nobody took all the items that a bank collects over the years.
    """
    return next(_sittings_on(old, scale), (old, scale))


def refuse_a_sitting_again(old: Bank, calibration: Calibration) -> None:
    """Raise an error if the responses are already a sitting of the old bank, which would link them to themselves."""
    for sitting in old.sittings:
        if "data" in calibration and sitting.bank.calibration.get("data") == calibration["data"]:
            raise IccReportError(
                f"These responses are already the bank's sitting {sitting.name}, and would be their own anchors. "
                "To calibrate that sitting again, move its file out of the bank's sittings first."
            )


def _sittings_on(old: Bank, scale: Scale) -> Iterator[tuple[Bank, Scale]]:
    """Yield the bank and the scale of each sitting that is on this scale, with the latest first."""
    members = [item for item in old.everything if item.scale == scale.name]
    for sitting in reversed(old.sittings):
        sitting_scale = sitting.scale_of(members)
        if sitting_scale and sitting_scale.origin == scale.origin:
            yield sitting.bank, sitting_scale


def _source_of_cut_scores(old: Bank, scale: Scale) -> tuple[Bank, Scale]:
    """Return the bank and the scale whose cut scores the new bank inherits.

    That is the old bank if it has cut scores with a fixed meaning, and otherwise its latest sitting that has cut
    scores. A total or a percentage that names no form has no fixed meaning, because a bank's items change over the
    years.
    """
    moves_with_the_items = any(cut.is_by_total and not cut.form for cut in scale.stated_cuts.values())
    if scale.cut_scores and not moves_with_the_items:
        return old, scale
    return next(
        ((bank, sitting_scale) for bank, sitting_scale in _sittings_on(old, scale) if sitting_scale.cut_scores),
        (old, scale),
    )


def linked_cut_scores(old: Bank, old_scale: Scale, linked: Bank, scale: str) -> tuple[LinkedCutScore, ...]:
    """Return each cut score of the old scale, with its passing totals in the old bank and in the linked bank."""
    old, old_scale = _source_of_cut_scores(old, old_scale)
    cuts = []
    carried = with_cuts_converted(
        replace(linked, scales={**linked.scales, scale: carried_over(old, old_scale, linked, scale)})
    )
    for name, theta in old_scale.cut_scores.items():
        new_theta = linked.scales[scale].cut_scores.get(name, theta)
        old_totals, new_totals = _passing_totals(old, old_scale.name, name), _passing_totals(carried, scale, name)
        is_same = math.isclose(new_theta, theta, abs_tol=SAME_THETA * old_scale.population.sd) or (
            bool(new_totals) and linked.scales[scale].is_by_total and _passing_totals(linked, scale, name) == new_totals
        )
        cuts.append(LinkedCutScore(name, theta, old_totals, new_totals, None if is_same else new_theta))
    return tuple(cuts)


def carried_over(old: Bank, old_scale: Scale, bank: Bank, name: str) -> Scale:
    """Return the new bank's named scale with the old scale's cut scores.

    A cut score that was a total or a percentage is equated to a total on the new items. The caller must still convert
    the stated cut scores to θ.
    """
    old, old_scale = _source_of_cut_scores(old, old_scale)
    stated = {}
    for cut, given in old_scale.stated_cuts.items():
        form = _form_like(given.form, old, bank)
        totals = totals_of(bank, name, form)
        if not given.is_by_total:
            stated[cut] = given
        elif totals.exist:
            on_the_old_scale = replace(totals, scale=replace(old_scale, stated_cuts={}))
            stated[cut] = _equated(cut, given, totals_of(old, old_scale.name, given.form), on_the_old_scale, form)
    return replace(bank.scales[name], cut_scores=old_scale.cut_scores, stated_cuts=stated, stretches={})


def _form_like(form: str, old: Bank, new: Bank) -> str:
    """Return the new bank's form with the same items as `form`, or else the same name. Otherwise return ""."""
    ids = set(old.forms.get(form, ()))
    return next(
        (name for name, form_ids in new.forms.items() if set(form_ids) == ids), form if form in new.forms else ""
    )


def _equated(cut: str, given: StatedCut, old: Totals, new: Totals, form: str) -> StatedCut:
    """Return the cut score as the nearest possible total on the new items.

    Always rounding up would fail some people only because of the link's sampling error.
    """
    theta = np.array([old.scale.cut_scores[cut]])
    # If an earlier link rounded the total, start from its θ, so that it is not rounded twice.
    if given.equated:
        exact, old_total = new.expected(theta).item(), old.expected(theta).item()
    else:
        exact, old_total = new.needed(cut), old.needed(cut)
    if old.spans == new.spans and abs(exact - old_total) < new.step / 2:
        if given.total is None:
            return given
        total = given.total
    else:
        total = float(new.values[np.abs(new.values - exact).argmin()])
    return StatedCut(total=total, form=form, equated=round(exact, 6))


def _passing_totals(bank: Bank, scale: str, cut: str) -> dict[str, float]:
    """Return the lowest total that reaches the cut score, by form. The name "" stands for the whole scale."""
    by_form = {}
    for form in ("", *bank.forms):
        totals = totals_of(bank, scale, form)
        if totals.exist and (form or len(totals.items) <= LONGEST_TEST) and totals.count <= MOST_TOTALS:
            by_form[form] = passing_total(totals, cut)
    return by_form

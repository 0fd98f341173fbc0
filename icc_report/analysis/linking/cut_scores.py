"""The old bank's cut scores, and the totals that they take on each bank's items."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.analysis.scores.tables import LONGEST_TEST, MOST_TOTALS, passing_total
from icc_report.bank.cut_scores import totals_of, with_cuts_placed
from icc_report.core.bank import Bank, Calibration
from icc_report.core.scales import Scale, StatedCut
from icc_report.irt.totals import Totals
from icc_report.support.errors import IccReportError

SAME = 0.01  # SDs


class Standard(NamedTuple):
    name: str
    theta: float
    old_totals: dict[str, float]  # by form; "" is the whole scale
    new_totals: dict[str, float]
    own_theta: float | None  # if the new bank puts it elsewhere


def last_test(old: Bank, scale: Scale) -> tuple[Bank, Scale]:
    """Return a bank's latest sitting on its scale, or else the bank itself. Nobody sat all the items of many years."""
    return next(_sittings_on(old, scale), (old, scale))


def refuse_a_sitting_again(old: Bank, calibration: Calibration) -> None:
    """Refuse responses that are already one of a bank's sittings. They would be their own anchors."""
    for sitting in old.sittings:
        if "data" in calibration and sitting.bank.calibration.get("data") == calibration["data"]:
            raise IccReportError(
                f"These responses are already the bank's sitting {sitting.name}, and would be their own anchors. "
                "To make that sitting again, move its file out of the bank's sittings first."
            )


def _sittings_on(old: Bank, scale: Scale) -> Iterator[tuple[Bank, Scale]]:
    members = [item for item in old.everything if item.scale == scale.name]
    for sitting in reversed(old.sittings):
        own = sitting.scale_of(members)
        if own and own.origin == scale.origin:
            yield sitting.bank, own


def _with_the_standard(old: Bank, scale: Scale) -> tuple[Bank, Scale]:
    """Return the bank whose cut scores carry over: the latest sitting that has any, unless the bank fixes its own.

    A total or a percentage without a form fixes nothing, since the bank's items change over the years.
    """
    moves_with_the_items = any(cut.is_by_total and not cut.form for cut in scale.stated_cuts.values())
    if scale.cut_scores and not moves_with_the_items:
        return old, scale
    return next(((bank, own) for bank, own in _sittings_on(old, scale) if own.cut_scores), (old, scale))


def standards(old: Bank, old_scale: Scale, linked: Bank, scale: str) -> tuple[Standard, ...]:
    old, old_scale = _with_the_standard(old, old_scale)
    found = []
    carried = with_cuts_placed(
        replace(linked, scales={**linked.scales, scale: carried_over(old, old_scale, linked, scale)})
    )
    for name, theta in old_scale.cut_scores.items():
        own = linked.scales[scale].cut_scores.get(name, theta)
        old_totals, new_totals = _passing(old, old_scale.name, name), _passing(carried, scale, name)
        is_same = math.isclose(own, theta, abs_tol=SAME * old_scale.population.sd) or (
            bool(new_totals) and linked.scales[scale].is_by_total and _passing(linked, scale, name) == new_totals
        )
        found.append(Standard(name, theta, old_totals, new_totals, None if is_same else own))
    return tuple(found)


def carried_over(old: Bank, old_scale: Scale, bank: Bank, name: str) -> Scale:
    """Return the bank's scale with the old one's standards, yet to be placed. Those that went by total still do."""
    old, old_scale = _with_the_standard(old, old_scale)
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
    """Return the new bank's form that has the same items as an old one, or else its name. It may have neither."""
    ids = set(old.forms.get(form, ()))
    return next((name for name, own in new.forms.items() if set(own) == ids), form if form in new.forms else "")


def _equated(cut: str, given: StatedCut, old: Totals, new: Totals, form: str) -> StatedCut:
    """Return the cut score on the new items, at the nearest total. Rounding up would fail people for a link's noise."""
    theta = np.array([old.scale.cut_scores[cut]])
    # A total that an earlier link rounded is not rounded twice.
    exact, was = (
        (new.expected(theta).item(), old.expected(theta).item())
        if given.equated
        else (new.needed(cut), old.needed(cut))
    )
    if old.spans == new.spans and abs(exact - was) < new.step / 2:
        if given.total is None:
            return given
        total = given.total
    else:
        total = float(new.values[np.abs(new.values - exact).argmin()])
    return StatedCut(total=total, form=form, equated=round(exact, 6))


def _passing(bank: Bank, scale: str, cut: str) -> dict[str, float]:
    found = {}
    for form in ("", *bank.forms):
        totals = totals_of(bank, scale, form)
        if totals.exist and (form or len(totals.items) <= LONGEST_TEST) and totals.count <= MOST_TOTALS:
            found[form] = passing_total(totals, cut)
    return found

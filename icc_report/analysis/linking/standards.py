"""The old bank's cut scores, and the totals that they take on each bank's items."""

import math
from typing import NamedTuple

from icc_report.analysis.score_tables import LONGEST_TEST, MOST_TOTALS, passing_total
from icc_report.bank.cut_scores import totals_of
from icc_report.core.items import Bank, Scale

SAME = 0.01  # SDs


class Standard(NamedTuple):
    name: str
    theta: float
    old_totals: dict[str, float]  # by form; "" is the whole scale
    new_totals: dict[str, float]
    own_theta: float | None  # if the new bank puts it elsewhere


def standards(old: Bank, old_scale: Scale, linked: Bank, scale: str) -> tuple[Standard, ...]:
    found = []
    for name, theta in old_scale.cut_scores.items():
        own = linked.scales[scale].cut_scores.get(name, theta)
        is_same = math.isclose(own, theta, abs_tol=SAME * old_scale.population.sd)
        old_totals, new_totals = _passing(old, old_scale.name, theta), _passing(linked, scale, theta)
        found.append(Standard(name, theta, old_totals, new_totals, None if is_same else own))
    return tuple(found)


def _passing(bank: Bank, scale: str, theta: float) -> dict[str, float]:
    found = {}
    for form in ("", *bank.forms):
        totals = totals_of(bank, scale, form)
        if totals.exist and (form or len(totals.items) <= LONGEST_TEST) and totals.count <= MOST_TOTALS:
            found[form] = passing_total(totals, theta)
    return found

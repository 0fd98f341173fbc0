"""The old bank's cut scores, and the totals that they take on each bank's items."""

import math
from typing import NamedTuple

from icc_report.analysis.linking.link import Linking, ScaleLink
from icc_report.analysis.score_tables import LONGEST_TEST, MOST_TOTALS, passing_total
from icc_report.bank.cut_scores import totals_of
from icc_report.core.items import Bank

SAME = 0.01  # SDs


class Standard(NamedTuple):
    name: str
    theta: float
    old_totals: dict[str, float]  # by form; "" is the whole scale
    new_totals: dict[str, float]
    own_theta: float | None  # if the new bank puts it elsewhere


def standards(linking: Linking, link: ScaleLink) -> list[Standard]:
    found = []
    for name, theta in link.old_scale.cut_scores.items():
        own = linking.bank.scales[link.scale.name].cut_scores.get(name, theta)
        is_same = math.isclose(own, theta, abs_tol=SAME * link.old_scale.population.sd)
        old, new = _passing(linking.old, link.old_scale.name, theta), _passing(linking.bank, link.scale.name, theta)
        found.append(Standard(name, theta, old, new, None if is_same else own))
    return found


def _passing(bank: Bank, scale: str, theta: float) -> dict[str, float]:
    found = {}
    for form in ("", *bank.forms):
        totals = totals_of(bank, scale, form)
        if totals.exist and (form or len(totals.items) <= LONGEST_TEST) and totals.count <= MOST_TOTALS:
            found[form] = passing_total(totals, theta)
    return found

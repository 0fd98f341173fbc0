"""Cut scores that are given on the reported scale, or as totals."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from icc_report.bank.fields import Complain, Json, NumberField, Record, TextField
from icc_report.bank.tree import Node
from icc_report.core.items import Bank, Scale, StatedCut
from icc_report.irt.totals import Totals
from icc_report.support.errors import IccReportError, quoted, suggest

KINDS = ("theta", "reported", "total")
STATED = Record({**dict.fromkeys(KINDS, NumberField()), "form": TextField()})


@dataclass(frozen=True)
class CutScoreField:
    """A θ, or a mapping that says what kind of number it is."""

    def read(self, node: Node, name: str, complain: Complain) -> Any:
        if not isinstance(node.value, tuple):
            return NumberField().read(node, name, complain)
        given = STATED.read(node, name, complain)
        if sum(kind in given for kind in KINDS) != 1 or ("form" in given and "total" not in given):
            complain(node, f"The cut score {name} needs one of theta, reported and total; only a total has a form.")
            return None
        return given["theta"] if "theta" in given else StatedCut(**given)

    def json(self) -> Json:
        return {"anyOf": [NumberField().json(), STATED.json()]}


def with_cuts_placed(bank: Bank) -> Bank:
    """Each stated cut score gets its θ, by the bank's present curves."""
    scales = {}
    for name, scale in bank.scales.items():
        placed = {cut: _theta(cut, stated, scale, bank) for cut, stated in scale.stated_cuts.items()}
        scales[name] = replace(scale, cut_scores={**scale.cut_scores, **placed})
    return replace(bank, scales=scales)


def carried_over(old: Scale, bank: Bank, name: str) -> Scale:
    """The bank's scale with the old one's standards. One that was a total becomes the total that it is worth here."""
    totals = totals_of(bank, name)
    stated = {}
    for cut, given in old.stated_cuts.items():
        if given.total is None:
            stated[cut] = given
        elif totals.exist:
            total = totals.expected(np.array([old.cut_scores[cut]])).round(6)
            if np.isfinite(totals.theta_at(total)).all():
                stated[cut] = StatedCut(total=total.item())
    return replace(bank.scales[name], cut_scores=old.cut_scores, stated_cuts=stated)


def totals_of(bank: Bank, scale: str, form: str = "") -> Totals:
    """Of all a scale's items, or of those in one form."""
    ids = set(bank.forms.get(form, ()))
    items = [item for item in bank.everything if item.scale == scale and (item.id in ids or not form)]
    return Totals(items, bank.scales[scale], bank.registry)


def _theta(name: str, stated: StatedCut, scale: Scale, bank: Bank) -> float:
    about = f"The cut score {quoted(name)}"
    if stated.reported is not None:
        if scale.reported is None:
            raise IccReportError(f"{about} is a reported score. Add reported: {{name: T, slope: 10, intercept: 50}}.")
        return (stated.reported - scale.reported.intercept) / scale.reported.slope
    if stated.form and stated.form not in bank.forms:
        hint = suggest(stated.form, bank.forms) if bank.forms else "Add it under forms."
        raise IccReportError(f"{about} is of the form {quoted(stated.form)}, which the bank lacks. {hint}")
    totals = totals_of(bank, scale.name, stated.form)
    if not totals.exist:
        raise IccReportError(f"{about} is a total, but its items have none. Give it as a θ.")
    theta = float(totals.theta_at(np.array([stated.total], float))[0])
    if np.isnan(theta):
        lowest, highest = np.round(totals.reach, 2)
        raise IccReportError(
            f"{about} is a total of {stated.total:g}, but at any θ the expected total is above {lowest:.4g} and below "
            f"{highest:.4g}. Give one between them; a half, as in 9.5, passes the next whole total."
        )
    return theta

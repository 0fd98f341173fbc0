"""Cut scores that are given on the reported scale, as totals or as percentages."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from icc_report.bank.fields import Complain, Json, NumberField, Record, TextField, TextListField
from icc_report.bank.tree import Node
from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import Parameter
from icc_report.core.scales import CutsByScale, Scale, StatedCut
from icc_report.irt.totals import ROUNDING, Totals
from icc_report.support.errors import IccReportError, quoted, some, suggest
from icc_report.support.text import to_number

KINDS = ("theta", "reported", "total", "percent")
OF_A_TOTAL = ("form", "equated", "without")
PERCENT = NumberField(Parameter("", at_least=0, at_most=100))
STATED = Record(
    {
        **dict.fromkeys([*KINDS, "equated"], NumberField()),
        "percent": PERCENT,
        "form": TextField(),
        "without": TextListField(),
    }
)
PERCENT_SIGNS = ("%", "％")


@dataclass(frozen=True)
class CutScoreField:
    """A θ, a percentage, or a mapping that says what kind of number it is."""

    def read(self, node: Node, name: str, complain: Complain) -> Any:
        if isinstance(node.value, str) and node.value.endswith(PERCENT_SIGNS):
            percent = PERCENT.read(Node(node.value[:-1].strip(), node.line), name, complain)
            return None if percent is None else StatedCut(percent=percent)
        if not isinstance(node.value, tuple):
            return NumberField().read(node, name, complain)
        given = STATED.read(node, name, complain)
        if sum(kind in given for kind in KINDS) != 1 or (given.keys() & OF_A_TOTAL and "total" not in given):
            complain(node, f"The cut score {name} needs one of {', '.join(KINDS)}; only a total has a form.")
            return None
        return given["theta"] if "theta" in given else StatedCut(**given)

    def json(self) -> Json:
        return {"anyOf": [NumberField().json(), {"type": "string", "pattern": "[%％]$"}, STATED.json()]}


def typed_cuts(typed: Mapping[str, object], bank: Bank) -> dict[str, dict[str, StatedCut]]:
    """Return the cut scores of --cut for each of a bank's scales. A plain number is a total."""
    cuts = {name.strip(): _typed_cut(name.strip(), str(value).strip()) for name, value in typed.items()}
    if len(bank.scales) > 1 and any(cut.total is not None for cut in cuts.values()):
        raise IccReportError(
            "--cut gives a total, but there are several scales. Give a percentage, or put cut_scores under each scale "
            "in the bank or the key."
        )
    refuse_a_total_without_its_form(cuts, bank)
    return {scale: dict(cuts) for scale in bank.scales if cuts}


def refuse_a_total_without_its_form(cuts: Mapping[str, StatedCut], bank: Bank) -> None:
    for name, cut in cuts.items():
        if cut.total is not None and not cut.form and bank.forms:
            raise IccReportError(
                f"The cut score {quoted(name)} is a total, but there are forms: {some(bank.forms)}. Give a percentage, "
                f"or name its form in the bank or a key: cut_scores: {{{name}: {{total: {cut.total:g}, form: "
                f"{next(iter(bank.forms))}}}}}."
            )


def _typed_cut(name: str, text: str) -> StatedCut:
    is_percent = text.endswith(PERCENT_SIGNS)
    number = to_number(text[:-1].strip() if is_percent else text)
    if (
        not name
        or number is None
        or not abs(number) < float("inf")
        or (is_percent and not PERCENT.bounds.allows(number))
    ):
        raise IccReportError(
            f"--cut needs a name with a total or a percentage up to 100, as in pass=13 or pass=50%, "
            f"not {quoted(f'{name}={text}')}."
        )
    return StatedCut(percent=number) if is_percent else StatedCut(total=number)


def with_cuts(bank: Bank, cuts: CutsByScale, ids: Collection[str] | None = None) -> Bank:
    """Return the bank with these cut scores, placed by its present curves. With `ids`, they are of those items."""
    scales = dict(bank.scales)
    for name in cuts.keys() & {item.scale for item in bank.everything if not item.is_draft}:
        scale = scales[name]
        places = {cut: _place(cut, stated, scale, bank, ids) for cut, stated in cuts[name].items()}
        scales[name] = replace(
            scale,
            stated_cuts={**scale.stated_cuts, **cuts[name]},
            cut_scores={**scale.cut_scores, **{cut: theta for cut, (theta, _) in places.items()}},
            stretches={**scale.stretches, **{cut: stretch for cut, (_, stretch) in places.items()}},
        )
    return replace(bank, scales=scales)


def with_cuts_placed(bank: Bank) -> Bank:
    """Return the bank with a θ for each stated cut score, by its present curves."""
    return with_cuts(bank, {name: scale.stated_cuts for name, scale in bank.scales.items()})


def with_stored_cuts_placed(bank: Bank) -> Bank:
    """Return a bank as it was read, with its cut scores placed. Dropping an item from a bank keeps the standard.

    So a total is of the dropped items too, unless it names them under `without`.
    """
    left_out = {name for scale in bank.scales.values() for cut in scale.stated_cuts.values() for name in cut.without}
    since = [item for item in bank.everything if item.status == "dropped" and item.id not in left_out]
    if not since:
        return with_cuts_placed(bank)
    as_set = with_cuts_placed(bank.with_items(replace(item, status="") for item in since))
    return with_cuts_restated(replace(bank, scales=as_set.scales))


def stored_cuts(scale: Scale, items: Iterable[Item]) -> dict[str, dict[str, Any]]:
    """Return the keys of each stated cut score, as a bank stores them."""
    dropped = [item.id for item in items if item.status == "dropped" and item.scale == scale.name]
    return {
        name: asdict(cut) | {"without": dropped if dropped and cut.total is not None else None}
        for name, cut in scale.stated_cuts.items()
    }


def with_cuts_restated(bank: Bank) -> Bank:
    """Return the bank with the totals that its cut scores need, now that its items may count otherwise."""
    scales, shares = {}, {}
    for name, scale in bank.scales.items():
        stated = dict(scale.stated_cuts)
        for cut, given in scale.stated_cuts.items():
            if given.total is not None:
                needed = totals_of(bank, name, given.form).needed(cut)
                if abs(needed - given.total) > ROUNDING:
                    stated[cut] = StatedCut(total=round(needed, 6), form=given.form)
        scales[name] = replace(scale, stated_cuts=stated)
        shares[name] = {cut: given for cut, given in stated.items() if given.percent is not None}
    return with_cuts(replace(bank, scales=scales), shares)


def totals_of(bank: Bank, scale: str, form: str = "", ids: Collection[str] | None = None) -> Totals:
    """Return the totals of all a scale's items, or of those in one form, or among `ids`."""
    in_form = set(bank.forms.get(form, ()))
    items = [item for item in bank.everything if item.scale == scale and (item.id in in_form or not form)]
    return Totals([item for item in items if ids is None or item.id in ids], bank.scales[scale], bank.registry)


def _place(name: str, stated: StatedCut, scale: Scale, bank: Bank, ids: Collection[str] | None) -> tuple[float, float]:
    """Return a cut score's θ and its stretch."""
    about = f"The cut score {quoted(name)}"
    if stated.reported is not None:
        if scale.reported is None:
            raise IccReportError(f"{about} is a reported score. Add reported: {{name: T, slope: 10, intercept: 50}}.")
        return (stated.reported - scale.reported.intercept) / scale.reported.slope, 0
    if stated.form and stated.form not in bank.forms:
        hint = suggest(stated.form, bank.forms) if bank.forms else "Add it under forms."
        raise IccReportError(f"{about} is of the form {quoted(stated.form)}, which the bank lacks. {hint}")
    totals = totals_of(bank, scale.name, stated.form, ids)
    if not totals.are_ordered or (stated.total is not None and not totals.spans):
        raise IccReportError(f"{about} is a total, but its items have none. Give it as a θ.")
    total = totals.maximum * (stated.percent or 0) / 100 if stated.total is None else stated.total
    if total > totals.maximum + ROUNDING:
        raise IccReportError(
            f"{about} is a total of {total:g}, but the most that can be earned is {totals.maximum:g}. "
            "Write a percentage with its sign, as in 50%."
        )
    # A total that was edited since the link is a standard of its own.
    is_rounded = stated.equated is not None and totals.exist and abs(stated.equated - total) < totals.step
    theta = totals.theta_for(stated.equated if is_rounded and stated.equated else total)
    return theta, totals.stretch_for(total, theta)

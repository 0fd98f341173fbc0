"""Read cut scores that are given as reported scores, totals or percentages, and convert them to θ.

A cut score in one of these units is called a stated cut score, and is kept as a `StatedCut` beside its θ.
"""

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
KEYS_OF_A_TOTAL = ("form", "equated", "without")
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
    """A cut score in a bank: a θ, a percentage, or a mapping that says what kind of number it is."""

    def read(self, node: Node, name: str, complain: Complain) -> Any:
        if isinstance(node.value, str) and node.value.endswith(PERCENT_SIGNS):
            percent = PERCENT.read(Node(node.value[:-1].strip(), node.line), name, complain)
            return None if percent is None else StatedCut(percent=percent)
        if not isinstance(node.value, tuple):
            return NumberField().read(node, name, complain)
        given = STATED.read(node, name, complain)
        if sum(kind in given for kind in KINDS) != 1 or (given.keys() & KEYS_OF_A_TOTAL and "total" not in given):
            only_with_total = f"Use {', '.join(KEYS_OF_A_TOTAL)} only with total."
            complain(node, f"The cut score {name} needs one of {', '.join(KINDS)}. {only_with_total}")
            return None
        return given["theta"] if "theta" in given else StatedCut(**given)

    def json(self) -> Json:
        return {"anyOf": [NumberField().json(), {"type": "string", "pattern": "[%％]$"}, STATED.json()]}


def parse_cut_options(typed: Mapping[str, object], bank: Bank) -> dict[str, dict[str, StatedCut]]:
    """Return the cut scores from the option --cut, by scale and then by name. Every scale gets the same ones.

    `typed` is a mapping such as {"pass": "50%"}. A number without a percent sign is a total of marks.
    """
    cuts = {name.strip(): _parse_cut(name.strip(), str(value).strip()) for name, value in typed.items()}
    if len(bank.scales) > 1 and any(cut.total is not None for cut in cuts.values()):
        raise IccReportError(
            "--cut gives a total, but there are several scales. Give a percentage, or put cut_scores under each scale "
            "in the bank or the key."
        )
    refuse_a_total_without_its_form(cuts, bank)
    return {scale: dict(cuts) for scale in bank.scales if cuts}


def refuse_a_total_without_its_form(cuts: Mapping[str, StatedCut], bank: Bank) -> None:
    """Raise an error if the bank has test forms, and a cut score is a total that does not say which form it is for."""
    for name, cut in cuts.items():
        if cut.total is not None and not cut.form and bank.forms:
            raise IccReportError(
                f"The cut score {quoted(name)} is a total, but there are forms: {some(bank.forms)}. Give a percentage, "
                f"or name its form in the bank or a key: cut_scores: {{{name}: {{total: {cut.total:g}, form: "
                f"{next(iter(bank.forms))}}}}}."
            )


def _parse_cut(name: str, text: str) -> StatedCut:
    """Return the cut score for one value of --cut, or raise an error if it is not a total or a percentage."""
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
    """Return the bank with these cut scores added, each converted to θ with the bank's present curves.

    With `ids`, a total or a percentage refers to only the items with these ids.
    """
    scales = dict(bank.scales)
    for name in cuts.keys() & {item.scale for item in bank.everything if not item.is_draft}:
        scale = scales[name]
        converted = {cut: _theta_and_stretch(cut, stated, scale, bank, ids) for cut, stated in cuts[name].items()}
        scales[name] = replace(
            scale,
            stated_cuts={**scale.stated_cuts, **cuts[name]},
            cut_scores={**scale.cut_scores, **{cut: theta for cut, (theta, _) in converted.items()}},
            stretches={**scale.stretches, **{cut: stretch for cut, (_, stretch) in converted.items()}},
        )
    return replace(bank, scales=scales)


def with_cuts_converted(bank: Bank) -> Bank:
    """Return the bank with the θ of each cut score computed again from the items' present parameters.

    A cut score that was given as a θ is unchanged.
    """
    return with_cuts(bank, {name: scale.stated_cuts for name, scale in bank.scales.items()})


def with_stored_cuts_converted(bank: Bank) -> Bank:
    """Return a bank that was just read from a file, with its cut scores converted to θ.

    Dropping an item must not change the ability that is needed to pass. So a cut score that is a total is converted as
    if the dropped items still counted, except any that are listed under `without`. The total is then replaced by the
    equivalent total on the items that still count.
    """
    left_out = {name for scale in bank.scales.values() for cut in scale.stated_cuts.values() for name in cut.without}
    dropped_later = [item for item in bank.everything if item.status == "dropped" and item.id not in left_out]
    if not dropped_later:
        return with_cuts_converted(bank)
    before_dropping = with_cuts_converted(bank.with_items(replace(item, status="") for item in dropped_later))
    return with_cuts_restated(replace(bank, scales=before_dropping.scales))


def stored_cuts(scale: Scale, items: Iterable[Item]) -> dict[str, dict[str, Any]]:
    """Return, by name, the mapping to write in a bank's file for each cut score that was not given as a θ.

    For a cut score that is a total, the mapping lists the scale's dropped items under `without`, to record that the
    total does not include them.
    """
    dropped = [item.id for item in items if item.status == "dropped" and item.scale == scale.name]
    return {
        name: asdict(cut) | {"without": dropped if dropped and cut.total is not None else None}
        for name, cut in scale.stated_cuts.items()
    }


def with_cuts_restated(bank: Bank) -> Bank:
    """Return the bank with its cut scores updated after items were dropped, credited or given other points.

    A cut score that is a total keeps its θ, and becomes the total that is now needed at that θ. A cut score that is a
    percentage keeps its percentage, and its θ is computed again.
    """
    scales, percentages = {}, {}
    for name, scale in bank.scales.items():
        stated = dict(scale.stated_cuts)
        for cut, given in scale.stated_cuts.items():
            if given.total is not None:
                needed = totals_of(bank, name, given.form).needed(cut)
                if abs(needed - given.total) > ROUNDING:
                    stated[cut] = StatedCut(total=round(needed, 6), form=given.form)
        scales[name] = replace(scale, stated_cuts=stated)
        percentages[name] = {cut: given for cut, given in stated.items() if given.percent is not None}
    return with_cuts(replace(bank, scales=scales), percentages)


def totals_of(bank: Bank, scale: str, form: str = "", ids: Collection[str] | None = None) -> Totals:
    """Return a `Totals`, which predicts the total of the marks on a scale's items.

    If `form` or `ids` is given, only the items in that form, or with those ids, are included.
    """
    in_form = set(bank.forms.get(form, ()))
    items = [item for item in bank.everything if item.scale == scale and (item.id in in_form or not form)]
    return Totals([item for item in items if ids is None or item.id in ids], bank.scales[scale], bank.registry)


def _theta_and_stretch(
    name: str, stated: StatedCut, scale: Scale, bank: Bank, ids: Collection[str] | None
) -> tuple[float, float]:
    """Return the θ and the stretch of a cut score that was given as a total, a percentage or a reported score.

    The stretch is an adjustment to the items' expected marks at that θ, which makes them add up to exactly the cut
    score's total (see `Totals.stretch_for`). It is 0 for a reported score.
    """
    about = f"The cut score {quoted(name)}"
    if stated.reported is not None:
        if scale.reported is None:
            raise IccReportError(f"{about} is a reported score. Add reported: {{name: T, slope: 10, intercept: 50}}.")
        return (stated.reported - scale.reported.intercept) / scale.reported.slope, 0
    if stated.form and stated.form not in bank.forms:
        hint = suggest(stated.form, bank.forms) if bank.forms else "Add it under forms."
        raise IccReportError(f"{about} names the form {quoted(stated.form)}, which the bank lacks. {hint}")
    totals = totals_of(bank, scale.name, stated.form, ids)
    if not totals.are_ordered or (stated.total is not None and not totals.spans):
        raise IccReportError(f"{about} is a total, but its items' marks cannot be added up. Give it as a θ.")
    total = totals.maximum * (stated.percent or 0) / 100 if stated.total is None else stated.total
    if total > totals.maximum + ROUNDING:
        raise IccReportError(
            f"{about} is a total of {total:g}, but the most that can be earned is {totals.maximum:g}. "
            "Write a percentage with its sign, as in 50%."
        )
    # `equated` is the unrounded total from a link. It no longer applies if the user has since edited the total.
    is_rounded = stated.equated is not None and totals.exist and abs(stated.equated - total) < totals.step
    theta = totals.theta_for(stated.equated if is_rounded and stated.equated else total)
    return theta, totals.stretch_for(total, theta)

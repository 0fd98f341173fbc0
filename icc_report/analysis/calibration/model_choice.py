"""This module chooses each item's model for a calibration, or finds the reason why the item cannot be estimated."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, NoReturn

import numpy as np

from icc_report.analysis.calibration.anchoring import FixedAnchors
from icc_report.analysis.calibration.categories import categories_of, with_categories
from icc_report.core.items import Item, items_by_scale
from icc_report.core.plugins.hooks import Model
from icc_report.core.responses.data import NOT_GIVEN, ResponseData, Scores
from icc_report.irt.connected import connected_sets
from icc_report.responses.read import ANY_HIGHEST_SCORE, highest_score_of, named_models
from icc_report.support.errors import IccReportError, quoted, some

ENOUGH_FOR_SLOPES = 500  # with this many answers, an item's slope is not shrunk
FOR_TESTS, FOR_SURVEYS = ("2pl", "gpcm"), ("2pl", "grm")


class ItemPlan(NamedTuple):
    """How one item is to be estimated."""

    item: Item
    scores: Scores
    model: Model
    may_shrink: bool  # true if the model has a free slope and the user did not name the model
    priors: bool
    shrinkage: float  # the weight of the prior that pulls its slope towards the common slope, from 0 to 1


class NoCurvesError(IccReportError):
    """The answers can be marked, but item parameters cannot be estimated from them."""


def refuse(data: ResponseData, message: str, kind: type[IccReportError] = IccReportError) -> NoReturn:
    """Raise an error whose message starts with the name of the responses' file."""
    raise kind(f"{data.name}: {message}")


def items_to_calibrate(data: ResponseData, anchors: Mapping[str, FixedAnchors]) -> list[Item]:
    """Return every item except the anchors, with its categories, and with a reason if it cannot be estimated."""
    kept = {item.id for each in anchors.values() for item in each.items}
    items = [_prepared(data, item) for item in data.content.everything if item.id not in kept]
    alone = () if anchors else _alone(data, items)
    return [replace(item, unestimated="alone", model="") if item.id in alone else item for item in items]


def _prepared(data: ResponseData, item: Item) -> Item:
    """Return the item with its categories and without parameters. If its scores do not vary, `unestimated` is set."""
    responses = data.items[item.id]
    different = np.count_nonzero(responses.counts())
    reason = {0: "no-answers", 1: "same-score"}.get(int(different), "")
    # ignore a model that only comes from an earlier calibration
    asked = "" if item.parameters or reason else item.model
    return with_categories(replace(item, unestimated=reason, model=asked, parameters={}, se={}, line=None), responses)


def _alone(data: ResponseData, items: Sequence[Item]) -> Collection[str]:
    """Return the ids of the items that cannot be estimated because no other item on their scale has varying scores.

    A scale needs at least two items on which people's scores differ. Raise NoCurvesError if every scale has fewer.
    """
    varied = items_by_scale(item for item in items if not item.unestimated)
    alone = [members[0].id for members in varied.values() if len(members) == 1]
    if len(alone) == len(varied):
        refuse(
            data,
            f"A scale needs at least two items whose scores vary, and this one has {some(alone) or 'none'}.",
            NoCurvesError,
        )
    return alone


def plan_for(
    data: ResponseData, item: Item, named: Sequence[Model], priors: bool, anchors: FixedAnchors | None
) -> ItemPlan:
    """Return how an item is to be estimated.

    The model is the item's own if it has one, or else one of the `named` models, or else a model of the anchors or a
    default model. The slope is shrunk only if neither the item nor `named` gives the model. The shrinkage falls
    smoothly to 0 as the number of answers grows, so that one more answer never changes an estimate much.
    """
    registry, scores = data.content.registry, categories_of(item, data.items[item.id])
    if candidates := [registry.model(item.model)] if item.model else named:
        return ItemPlan(item, scores, _model_for(data, item.id, scores, candidates), False, priors, shrinkage=0)
    is_survey = data.content.scales[item.scale].kind == "survey"
    # If the anchors have both kinds of model, a right-or-wrong item prefers one such as the 3PL to the GPCM.
    inherited = sorted(
        anchors.models if anchors else (), key=lambda model: highest_score_of(model) == ANY_HIGHEST_SCORE
    )
    defaults = named_models(FOR_SURVEYS if is_survey else FOR_TESTS, registry)
    model = _model_for(data, item.id, scores, [*inherited, *defaults])
    may_shrink = bool(model.estimation and model.estimation.slope_first)
    answers = np.count_nonzero(scores != NOT_GIVEN)
    shrinkage = max(1 - (answers / ENOUGH_FOR_SLOPES) ** 2, 0) if may_shrink else 0
    return ItemPlan(item, scores, model, may_shrink, priors, shrinkage)


def refuse_unconnected(data: ResponseData, plans: Sequence[ItemPlan], anchors: FixedAnchors | None) -> None:
    """Raise an error if a scale's items split into sets that no person connects, unless each set has an anchor.

    For example, one class answered only items 1 to 10, and another class only items 11 to 20.
    """
    anchor_ids = [item.id for item in anchors.answered] if anchors else []
    ids = [*(plan.item.id for plan in plans), *anchor_ids]
    sets = [[ids[index] for index in indices] for indices in connected_sets(data.items[name].given for name in ids)]
    without_anchor = [each for each in sets if set(each).isdisjoint(anchor_ids)]
    if len(sets) < 2 or not without_anchor:
        return
    scale = plans[0].item.scale
    of_the_scale = f" of the scale {quoted(scale)}" if scale else ""
    if anchors:
        refuse(
            data,
            f"Some items{of_the_scale} share no person with an anchor, so they cannot be put on the old bank's scale: "
            f"{_listed(without_anchor)}. Leave them out with --items or --ignore, or pass an --anchor bank that has "
            "items of each set.",
        )
    refuse(
        data,
        f"The items{of_the_scale} fall into {len(sets):,} sets that share no person, so they cannot be put on one "
        f"scale: {_listed(sets)}. Give each set its own scale with --codebook FILE, a table with the columns id and "
        "scale. Or choose one set with --items. Or run calibrate with --anchor OLD, a bank that has items of each set.",
        NoCurvesError,
    )


def _listed(sets: Sequence[Sequence[str]]) -> str:
    return some(f"({some(ids, 6)})" for ids in sets)


def _model_for(data: ResponseData, name: str, column: Scores, models: Sequence[Model]) -> Model:
    """Return the first of the models that allows the item's number of scores, or raise an error."""
    for model in models:
        if highest_score_of(model) in (column.max(), ANY_HIGHEST_SCORE):
            return model
    refuse(
        data,
        f"Item {name} has {column.max() + 1} different scores, which {models[0].name} cannot have. "
        "If they are chosen options, pass --key FILE; if they are marks, add --model gpcm.",
    )

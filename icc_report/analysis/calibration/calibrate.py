"""This module estimates each scale's items from responses, and returns them as a bank.

An item that cannot be estimated stays in the bank, with the reason.
"""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from icc_report.analysis.calibration.anchoring import (
    FixedAnchors,
    WorkingScale,
    anchor_notes,
    anchors_by_scale,
    with_link_record,
    without_parameters,
)
from icc_report.analysis.calibration.key_settings import scale_to_keep, with_the_keys_settings
from icc_report.analysis.calibration.model_choice import (
    ItemPlan,
    NoCurvesError,
    items_to_calibrate,
    plan_for,
    refuse,
    refuse_unconnected,
)
from icc_report.analysis.calibration.same_responses import checksum, summaries_of
from icc_report.analysis.forms import Form, booklets_of, forms_of
from icc_report.analysis.linking.cut_scores import carried_over, refuse_a_sitting_again
from icc_report.bank.read import make_bank, summary
from icc_report.core.bank import Bank, BookletPopulation, Calibration, booklets_on
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import Model
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.data import NOT_GIVEN, ResponseData
from icc_report.core.scales import Population, Scale
from icc_report.irt.estimation.booklet_populations import BookletPopulations
from icc_report.irt.estimation.booklets import Booklets, gain_needed
from icc_report.irt.estimation.estimator import NO_FIXED_ITEMS, Estimator, Fit, FixedItems, UnconvergedError
from icc_report.irt.estimation.large_scales import LargeEstimator, is_large
from icc_report.irt.estimation.populations import FreeSd, PopulationPart, StandardNormal
from icc_report.responses.read import AnyResponses, describe_record, named_models, read_responses
from icc_report.support.errors import IccReportError, some

ANCHORS_TOO_WEAK = (
    "The fit did not converge: the anchors do not show these people's mean and SD. The anchors may be too few, too "
    "easy or too hard. Check also that they are the same questions as in the old bank."
)
ONE_POPULATION_ASSUMED = (
    "%s: The groups who took %s may differ in ability, but a fit with a mean and SD for each did not converge. One "
    "population is assumed, which can make the slopes too flat."
)

log = logging.getLogger(__name__)


def calibrate(
    responses: AnyResponses,
    model: str | Sequence[str] = (),
    *,
    priors: bool = False,
    anchor: Bank | None = None,
    exclude: Sequence[str] | str = (),
    plugins: Registry | Iterable[object] = (),
) -> Bank:
    """Estimate item parameters from responses, and return a `Bank`.

    `responses` is a `Responses`, a file or a table. If `model` names several models, each item gets the first that
    allows its number of categories. `priors` adds priors, which make the estimates more stable in a small sample.

    If `anchor` is an old bank, the items that are in the old bank keep their parameters, and the new items are put on
    the old bank's scale. The old bank's plugins are used. `exclude` names items of that bank that are to be estimated
    again.
    """
    excluded = [exclude] if isinstance(exclude, str) else list(exclude)
    if excluded and not anchor:
        raise IccReportError("--exclude needs --anchor. To leave a column out of the analysis, use --ignore.")
    data = read_responses(
        responses, model=model, anchor=anchor and without_parameters(anchor, excluded), plugins=plugins
    )
    _refuse_a_population(data)
    anchors = anchors_by_scale(data, anchor, excluded) if anchor else {}
    items, named = items_to_calibrate(data, anchors), named_models(model, data.content.registry)
    plans = [plan_for(data, item, named, priors, anchors.get(item.scale)) for item in items if not item.unestimated]
    bank = _estimate_with_retry(data, plans, anchors).with_items(item for item in items if item.unestimated)
    if anchor:
        refuse_a_sitting_again(anchor, bank.calibration)
    carried = {name: carried_over(anchor, each.scale, bank, name) for name, each in anchors.items() if anchor}
    bank = _with_the_keys_settings(replace(bank, scales={**bank.scales, **carried}), data)
    if anchor:
        for each in anchors.values():
            bank = with_link_record(bank, data, each, anchor)
    notes = [
        *_calibration_notes(bank, data),
        *bank.notes,
        *(note for each in anchors.values() for note in anchor_notes(bank, data, each)),
    ]
    log.info("%s", "\n  ".join(notes))
    return replace(bank, notes=(*describe_record(data.record), *notes))


class _CalibratedScale(NamedTuple):
    """The result of calibrating one scale."""

    scale: Scale
    items: list[Item]
    fit: Fit
    booklets: list[BookletPopulation]


class NoFitError(NoCurvesError):
    """The estimates did not converge."""


def _refuse_a_population(data: ResponseData) -> None:
    """Raise an error if the key file has no item parameters but sets `population`, which a calibration estimates."""
    is_a_key = not any(item.parameters for item in data.content.everything)
    if is_a_key and any(scale.population != Population() for scale in data.content.scales.values()):
        refuse(data, "The key has a population, but a calibration sets its own, with a mean of 0. Remove it.")


def _with_the_keys_settings(bank: Bank, data: ResponseData) -> Bank:
    """Apply the key file's forms and cut scores, and name the responses' file in any error."""
    try:
        return with_the_keys_settings(bank, data)
    except IccReportError as error:
        refuse(data, str(error))


def calibrate_if_possible(data: ResponseData, model: Sequence[str], priors: bool) -> Bank:
    """Return the calibrated bank or, if the responses cannot be calibrated, a bank that can still give totals.

    Totals need no parameters, nor do cut scores that are given as totals. So if calibration fails, the result is the
    bank that was given as the key (see `scale_to_keep`), or else a bank without parameters. The error is raised only if
    a cut score or the key's scale needs new parameters.
    """
    try:
        return calibrate(data, model, priors=priors)
    except NoCurvesError as error:
        old = scale_to_keep(data)
        if old and data.items.keys() <= {item.id for item in old.everything}:
            log.warning("%s So the key's own parameters are used.", error)
            return old
        stated = (cut for scale in data.content.scales.values() for cut in scale.stated_cuts.values())
        if old or not all(cut.is_by_total for cut in stated):
            raise
        log.warning("%s So θ is left blank. Totals, and levels by total, do not depend on it.", error)
    spans = {name: (float(each.minimum), float(each.maximum)) for name, each in data.items.items()}
    items = (
        replace(item, unestimated="alone", marks=(), mark_range=spans[item.id]) for item in data.content.everything
    )
    scales = {name: _with_stated_cuts_only(scale) for name, scale in data.content.scales.items()}
    return _with_the_keys_settings(replace(data.content.with_items(items), scales=scales), data)


def _with_stated_cuts_only(scale: Scale) -> Scale:
    """Return the scale without the cut scores given as θ, because a new calibration has a new θ scale."""
    return replace(scale, cut_scores={cut: scale.cut_scores[cut] for cut in scale.stated_cuts})


def _estimate_with_retry(data: ResponseData, plans: Sequence[ItemPlan], anchors: Mapping[str, FixedAnchors]) -> Bank:
    """Estimate the items. If a default model does not converge, try again with full shrinkage of the slopes.

    This gives a user who names no model a report, even if the responses are too few to estimate each slope.
    """
    try:
        return _estimate(data, plans, anchors)
    except NoFitError:
        if not any(plan.may_shrink and plan.shrinkage < 1 for plan in plans):
            raise
        return _estimate(data, [plan._replace(shrinkage=1) if plan.may_shrink else plan for plan in plans], anchors)


def _estimate(data: ResponseData, plans: Sequence[ItemPlan], anchors: Mapping[str, FixedAnchors]) -> Bank:
    """Fit every scale, and return the bank of estimated items."""
    content = data.content
    by_scale: dict[str, list[ItemPlan]] = {name: [] for name in anchors}
    for plan in plans:
        by_scale.setdefault(plan.item.scale, []).append(plan)
    for name, members in by_scale.items():
        refuse_unconnected(data, members, anchors.get(name))
    forms = forms_of(content, data)
    results = [
        _on_the_old_scale(data, members, anchors[name], forms) if anchors else _on_its_own_scale(data, members, forms)
        for name, members in by_scale.items()
    ]
    bank = replace(
        content.with_items(item for each in results for item in each.items),
        scales={**content.scales, **{each.scale.name: each.scale for each in results}},
        calibration=_record(plans, anchors, results),
        observed=summaries_of(data),
    )
    # Store the origin, so that it stays the same if the bank's first items are edited later.
    return replace(
        bank, scales={name: replace(each, origin=bank.origin_of(name)) for name, each in bank.scales.items()}
    )


def _on_its_own_scale(data: ResponseData, plans: Sequence[ItemPlan], forms: Mapping[str, Form]) -> _CalibratedScale:
    """Fit one scale without anchors. The mean of θ is 0, and its SD is 1 unless all slopes are fixed."""
    booklets = booklets_of([plan.item.id for plan in plans], data, forms)
    fit = _best_fit(
        data, plans, booklets, StandardNormal() if any(plan.model.has_slope for plan in plans) else FreeSd()
    )
    population = Population(0.0, _rounded(fit.population.sd))
    given = data.content.scales[plans[0].item.scale]
    scale = replace(_with_stated_cuts_only(given), D=1.0, population=population, origin="", linked=None)
    return _CalibratedScale(
        scale, _with_parameters(data, plans, fit), fit, _booklet_records(scale, booklets, fit.booklets)
    )


def _on_the_old_scale(
    data: ResponseData, plans: Sequence[ItemPlan], anchors: FixedAnchors, forms: Mapping[str, Form]
) -> _CalibratedScale:
    """Fit one scale with the anchors' parameters fixed."""
    if len(anchors.answered) == 1 and len(plans) < 2:
        only = anchors.answered[0].id
        refuse(data, f"{only} is its scale's only anchor, so it needs at least two other items whose scores vary.")
    working = WorkingScale.of(anchors, [plan.model for plan in plans])
    booklets = booklets_of([*(plan.item.id for plan in plans), *(item.id for item in anchors.items)], data, forms)
    fit = _best_fit(data, plans, booklets, working.population, working.fixed_items)
    found = working.rescaled_population(fit.population)
    population = Population(_rounded(found.mean), _rounded(found.sd))
    kind = data.content.scales[anchors.scale.name].kind
    scale = replace(anchors.scale, kind=kind, population=population, linked=None)
    new = working.rescaled_items(_with_parameters(data, plans, fit)) if plans else []
    of_booklets = [working.rescaled_population(each) for each in fit.booklets]
    return _CalibratedScale(scale, [*anchors.items, *new], fit, _booklet_records(scale, booklets, of_booklets))


def _booklet_records(scale: Scale, booklets: Booklets, populations: Sequence[Population]) -> list[BookletPopulation]:
    """Return the bank's record of each booklet's mean and SD. `populations` is empty if the booklets do not differ."""
    records: list[BookletPopulation] = []
    for name, size, population in zip(booklets.names, booklets.sizes, populations, strict=False):
        records.append({"name": name, "n": int(size), "mean": _rounded(population.mean), "sd": _rounded(population.sd)})
        if scale.name:
            records[-1]["scale"] = scale.name
    return records


def _with_parameters(data: ResponseData, plans: Sequence[ItemPlan], fit: Fit) -> list[Item]:
    """Return the items with their rounded estimates, validated in the same way as a bank that is read from a file."""
    numbers = [
        {"id": plan.item.id, "model": plan.model.name, **_rounded(parameters), "se": _rounded(errors)}
        for plan, parameters, errors in zip(plans, fit.parameters, fit.errors, strict=True)
    ]
    checked = make_bank(numbers, plugins=data.content.registry).items
    return [
        replace(plan.item, model=estimate.model, parameters=estimate.parameters, se=estimate.se)
        for plan, estimate in zip(plans, checked, strict=True)
    ]


def _record(
    plans: Sequence[ItemPlan], anchors: Mapping[str, FixedAnchors], results: Sequence[_CalibratedScale]
) -> Calibration:
    """Return the bank's `calibration` record: the fit indices, the sample size and how the items were estimated."""
    fits = [each.fit for each in results]
    of_anchors = [scores for each in anchors.values() for scores in each.scores]
    columns = [*(plan.scores for plan in plans), *of_anchors]
    people = int(np.any([scores != NOT_GIVEN for scores in columns], axis=0).sum())
    log_likelihood, free_values = sum(fit.log_likelihood for fit in fits), sum(fit.free_values for fit in fits)
    record: Calibration = {
        "log_likelihood": round(log_likelihood, 4),
        "converged": True,
        "n": people,
        "parameters": free_values,
        "aic": round(2 * free_values - 2 * log_likelihood, 4),
        "bic": round(math.log(people) * free_values - 2 * log_likelihood, 4),
        "data": checksum(columns),
    }
    estimations = [plan.model.estimation for plan in plans if plan.model.estimation]
    if any(plan.priors or plan.shrinkage for plan in plans) or any(each.needs_priors for each in estimations):
        record["priors"] = True
    if any(plan.shrinkage for plan in plans):
        record["shrunk"] = True
    if any(fit.is_large for fit in fits):
        record["large"] = True
    if of_anchors:
        record["anchors"] = len(of_anchors)
    if booklets := [booklet for each in results for booklet in each.booklets]:
        record["booklets"] = booklets
    return record


def _rounded(value: Any) -> Any:
    """Round a number, or every number in a list or dict, to five decimals."""
    if isinstance(value, dict):
        return {name: _rounded(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_rounded, value))
    return None if value is None else round(float(value), 5)


def _calibration_notes(bank: Bank, data: ResponseData) -> list[str]:
    """Return the notes that tell the user about the calibration."""
    method = "with priors" if bank.calibration.get("priors") else "without priors"
    fit = "log likelihood {log_likelihood:.2f}, AIC {aic:.1f}, BIC {bic:.1f}".format_map(bank.calibration)
    notes = [f"Marginal maximum likelihood, {method}: {fit}."]
    notes += summary(bank)
    if bank.calibration.get("shrunk"):
        notes.append("Slopes are drawn towards their common value, more strongly for items with fewer answers.")
    if bank.calibration.get("large"):
        notes.append("With so many items, standard errors are approximate, and a prior holds back any slope above 6.")
    for name, scale in bank.scales.items():
        if booklets := booklets_on(name, bank.calibration):
            notes.append(_booklet_note(scale, booklets))
    if grouped := [item.id for item in bank.items if item.mark_means]:
        notes.append(f"Marks are grouped into a few categories, for the model alone, in: {some(grouped, 20)}.")
    for reason in dict.fromkeys(item.unestimated for item in bank.unestimated):
        ids = [item.id for item in bank.unestimated if item.unestimated == reason]
        notes.append(f"Without parameters ({reason}): {len(ids):,} ({some(ids, 3)}).")
    stated = [(scale, name) for scale in data.content.scales.values() for name in scale.cut_scores]
    if lost := [name for scale, name in stated if name not in bank.scales[scale.name].cut_scores]:
        notes.append(f"Cut scores that are left out, as they were set on another scale: {some(lost)}.")
    if lost := [name for name in data.content.forms if name not in bank.forms]:
        notes.append(f"Forms that are left out, as the responses lack some of their items: {some(lost)}.")
    return notes


def _booklet_note(scale: Scale, booklets: Sequence[BookletPopulation]) -> str:
    prefix, show = f"{scale.name}: " if scale.name else "", scale.population.show
    listed = ", ".join(f"{each['name']} (mean {show(each['mean'])}, SD {show(each['sd'])})" for each in booklets)
    return f"{prefix}The booklets' groups differ in ability, so each has its own mean and SD: {listed}."


def _best_fit(
    data: ResponseData,
    plans: Sequence[ItemPlan],
    booklets: Booklets,
    population: PopulationPart,
    fixed: FixedItems = NO_FIXED_ITEMS,
) -> Fit:
    """Return the fit with one population or, if it is clearly better, the fit with a population for each booklet."""
    single_group = _fit(data, plans, population, fixed)
    needed = gain_needed(booklets, [*(plan.scores for plan in plans), *fixed.columns])
    if needed is None:
        return single_group
    try:
        multiple_group = _fit(data, plans, BookletPopulations(population, booklets), fixed)
    except NoFitError:
        log.warning(ONE_POPULATION_ASSUMED, data.name, some(booklets.names))
        return single_group
    return multiple_group if multiple_group.log_likelihood - single_group.log_likelihood > needed else single_group


def _fit(data: ResponseData, plans: Sequence[ItemPlan], population: PopulationPart, fixed: FixedItems) -> Fit:
    """Run the estimator once. If it does not converge, raise NoFitError with advice."""
    registry = data.content.registry
    columns, models = [plan.scores for plan in plans], [plan.model for plan in plans]
    shrinkage = np.array([plan.shrinkage for plan in plans], float)
    priors = np.maximum([plan.priors for plan in plans], shrinkage)
    estimator = LargeEstimator if is_large([*columns, *fixed.columns]) else Estimator
    blamed_model = min(models, key=lambda model: registry.owner(model).is_built_in, default=None)
    try:
        with registry.blame(blamed_model) if blamed_model else nullcontext():
            return estimator(columns, models, priors, shrinkage, population, fixed).fit()
    except UnconvergedError as error:
        unconverged = [plans[index].item.id for index in error.items]
        why = (
            ANCHORS_TOO_WEAK
            if fixed.columns and not unconverged
            else _why_no_fit(unconverged, models, bool(priors.all()))
        )
        raise NoFitError(f"{data.name}: {why}") from error


def _why_no_fit(unconverged: Sequence[str], models: Sequence[Model], priors: bool) -> str:
    """Return the message for a fit that did not converge. `unconverged` has the ids of the unstable items."""
    if not unconverged:
        return "The fit did not converge: the items' scores are unrelated. Check the key and any reversed items."
    remedies = f"{'' if priors else '--priors, '}a simpler model such as rasch, or --ignore for those items"
    if any(model.estimation is None for model in models):
        remedies += ". A plugin's model may need bounds, or an Estimation with better starting values"
    cause = f"The estimates of {some(unconverged)} are not stable."
    return f"The fit did not converge, so there is no bank. {cause} Try {remedies}."

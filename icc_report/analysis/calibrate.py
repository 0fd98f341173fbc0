"""From responses to an ordinary bank: choosing models, and keeping what cannot be estimated with its reason."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Any, NamedTuple, NoReturn

import numpy as np

from icc_report.analysis.categories import categories_of, with_categories
from icc_report.bank.read import make_bank, summary
from icc_report.core.hooks import Model
from icc_report.core.items import Bank, Item, Population
from icc_report.core.registry import Registry, as_registry
from icc_report.core.response_data import NOT_GIVEN, ResponseData, Scores
from icc_report.irt.estimation.estimator import Estimator, Fit, UnconvergedError
from icc_report.responses.read import ANY_TOP, describe, named_models, read_responses, top_of
from icc_report.support import limits
from icc_report.support.errors import IccReportError, some

ENOUGH_FOR_SLOPES = 500  # answers, from which an item's slope needs no help from the others
FOR_TESTS, FOR_SURVEYS = ("2pl", "gpcm"), ("2pl", "grm")

log = logging.getLogger(__name__)


def calibrate(
    responses: Any,
    model: str | Sequence[str] = (),
    *,
    priors: bool = False,
    plugins: Registry | Iterable[object] = (),
) -> Bank:
    """Estimate a bank from `Responses`, a file or a table. Each item takes the first model that suits it."""
    registry = responses.content.registry if isinstance(responses, ResponseData) else as_registry(plugins)
    data = read_responses(responses, model=model, plugins=registry)
    _refuse_a_population(data)
    items = _sorted_out(data)
    estimable = [item for item in items if not item.unestimated]
    plans = [_plan(data, item, named_models(model, registry), priors) for item in estimable]
    bank = _estimate_somehow(data, plans)
    bank = replace(bank, unestimated=tuple(item for item in items if item.unestimated))
    notes = _about(bank, data)
    log.info("%s", "\n  ".join(notes))
    return replace(bank, notes=(*describe(data.record), *notes))


class Plan(NamedTuple):
    """How one item is estimated."""

    item: Item
    scores: Scores
    model: Model
    is_default: bool  # that nobody named its model
    priors: bool
    shrinkage: float  # how far its slope is drawn towards the others', from 0 to 1


class NoFitError(IccReportError):
    """The estimates did not settle."""


def _refuse(data: ResponseData, message: str) -> NoReturn:
    raise IccReportError(f"{data.name}: {message}")


def _refuse_a_population(data: ResponseData) -> None:
    is_a_key = not any(item.parameters for item in data.content.items)
    if is_a_key and any(scale.population != Population() for scale in data.content.scales.values()):
        _refuse(data, "The key has a population, but a calibration sets its own, with a mean of 0. Remove it.")


def _sorted_out(data: ResponseData) -> list[Item]:
    """Each item with its categories, and with the reason if it can have no parameters."""
    items = []
    for item in data.content.items:
        responses = data.items[item.id]
        different = np.count_nonzero(responses.counts())
        reason = {0: "no-answers", 1: "same-score"}.get(int(different), "")
        asked = "" if item.parameters or reason else item.model  # not that of an earlier calibration
        blank = replace(item, unestimated=reason, model=asked, parameters={}, se={}, line=None)
        items.append(with_categories(blank, responses))
    varied: dict[str, list[str]] = {}
    for item in items:
        if not item.unestimated:
            varied.setdefault(item.scale, []).append(item.id)
    if all(len(names) < 2 for names in varied.values()):
        names = some(name for names in varied.values() for name in names) or "none"
        _refuse(data, f"A scale needs at least two items whose scores vary, and this one has {names}.")
    alone = {names[0] for names in varied.values() if len(names) == 1}
    return [replace(item, unestimated="alone", model="") if item.id in alone else item for item in items]


def _plan(data: ResponseData, item: Item, named: Sequence[Model], priors: bool) -> Plan:
    """The item's own model comes first. The default's help fades as answers grow, so that there is no cliff."""
    registry, scores = data.content.registry, categories_of(item, data.items[item.id])
    if candidates := [registry.model(item.model)] if item.model else named:
        return Plan(item, scores, _model_for(data, item.id, scores, candidates), False, priors, shrinkage=0)
    is_survey = data.content.scales[item.scale].kind == "survey"
    model = _model_for(data, item.id, scores, named_models(FOR_SURVEYS if is_survey else FOR_TESTS, registry))
    answers = np.count_nonzero(scores != NOT_GIVEN)
    return Plan(item, scores, model, True, priors, shrinkage=max(1 - (answers / ENOUGH_FOR_SLOPES) ** 2, 0))


def _estimate_somehow(data: ResponseData, plans: Sequence[Plan]) -> Bank:
    """Whoever names no model wants a report, even if the answers cannot tell each slope apart."""
    try:
        return _estimate(data, plans)
    except NoFitError:
        if not any(plan.is_default and plan.shrinkage < 1 for plan in plans):
            raise
        return _estimate(data, [plan._replace(shrinkage=1) if plan.is_default else plan for plan in plans])


def _estimate(data: ResponseData, plans: Sequence[Plan]) -> Bank:
    content = data.content
    by_scale: dict[str, list[Plan]] = {}
    for plan in plans:
        by_scale.setdefault(plan.item.scale, []).append(plan)
    numbers, scales, fits = {}, dict(content.scales), []
    for scale, members in by_scale.items():
        fit = _fit(data, members)
        fits.append(fit)
        scales[scale] = replace(
            scales[scale], D=1.0, population=Population(0.0, _rounded(fit.sd or 1.0)), cut_scores={}
        )
        for plan, parameters, errors in zip(members, fit.parameters, fit.errors, strict=True):
            name = plan.item.id
            numbers[name] = {"id": name, "model": plan.model.name, **_rounded(parameters), "se": _rounded(errors)}
    checked = make_bank([numbers[plan.item.id] for plan in plans], plugins=content.registry).items
    estimated = [
        replace(plan.item, model=own.model, parameters=own.parameters, se=own.se)
        for plan, own in zip(plans, checked, strict=True)
    ]
    return replace(content, items=tuple(estimated), scales=scales, calibration=_record(plans, fits))


def _record(plans: Sequence[Plan], fits: Sequence[Fit]) -> dict[str, Any]:
    people = int(np.any([plan.scores != NOT_GIVEN for plan in plans], axis=0).sum())
    log_likelihood, free_values = sum(fit.log_likelihood for fit in fits), sum(fit.free_values for fit in fits)
    # The counts of each item's scores tell one set of data from another, whatever the order of its rows.
    counts = sorted(np.bincount(plan.scores + 1)[1:].tolist() for plan in plans)
    record: dict[str, Any] = {
        "log_likelihood": round(log_likelihood, 4),
        "converged": True,
        "n": people,
        "parameters": free_values,
        "aic": round(2 * free_values - 2 * log_likelihood, 4),
        "bic": round(math.log(people) * free_values - 2 * log_likelihood, 4),
        "data": "d" + sha256(str(counts).encode()).hexdigest()[:10],
    }
    estimations = [plan.model.estimation for plan in plans if plan.model.estimation]
    if any(plan.priors or plan.shrinkage for plan in plans) or any(each.needs_priors for each in estimations):
        record["priors"] = True
    if any(plan.shrinkage for plan in plans):
        record["shrunk"] = True
    return record


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(inner) for name, inner in value.items()}
    return None if value is None else np.round(value, 5).tolist()


def _about(bank: Bank, data: ResponseData) -> list[str]:
    method = "with priors" if bank.calibration.get("priors") else "without priors"
    fit = "log likelihood {log_likelihood:.2f}, AIC {aic:.1f}, BIC {bic:.1f}".format_map(bank.calibration)
    said = [f"Marginal maximum likelihood, {method}: {fit}."]
    said += summary(bank)
    if bank.calibration.get("shrunk"):
        said.append("The answers are too few to tell each slope apart, so slopes are drawn towards their common value.")
    if grouped := [item.id for item in bank.items if item.mark_means]:
        said.append(f"Marks are grouped into a few categories, for the model alone, in: {some(grouped, 20)}.")
    if bank.unestimated:
        said.append(
            f"Without parameters: {some((f'{item.id} ({item.unestimated})' for item in bank.unestimated), 20)}."
        )
    if any(scale.cut_scores for scale in data.content.scales.values()):
        said.append("The key's cut scores are left out, as this calibration has a scale of its own.")
    return said


def _model_for(data: ResponseData, name: str, column: Scores, models: Sequence[Model]) -> Model:
    for model in models:
        if top_of(model) in (column.max(), ANY_TOP):
            return model
    _refuse(
        data,
        f"Item {name} has {column.max() + 1} different scores, which {models[0].name} cannot have. "
        "If they are chosen options, pass --key FILE; if they are marks, add --model gpcm.",
    )


def _fit(data: ResponseData, plans: Sequence[Plan]) -> Fit:
    registry = data.content.registry
    columns, models = [plan.scores for plan in plans], [plan.model for plan in plans]
    shrinkage = np.array([plan.shrinkage for plan in plans], float)
    priors = np.maximum([plan.priors for plan in plans], shrinkage)
    categories = sum(int(column.max()) + 1 for column in columns)
    if categories > limits.CALIBRATED_CATEGORIES:
        _refuse(
            data,
            f"The items have {categories:,} categories, past the limit of {limits.CALIBRATED_CATEGORIES:,} a scale.",
        )
    try:
        with registry.blame(min(models, key=lambda model: registry.owner(model).is_built_in)):
            return Estimator(columns, models, priors, shrinkage).fit()
    except UnconvergedError as error:
        unsettled = [plans[at].item.id for at in error.items]
        raise NoFitError(f"{data.name}: {_why_no_fit(unsettled, models, bool(priors.all()))}") from error


def _why_no_fit(unsettled: Sequence[str], models: Sequence[Model], priors: bool) -> str:
    if not unsettled:
        return "The fit did not converge: the items' scores are unrelated. Check the key and any reversed items."
    remedies = f"{'' if priors else '--priors, '}a simpler model such as rasch, or --ignore for those items"
    if any(model.estimation is None for model in models):
        remedies += ". A plugin's model may need bounds, or an Estimation with better starting values"
    cause = f"The estimates of {some(unsettled)} did not settle."
    return f"The fit did not converge, so there is no bank. {cause} Try {remedies}."

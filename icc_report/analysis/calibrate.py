"""From responses to an ordinary bank: choosing models, and keeping what cannot be estimated with its reason."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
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

ENOUGH_FOR_SLOPES = 500  # answers an item
FEWEST_ITEMS_FOR_SLOPES = 4
FOR_SMALL_SAMPLES, FOR_LARGE_SAMPLES, FOR_SURVEYS = ("rasch", "pcm"), ("2pl", "gpcm"), ("2pl", "grm")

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
    items = _sorted_out(data)
    columns = {item.id: categories_of(item, data.items[item.id]) for item in items if not item.unestimated}
    estimable = [item for item in items if not item.unestimated]
    if model:
        notes = []
        bank = _estimate(data, estimable, columns, Method(named_models(model, registry), priors))
    else:
        method, reason = _choose_method(data, columns, priors)
        notes = [reason]
        bank = _estimate_somehow(data, estimable, columns, method)
    bank = replace(bank, unestimated=tuple(item for item in items if item.unestimated))
    notes += _about(bank, data)
    log.info("%s", "\n  ".join(notes))
    return replace(bank, notes=(*describe(data.record), *notes))


class Method(NamedTuple):
    models: Sequence[Model]
    priors: bool
    assume_sd: bool = False


class NoFitError(IccReportError):
    """The estimates did not settle."""


def _refuse(data: ResponseData, message: str) -> NoReturn:
    raise IccReportError(f"{data.name}: {message}")


def _sorted_out(data: ResponseData) -> list[Item]:
    """Each item with its categories, and with the reason if it can have no parameters."""
    items = []
    for item in data.content.items:
        responses = data.items[item.id]
        different = np.count_nonzero(responses.counts())
        reason = {0: "no-answers", 1: "same-score"}.get(int(different), "")
        blank = replace(item, unestimated=reason, model="", parameters={}, se={}, line=None)
        items.append(with_categories(blank, responses))
    varied: dict[str, list[str]] = {}
    for item in items:
        if not item.unestimated:
            varied.setdefault(item.scale, []).append(item.id)
    if all(len(names) < 2 for names in varied.values()):
        names = some(name for names in varied.values() for name in names) or "none"
        _refuse(data, f"A scale needs at least two items whose scores vary, and this one has {names}.")
    alone = {names[0] for names in varied.values() if len(names) == 1}
    return [replace(item, unestimated="alone") if item.id in alone else item for item in items]


def _choose_method(data: ResponseData, columns: dict[str, Scores], priors: bool) -> tuple[Method, str]:
    """With the reason."""
    answers = int(np.median([(column != NOT_GIVEN).sum() for column in columns.values()]))
    is_enough = answers >= ENOUGH_FOR_SLOPES and len(columns) >= FEWEST_ITEMS_FOR_SLOPES
    is_survey = all(scale.kind == "survey" for scale in data.content.scales.values())
    if is_survey:
        names, reason = FOR_SURVEYS, "and this is a survey"
    elif is_enough:
        names, reason = FOR_LARGE_SAMPLES, "enough to estimate a slope for each"
    else:
        names, reason = FOR_SMALL_SAMPLES, f"and slopes need about {ENOUGH_FOR_SLOPES}, on four or more items"
    said = f"Model: {names[0]}, or {names[1]} for more than two scores. Items have about {answers:,} answers, {reason}."
    return Method(named_models(names, data.content.registry), priors or (is_survey and not is_enough)), said


def _estimate_somehow(data: ResponseData, items: Sequence[Item], columns: dict[str, Scores], method: Method) -> Bank:
    """Whoever names no model wants a report, even of a small class whose answers say little."""
    for steadier in (method, method._replace(priors=True)):
        with suppress(NoFitError):
            return _estimate(data, items, columns, steadier)
    return _estimate(data, items, columns, method._replace(priors=True, assume_sd=True))


def _estimate(data: ResponseData, items: Sequence[Item], columns: dict[str, Scores], method: Method) -> Bank:
    content = data.content
    by_scale: dict[str, list[Item]] = {}
    for item in items:
        by_scale.setdefault(item.scale, []).append(item)
    numbers, scales, log_likelihood = {}, dict(content.scales), 0.0
    for scale, members in by_scale.items():
        names = [item.id for item in members]
        chosen = [_model_for(data, name, columns[name], method.models) for name in names]
        fit = _fit(data, names, [columns[name] for name in names], method._replace(models=chosen))
        log_likelihood += fit.log_likelihood
        scales[scale] = replace(
            scales[scale], D=1.0, population=Population(0.0, _rounded(fit.sd or 1.0)), cut_scores={}
        )
        for name, model, parameters, errors in zip(names, chosen, fit.parameters, fit.errors, strict=True):
            numbers[name] = {"id": name, "model": model.name, **_rounded(parameters), "se": _rounded(errors)}
    checked = make_bank([numbers[item.id] for item in items], plugins=content.registry).items
    estimated = [
        replace(item, model=own.model, parameters=own.parameters, se=own.se)
        for item, own in zip(items, checked, strict=True)
    ]
    people = int(np.any([column != NOT_GIVEN for column in columns.values()], axis=0).sum())
    calibration: dict[str, Any] = {"log_likelihood": round(log_likelihood, 4), "converged": True, "n": people}
    used = [content.registry.models[item.model] for item in estimated]
    if method.assume_sd:
        calibration["sd_assumed"] = True
    if method.priors or any(model.estimation and model.estimation.needs_priors for model in used):
        calibration["priors"] = True
    return replace(content, items=tuple(estimated), scales=scales, calibration=calibration)


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(inner) for name, inner in value.items()}
    return None if value is None else np.round(value, 5).tolist()


def _about(bank: Bank, data: ResponseData) -> list[str]:
    method = "with priors" if bank.calibration.get("priors") else "without priors"
    said = [f"Marginal maximum likelihood, {method}: log likelihood {bank.calibration['log_likelihood']:.2f}."]
    said += summary(bank)
    if bank.calibration.get("sd_assumed"):
        said.append("The items' scores are nearly unrelated, so the population's SD is assumed to be 1.")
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


def _fit(data: ResponseData, names: list[str], columns: list[Scores], method: Method) -> Fit:
    """`method` has a model for each column."""
    models, priors, assume_sd = method
    registry = data.content.registry
    categories = sum(int(column.max()) + 1 for column in columns)
    if categories > limits.CALIBRATED_CATEGORIES:
        _refuse(
            data,
            f"The items have {categories:,} categories, past the limit of {limits.CALIBRATED_CATEGORIES:,} a scale.",
        )
    try:
        with registry.blame(min(models, key=lambda model: registry.owner(model).is_built_in)):
            return Estimator(columns, models, priors, assume_sd).fit()
    except UnconvergedError as error:
        raise NoFitError(f"{data.name}: {_why_no_fit([names[at] for at in error.items], models, priors)}") from error


def _why_no_fit(unsettled: Sequence[str], models: Sequence[Model], priors: bool) -> str:
    if not unsettled:
        return "The fit did not converge: the items' scores are unrelated. Check the key and any reversed items."
    remedies = f"{'' if priors else '--priors, '}a simpler model such as rasch, or --ignore for those items"
    if any(model.estimation is None for model in models):
        remedies += ". A plugin's model may need bounds, or an Estimation with better starting values"
    cause = f"The estimates of {some(unsettled)} did not settle."
    return f"The fit did not converge, so there is no bank. {cause} Try {remedies}."

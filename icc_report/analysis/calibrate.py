"""From responses to an ordinary bank: choosing models, setting aside what cannot be estimated, and saying so."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from icc_report.bank.read import make_bank, summary
from icc_report.core.hooks import Model
from icc_report.core.items import Bank, Item
from icc_report.core.registry import Registry, as_registry
from icc_report.core.response_data import NOT_GIVEN, Scores
from icc_report.irt.estimation.estimator import Estimator, Fit, UnconvergedError
from icc_report.responses.key import load_key
from icc_report.responses.options import Responses, as_responses
from icc_report.responses.scoring import ANY_TOP, score
from icc_report.support import limits
from icc_report.support.errors import IccReportError, some

ENOUGH_FOR_SLOPES = 500  # answers an item
FOR_SMALL_SAMPLES, FOR_LARGE_SAMPLES = ("rasch", "pcm"), ("2pl", "gpcm")

log = logging.getLogger(__name__)


def calibrate(
    responses: Any,
    model: str | Sequence[str] = (),
    *,
    priors: bool = False,
    plugins: Registry | Iterable[object] = (),
) -> Bank:
    """Estimate a bank from `Responses`, a file or a table. Each item takes the first model that suits it."""
    source, registry = as_responses(responses), as_registry(plugins)
    models = [registry.model(name) for name in ([model] if isinstance(model, str) else model)]
    key = load_key(Path(source.key), registry, source.encoding) if source.key else None
    content = {item.id: item for item in key.items} if key else None
    scored = score(source, content, max(map(_top, models), default=None))
    notes = [f"Calibrated from {source.path.name if source.path else 'a table'}.", *scored.notes]
    columns, earned = _estimable(scored.scores, scored.lowest, notes)
    if not models:
        models = _choose_models(columns, registry, notes)
    by_scale: dict[str, list[str]] = {}
    for name in columns:
        by_scale.setdefault(content[name].scale if content else "", []).append(name)
    items, scales, log_likelihood = {}, {}, 0.0
    for scale, names in (by_scale or {"": []}).items():
        chosen = [_model_for(name, columns[name], models) for name in names]
        fit = _fit(source, names, [columns[name] for name in names], chosen, priors, registry)
        log_likelihood += fit.log_likelihood
        scales[scale] = {"kind": key.scales[scale].kind if key else None, "population": {"sd": _rounded(fit.sd)}}
        for name, its_model, parameters, errors in zip(names, chosen, fit.parameters, fit.errors, strict=True):
            numbers = {
                "model": its_model.name,
                **_rounded(parameters),
                "se": _rounded(errors),
                "scores": earned.get(name),
            }
            items[name] = {"id": name, "scale": scale, **numbers}
    people = int(np.any([column != NOT_GIVEN for column in columns.values()], axis=0).sum())
    calibration = {"log_likelihood": round(log_likelihood, 4), "converged": True, "n": people}
    bank = make_bank(
        {"scales": scales, "calibration": calibration, "items": [items[n] for n in columns]}, plugins=registry
    )
    with_priors = [m.name for m in models if priors or (m.estimation and m.estimation.needs_priors)]
    method = f"with priors for {some(with_priors)}" if with_priors else "without priors"
    notes += [f"Marginal maximum likelihood, {method}: log likelihood {log_likelihood:.2f}.", *summary(bank)]
    if key:
        bank = _with_content(bank, key, notes)
    log.info("%s", "\n  ".join(notes))
    return replace(bank, notes=tuple(notes))


def _top(model: Model) -> int:
    return ANY_TOP if any(parameter.per for parameter in model.parameters) else model.categories - 1


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(inner) for name, inner in value.items()}
    return None if value is None else np.round(value, 5).tolist()


def _estimable(
    scored: Mapping[str, Scores], lowest: int, notes: list[str]
) -> tuple[dict[str, Scores], dict[str, list[int]]]:
    """The columns that vary, without their empty categories, and the scores that remain where some were empty."""
    earned = {name: np.flatnonzero(np.bincount(column + 1)[1:]).tolist() for name, column in scored.items()}
    if constant := [name for name, scores in earned.items() if len(scores) < 2]:
        notes.append(f"Left out, as everyone who answered has the same score: {', '.join(constant)}.")
    varied = {name: scores for name, scores in earned.items() if len(scores) > 1}
    usual_top = int(np.median([scores[-1] for scores in varied.values()] or 0))
    columns, gapped = {}, {}
    for name, scores in varied.items():
        lookup = np.full(scores[-1] + 2, NOT_GIVEN, np.int8)
        lookup[scores] = range(len(scores))
        columns[name] = lookup[scored[name]]
        if len(scores) <= scores[-1] or 1 < scores[-1] < usual_top:
            gapped[name] = scores
            notes.append(
                f"Item {name} has categories only for the scores that occur: {some((s + lowest for s in scores), 20)}."
            )
    return columns, gapped


def _choose_models(columns: dict[str, Scores], registry: Registry, notes: list[str]) -> list[Model]:
    answers = int(np.median([(column != NOT_GIVEN).sum() for column in columns.values()] or 0))
    enough = answers >= ENOUGH_FOR_SLOPES and len(columns) > 3
    reason = (
        "enough to estimate a slope for each"
        if enough
        else f"and slopes need about {ENOUGH_FOR_SLOPES}, on four or more items"
    )
    names = FOR_LARGE_SAMPLES if enough else FOR_SMALL_SAMPLES
    notes.append(
        f"Model: {names[0]}, or {names[1]} for more than two scores. Items have about {answers:,} answers, {reason}."
    )
    return [registry.model(name) for name in names]


def _model_for(name: str, column: Scores, models: Sequence[Model]) -> Model:
    for model in models:
        if _top(model) in (column.max(), ANY_TOP):
            return model
    raise IccReportError(f"Item {name} has {column.max() + 1} different scores, which {models[0].name} cannot have.")


def _fit(
    source: Responses,
    names: list[str],
    columns: list[Scores],
    models: list[Model],
    priors: bool,
    registry: Registry,
) -> Fit:
    if len(names) < 2:
        source.refuse(f"A scale needs at least two items whose scores vary, and this one has {some(names) or 'none'}.")
    if (values := sum(int(column.max()) + 1 for column in columns)) > limits.CALIBRATED_CATEGORIES:
        source.refuse(
            f"The items have {values:,} categories, past the limit of {limits.CALIBRATED_CATEGORIES:,} a scale."
        )
    try:
        with registry.blame(min(models, key=lambda model: registry.owner(model).is_built_in)):
            return Estimator(columns, models, priors).fit()
    except UnconvergedError as error:
        if not error.items:
            source.refuse(
                "The fit did not converge: the items' scores are unrelated. Check the key and any reversed items."
            )
        worst = some(names[item] for item in error.items)
        remedies = f"{'' if priors else '--priors, '}a simpler model such as rasch, or --ignore for those items"
        if any(model.estimation is None for model in models):
            remedies += ". A plugin's model may need bounds, or an Estimation with better starting values"
        source.refuse(
            f"The fit did not converge, so there is no bank. The estimates of {worst} did not settle. Try {remedies}."
        )


def _with_content(bank: Bank, key: Bank, notes: list[str]) -> Bank:
    content = {item.id: item for item in key.items}

    def merged(item: Item) -> Item:
        return replace(content[item.id], model=item.model, parameters=item.parameters, se=item.se, scores=item.scores)

    if any(scale.cut_scores for scale in key.scales.values()):
        notes.append("The key's cut scores are left out, as this calibration has a scale of its own.")
    return replace(key, items=tuple(map(merged, bank.items)), scales=bank.scales, calibration=bank.calibration)

"""Each person's total, θ, reported score and level."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from icc_report.analysis.categories import categories_of
from icc_report.analysis.forms import forms_of
from icc_report.analysis.levels import levels
from icc_report.analysis.observe import as_read, curves_of
from icc_report.core.grid import Array
from icc_report.core.items import Bank, Item, items_by_scale
from icc_report.core.response_data import NO_PLACE, NOT_GIVEN, OTHER_KEYS, ResponseData
from icc_report.core.scores import PersonScores
from icc_report.irt.abilities import eap, maximum_likelihood
from icc_report.responses.read import AnyResponses, read_responses
from icc_report.support.errors import IccReportError, some
from icc_report.support.questions import QuestionError

METHODS = ("eap", "wle")

log = logging.getLogger(__name__)


def score(bank: Bank, responses: AnyResponses, method: str = "eap") -> PersonScores:
    """Score `Responses`, a file or a table against a bank: by the posterior's mean, or Warm's estimate."""
    if method not in METHODS:
        raise IccReportError(f"The method must be eap or wle, not '{method}'.")
    data = read_responses(responses, bank)
    if data.questions:
        raise QuestionError(data.name, data.questions)
    _refuse_two_keys(data)
    read = as_read(bank, data)
    bank = _without_stale_curves(bank, read)
    by_scale = items_by_scale(item for item in bank.everything if item.id in data.items)
    _warn(bank, data)
    tables = [_of_a_scale(items, bank, data, method) for items in by_scale.values()]
    forms = cache(lambda: forms_of(read, data))
    for name, table in zip(by_scale, tables, strict=True):
        table["level"] = levels(read.scales[name], read, data, forms, table["theta"], table["total"], table["answered"])
    places = data.roster.places
    columns = {"person": np.array(data.roster.ids, object).repeat(len(tables))}
    columns["scale"] = np.tile(np.array(list(by_scale), object), len(places))
    for name, nothing in {"answered": 0, "total": np.nan, "theta": np.nan, "se": np.nan, "reported": np.nan}.items():
        columns[name] = _by_person([table[name] for table in tables], places, nothing)
    columns["level"] = _by_person([table["level"] for table in tables], places, "")
    return PersonScores(columns, method, (*bank.files, *bank.registry.files, *data.files))  # type: ignore[arg-type]


def _by_person(by_scale: Sequence[Any], places: Any, nothing: Any) -> Any:
    """In the file's order, with a person's scales together."""
    table = np.column_stack(by_scale)[places]
    table[places == NO_PLACE] = nothing
    return table.ravel()


def _refuse_two_keys(data: ResponseData) -> None:
    """Either may be the corrected one, and grades depend on it."""
    if ids := data.record.noted(OTHER_KEYS).names:
        raise IccReportError(
            f"{data.name}: The file and the bank have different keys for {some(ids)}. Pass the one that is right as "
            "--key: this file itself, or the bank."
        )


def _without_stale_curves(given: Bank, bank: Bank) -> Bank:
    """A curve that was estimated under a wrong key would count the right answer against a person."""
    stale = [now.id for then, now in zip(given.items, bank.items, strict=True) if now.has_another_key(then.key)]
    if not stale or not given.calibration:
        return bank
    log.warning(
        "The curves of %s were estimated under another key. These items count in the total, and not in θ. For θ to "
        "count them too, calibrate again with the new key.",
        some(stale),
    )
    return bank.with_items(replace(item, unestimated="rekeyed", marks=()) for item in bank.items if item.id in stale)


def _warn(bank: Bank, data: ResponseData) -> None:
    scored = [item for item in bank.items if item.id in data.items]
    if falling := [item.id for item in scored if item.parameters.get("a", 0) < 0]:
        log.warning("A higher score lowers θ on %s, whose slope is negative. Check the key.", some(falling))
    ids = data.roster.ids
    if len(set(ids)) < len(ids):
        shared = sum(count for count in Counter(ids).values() if count > 1)
        log.warning("%d rows share their id with another. Each is scored apart.", shared)


def _of_a_scale(items: Sequence[Item], bank: Bank, data: ResponseData, method: str) -> dict[str, Any]:
    scale = bank.scales[items[0].scale]
    people = len(data.items[items[0].id].places)
    answered, total = np.zeros(people, np.int32), np.zeros(people)
    for item in items:
        responses = data.items[item.id]
        answered += responses.given
        total += responses.marks(not_given=0)
    has_total = all(item.unestimated or bank.registry.models[item.model].ordered for item in items)
    total = np.where(has_total & (answered > 0), total.round(6), np.nan)
    theta, se = _abilities([item for item in items if not item.unestimated], bank, data, method, people)
    return {
        "answered": answered,
        "total": total,
        "theta": theta,
        "se": se,
        "reported": scale.reported.of(theta) if scale.reported else np.full(people, np.nan),
    }


def _abilities(items: Sequence[Item], bank: Bank, data: ResponseData, method: str, people: int) -> Array:
    """θ and its standard error. Without an answer to go on, the population's mean is no score."""
    if not items:
        return np.full((2, people), np.nan)
    population = bank.scales[items[0].scale].population
    scores, curves_at = [categories_of(item, data.items[item.id]) for item in items], curves_of(items, bank)
    z, se = eap(scores, curves_at) if method == "eap" else maximum_likelihood(scores, curves_at, weighted=True)
    has_answers = np.maximum.reduce(scores) != NOT_GIVEN
    return np.where(has_answers, [population.mean + population.sd * z, population.sd * se], np.nan)

"""Holding a bank's items against responses. The whole bank counts, so that selecting items changes no finding."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from icc_report.analysis.measure import probabilities
from icc_report.analysis.statistics import item_evidence, scale_evidence
from icc_report.core.evidence import Evidence
from icc_report.core.grid import Array, normal_weights
from icc_report.core.items import Bank, Item
from icc_report.core.response_data import NOT_GIVEN, ResponseData, Scores
from icc_report.core.sample import Sample
from icc_report.irt.estimation.people import locate_people
from icc_report.responses.key import load_key
from icc_report.responses.options import Responses
from icc_report.responses.scoring import score
from icc_report.support.errors import some

log = logging.getLogger(__name__)


class Observed(NamedTuple):
    scales: dict[str, Evidence]
    items: dict[str, Evidence]


def with_key(bank: Bank, source: Responses) -> Bank:
    if not source.key:
        return bank
    keys = {item.id: item.key for item in load_key(Path(source.key), bank.registry, source.encoding).items}
    if not keys.keys() & {item.id for item in bank.items}:
        source.refuse(f"The key {source.key} has none of the bank's items, such as {bank.items[0].id}.")
    return replace(bank, items=tuple(replace(item, key=keys.get(item.id) or item.key) for item in bank.items))


def observe_bank(bank: Bank, source: Responses) -> Observed:
    items, models = {item.id: item for item in bank.items}, bank.registry.models
    tops = {
        name: item.scores[-1] if item.scores else max(models[item.model].category_counts(item.parameters)) - 1
        for name, item in items.items()
    }
    data = score(source, items, tops)
    answered = [item for item in bank.items if item.id in data.scores and data.scores[item.id].max() != NOT_GIVEN]
    notes = list(data.notes)
    if merged := [i.id for i in answered if i.scores and not np.isin(data.scores[i.id], [NOT_GIVEN, *i.scores]).all()]:
        notes.append(f"Scores without a category count as the next lower one, in: {some(merged)}.")
    log.info("%s", "\n  ".join([f"Responses from {source.path or 'a table'}.", *notes]))
    people = int(np.any([data.scores[item.id] != NOT_GIVEN for item in answered], axis=0).sum())
    observed = Observed({}, {})
    for name in dict.fromkeys(item.scale for item in answered):
        members = [item for item in answered if item.scale == name]
        sample = sample_of(members, bank, data, calibrated=bank.calibration.get("n") == people)
        observed.scales[name] = scale_evidence(sample, bank.registry)
        observed.items.update(item_evidence(sample, bank.registry))
    return observed


def sample_of(items: Sequence[Item], bank: Bank, data: ResponseData, calibrated: bool) -> Sample:
    scale = bank.scales[items[0].scale]
    population = scale.population

    def curves_at(z: Array) -> list[Array]:
        return probabilities(items, scale, bank.registry, population.mean + population.sd * z)

    took = np.any([data.scores[item.id] != NOT_GIVEN for item in items], axis=0)
    scores = [_categories(data.scores[item.id], item)[took] for item in items]
    people = locate_people(scores, curves_at)
    return Sample(
        scale=scale,
        items=items,
        scores=scores,
        choices=[data.choices[item.id].among(took) if item.id in data.choices else None for item in items],
        ordered=[bank.registry.models[item.model].ordered for item in items],
        calibrated=calibrated,
        mean=population.mean + population.sd * people.mean,
        sd=population.sd * people.sd,
        nodes=population.mean + population.sd * people.nodes,
        weights=normal_weights((people.nodes - people.mean) / people.sd),
        curves=people.curves,
        posterior=people.posterior,
    )


def _categories(scores: Scores, item: Item) -> Scores:
    if not item.scores:
        return scores
    below = (np.searchsorted(item.scores, scores, side="right") - 1).clip(0)
    return np.where(scores == NOT_GIVEN, NOT_GIVEN, below).astype(np.int8)

"""Holding a bank's items against responses. The whole bank counts, so that selecting items changes no finding."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from icc_report.analysis.measure import probabilities
from icc_report.bank.types import Bank, Item
from icc_report.errors import some
from icc_report.responses.evidence import ItemEvidence
from icc_report.responses.key import load_key
from icc_report.responses.sample import Column, ScaleEvidence, observe
from icc_report.responses.scoring import NOT_GIVEN, Scores, score
from icc_report.responses.source import Responses

log = logging.getLogger(__name__)


class Observed(NamedTuple):
    scales: dict[str, ScaleEvidence]
    items: dict[str, ItemEvidence]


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
    scored = score(source, items, tops)
    by_scale: dict[str, dict[str, Column]] = {}
    merged = []
    for name, item in items.items():
        if name in scored.columns and (scores := scored.columns[name]).max() != NOT_GIVEN:
            if item.scores and not np.isin(scores, [NOT_GIVEN, *item.scores]).all():
                merged.append(name)
            count = sum(np.size(value) for value in item.parameters.values())
            column = Column(_categories(scores, item), scored.choices.get(name), models[item.model].ordered, int(count))
            by_scale.setdefault(item.scale, {})[name] = column
    notes = scored.notes + [f"Scores without a category count as the next lower one, in: {some(merged)}."] * bool(
        merged
    )
    log.info("%s", "\n  ".join([f"Responses from {source.path or 'a table'}.", *notes]))
    people = np.any(
        [column.scores != NOT_GIVEN for columns in by_scale.values() for column in columns.values()], axis=0
    )
    observed = Observed({}, {})
    for name, columns in by_scale.items():
        scale = bank.scales[name]
        curves_at = partial(probabilities, [items[item] for item in columns], scale, bank.registry)
        observed.scales[name], found = observe(
            columns, curves_at, scale.population, bank.calibration.get("n") == int(people.sum())
        )
        observed.items.update(found)
    return observed


def _categories(scores: Scores, item: Item) -> Scores:
    if not item.scores:
        return scores
    below = (np.searchsorted(item.scores, scores, side="right") - 1).clip(0)
    return np.where(scores == NOT_GIVEN, NOT_GIVEN, below).astype(np.int8)

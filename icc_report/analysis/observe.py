"""This module computes the statistics of a bank's items and scales from responses.

The whole bank is always used, so that an item's statistics do not depend on which items a report selects.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.analysis.calibration.categories import categories_of, has_marks_between, in_the_files_units
from icc_report.analysis.calibration.same_responses import are_of_the_same_people, checksum, summaries_of
from icc_report.analysis.forms import Form, booklets_of, forms_of
from icc_report.analysis.statistics import item_evidence, scale_evidence
from icc_report.bank.cut_scores import with_cuts, with_cuts_restated
from icc_report.core.bank import Bank
from icc_report.core.evidence import ItemEvidence, ScaleEvidence
from icc_report.core.grid import Array
from icc_report.core.items import Item, items_by_scale
from icc_report.core.points import with_points
from icc_report.core.responses.data import DataRecord, Note, ResponseData
from icc_report.core.responses.sample import Sample
from icc_report.irt.estimation.latent_distribution import estimate_distribution
from icc_report.irt.estimation.posterior import SMALLEST_PROBABILITY
from icc_report.irt.item_batches import probabilities
from icc_report.support.frozen import EMPTY
from icc_report.support.language import N_


class Observed(NamedTuple):
    """The statistics by scale name and by item id, and the record of how the responses were read."""

    scales: dict[str, ScaleEvidence]
    items: dict[str, ItemEvidence]
    record: DataRecord | None = None


def as_read(bank: Bank, data: ResponseData) -> Bank:
    """Return the bank with the keys, rules, stems and marks that were used to read the responses.

    If the items that count have changed, each cut score that is a total is adjusted so that it requires the same
    ability as before. Cut scores that were given with the responses are added.
    """
    read = {item.id: item for item in data.content.everything}

    def updated(item: Item) -> Item:
        if item.id not in read:
            return item
        read_item = read[item.id]
        status = read_item.status or item.status
        item = replace(
            item,
            key=read_item.key,
            reverse=read_item.reverse,
            stem=read_item.stem,
            options=read_item.options,
            status=status,
        )
        categories = bank.registry.categories_of(item)
        if read_item.points:
            item = replace(with_points(item, read_item.points, categories), out_of=read_item.out_of)
        if item.parameters and read_item.mark_range and not item.mark_range and len(read_item.marks) == categories:
            # The responses showed that the full mark is above the mark of the model's highest category.
            item = replace(item, marks=read_item.marks, mark_range=read_item.mark_range)
        if item.unestimated:
            if item.mark_span:
                return item
            return replace(item, mark_range=(data.items[item.id].minimum, data.items[item.id].maximum))
        return in_the_files_units(item, data.items[item.id], categories)

    scales = {
        name: replace(scale, kind=data.content.scales.get(name, scale).kind) for name, scale in bank.scales.items()
    }
    items = tuple(map(updated, bank.everything))
    ids = {item.id for item in items}
    forms = bank.forms or {name: form_ids for name, form_ids in data.content.forms.items() if ids.issuperset(form_ids)}
    bank = replace(bank, everything=items, scales=scales, forms=forms, title=bank.title or data.content.title)
    return with_cuts_restated(with_cuts(bank, data.cut_scores, data.items))


def observe_bank(bank: Bank, data: ResponseData) -> Observed:
    """Return the statistics of every item that anyone answered, and of the scales of those items."""
    answered = [item for item in bank.everything if item.id in data.items and data.items[item.id].given.any()]
    is_calibration_sample = _is_the_calibration_sample([item for item in answered if not item.unestimated], bank, data)
    observed = Observed({}, {}, _record(answered, data))
    forms = forms_of(bank, data)
    for name, members in items_by_scale(answered).items():
        sample = sample_of(members, bank, data, is_calibration_sample, forms)
        observed.scales[name] = scale_evidence(sample, bank.registry)
        observed.items.update(item_evidence(sample, bank.registry))
    return observed


def _is_the_calibration_sample(items: Sequence[Item], bank: Bank, data: ResponseData) -> bool:
    """Return whether all the bank's parameters were estimated from these responses."""
    record = bank.calibration
    people = int(np.any([data.items[item.id].given for item in items], axis=0).sum())
    if record.get("n") != people or record.get("anchors"):
        return False
    if "data" not in record:  # as in a bank that was written by hand
        return True
    is_the_same = record["data"] == checksum(categories_of(item, data.items[item.id]) for item in items)
    return is_the_same or are_of_the_same_people(bank.observed, summaries_of(data))


def _record(items: Sequence[Item], data: ResponseData) -> DataRecord:
    """Return the responses' record, with notes on the items whose marks were grouped or merged for the model."""
    grouped = [item.id for item in items if item.mark_means]
    merged = [item.id for item in items if has_marks_between(item, data.items[item.id])]
    found = {
        N_("Items whose marks are grouped, only for fitting the model"): grouped,
        N_("Items with marks that match no category, counted in the next lower category"): merged,
    }
    notes = [Note(what, len(names), tuple(names)) for what, names in found.items() if names]
    return data.record._replace(notes=(*data.record.notes, *notes))


def sample_of(
    items: Sequence[Item], bank: Bank, data: ResponseData, calibrated: bool, forms: Mapping[str, Form] = EMPTY
) -> Sample:
    """Return the `Sample` from which statistics are computed, for these items of one scale.

    The sample has the people who answered any of the items. `calibrated` says whether the items' parameters were
    estimated from these same people.
    """
    scale = bank.scales[items[0].scale]
    population = scale.population
    took = np.any([data.items[item.id].given for item in items], axis=0)
    responses = [data.items[item.id].among(took) for item in items]
    scores = [categories_of(item, each) for item, each in zip(items, responses, strict=True)]
    curves_at = curves_of(items, bank)
    # The posteriors use only the scored items, unless none of those has parameters.
    used = [index for index, item in enumerate(items) if item.is_scored]
    if all(items[index].unestimated for index in used):
        used = list(range(len(items)))
    booklets = booklets_of([items[index].id for index in used], data, forms)
    distribution = estimate_distribution(
        [scores[index] for index in used],
        lambda z: curves_at(z, used),
        booklets._replace(membership=booklets.membership[took]),
    )
    trusted = dict(zip(used, distribution.trusted, strict=True))
    return Sample(
        scale=scale,
        items=items,
        responses=responses,
        scores=scores,
        ordered=[bool(item.unestimated) or bank.registry.models[item.model].ordered for item in items],
        calibrated=calibrated,
        mean=population.mean + population.sd * distribution.mean,
        sd=population.sd * distribution.sd,
        nodes=population.mean + population.sd * distribution.nodes,
        weights=distribution.weights,
        curves=[p.clip(SMALLEST_PROBABILITY) for p in curves_at(distribution.nodes)],
        posterior=distribution.posterior,
        trusted=[trusted.get(index, False) for index in range(len(items))],
        trusted_posterior=distribution.trusted_posterior,
        curves_at=curves_at,
        groupings=[grouping.among(took) for grouping in data.groupings],
        cutoffs=bank.cutoffs,
        subgroups=distribution.subgroups,
    )


def curves_of(items: Sequence[Item], bank: Bank) -> Callable[..., list[Array]]:
    """Return a function from `z` to these items' probabilities, each with shape (categories, nodes).

    An item without parameters gets flat curves, so that it counts in totals but gives no information about θ. The
    function's optional second argument chooses some of the items by index.
    """
    scale = bank.scales[items[0].scale]

    def curves_at(z: Array, places: Sequence[int] = range(len(items))) -> list[Array]:
        chosen = [items[index] for index in places]
        estimated = [item for item in chosen if not item.unestimated]
        curves = iter(probabilities(estimated, scale, bank.registry, scale.population.mean + scale.population.sd * z))
        return [_flat(max(len(item.marks), 1), len(z)) if item.unestimated else next(curves) for item in chosen]

    return curves_at


def _flat(categories: int, nodes: int) -> Array:
    """Return curves that give every category the same probability at every node."""
    return np.full((categories, nodes), 1 / categories)

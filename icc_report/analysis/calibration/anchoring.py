"""This module supports calibration on an old bank's scale, with the anchors' parameters held fixed.

The anchors are the items that are both in the responses and in the old bank.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from icc_report.analysis.calibration.categories import categories_of, has_marks_between, in_the_files_units
from icc_report.analysis.forms import booklets_of, forms_of
from icc_report.analysis.linking.link import check_exclusions, name_of
from icc_report.analysis.observe import curves_of
from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import Model
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.data import NOT_GIVEN, ResponseData, Scores
from icc_report.core.scales import FIXED_ANCHORS, LinkRecord, Population, Scale
from icc_report.irt.estimation.estimator import FixedItems
from icc_report.irt.estimation.latent_distribution import misfitting_items
from icc_report.irt.estimation.populations import FreeMeanAndSd
from icc_report.irt.item_batches import probabilities
from icc_report.irt.rescale import rescaled
from icc_report.support import limits
from icc_report.support.errors import IccReportError, quoted, some
from icc_report.support.questions import shell_words

ENOUGH_ANCHORS = 5


@dataclass(frozen=True)
class FixedAnchors:
    """The anchors of one scale, with people's scores on them."""

    scale: Scale  # as the old bank has it
    items: Sequence[Item]
    scores: Sequence[Scores]
    registry: Registry
    excluded: tuple[str, ...] = ()  # the ids of the old bank's items that are estimated again

    @property
    def answered(self) -> list[Item]:
        """The anchors that at least one person answered."""
        return [item for item, scores in zip(self.items, self.scores, strict=True) if (scores != NOT_GIVEN).any()]

    @property
    def models(self) -> list[Model]:
        """The anchors' models that have an `Estimation`, with the most common first."""
        models = (self.registry.models[name] for name, _ in Counter(item.model for item in self.items).most_common())
        return [model for model in models if model.estimation]


@dataclass(frozen=True)
class WorkingScale:
    """The temporary scale on which an anchored calibration is estimated.

    Starting values and priors assume that θ is roughly standard normal, with D = 1. The old bank's scale may be very
    different, so the estimates are made on this scale and then transformed.
    """

    anchors: FixedAnchors
    unit: float  # the length of this scale's unit on the old bank's scale

    @classmethod
    def of(cls, anchors: FixedAnchors, models: Sequence[Model]) -> "WorkingScale":
        """Return the working scale for new items of these models.

        Its unit is the old population's SD. If a model has a fixed slope, the unit is 1/D instead, so that a slope of 1
        on the working scale is D on the old scale.
        """
        old = anchors.scale
        return cls(anchors, old.population.sd if all(model.has_slope for model in models) else 1 / old.D)

    @property
    def origin(self) -> float:
        """The θ on the old bank's scale that is 0 on the working scale."""
        return self.anchors.scale.population.mean

    @property
    def population(self) -> FreeMeanAndSd:
        """The population to estimate, which starts as the old bank's."""
        return FreeMeanAndSd(starting_sd=self.anchors.scale.population.sd / self.unit)

    @property
    def fixed_items(self) -> FixedItems:
        """The anchors, with their curves as functions of θ on the working scale."""
        anchors = self.anchors
        return FixedItems(
            anchors.scores,
            lambda theta: probabilities(
                anchors.items, anchors.scale, anchors.registry, self.origin + self.unit * theta
            ),
        )

    def rescaled_population(self, population: Population) -> Population:
        """Transform a population from the working scale to the old bank's scale."""
        return Population(self.origin + self.unit * population.mean, self.unit * population.sd)

    def rescaled_items(self, items: Sequence[Item]) -> list[Item]:
        """Transform items from the working scale to the old bank's scale."""
        moved = rescaled(items, Scale(), self.anchors.scale, self.unit, self.origin, self.anchors.registry)
        return list(map(_with_writable_errors, moved))


def _with_writable_errors(item: Item) -> Item:
    """Return the item with its standard errors limited to the largest number that a bank may hold.

    The location of an item with a nearly flat curve can exceed that limit, on a scale with a large SD.
    """
    capped = {name: np.minimum(error, limits.MAGNITUDE).tolist() for name, error in item.se.items()}
    return replace(item, se={name: tuple(each) if isinstance(each, list) else each for name, each in capped.items()})


def without_parameters(old: Bank, ids: Collection[str]) -> Bank:
    """Return the bank without these items' parameters, so that their answers are read as for new items."""
    items = (item for item in old.items if item.id in ids)
    return old.with_items(replace(item, model="", parameters={}, se={}, unestimated="alone") for item in items)


def anchors_by_scale(data: ResponseData, old: Bank, excluded: Sequence[str] = ()) -> dict[str, FixedAnchors]:
    """Return the anchors of every scale in the responses, or raise an error if a scale has none."""
    parameters = {item.id: item.parameters for item in old.items}
    check_exclusions(excluded, {item.id: item.id for item in old.everything if item.id in data.items})
    kept = [item for item in data.content.everything if item.id not in excluded]
    if any(item.parameters != parameters.get(item.id, {}) for item in kept):
        raise IccReportError(
            f"{data.name}: These responses were read without the anchors. Pass the same bank as `anchor` to "
            "read_responses and to calibrate."
        )
    registry, by_scale = data.content.registry, {}
    for name in data.content.scales:
        items = [_as_read(item, data) for item in kept if item.scale == name and item.parameters]
        left_out = tuple(item.id for item in data.content.everything if item.scale == name and item.id in excluded)
        scores = [categories_of(item, data.items[item.id]) for item in items]
        if not any((each != NOT_GIVEN).any() for each in scores):
            none_left = f"{_scale_in_words(name)} has no anchor left, as these are excluded: {some(left_out)}."
            raise IccReportError(f"{data.name}: {none_left if left_out else _why_no_anchor(name, data, old)}")
        by_scale[name] = FixedAnchors(
            replace(old.scales[name], origin=old.origin_of(name)), items, scores, registry, left_out
        )
    return by_scale


def _as_read(item: Item, data: ResponseData) -> Item:
    """Return an anchor with `marks` that say which mark in the responses belongs to each of its categories."""
    categories = data.content.registry.categories_of(item)
    return in_the_files_units(replace(item, line=None), data.items[item.id], categories)


def _scale_in_words(scale: str) -> str:
    """Return the words that name a scale at the start of a message."""
    return f"The scale {quoted(scale)}" if scale else "The unnamed scale"


def _why_no_anchor(scale: str, data: ResponseData, old: Bank) -> str:
    """Return the message for a scale that has no anchor."""
    if not old.items:
        return "The old bank has no parameters yet, so it has no anchors. For its first sitting, give it as --key."
    if scale in old.scales:
        ids = some((item.id for item in old.items if item.scale == scale), 3)
        return (
            f"{_scale_in_words(scale)} has no anchor: no column has answers to an item of the old bank, such as {ids}."
        )
    ids = some(item.id for item in data.content.everything if item.scale == scale)
    names = some(quoted(name) if name else "one without a name" for name in old.scales)
    return (
        f"{_scale_in_words(scale)} has no anchor, as the old bank has no such scale. In the key, give each of {ids} "
        f"one of the old bank's scales ({names}), or leave them out with --ignore."
    )


def with_link_record(bank: Bank, data: ResponseData, anchors: FixedAnchors, old: Bank) -> Bank:
    """Return the new bank with a record of how one of its scales was anchored."""
    name = anchors.scale.name
    drifted = tuple(_misfitting_anchors(bank, data, anchors))
    record = LinkRecord(name_of(old, bank), FIXED_ANCHORS, len(anchors.answered), anchors.excluded, drifted)
    return replace(bank, scales={**bank.scales, name: replace(bank.scales[name], linked=record)})


def anchor_notes(bank: Bank, data: ResponseData, anchors: FixedAnchors) -> Iterator[str]:
    """Yield the notes that tell the user how one scale of the new bank was anchored."""
    name, count = anchors.scale.name, len(anchors.answered)
    now, before = bank.scales[name].population, anchors.scale.population
    prefix = f"{name}: " if name else ""
    yield (
        f"{prefix}Anchors, with the old bank's parameters: {len(anchors.items):,} "
        f"({some((item.id for item in anchors.items), 20)}). These people have a mean of {before.show(now.mean)} and "
        f"an SD of {before.show(now.sd)}, and the old bank's {before.show(before.mean)} and {before.show(before.sd)}."
    )
    if anchors.excluded:
        yield f"{prefix}Left out of the anchors, and estimated again: {some(anchors.excluded, 20)}."
    if count < ENOUGH_ANCHORS:
        yield f"{prefix}The scale rests on fewer than {ENOUGH_ANCHORS} anchors with answers: {count}."
    if between := [item.id for item in anchors.items if has_marks_between(item, data.items[item.id])]:
        yield f"{prefix}Marks that have no category count in the next lower one, in: {some(between, 20)}."
    if (record := bank.scales[name].linked) and (drifted := record.drifted):
        options = shell_words([word for each in drifted[:20] for word in ("--exclude", each)])
        yield (
            f"{prefix}These anchors are far from their curves, and distort the scale: {some(drifted, 20)}. "
            f"To estimate them as new items, calibrate again with {options}"
        )


def _misfitting_anchors(bank: Bank, data: ResponseData, anchors: FixedAnchors) -> list[str]:
    """Return the ids of the anchors whose fixed curves do not fit the responses. θ is estimated from all items."""
    items = [item for item in bank.items if item.scale == anchors.scale.name]
    scores = [categories_of(item, data.items[item.id]) for item in items]
    fixed = {item.id for item in anchors.items}
    booklets = booklets_of([item.id for item in items], data, forms_of(bank, data))
    return [
        items[index].id
        for index in misfitting_items(scores, curves_of(items, bank), booklets)
        if items[index].id in fixed
    ]

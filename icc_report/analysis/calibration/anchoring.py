"""Calibrating on an old bank's scale, which is set by the items that the responses share with it."""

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
from icc_report.irt.estimation.people import misfitting_items
from icc_report.irt.estimation.populations import FreeMeanAndSd
from icc_report.irt.item_batches import probabilities
from icc_report.irt.rescale import rescaled
from icc_report.support import limits
from icc_report.support.errors import IccReportError, quoted, some
from icc_report.support.questions import shell_words

ENOUGH_ANCHORS = 5


@dataclass(frozen=True)
class Anchors:
    """Those of one scale."""

    scale: Scale  # the old bank's
    items: Sequence[Item]
    scores: Sequence[Scores]
    registry: Registry
    excluded: tuple[str, ...] = ()  # the old bank's items that are estimated again

    @property
    def answered(self) -> list[Item]:
        return [item for item, scores in zip(self.items, self.scores, strict=True) if (scores != NOT_GIVEN).any()]

    @property
    def models(self) -> list[Model]:
        """Those that say how they are estimated, the commonest first."""
        models = (self.registry.models[name] for name, _ in Counter(item.model for item in self.items).most_common())
        return [model for model in models if model.estimation]


@dataclass(frozen=True)
class WorkingScale:
    """Starting values and priors suit a θ near the standard one, with D = 1. So estimates are made there, and moved."""

    anchors: Anchors
    unit: float  # on the old bank's scale

    @classmethod
    def of(cls, anchors: Anchors, models: Sequence[Model]) -> "WorkingScale":
        """A slope that is fixed at 1 here must be the old bank's D there."""
        old = anchors.scale
        return cls(anchors, old.population.sd if all(model.has_slope for model in models) else 1 / old.D)

    @property
    def origin(self) -> float:
        return self.anchors.scale.population.mean

    @property
    def population(self) -> FreeMeanAndSd:
        return FreeMeanAndSd(starting_sd=self.anchors.scale.population.sd / self.unit)

    @property
    def fixed_items(self) -> FixedItems:
        own = self.anchors
        return FixedItems(
            own.scores, lambda theta: probabilities(own.items, own.scale, own.registry, self.origin + self.unit * theta)
        )

    def moved_population(self, found: Population) -> Population:
        return Population(self.origin + self.unit * found.mean, self.unit * found.sd)

    def moved_items(self, items: Sequence[Item]) -> list[Item]:
        moved = rescaled(items, Scale(), self.anchors.scale, self.unit, self.origin, self.anchors.registry)
        return list(map(_with_writable_errors, moved))


def _with_writable_errors(item: Item) -> Item:
    """On a scale with a large unit, the error of a flat item's position can pass what a bank may hold."""
    capped = {name: np.minimum(error, limits.MAGNITUDE).tolist() for name, error in item.se.items()}
    return replace(item, se={name: tuple(each) if isinstance(each, list) else each for name, each in capped.items()})


def without_parameters(old: Bank, ids: Collection[str]) -> Bank:
    """Return the bank with only the content of these items, so that their answers are read as a new item's are."""
    items = (item for item in old.items if item.id in ids)
    return old.with_items(replace(item, model="", parameters={}, se={}, unestimated="alone") for item in items)


def anchors_by_scale(data: ResponseData, old: Bank, excluded: Sequence[str] = ()) -> dict[str, Anchors]:
    """For every scale of the responses."""
    parameters = {item.id: item.parameters for item in old.items}
    check_exclusions(excluded, {item.id: item.id for item in old.everything if item.id in data.items})
    kept = [item for item in data.content.everything if item.id not in excluded]
    if any(item.parameters != parameters.get(item.id, {}) for item in kept):
        raise IccReportError(f"{data.name}: These were read without the anchors. Pass read_responses the same anchor.")
    registry, found = data.content.registry, {}
    for name in data.content.scales:
        items = [_as_read(item, data) for item in kept if item.scale == name and item.parameters]
        left_out = tuple(item.id for item in data.content.everything if item.scale == name and item.id in excluded)
        scores = [categories_of(item, data.items[item.id]) for item in items]
        if not any((each != NOT_GIVEN).any() for each in scores):
            none_left = f"{_called(name)} has no anchor left, as these are excluded: {some(left_out)}."
            raise IccReportError(f"{data.name}: {none_left if left_out else _why_no_anchor(name, data, old)}")
        found[name] = Anchors(replace(old.scales[name], origin=old.origin_of(name)), items, scores, registry, left_out)
    return found


def _as_read(item: Item, data: ResponseData) -> Item:
    categories = data.content.registry.categories_of(item)
    return in_the_files_units(replace(item, line=None), data.items[item.id], categories)


def _called(scale: str) -> str:
    return f"The scale {quoted(scale)}" if scale else "The unnamed scale"


def _why_no_anchor(scale: str, data: ResponseData, old: Bank) -> str:
    if not old.items:
        return "The old bank has no parameters yet, so it has no anchors. For its first sitting, give it as --key."
    if scale in old.scales:
        ids = some((item.id for item in old.items if item.scale == scale), 3)
        return f"{_called(scale)} has no anchor: no column has answers to an item of the old bank, such as {ids}."
    ids = some(item.id for item in data.content.everything if item.scale == scale)
    names = some(quoted(name) if name else "one without a name" for name in old.scales)
    return (
        f"{_called(scale)} has no anchor, as the old bank has no such scale. In the key, give each of {ids} a scale "
        f"that it has ({names}), or leave them out with --ignore."
    )


def with_link_record(bank: Bank, data: ResponseData, anchors: Anchors, old: Bank) -> Bank:
    """Return the new bank with a record of how one of its scales was anchored."""
    name = anchors.scale.name
    drifted = tuple(_far_from_their_curves(bank, data, anchors))
    record = LinkRecord(name_of(old, bank), FIXED_ANCHORS, len(anchors.answered), anchors.excluded, drifted)
    return replace(bank, scales={**bank.scales, name: replace(bank.scales[name], linked=record)})


def about_anchors(bank: Bank, data: ResponseData, anchors: Anchors) -> Iterator[str]:
    """The notes on one scale of the new bank."""
    name, count = anchors.scale.name, len(anchors.answered)
    now, before = bank.scales[name].population, anchors.scale.population
    opening = f"{name}: " if name else ""
    yield (
        f"{opening}Anchors, with the old bank's parameters: {len(anchors.items):,} "
        f"({some((item.id for item in anchors.items), 20)}). These people have a mean of {before.show(now.mean)} and "
        f"an SD of {before.show(now.sd)}, and the old bank's {before.show(before.mean)} and {before.show(before.sd)}."
    )
    if anchors.excluded:
        yield f"{opening}Left out of the anchors, and estimated again: {some(anchors.excluded, 20)}."
    if count < ENOUGH_ANCHORS:
        yield f"{opening}The scale rests on fewer than {ENOUGH_ANCHORS} anchors with answers: {count}."
    if between := [item.id for item in anchors.items if has_marks_between(item, data.items[item.id])]:
        yield f"{opening}Marks that have no category count in the next lower one, in: {some(between, 20)}."
    if (record := bank.scales[name].linked) and (drifted := record.drifted):
        options = shell_words([word for each in drifted[:20] for word in ("--exclude", each)])
        yield (
            f"{opening}These anchors are far from their curves, and pull the scale: {some(drifted, 20)}. To estimate "
            f"them as new items, calibrate again with {options}"
        )


def _far_from_their_curves(bank: Bank, data: ResponseData, anchors: Anchors) -> list[str]:
    """The new items help to place the people, by whom the anchors are judged."""
    items = [item for item in bank.items if item.scale == anchors.scale.name]
    scores = [categories_of(item, data.items[item.id]) for item in items]
    fixed = {item.id for item in anchors.items}
    booklets = booklets_of([item.id for item in items], data, forms_of(bank, data))
    return [items[at].id for at in misfitting_items(scores, curves_of(items, bank), booklets) if items[at].id in fixed]

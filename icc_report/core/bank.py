"""A valid bank, with the records of its calibration and its sittings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict

from icc_report.core.items import Item
from icc_report.core.scales import Scale
from icc_report.support.frozen import freeze_fields

if TYPE_CHECKING:
    from icc_report.core.plugins.hooks import Cutoffs
    from icc_report.core.plugins.registry import Registry


FORMAT = 1
ITEMS_IN_AN_ORIGIN = 3


class BookletPopulation(TypedDict):
    """The people who took one booklet, where a calibration gave each booklet its own mean and SD of θ."""

    scale: NotRequired[str]
    name: str
    n: int
    mean: float
    sd: float


class Calibration(TypedDict, total=False):
    """How a bank's parameters were estimated. A bank that was written by hand may have any of these keys, or none."""

    log_likelihood: float
    converged: bool
    n: int
    parameters: int
    anchors: int
    aic: float
    bic: float
    data: str  # a checksum of the responses
    priors: bool
    shrunk: bool
    large: bool  # some scale had so many items that its standard errors are approximate
    booklets: list[BookletPopulation]


def booklets_on(scale: str, calibration: Calibration) -> list[BookletPopulation]:
    """Return the booklets that had their own mean and SD on a scale."""
    return [booklet for booklet in calibration.get("booklets", ()) if booklet.get("scale", "") == scale]


class ReadingRules(TypedDict, total=False):
    """How a bank's responses are to be read."""

    cells: Literal["scores", "options"]
    blank: Literal["wrong", "missing"]
    missing: tuple[str, ...]
    valid: tuple[str, ...]
    map: Mapping[str, str]
    transpose: bool
    lowest: int  # the score at which items without marks start
    reordered: bool  # that its versions had different orders, which a key must give
    rescored: tuple[str, ...]  # the items whose key outweighs the marks in an export


class ItemSummary(NamedTuple):
    """How many people answered an item in a calibration, and their mean mark."""

    n: int
    mean: float


@dataclass(frozen=True)
class Sitting:
    """A calibrated bank that another bank lists as part of its history."""

    name: str
    bank: Bank = field(repr=False)  # with the origin of each scale stated
    items: Mapping[str, Item] = field(repr=False)  # by their ids in the bank that lists it
    edited: Mapping[str, tuple[str, ...]] = field(repr=False)  # by the same: of stem, options and key

    def scale_of(self, members: Iterable[Item]) -> Scale | None:
        """Return the sitting's scale for these items of the listing bank, or None if it has none of them."""
        return next((self.bank.scales[self.items[item.id].scale] for item in members if item.id in self.items), None)

    def is_comparable(self, item: Item, bank: Bank) -> bool:
        """Return whether the sitting marked a bank's item as that bank does, and is on the bank's scale."""
        own = self.items[item.id]
        is_marked_alike = "key" not in self.edited.get(item.id, ()) and own.reverse == item.reverse
        return is_marked_alike and self.bank.scales[own.scale].origin == bank.scales[item.scale].origin


@dataclass(frozen=True)
class Bank:
    title: str
    language: str
    markdown: bool
    scales: Mapping[str, Scale]
    everything: tuple[Item, ...] = field(repr=False)  # the items with and without parameters
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Calibration
    registry: Registry = field(compare=False, repr=False)
    path: Path | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # how it was imported or calibrated
    responses: ReadingRules = field(default_factory=ReadingRules, repr=False)
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # the ids of each
    observed: Mapping[str, ItemSummary] = field(default_factory=dict, repr=False)  # by id, if it was calibrated
    sources: tuple[Path, ...] = field(default=(), compare=False, repr=False)  # the YAML files that it names
    sittings: tuple[Sitting, ...] = field(default=(), compare=False, repr=False)  # the oldest first

    def __post_init__(self) -> None:
        freeze_fields(self, "scales", "cutoffs", "calibration", "responses", "forms", "observed")

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """Return the items that have parameters, or are yet to be calibrated."""
        return tuple(item for item in self.everything if not item.unestimated)

    @cached_property
    def unestimated(self) -> tuple[Item, ...]:
        """Return the items without parameters: drafts, and those to which a calibration could give none."""
        return tuple(item for item in self.everything if item.unestimated)

    def origin_of(self, scale: str) -> str:
        """Return the name of a scale's zero and unit. Scales with the same origin have the same θ.

        Unless the bank states it, it is a checksum of the first items' parameters, so that items can be added.
        """
        if stated := self.scales[scale].origin:
            return stated
        first = islice((item for item in self.items if item.scale == scale), ITEMS_IN_AN_ORIGIN)
        numbers = str([sorted(item.parameters.items()) for item in first])
        return "s" + sha256(numbers.encode()).hexdigest()[:10]

    def with_items(self, changed: Iterable[Item]) -> Bank:
        """Return the bank with each of these items in the place of the one that has its id."""
        by_id = {item.id: item for item in changed}
        return replace(self, everything=tuple(by_id.get(item.id, item) for item in self.everything))

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the bank was read from."""
        if self.path is None:
            return self.sources
        images = (item.image for item in self.everything if item.image)
        return (self.path, *self.sources, *dict.fromkeys(self.path.parent / image.name for image in images))

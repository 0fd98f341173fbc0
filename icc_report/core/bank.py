"""An item bank that has been validated, with the records of its calibration and its sittings."""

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


FORMAT = 1  # the version of the bank's file format
ITEMS_IN_AN_ORIGIN = 3  # see Bank.origin_of


class BookletPopulation(TypedDict):
    """The mean and SD of θ among the `n` people who took one booklet, if a calibration estimated them."""

    scale: NotRequired[str]
    name: str
    n: int
    mean: float
    sd: float


class Calibration(TypedDict, total=False):
    """How a bank's parameters were estimated. A bank that was written by hand may have any of these keys, or none."""

    log_likelihood: float
    converged: bool
    n: int  # the number of people
    parameters: int  # the number of estimated parameters
    anchors: int  # the number of items whose parameters were fixed
    aic: float
    bic: float
    data: str  # a checksum of the responses
    priors: bool
    shrunk: bool  # the slopes were drawn towards each other, as the sample was small
    large: bool  # some scale had so many items that its standard errors are approximate
    booklets: list[BookletPopulation]


def booklets_on(scale: str, calibration: Calibration) -> list[BookletPopulation]:
    """Return the booklets for which a calibration estimated a separate mean and SD on this scale."""
    return [booklet for booklet in calibration.get("booklets", ()) if booklet.get("scale", "") == scale]


class ReadingRules(TypedDict, total=False):
    """The options for reading responses that a bank stores under its key `responses`."""

    cells: Literal["scores", "options"]
    blank: Literal["wrong", "missing"]
    missing: tuple[str, ...]
    valid: tuple[str, ...]
    map: Mapping[str, str]
    transpose: bool
    lowest: int  # the lowest score of the items that state no marks
    reordered: bool  # the test's versions had different orders of items, which a key must give
    rescored: tuple[str, ...]  # the ids of the items that are marked by their key, and not by the marks in an export


class ItemSummary(NamedTuple):
    """How many people answered an item in a calibration, and their mean mark."""

    n: int
    mean: float


@dataclass(frozen=True)
class Sitting:
    """One earlier administration of a test: a calibrated bank that the main bank lists under `sittings`."""

    name: str
    bank: Bank = field(repr=False)  # the sitting's own bank, in which each scale states its origin
    items: Mapping[str, Item] = field(repr=False)  # the sitting's items, by their ids in the main bank
    edited: Mapping[str, tuple[str, ...]] = field(repr=False)  # by those ids: which of stem, options and key differ

    def scale_of(self, members: Iterable[Item]) -> Scale | None:
        """Return the sitting's scale for these items of the main bank, or None if the sitting has none of them."""
        return next((self.bank.scales[self.items[item.id].scale] for item in members if item.id in self.items), None)

    def is_comparable(self, item: Item, bank: Bank) -> bool:
        """Return whether the sitting marked an item as the main bank does, and has the same θ scale as that bank."""
        own = self.items[item.id]
        is_marked_alike = "key" not in self.edited.get(item.id, ()) and own.reverse == item.reverse
        return is_marked_alike and self.bank.scales[own.scale].origin == bank.scales[item.scale].origin


@dataclass(frozen=True)
class Bank:
    """A validated item bank: items, their parameters and their scales. It cannot be changed.

    Get one from `load_bank`, `make_bank` or `calibrate`, and pass it to `analyze`.

    - `title`, `language`: the report's title, and the code of its language.
    - `markdown`: whether stems and options are written in Markdown.
    - `scales`: each `Scale`, by name.
    - `everything`: every `Item`, in the bank's order. `items` has those with parameters, and `unestimated` the others.
    - `cutoffs`: the `Cutoffs` that apply, by the name of their interpreter.
    - `calibration`: a dict that records how the parameters were estimated. It may be empty.
    - `registry`: the plugins with which the bank was read.
    - `path`: the bank's file, or None.
    - `notes`: sentences on how the bank was imported or calibrated.
    - `responses`: the bank's stored options for reading responses.
    - `forms`: the ids of the items of each form, by the form's name.
    - `observed`: each item's `n` and `mean` mark in the calibration, by id.
    - `sources`: the other YAML files that the bank names.
    - `sittings`: the calibrated banks of earlier administrations that this bank lists, the oldest first.
    """

    title: str
    language: str
    markdown: bool
    scales: Mapping[str, Scale]
    everything: tuple[Item, ...] = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Calibration
    registry: Registry = field(compare=False, repr=False)
    path: Path | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    responses: ReadingRules = field(default_factory=ReadingRules, repr=False)
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    observed: Mapping[str, ItemSummary] = field(default_factory=dict, repr=False)
    sources: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    sittings: tuple[Sitting, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        freeze_fields(self, "scales", "cutoffs", "calibration", "responses", "forms", "observed")

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """The items that have parameters, or that a calibration is about to estimate."""
        return tuple(item for item in self.everything if not item.unestimated)

    @cached_property
    def unestimated(self) -> tuple[Item, ...]:
        """The items without parameters: drafts, and items that a calibration could not estimate."""
        return tuple(item for item in self.everything if item.unestimated)

    def origin_of(self, scale: str) -> str:
        """Return a scale's origin: an id for its zero point and unit. Scales with the same id have comparable θ.

        If the bank states no origin, the id is a checksum of the parameters of the scale's first three items. So adding
        items at the end does not change the id.
        """
        if stated := self.scales[scale].origin:
            return stated
        first = islice((item for item in self.items if item.scale == scale), ITEMS_IN_AN_ORIGIN)
        numbers = str([sorted(item.parameters.items()) for item in first])
        return "s" + sha256(numbers.encode()).hexdigest()[:10]

    def with_items(self, changed: Iterable[Item]) -> Bank:
        """Return a copy of the bank in which each of these items replaces the item that has the same id."""
        by_id = {item.id: item for item in changed}
        return replace(self, everything=tuple(by_id.get(item.id, item) for item in self.everything))

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the bank was read from, including its pictures."""
        if self.path is None:
            return self.sources
        images = (item.image for item in self.everything if item.image)
        return (self.path, *self.sources, *dict.fromkeys(self.path.parent / image.name for image in images))

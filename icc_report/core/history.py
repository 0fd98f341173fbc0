"""The history of a bank's items and scales in earlier sittings, as a report shows it."""

from typing import NamedTuple

from icc_report.core.grid import Array
from icc_report.core.items import Values
from icc_report.core.scales import LinkRecord, Population


class ItemUse(NamedTuple):
    """The results of one item in one sitting."""

    sitting: str
    n: int | None  # the number of people; None if the sitting's bank does not state it
    mean: float | None  # the mean mark, in the sitting's own marks
    share: float | None  # the mean, from 0 at the lowest mark to 1 at the highest
    model: str
    parameters: Values  # empty if the sitting could not estimate the item
    on_scale: bool  # the sitting is known to be on the bank's scale
    drifted: bool  # the item's parameters had drifted in this sitting
    edited: tuple[str, ...]  # which of stem, options and key have changed since the sitting
    difficulty: float | None = None  # None unless `on_scale`, as is `curve`
    curve: Array | None = None  # the expected score as a share of the item's range, at a chart's points


class SittingSummary(NamedTuple):
    """The summary of one sitting, for one scale of the bank."""

    sitting: str
    people: int | None
    items: int
    left_out: int  # the number of the sitting's items that the bank does not list
    on_scale: bool
    population: Population
    linked: LinkRecord | None  # the sitting's link, without the ids of items

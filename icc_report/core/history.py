"""What a report shows of a bank's sittings."""

from typing import NamedTuple

from icc_report.core.grid import Array
from icc_report.core.items import Values
from icc_report.core.scales import LinkRecord, Population


class Use(NamedTuple):
    """One item in one sitting."""

    sitting: str
    n: int | None  # None if the sitting's bank does not say
    mean: float | None  # in the sitting's marks
    share: float | None  # the mean, from 0 at the lowest mark to 1 at the highest
    model: str
    parameters: Values  # empty if the sitting could give it none
    on_scale: bool  # the sitting is known to be on the bank's scale
    drifted: bool
    edited: tuple[str, ...]  # of stem, options and key: those that the bank has changed since
    difficulty: float | None = None  # these two only on the bank's scale
    curve: Array | None = None  # the expected share, at the chart's points


class SittingSummary(NamedTuple):
    """One sitting's part in one scale of the bank."""

    sitting: str
    people: int | None
    items: int
    left_out: int  # its items that the bank does not list
    on_scale: bool
    population: Population
    linked: LinkRecord | None  # without the ids of items

"""What responses say about an item or a scale. Everything here describes a group; nothing describes a person."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from icc_report.support.frozen import frozen
from icc_report.support.language import N_

OMITTED, OTHER = N_("(omitted)"), N_("(other)")  # the labels of answers that are no option
ENOUGH_TO_JUDGE = 100  # responses to an item
NEARLY_EVERYONE = 0.9  # the share who must have been given every item for it to be one test


class Evidence:
    """Each statistic's value by its name, as `evidence.item_rest` or `evidence["item_rest"]`."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        vars(self).update({name: frozen(value) for name, value in values.items()})

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"there is no statistic '{name}'")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("evidence cannot be changed")

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Evidence) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Evidence({vars(self)})"


class ObservedPoint(NamedTuple):
    """People of similar θ, as the other items place them, and their share in each category."""

    theta: float
    n: int
    observed: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    mean: float | None = None  # their mean category, as a share of the highest; None if categories are no scores
    mean_low: float | None = None
    mean_high: float | None = None


class OptionEvidence(NamedTuple):
    label: str
    is_key: bool
    n: int
    share: float
    rest: float | None  # the correlation of choosing it with the rest score
    lead: float | None  # a distractor's correlation minus the key's, in standard errors
    shares: tuple[float, ...]  # at each point


class Frequency(NamedTuple):
    """Those whose marks are from `low` to `high`."""

    low: float
    high: float
    n: int
    share: float


class ChiSquare(NamedTuple):
    value: float
    df: int
    p: float


class ItemId(str):
    """An item's id within a statistic's value. A redacted copy has the item's public name in its place."""

    __slots__ = ()


class OpposedSets(NamedTuple):
    fewer: tuple[ItemId, ...]
    more: tuple[ItemId, ...]


class DependentPair(NamedTuple):
    items: tuple[ItemId, ItemId]
    q3: float
    adjusted: float
    n: int


class Twins(NamedTuple):
    items: tuple[ItemId, ItemId]
    correlation: float
    expected: float  # from their correlations with the other items


class Dimensions(NamedTuple):
    """The first eigenvalues, and those of one dimension. A second beyond `limit` gives the items on its `sides`."""

    observed: tuple[float, ...]
    expected: tuple[float, ...]
    limit: float
    sides: tuple[tuple[ItemId, ...], ...]

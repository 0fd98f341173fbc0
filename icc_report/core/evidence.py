"""What responses say about an item or a scale. Everything here describes a group; nothing describes a person."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

from icc_report.core.groups import Dif, GroupComparison, Groups
from icc_report.core.items import ItemId
from icc_report.support.frozen import frozen
from icc_report.support.language import N_

OMITTED, OTHER = N_("(omitted)"), N_("(other)")  # the labels of answers that are no option
ENOUGH_TO_JUDGE = 100  # responses to an item
NEARLY_EVERYONE = 0.9  # the share who must have been given every item for it to be one test
MANY_ITEMS, MOST_ITEMS = 300, 2000


def is_very_long(items: int, people: int) -> bool:
    """Return whether a scale is too long for the statistics whose cost grows with the square of its items.

    With more items than people they also say little: hardly two people share a total, and the pairs are mostly chance.
    """
    return items > MOST_ITEMS or items > max(MANY_ITEMS, people)


class Evidence:
    """Each statistic's value by its name, as `evidence.item_rest` or `evidence["item_rest"]`.

    A plugin's statistic takes the place of a built-in one that has its name. So the package itself reads the typed
    `ItemEvidence` and `ScaleEvidence`, and uses this only to list the statistics.
    """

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


class Suspicion(NamedTuple):
    """How likely an item of a long test is to have any fault, and to have a wrong key."""

    faulty: float
    wrong_key: float
    log_odds: float  # of a wrong key, which still ranks the items whose probability rounds to 1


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


class ScoreBins(NamedTuple):
    """The bars of a histogram of totals: the first begins at `start`, and each spans `step`."""

    start: float
    step: float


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


class ScaleCorrelation(NamedTuple):
    """The correlation of the totals on two scales, among the `n` people who have both."""

    first: str
    second: str
    correlation: float
    n: int


@dataclass(frozen=True, kw_only=True)
class TypedEvidence:
    """The built-in statistics as fields, and the plugins' in `extra`. docs/data.md defines each."""

    extra: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def by_name(self) -> Evidence:
        """Return every statistic under its name."""
        built_in = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "extra"}
        return Evidence({**built_in, **self.extra})


@dataclass(frozen=True, kw_only=True)
class ItemEvidence(TypedEvidence):
    n: int
    mean: float | None
    maximum: float
    percent_correct: float | None
    item_rest: float | None
    expected_item_rest: float | None
    alpha_without: float | None
    frequencies: tuple[Frequency, ...] | None
    floor: float | None
    ceiling: float | None
    trusted: bool
    s_x2: ChiSquare | None
    group_x2: ChiSquare | None
    rmsd: float | None
    misfit_p: float | None
    infit: float | None
    outfit: float | None
    points: tuple[ObservedPoint, ...]
    options: tuple[OptionEvidence, ...]
    suspicion: Suspicion | None
    likeliest_option: str | None
    opposed: OpposedSets | None
    dependent_on: tuple[DependentPair, ...]
    twins: Twins | None
    dif: tuple[Dif, ...]
    dif_class: str | None


@dataclass(frozen=True, kw_only=True)
class ScaleEvidence(TypedEvidence):
    n: int
    items: int
    complete: int
    maximum: float | None
    mean: float | None
    median: float | None
    sd: float | None
    sem: float | None
    alpha: float | None
    score_bins: ScoreBins | None
    score_counts: tuple[int, ...]
    calibrated: bool
    theta_mean: float
    theta_sd: float
    reliability: float | None
    ability_counts: tuple[int, ...]
    eigenvalues: tuple[float, ...] | None
    dimensions: Dimensions | None
    srmsr: float | None
    dependent_pairs: tuple[DependentPair, ...]
    groups: tuple[Groups, ...]
    comparisons: tuple[GroupComparison, ...]

    @property
    def is_very_long(self) -> bool:
        """Return whether the scale has too many items for S-X², for statistics of pairs, and to match on totals."""
        return is_very_long(self.items, self.n)

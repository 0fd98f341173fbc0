"""The types that hold the statistics of an item or a scale, which are computed from responses.

Every value describes a group of people, and never one person.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

from icc_report.core.groups import Dif, GroupComparison, Groups
from icc_report.core.items import ItemId
from icc_report.support.frozen import frozen
from icc_report.support.language import N_

OMITTED, OTHER = N_("(omitted)"), N_("(other)")  # labels for no answer, and for one that is not an option
ENOUGH_TO_JUDGE = 100  # with fewer responses to an item, the report warns that its statistics are uncertain
NEARLY_EVERYONE = 0.9  # if this share of people were given every item, they count as having taken the same test
MANY_ITEMS, MOST_ITEMS = 300, 2000  # see is_very_long


def is_very_long(items: int, people: int) -> bool:
    """Return whether a scale is too long for the statistics whose cost grows with the square of its length.

    With more items than people, those statistics also say little: few people share a total, and most of the high
    correlations between items are due to chance.
    """
    return items > MOST_ITEMS or items > max(MANY_ITEMS, people)


class Evidence:
    """The statistics of an item or a scale by name, read as `evidence.item_rest` or `evidence["item_rest"]`.

    It has the built-in statistics and those of plugins, and cannot be changed. Iteration gives the names. If a plugin's
    statistic has the name of a built-in one, the name gives the plugin's value.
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
    """An item's observed results in one group of people with similar θ. It is an entry of `evidence.points`.

    - `theta`, `n`: the group's θ, estimated from the other items, and its size.
    - `observed`: the share of the group in each category.
    - `low`, `high`: the 95% interval of each share.
    - `mean`: the group's mean category as a share of the highest category, or None if the categories are not ordered.
    - `mean_low`, `mean_high`: the 95% interval of `mean`.
    """

    theta: float
    n: int
    observed: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    mean: float | None = None
    mean_low: float | None = None
    mean_high: float | None = None


class OptionEvidence(NamedTuple):
    """The statistics of one option of an item. It is an entry of `evidence.options`.

    - `label`, `is_key`: the option's label, and whether the option is right.
    - `n`, `share`: the number and the share of people who chose it.
    - `rest`: the correlation between choosing it and the rest score.
    - `lead`: for a distractor, its correlation minus the key's, in standard errors.
    - `shares`: the share who chose it in each group of `evidence.points`.
    """

    label: str
    is_key: bool
    n: int
    share: float
    rest: float | None
    lead: float | None
    shares: tuple[float, ...]


class Suspicion(NamedTuple):
    """The probabilities that an item of a long test has any fault, and that it has a wrong key."""

    faulty: float
    wrong_key: float
    log_odds: float  # the log odds of a wrong key, which still rank items whose probability rounds to 1


class Frequency(NamedTuple):
    """The number `n` and the `share` of people whose mark on an item is from `low` to `high`.

    It is an entry of `evidence.frequencies`.
    """

    low: float
    high: float
    n: int
    share: float


class ChiSquare(NamedTuple):
    """A chi-square test, such as `evidence.s_x2`: its `value`, its degrees of freedom `df`, and its p-value `p`."""

    value: float
    df: int
    p: float


class ScoreBins(NamedTuple):
    """The bins of a histogram of totals: the first begins at `start`, and each has the width `step`."""

    start: float
    step: float


class OpposedSets(NamedTuple):
    """Two sets of items that correlate negatively with each other. It is the value of `evidence.opposed`.

    `fewer` has the ids of the smaller set, and `more` those of the larger set.
    """

    fewer: tuple[ItemId, ...]
    more: tuple[ItemId, ...]


class DependentPair(NamedTuple):
    """Two items that are more closely related than θ explains. It is an entry of `evidence.dependent_pairs`.

    - `items`: the two ids.
    - `q3`: Yen's Q3, the correlation of the two items' residuals.
    - `adjusted`: Q3 minus its mean over the scale's pairs.
    - `n`: the number of people who were given both items.
    """

    items: tuple[ItemId, ItemId]
    q3: float
    adjusted: float
    n: int


class Twins(NamedTuple):
    """Two items that nearly duplicate each other. It is the value of `evidence.twins`.

    - `items`: the two ids.
    - `correlation`: the correlation between the two items.
    - `expected`: the correlation that is expected from their correlations with the other items.
    """

    items: tuple[ItemId, ItemId]
    correlation: float
    expected: float


class Dimensions(NamedTuple):
    """The test for a second dimension in a scale. It is the value of `evidence.dimensions`.

    - `observed`: the first eigenvalues of the items' correlations.
    - `expected`: the eigenvalues that are expected if the scale has one dimension.
    - `limit`: the value above which the second eigenvalue shows a second dimension.
    - `sides`: if there is a second dimension, the ids of the items that load on it positively, and of those that load
      negatively. The smaller set is first.
    """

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
    """The base class for statistics as typed fields. Plugins' statistics are in `extra`.

    icc-report's own code reads the built-in statistics from these fields and never from `Evidence`, where a plugin's
    statistic can replace a built-in one.
    """

    extra: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def by_name(self) -> Evidence:
        """All the statistics by name, including those of plugins."""
        built_in = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "extra"}
        return Evidence({**built_in, **self.extra})


@dataclass(frozen=True, kw_only=True)
class ItemEvidence(TypedEvidence):
    """The built-in statistics of one item. docs/data.md defines each."""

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
    """The built-in statistics of one scale. docs/data.md defines each."""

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
        """Whether the scale is too long for S-X², for statistics of item pairs, and for matching people on totals."""
        return is_very_long(self.items, self.n)

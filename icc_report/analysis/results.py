"""What the analysis of a bank holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from icc_report.frozen import freeze_fields
from icc_report.language import N_, speaking

if TYPE_CHECKING:
    from icc_report.bank.types import Item, Scale
    from icc_report.hooks import Cutoffs, Flag, Verdict
    from icc_report.irt.batch import Array
    from icc_report.irt.curves import Curves
    from icc_report.irt.traits import Traits
    from icc_report.registry import Registry
    from icc_report.responses.evidence import ItemEvidence
    from icc_report.responses.sample import ScaleEvidence

OMITTED, OTHER = N_("(omitted)"), N_("(other)")  # the labels of answers that are no option
ENOUGH_TO_JUDGE = 100  # responses to an item


class Wording(NamedTuple):
    """What an item needs from its report in order to be shown alone."""

    language: str = "en"
    markdown: bool = False
    locales: tuple[Path, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class ItemAnalysis:
    """One item's numbers and words. An interpreter sees the verdicts of those before it."""

    item: Item
    scale: Scale = field(repr=False)
    traits: Traits
    curves: Curves = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()  # worst first
    evidence: ItemEvidence | None = field(default=None, repr=False)
    wording: Wording = field(default=Wording(), repr=False)

    def __post_init__(self) -> None:
        freeze_fields(self, "verdicts")

    def _repr_html_(self) -> str:
        from icc_report.render.notebook import item_html  # a later stage, which only a notebook calls on

        return item_html(self)

    @property
    def open_flags(self) -> list[Flag]:
        return [flag for flag in self.flags if flag.accepted is None]

    @property
    def needs_review(self) -> bool:
        return any(flag.level == "review" and flag.accepted is None for flag in self.flags)


class ScalePoint(NamedTuple):
    """The scale at one θ."""

    theta: float
    information: float
    standard_error: float
    expected_score: float | None


@dataclass(frozen=True, eq=False)
class ScaleAnalysis:
    """A scale's curves at the chart's points, as if all of `items` were taken."""

    scale: Scale
    items: tuple[ItemAnalysis, ...] = field(repr=False)
    theta: Array = field(repr=False)
    information: Array = field(repr=False)
    standard_error: Array = field(repr=False)
    expected_score: Array | None = field(repr=False)  # of the ordered items; None if there are none
    maximum_score: int
    reliability: float
    peak: ScalePoint
    precise: tuple[tuple[float, float], ...]  # the stretches of θ where local reliability reaches PRECISE
    cuts: Mapping[str, ScalePoint]
    evidence: ScaleEvidence | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        freeze_fields(self, "cuts")


@dataclass(frozen=True, eq=False)
class Analysis:
    title: str
    language: str
    markdown: bool = field(repr=False)
    scales: tuple[ScaleAnalysis, ...]
    items: tuple[ItemAnalysis, ...] = field(repr=False)  # in the bank's order
    bank_size: int = field(repr=False)  # more than len(items) if some were left out by `where`
    where: tuple[str, ...] = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Mapping[str, Any] = field(repr=False)
    registry: Registry = field(repr=False)
    inputs: tuple[Path, ...] = field(repr=False)  # files that no output may replace
    redacted: bool = field(default=False, repr=False)

    def __getitem__(self, item_id: str) -> ItemAnalysis:
        return self._by_id[item_id]

    def __contains__(self, item_id: object) -> bool:
        return item_id in self._by_id

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self.items)

    def _repr_html_(self) -> str:
        from icc_report.render.notebook import analysis_html

        return analysis_html(self)

    @cached_property
    def _by_id(self) -> dict[str, ItemAnalysis]:
        return {result.item.id: result for result in self.items}

    @property
    def has_evidence(self) -> bool:
        return any(scale.evidence for scale in self.scales)

    @cached_property
    def flagged(self) -> list[ItemAnalysis]:
        """The items with a flag, worst first."""
        flagged = (result for result in self.items if result.flags)
        return sorted(flagged, key=lambda result: [*map(rank, result.flags), (True, True, float("inf"))])

    def speaking(self, scale: Scale | None = None) -> AbstractContextManager[None]:
        """Translate for one scale or, by default, for the whole report."""
        kinds = {scale.kind} if scale else {result.scale.kind for result in self.scales}
        return speaking(self.language, "survey" if kinds == {"survey"} else "test", self.registry.locales)


def rank(flag: Flag) -> tuple[bool, bool, float]:
    return flag.accepted is not None, flag.level != "review", -flag.severity

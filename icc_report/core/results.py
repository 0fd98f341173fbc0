"""The results of the analysis of a whole bank."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report.core.bank import Calibration, ItemSummary, ReadingRules
from icc_report.core.evidence import ScaleCorrelation
from icc_report.core.item_results import (
    ItemAnalysis,
    ItemResult,
    Unestimated,
    count_to_review,
    notebook_html,
    worst_first,
)
from icc_report.core.plugins.hooks import Cutoffs
from icc_report.core.responses.data import DataRecord
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import Scale
from icc_report.support.language import speaking

if TYPE_CHECKING:
    from icc_report.core.plugins.registry import Registry

LARGE_TEST = 2000  # items. Beyond this, a report on responses shows only those that need attention


@dataclass(frozen=True, eq=False)
class Analysis:
    title: str
    language: str
    markdown: bool = field(repr=False)
    scales: tuple[ScaleAnalysis, ...]
    everything: tuple[ItemResult, ...] = field(repr=False)  # the items with and without parameters, in the bank's order
    bank_size: int = field(repr=False)  # more than len(everything) if some were left out by `where`
    where: tuple[str, ...] = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Calibration = field(repr=False)
    registry: Registry = field(repr=False)
    inputs: tuple[Path, ...] = field(repr=False)  # files that no output may replace
    redacted: bool = field(default=False, repr=False)
    data: DataRecord | None = field(default=None, repr=False)
    responses: ReadingRules = field(default_factory=ReadingRules, repr=False)
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # the bank's, as far as selected
    summaries: Mapping[str, ItemSummary] = field(default_factory=dict, repr=False)  # the bank's `observed`, likewise
    origins: Mapping[str, str] = field(default_factory=dict, repr=False)  # by scale; see Bank.origin_of
    has_wider_evidence: bool = field(default=False, repr=False)  # totals count items that are not selected
    undecided_left_out: int = field(default=0, repr=False)  # by a selection on decisions
    is_reviewed: bool = field(default=False, repr=False)  # files of decisions were given
    next_decision_time: str = field(default="", repr=False)  # just after the latest of them
    bank_digests: tuple[str, str] = field(default=("", ""), repr=False)  # by which a page knows its bank
    correlations: tuple[ScaleCorrelation, ...] = field(default=(), repr=False)

    def __getitem__(self, item_id: str) -> ItemAnalysis:
        return self._by_id[item_id]

    def __contains__(self, item_id: object) -> bool:
        return item_id in self._by_id

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self.items)

    def _repr_html_(self) -> str:
        return notebook_html(self)

    @cached_property
    def items(self) -> tuple[ItemAnalysis, ...]:
        """Return the items that have parameters."""
        return tuple(result for result in self.everything if isinstance(result, ItemAnalysis))

    @cached_property
    def unestimated(self) -> tuple[Unestimated, ...]:
        """Return the items without parameters."""
        return tuple(result for result in self.everything if isinstance(result, Unestimated))

    @cached_property
    def _by_id(self) -> dict[str, ItemAnalysis]:
        return {result.item.id: result for result in self.items}

    @cached_property
    def to_review(self) -> int:
        return count_to_review(self.everything)

    @cached_property
    def outcomes(self) -> Counter[str]:
        """How many items have each."""
        return Counter(result.outcome for result in self.everything)

    @property
    def has_evidence(self) -> bool:
        return any(scale.observed for scale in self.scales)

    @cached_property
    def is_weighed(self) -> bool:
        """Return whether its items have probabilities of a fault, as those of a long test do."""
        return any(result.observed and result.observed.suspicion for result in self.everything)

    @property
    def is_large(self) -> bool:
        """Return whether there are responses, and too many items to look through."""
        return self.has_evidence and len(self.everything) > LARGE_TEST

    @cached_property
    def all_flagged(self) -> list[ItemResult]:
        """Return the items that have a flag, worst first."""
        return sorted((result for result in self.everything if result.flags), key=worst_first)

    @cached_property
    def finding_ranks(self) -> dict[str, int]:
        """Return the place of each item with an open flag, by its id. The worst has 1."""
        ids = (result.item.id for result in self.all_flagged if result.open_flags)
        return {item_id: place for place, item_id in enumerate(ids, 1)}

    @cached_property
    def flagged(self) -> list[ItemAnalysis]:
        """Return the items that have parameters and a flag, worst first."""
        return [result for result in self.all_flagged if isinstance(result, ItemAnalysis)]

    def speaking(self, scale: Scale | None = None) -> AbstractContextManager[None]:
        """Translate for one scale or, by default, for the whole report."""
        kinds = {scale.kind} if scale else {result.scale.kind for result in self.scales}
        return speaking(self.language, "survey" if kinds == {"survey"} else "test", self.registry.locales)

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
    item_sort_key,
    notebook_html,
)
from icc_report.core.plugins.hooks import Cutoffs
from icc_report.core.responses.data import DataRecord
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import Scale
from icc_report.support.language import use_language

if TYPE_CHECKING:
    from icc_report.core.plugins.registry import Registry

LARGE_TEST = 2000  # with responses and more items than this, a report shows only the items that need attention


@dataclass(frozen=True, eq=False)
class Analysis:
    """The results of `analyze`: all the numbers, verdicts and flags of a report. It cannot be changed.

    `analysis[id]` is the `ItemAnalysis` of one item. `in`, `len` and iteration use the ids of the items that have
    parameters. An analysis holds no data on any single person.

    - `title`, `language`: the report's title, and the code of its language.
    - `scales`: a `ScaleAnalysis` for each scale.
    - `items`, `unestimated`: the results of the items with parameters, and of those without.
    - `everything`: both together, in the bank's order.
    - `flagged`, `all_flagged`: those of `items` and of `everything` that have a flag, the most serious first.
    - `to_review`: the number of items that need review.
    - `correlations`: the correlation of the totals for each pair of scales.
    - `data`: the record of how the responses were read, or None without responses.
    - `cutoffs`, `calibration`, `forms`: as in the `Bank`, but `forms` has only the forms whose items are all selected.
    - `where`, `bank_size`: the conditions that selected the items, and the number of items before the selection.
    - `redacted`: whether the items' content is left out.
    """

    title: str
    language: str
    markdown: bool = field(repr=False)
    scales: tuple[ScaleAnalysis, ...]
    everything: tuple[ItemResult, ...] = field(repr=False)
    bank_size: int = field(repr=False)
    where: tuple[str, ...] = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Calibration = field(repr=False)
    registry: Registry = field(repr=False)
    inputs: tuple[Path, ...] = field(repr=False)  # the files that were read, which no output may replace
    redacted: bool = field(default=False, repr=False)
    data: DataRecord | None = field(default=None, repr=False)
    responses: ReadingRules = field(default_factory=ReadingRules, repr=False)
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    summaries: Mapping[str, ItemSummary] = field(default_factory=dict, repr=False)  # from Bank.observed
    origins: Mapping[str, str] = field(default_factory=dict, repr=False)  # by scale; see Bank.origin_of
    has_wider_evidence: bool = field(default=False, repr=False)  # the totals include items that are not selected
    undecided_left_out: int = field(default=0, repr=False)  # undecided items that `where` left out
    is_reviewed: bool = field(default=False, repr=False)  # files of decisions were given
    next_decision_time: str = field(default="", repr=False)  # a time just after the latest decision
    # Checksums of the ids and of this version of the bank, under which the HTML report stores decisions.
    bank_digests: tuple[str, str] = field(default=("", ""), repr=False)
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
        """The results of the items that have parameters, in the bank's order."""
        return tuple(result for result in self.everything if isinstance(result, ItemAnalysis))

    @cached_property
    def unestimated(self) -> tuple[Unestimated, ...]:
        """The results of the items that have no parameters, in the bank's order."""
        return tuple(result for result in self.everything if isinstance(result, Unestimated))

    @cached_property
    def _by_id(self) -> dict[str, ItemAnalysis]:
        return {result.item.id: result for result in self.items}

    @cached_property
    def to_review(self) -> int:
        """The number of items that need review, with or without parameters."""
        return count_to_review(self.everything)

    @cached_property
    def outcomes(self) -> Counter[str]:
        """The number of items that have each outcome of the reviewers' decisions."""
        return Counter(result.outcome for result in self.everything)

    @property
    def has_evidence(self) -> bool:
        """Whether any scale has statistics from responses."""
        return any(scale.observed for scale in self.scales)

    @cached_property
    def has_fault_probabilities(self) -> bool:
        """Whether any item has an estimated probability of being faulty. Only the items of a long test have one."""
        return any(result.observed and result.observed.suspicion for result in self.everything)

    @property
    def is_large(self) -> bool:
        """Whether there are responses, and too many items for a reader to look at each one."""
        return self.has_evidence and len(self.everything) > LARGE_TEST

    @cached_property
    def all_flagged(self) -> list[ItemResult]:
        """The items that have a flag, with or without parameters, the most serious first."""
        return sorted((result for result in self.everything if result.flags), key=item_sort_key)

    @cached_property
    def finding_ranks(self) -> dict[str, int]:
        """The rank of each item that has an unaccepted flag, by its id. The most serious has rank 1."""
        ids = (result.item.id for result in self.all_flagged if result.open_flags)
        return {item_id: position for position, item_id in enumerate(ids, 1)}

    @cached_property
    def flagged(self) -> list[ItemAnalysis]:
        """The items that have parameters and a flag, the most serious first."""
        return [result for result in self.all_flagged if isinstance(result, ItemAnalysis)]

    def use_language(self, scale: Scale | None = None) -> AbstractContextManager[None]:
        """Return a context manager within which messages are translated into the report's language.

        A survey's wording is used if `scale` is a survey or, without `scale`, if all the scales are surveys.
        """
        kinds = {scale.kind} if scale else {result.scale.kind for result in self.scales}
        return use_language(self.language, "survey" if kinds == {"survey"} else "test", self.registry.locales)

"""This module holds the data that all the steps of marking share."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from icc_report.core.items import Item
from icc_report.core.keys import normalize_answer
from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.options import Responses
from icc_report.core.responses.source import ResponseSource
from icc_report.support.tables.cells import Cells


class ChosenItem(NamedTuple):
    """A column that was chosen as an item, together with that item."""

    column: ItemColumn
    item: Item
    highest_score: int | None  # the highest score of the item's model, if the item has parameters


@dataclass(frozen=True)
class MarkingContext:
    """The file that is being marked, and what is known about it so far."""

    source: ResponseSource
    export: Export
    has_bank: bool
    model_highest_score: int | None  # the highest score that the models to be estimated allow, if any were named
    has_a_total: bool
    matches_total: bool  # whether the items add up to the file's column of totals
    stated_keys: Collection[str]  # the items whose key comes from --key, now or when the bank was calibrated
    lowest: int | None  # the lowest possible score, if the user or the bank states it

    @property
    def options(self) -> Responses:
        return self.source.options

    @cached_property
    def missing(self) -> set[str]:
        """The --missing codes, normalised for comparison with answers."""
        return set(map(normalize_answer, self.options.missing))

    @cached_property
    def valid(self) -> set[str]:
        """The --valid codes, normalised for comparison with answers."""
        return set(map(normalize_answer, self.options.valid))

    @property
    def holds_scores(self) -> bool:
        """Whether the numbers in the cells are known to be marks, and not the numbers of chosen options.

        That is known if they add up to the file's column of totals, or if --map score names their columns.
        """
        return self.matches_total or "score" in self.options.columns

    @property
    def blank(self) -> str | None:
        """What a blank means: "wrong", "missing", or None if neither the user nor the export says."""
        return self.options.blank or self.export.blank

    def line_of(self, cells: Cells, text: str) -> int:
        """Return the line number of the first cell that has this text."""
        return int(self.export.lines[cells.where(text.__eq__).argmax()])

"""Build the document that compares two banks.

The document says that an item's stem, options or key changed, but never quotes them, because they may be secret.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from icc_report.analysis.comparison.compare import Change, Comparison
from icc_report.core.blocks import Block, Cell, Chapter, Document, Listing, Paragraph, Table
from icc_report.core.item_results import ItemAnalysis, ItemResult
from icc_report.documents.cards.card import anchor, parameters
from icc_report.documents.cards.curves import probability_paths
from icc_report.documents.comparison.data import comparison_data, comparison_sheets
from icc_report.documents.comparison.item_changes import change_lines, model_of, name_of
from icc_report.documents.comparison.model_fit import model_fit
from icc_report.documents.comparison.summary import opening
from icc_report.documents.report.statuses import status_word
from icc_report.support.language import _, decimal


class ChangedItem(NamedTuple):
    """One changed item, with a line of text for each change."""

    change: Change
    id: str
    anchor: str
    movement: str
    lines: list[str]

    @property
    def paths(self) -> tuple[str, str]:
        """The SVG paths of the old curves and of the new ones."""
        return "".join(probability_paths(self.change.old_curves)), "".join(probability_paths(self.change.new_curves))


@dataclass(frozen=True)
class Changes(Listing):
    """The block that lists the changed items."""

    entries: Sequence[ChangedItem]
    work = 0.5

    def plain(self) -> list[Block]:
        rows: list[list[Cell]] = [[entry.id, entry.movement, "\n".join(entry.lines)] for entry in self.entries]
        return [Table([_("Item"), _("Movement"), _("Changes")], rows, text_columns=3)]


def comparison_document(comparison: Comparison) -> Document:
    """Return the document of a comparison, without its empty chapters."""
    new = comparison.new
    title = _("Changes to {title}", title=new.title) if new.title else _("Changes to the bank")
    changed = [_changed_item(comparison, change) for change in comparison.changed if not change.is_minor]
    chapters = [
        Chapter("opening", _("Summary"), opening(comparison)),
        Chapter("fit", _("Which fits better?"), model_fit(comparison)),
        Chapter("changed", _("Changed items"), _changed_blocks(changed)),
        Chapter("added", _("Added items"), _items_table(comparison.added)),
        Chapter("removed", _("Removed items"), _items_table(comparison.removed)),
    ]
    return Document(
        "comparison",
        title,
        new.language,
        [chapter for chapter in chapters if chapter.blocks],
        data=partial(comparison_data, comparison),
        sheets=partial(comparison_sheets, comparison),
    )


def _changed_item(comparison: Comparison, change: Change) -> ChangedItem:
    lines = change_lines(comparison, change)
    return ChangedItem(change, name_of(change), anchor(change.new.item.id), decimal(change.movement, 3), lines)


def _changed_blocks(entries: Sequence[ChangedItem]) -> list[Block]:
    """Return the blocks that list the changed items, after a definition of "movement" if that column has a value."""
    if not entries:
        return []
    method = _(
        "Movement is the typical gap between an item’s old and new expected score, across the new population. "
        "A movement of 0.050 is 5% of the item’s maximum score."
    )
    has_movement = any(entry.change.movement is not None for entry in entries)
    return [Paragraph(method, "intro"), Changes(entries)] if has_movement else [Changes(entries)]


def _items_table(results: Sequence[ItemResult]) -> list[Block]:
    """Return a table of added or removed items, or nothing if there are none."""
    rows = []
    for result in results:
        values = parameters(result) if isinstance(result, ItemAnalysis) else []
        model = " · ".join(filter(None, [model_of(result), *values, status_word(result.item)]))
        rows.append([result.item.id, model, _(", ").join(flag.title for flag in result.open_flags)])
    return [Table([_("Item"), _("Model"), _("Flag")], rows, text_columns=3)] if rows else []

"""Choose the importer for a file, and use it to get the file's layout and the columns that may be items.

The user's options take priority. Next comes the known layout of the testing tool that wrote the file, such as Canvas.
Otherwise the layout is inferred from the table's contents.
"""

from dataclasses import replace

import numpy as np

from icc_report.core.plugins.hooks import ContractError
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.exports import Export
from icc_report.core.responses.layout import ItemIndices, Layout, RowRole, TableWithLayout
from icc_report.core.responses.options import matches
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts import columns
from icc_report.responses.layouts.apply import apply_layout, note_rows
from icc_report.responses.layouts.long import long_layout
from icc_report.responses.layouts.propose import propose_layout
from icc_report.responses.layouts.rows import find_rows
from icc_report.responses.layouts.versions import Versions
from icc_report.responses.people.person_columns import source_table
from icc_report.support.tables.unsupported import refuse_unsupported_text


def import_questions(source: ResponseSource, registry: Registry, versions: Versions) -> tuple[Export, Layout]:
    """Import a file, and return an `Export` with every column that may be an item, and the file's `Layout`."""
    importer = registry.response_importer_for(source) or registry.plain_table
    if importer is registry.plain_table:
        refuse_unsupported_text(source.path)
    with registry.blame(importer):
        found = importer.read(source)
        if not isinstance(found, Export | TableWithLayout):
            raise ContractError("read must return an Export")
        if isinstance(found, Export) and any(len(column.cells) != len(found.lines) for column in found.columns):
            raise ContractError("each column of an Export needs a cell for each of its lines")
    if isinstance(found, Export):
        if source.options.columns.keys() <= {"person", "total"} and not versions.order:
            return _without_special_rows(source, found)
        found = propose_layout(source)  # these options need the columns of a table, which an Export lacks
    layout = _with_options(source, found)
    if versions.order and layout.item is not None:
        source.refuse(
            "The key gives each version's order, but this table has a row for each answer. Use a table with a row for "
            "each person, or remove the order from the key."
        )
    return apply_layout(source, found.table, layout, versions), layout


def _with_options(source: ResponseSource, found: TableWithLayout) -> Layout:
    """Return the importer's layout, changed as --map, --items and --row repeated require."""
    table, layout = found
    mapped = source.options.columns
    if "item" in mapped and layout.item is None:
        layout = long_layout(source, table) or layout
    elif layout.item is None and not mapped.keys().isdisjoint(columns.ITEM_ROLES):
        items = tuple(columns.mapped_questions(source, table))
        layout = replace(layout, items=items, certain=True, marked=layout.marked and "score" in mapped)
    elif layout.item is None and layout.headed:
        layout = replace(layout, items=(*layout.items, *_extra_named_items(source, found)))
    if layout.item is None:
        layout = replace(layout, rows={**layout.rows, **_stated_repeats(source)})
    if "version" in mapped:
        layout = replace(layout, version=columns.mapped_column(source, table, "version"))
    return layout


def _stated_repeats(source: ResponseSource) -> dict[int, RowRole]:
    """Return the role "repeated" for each line that --row repeated names."""
    return dict.fromkeys(source.options.rows.get("repeated", ()), "repeated")


def _extra_named_items(source: ResponseSource, found: TableWithLayout) -> list[ItemIndices]:
    """Return the columns that --items names exactly, but that the importer did not take as items."""
    used = {index for item in found.layout.items for index in item[1:]}
    named = [name for name in source.options.items if not any(sign in name for sign in "*?")]
    others = [item for item in columns.columns_as_items(found.table) if item.answer not in used] if named else []
    others = [item for item in others if any(matches(item.about.header, name) for name in named)]
    return [item._replace(answer=None, score=item.answer) if found.layout.marked else item for item in others]


def _without_special_rows(source: ResponseSource, export: Export) -> tuple[Export, Layout]:
    """Return an importer's export without the rows that are not people, and a layout that describes it."""
    table, rows = source_table(source, export)
    roles = find_rows(source, table.take(rows)) if table.columns else {}
    roles |= _stated_repeats(source)
    note_rows(source, roles)
    indices = {name: i for i, name in enumerate(table.header)}
    items = tuple(
        ItemIndices(replace(each, answers=None, marks=None), indices.get(each.header)) for each in export.columns
    )
    layout = Layout(export.kind, items, rows=roles, person=export.person, total=export.total)
    return export.among(~np.isin(export.lines, list(roles))), layout

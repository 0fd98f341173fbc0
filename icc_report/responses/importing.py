"""Import a file of responses, and keep only the item columns and the people who answered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from icc_report.core.items import Item
from icc_report.core.plugins.registry import Registry
from icc_report.core.points import full_marks
from icc_report.core.responses.data import Grouping, Roster
from icc_report.core.responses.exports import Export
from icc_report.core.responses.layout import Layout
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.selection import ItemColumnChoice, choose_items
from icc_report.responses.layouts.columns import columns_as_items
from icc_report.responses.layouts.find import import_questions
from icc_report.responses.layouts.versions import Versions
from icc_report.responses.people.absence import who_answered
from icc_report.responses.people.groups import codes_only_in_groups, find_groupings
from icc_report.responses.people.person_columns import find_person_columns
from icc_report.responses.people.roster import build_roster
from icc_report.support.language import N_
from icc_report.support.tables.unsupported import explain_unsupported_file


class ImportedAnswers(NamedTuple):
    """The items and people of a file, before any answer is marked."""

    export: Export  # only the item columns, and the people who answered at least one
    layout: Layout
    selection: ItemColumnChoice
    roster: Roster
    groupings: tuple[Grouping, ...]
    group_only_codes: list[str]  # the --missing and --valid codes that occur only in group columns


def import_answers(
    source: ResponseSource,
    registry: Registry,
    known: Sequence[Item],
    old_items: Sequence[Item],
    versions: Versions,
    only_known: bool,
) -> ImportedAnswers:
    """Import a file, choose its item columns, and find its people and their groups.

    `known` holds the items of the user's bank or key file, and `old_items` those of the bank that supplies the anchors.
    If `only_known` is true, a column can be an item only if it matches one of `known`.
    """
    options = source.options
    source.known = [item.id for item in known or old_items]
    source.has_bank = only_known
    source.full_marks = full_marks(known or old_items)
    with explain_unsupported_file(source.path, wants_responses=True):
        whole_export, layout = import_questions(source, registry, versions)
        if not len(whole_export.lines):
            source.refuse(
                "There are no responses under the header, or none from a finished attempt. Check that this is the "
                "right file."
            )
        all_items, person = [*known, *old_items], options.person or options.columns.get("person")
        group_columns = find_person_columns(source, whole_export, all_items, "--group", options.group)
        id_column = find_person_columns(source, whole_export, all_items, "--person", [person] if person else [])
        person_columns = [*group_columns, *id_column]
        selection = choose_items(source, whole_export, layout, known, old_items, person_columns, only_known)
    for codes in (column.declared_missing for column in selection.columns):
        source.note(N_("Answers with a code that the file declares missing"), sum(codes.values()), codes)
    selected = replace(whole_export, columns=selection.columns)
    answered = who_answered(source, selected, all_items)
    everyone = build_roster(source, whole_export, layout, selection, answered, id_column[0] if id_column else None)
    groups = find_groupings(source, group_columns, answered)
    export = selected.among(answered)
    group_only_codes = codes_only_in_groups([*options.missing, *options.valid], group_columns, export.columns)
    layout = _final_layout(layout, whole_export, selection, everyone)
    return ImportedAnswers(export, layout, selection, everyone, groups, group_only_codes)


def _final_layout(layout: Layout, whole_export: Export, selection: ItemColumnChoice, everyone: Roster) -> Layout:
    """Return the layout reduced to the chosen items, with the total column and the id column that were found."""
    chosen = {column.header for column in selection.columns} | {column.id for column in selection.columns}
    items = [item for item in layout.items if layout.item is not None or chosen & {item.about.header, item.about.id}]
    if whole_export.table is None:
        return replace(layout, items=tuple(items))
    headers = {item.about.header: item.answer for item in columns_as_items(whole_export.table)}
    total = headers.get(selection.check.column) if selection.check else None
    person = next((i for i in everyone.id_indices if i < len(whole_export.table.header)), None)
    return replace(layout, items=tuple(items), total=total, person=person)

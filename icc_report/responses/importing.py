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
from icc_report.responses.columns.selection import Selection, choose_items
from icc_report.responses.layouts.columns import one_each
from icc_report.responses.layouts.find import import_questions
from icc_report.responses.layouts.versions import Versions
from icc_report.responses.people.absence import who_answered
from icc_report.responses.people.groups import codes_of_groups_alone, groupings
from icc_report.responses.people.person_columns import find_background
from icc_report.responses.people.roster import roster
from icc_report.support.language import N_
from icc_report.support.tables.unsupported import naming_the_kind


class Imported(NamedTuple):
    """The items and people of a file, before any answer is marked."""

    export: Export  # only the item columns, and the people who answered at least one
    layout: Layout
    selection: Selection
    roster: Roster
    groupings: tuple[Grouping, ...]
    codes_of_groups: list[str]  # the --missing and --valid codes that occur only in group columns


def import_answers(
    source: ResponseSource,
    registry: Registry,
    known: Sequence[Item],
    old: Sequence[Item],
    versions: Versions,
    only_known: bool,
) -> Imported:
    """Import a file, choose its item columns, and find its people and their groups.

    `known` holds the items of the bank or the key, and `old_items` those of the bank that supplies the anchors. If
    `only_known` is true, a column can be an item only if it matches one of `known`.
    """
    options = source.options
    source.known = [item.id for item in known or old]
    source.has_bank = only_known
    source.full_marks = full_marks(known or old)
    with naming_the_kind(source.path, wants_responses=True):
        whole, layout = import_questions(source, registry, versions)
        if not len(whole.lines):
            source.refuse(
                "There are no responses under the header, or none from a finished attempt. Check that this is the "
                "right file."
            )
        every, person = [*known, *old], options.person or options.columns.get("person")
        group_columns = find_background(source, whole, every, "--group", options.group)
        id_column = find_background(source, whole, every, "--person", [person] if person else [])
        selection = choose_items(source, whole, known, old, [*group_columns, *id_column], only_known)
    for codes in (column.declared_missing for column in selection.columns):
        source.note(N_("Answers with a code that the file declares missing"), sum(codes.values()), codes)
    selected = replace(whole, columns=selection.columns)
    answered = who_answered(source, selected, every)
    everyone = roster(source, whole, layout, selection, answered, id_column[0] if id_column else None)
    groups = groupings(source, group_columns, answered)
    export = selected.among(answered)
    of_groups = codes_of_groups_alone([*options.missing, *options.valid], group_columns, export.columns)
    return Imported(export, _final(layout, whole, selection, everyone), selection, everyone, groups, of_groups)


def _final(layout: Layout, whole: Export, selection: Selection, everyone: Roster) -> Layout:
    """Return the layout reduced to the chosen items, with the total column and the id column that were found."""
    chosen = {column.header for column in selection.columns} | {column.id for column in selection.columns}
    items = [item for item in layout.items if layout.item is not None or chosen & {item.about.header, item.about.id}]
    if whole.table is None:
        return replace(layout, items=tuple(items))
    headers = {item.about.header: item.answer for item in one_each(whole.table)}
    total = headers.get(selection.check.column) if selection.check else None
    person = next((at for at in everyone.id_places if at < len(whole.table.header)), None)
    return replace(layout, items=tuple(items), total=total, person=person)

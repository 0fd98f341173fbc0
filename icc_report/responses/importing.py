"""Importing a file, and keeping the columns that are items and the rows of those who answered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report.core.exports import Export
from icc_report.core.hooks import ContractError
from icc_report.core.items import Item
from icc_report.core.keys import normalize_answer
from icc_report.core.registry import Registry
from icc_report.core.response_data import Grouping, Roster
from icc_report.core.response_source import ResponseSource
from icc_report.responses.background import find_background
from icc_report.responses.groups import codes_of_groups_alone, groupings
from icc_report.responses.roster import roster
from icc_report.responses.selection import Selection, choose_items
from icc_report.support.cells import ABSENT, Mask
from icc_report.support.foreign import naming_the_kind, refuse_known_text
from icc_report.support.language import N_
from icc_report.support.tables import MISSING


class Imported(NamedTuple):
    export: Export  # of the selected columns, and the people who answered any
    selection: Selection
    roster: Roster
    groupings: tuple[Grouping, ...]
    codes_of_groups: list[str]  # those of --missing and --valid that no item has


def import_answers(
    source: ResponseSource, registry: Registry, known: Sequence[Item], old: Sequence[Item], only_known: bool
) -> Imported:
    """`known` are the items of a bank or a key, and `old` those of the bank that gives the anchors."""
    options = source.options
    source.known = [item.id for item in known or old]
    with naming_the_kind(source.path, wants_responses=True):
        whole = _import(source, registry)
        every, person = [*known, *old], [options.person] if options.person else []
        group_columns = find_background(source, whole, every, "--group", options.group)
        id_column = find_background(source, whole, every, "--person", person)
        selection = choose_items(source, whole, known, old, [*group_columns, *id_column], only_known)
    for codes in (column.declared_missing for column in selection.columns):
        source.note(N_("Answers with a code that the file declares missing"), sum(codes.values()), codes)
    selected = replace(whole, columns=selection.columns)
    answered = _who_answered(source, selected)
    taken = {column.header for column in selection.columns} | {each.column.header for each in group_columns}
    everyone = roster(source, whole, answered, id_column[0] if id_column else None, taken)
    groups = groupings(source, group_columns, answered)
    export = _among(selected, answered)
    of_groups = codes_of_groups_alone([*options.missing, *options.valid], group_columns, export.columns)
    return Imported(export, selection, everyone, groups, of_groups)


def _import(source: ResponseSource, registry: Registry) -> Export:
    importer = registry.response_importer_for(source) or registry.plain_table
    if importer is registry.plain_table:
        refuse_known_text(source.path)
    with registry.blame(importer):
        export = importer.read(source)
        if not isinstance(export, Export):
            raise ContractError("read must return an Export")
        if any(len(column.cells) != len(export.lines) for column in export.columns):
            raise ContractError("each column of an Export needs a cell for each of its lines")
    if not len(export.lines):
        source.refuse("There are no responses under the header, or none of a finished attempt.")
    return export


def _who_answered(source: ResponseSource, export: Export) -> Mask:
    """An absent pupil or a footnote is not someone who omitted everything. In a tool's marks, a blank is a mark."""
    answered = np.zeros(len(export.lines), bool)
    for column in export.columns:
        nothing = {ABSENT} if column.marks is not None and export.blank == "wrong" else {ABSENT, *MISSING}
        answers = {text for text in column.cells.counts if normalize_answer(text) not in nothing}
        answered |= column.cells.where(answers.__contains__)
    if not answered.any():
        source.refuse("There are no responses under the header.")
    source.note(N_("Rows with no answers, set aside"), int((~answered).sum()))
    return answered


def _among(export: Export, answered: Mask) -> Export:
    if answered.all():
        return export
    columns = [
        replace(
            column,
            answers=column.answers and column.answers.take(answered),
            marks=column.marks and column.marks.take(answered),
        )
        for column in export.columns
    ]
    return replace(export, columns=columns, lines=export.lines[answered])

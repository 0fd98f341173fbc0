"""Infer which form (set of items) each person took, so that blanks outside that form count as not given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.responses.data import NO_GROUP, Grouping
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.values import is_blank
from icc_report.support.tables.cells import ABSENT, Cells, Mask
from icc_report.support.text import fold

MOSTLY = 0.8  # the share of a person's answers that their form must contain
WHOLE_BANK = ""  # the name of the form that has every item


def forms_taken(context: MarkingContext, chosen: Sequence[ChosenItem], bank: Bank, versions: Cells | None) -> Grouping:
    """Return the form that each person took, judged by which items they answered.

    `versions` is the file's column of form names, if it has one. It is used for people whose answers fit several forms,
    or for everyone if --map version names that column.
    """
    answered = {each.item.id: _has_an_answer(context, each) for each in chosen if each.item.counts}
    forms = infer_forms(answered, len(context.export.lines), bank)
    if versions is None:
        return forms
    by_name = {fold(name): i for i, name in enumerate(bank.forms)}
    stated = versions.each(lambda text: by_name.get(fold(text), NO_GROUP), np.intp)
    decides = (forms.places == NO_GROUP) | ("version" in context.options.columns)
    return forms._replace(places=np.where(decides & (stated != NO_GROUP), stated, forms.places))


def infer_forms(answered: Mapping[str, Mask], people: int, bank: Bank) -> Grouping:
    """Return the form that each person took, which is the form that contains the most of the items they answered.

    `answered` has a mask of the people who answered each item. If several forms tie, the shortest is chosen, provided
    that each of the others contains all its items; otherwise the person gets NO_GROUP. A person with many answers
    outside their best form is taken to have been given every item of the bank.
    """
    forms = sorted(bank.forms, key=lambda name: len(bank.forms[name]))
    inside = np.zeros((len(forms), people), np.int32)
    for counts, name in zip(inside, forms, strict=True):
        for item in answered.keys() & set(bank.forms[name]):
            counts += answered[item]
    best, most = inside.argmax(axis=0), inside.max(axis=0)
    ids = [set(bank.forms[name]) for name in forms]
    indices = best.copy()
    for i, counts in enumerate(inside):
        is_another_form = np.array([not own <= ids[i] for own in ids])
        indices[(counts == most) & is_another_form[best]] = NO_GROUP
    count = sum(answered.values(), np.zeros_like(most))
    indices[most < MOSTLY * count] = len(forms)
    if not any(cut.form for scale in bank.scales.values() for cut in scale.stated_cuts.values()):
        indices[(most < count) & (count >= MOSTLY * len(answered))] = len(forms)
    order = [*bank.forms, WHOLE_BANK]
    return Grouping("form", tuple(order), np.array([*map(order.index, [*forms, WHOLE_BANK]), NO_GROUP])[indices])


def _has_an_answer(context: MarkingContext, chosen: ChosenItem) -> Mask:
    """Return a mask of the people who answered an item, or are known to have skipped it.

    In the marks from a testing tool, a blank means that the person was given the item and skipped it.
    """
    is_from_a_tool = chosen.column.marks is not None and context.export.blank == "wrong"
    return chosen.column.cells.where(lambda text: text != ABSENT and (is_from_a_tool or not is_blank(text)))


def with_blanks_by_form(
    context: MarkingContext, chosen: ChosenItem, bank: Bank | None, forms: Grouping | None
) -> ChosenItem:
    """Return the item with its blanks set to "not given" for people whose form does not contain the item.

    In a table with a row for each answer, a person may have no row for the item. With --blank wrong, that is treated as
    a blank before this rule is applied.
    """
    column, is_blank_cell = chosen.column, np.zeros(len(chosen.column.cells), bool)
    if context.export.long and not context.export.blank and context.options.blank == "wrong":
        is_blank_cell = column.cells.where(ABSENT.__eq__)
    elif forms is None:
        return chosen
    is_outside = np.zeros_like(is_blank_cell)
    if bank and forms:
        in_form = [name == WHOLE_BANK or chosen.item.id in bank.forms[name] for name in forms.names]
        is_outside = ~np.array([*in_form, False])[forms.places] & ~_has_an_answer(context, chosen)
    answers, marks = (
        None if cells is None else cells.put(is_blank_cell, "").put(is_outside, ABSENT)
        for cells in (column.answers, column.marks)
    )
    return chosen._replace(column=replace(column, answers=answers, marks=marks))

"""Handle items for which the file has both answers and marks.

The file's marks are used, unless a key from the user or the bank disagrees with them.
"""

from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from icc_report.core.items import Item
from icc_report.core.keys import either, split_key
from icc_report.core.responses.data import NOT_GIVEN, Choices, ItemResponses
from icc_report.responses.key_file import is_its_own_key
from icc_report.responses.marking.context import Chosen, Context
from icc_report.responses.marking.score_choices import Form, choices_of, form_of, right_answers, tally
from icc_report.support import limits
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import ABSENT
from icc_report.support.tables.read import MISSING
from icc_report.support.text import fold

FEWEST_RIGHT = 2  # the people who must have earned full marks with the same words, before those are shown as the key


def marked_right(chosen: Chosen, form: Form) -> set[str]:
    """Return the normalised answers that earned full marks for most of the people who gave them."""
    answers, marks = chosen.column.answers, chosen.column.marks
    assert answers is not None and marks is not None
    earned = np.nan_to_num(marks.numbers())
    full = earned >= (chosen.column.maximum or max(earned.max(), 1e-9))
    answers = answers.map(form)
    with_full_marks = np.bincount(answers.codes, full, len(answers.texts))
    shares = zip(answers.texts, with_full_marks.tolist(), strict=True)
    return {text for text, count in shares if text not in MISSING and count > answers.counts.get(text, 0) / 2}


def with_its_letters_spelt_out(context: Context, chosen: Chosen) -> Chosen:
    """Return the item with a letter key, such as B, replaced by the text of that option.

    This applies only to a key from --key, and only if the file shows that everyone saw the options in the same order.
    """
    column, item, _top = chosen
    by_letter = dict(zip(ascii_lowercase, column.listed, strict=False))
    if item.id not in context.stated_keys or not by_letter.keys().isdisjoint(map(fold, column.listed)):
        return chosen
    answers = [by_letter.get(fold(answer), answer) for answer in split_key(item.key, item.options)]
    return chosen._replace(item=replace(item, key=either(answers))) if by_letter and not item.options else chosen


def is_rescored(context: Context, chosen: Chosen) -> bool:
    """Return whether an item must be marked again, because its key disagrees with the file's marks.

    If nobody gave the bank's key and nothing else confirms it, the file's marks stay and the user is asked.
    """
    column, item, _top = chosen
    if column.answers is None or not item.key or (column.key and not item.has_another_key(column.key)):
        return False
    form = form_of(context, chosen)
    counts, by_the_marks = tally(context, column.answers, form), marked_right(chosen, form)
    by_the_key = right_answers(item, counts, form) & counts.keys()
    if by_the_key == by_the_marks or {form(item.key)} == by_the_marks:
        return False
    if is_its_own_key(context.source) and item.id not in context.stated_keys:
        return False
    if not (by_the_key or item.id in context.stated_keys or column.key):
        readings = [
            Reading("The file's marks are right", ("--key", context.options.name)),
            Reading("If the bank's key is right, pass the bank's file with --key as well, to mark the item again."),
        ]
        text = f"The file gives full marks on item {item.id} to an answer that is not the bank's key."
        context.source.ask_before_marking(text, readings)
        return False
    return True


def rescored(context: Context, chosen: Chosen) -> Chosen:
    """Return the item marked again by its key.

    A right answer gets the full mark. An answer that loses its full mark gets 0, or the item's penalty if it has one.
    Every other answer keeps its mark.
    """
    column, item, _top = chosen
    assert column.answers is not None and column.marks is not None
    form, old = form_of(context, chosen), column.marks.numbers()
    right = right_answers(item, tally(context, column.answers, form), form)
    full = column.maximum or (item.mark_span[1] if item.mark_span else column.marks.highest()) or 1
    penalty = min(np.nan_to_num(old).min(), 0)
    marks = column.marks.put(old >= full, f"{penalty:.12g}")
    marks = marks.put(column.answers.where(lambda text: text != ABSENT and form(text) in right), f"{full:.12g}")
    return chosen._replace(column=replace(column, marks=marks, key=item.key))


def with_choices(context: Context, chosen: Chosen, scored: ItemResponses) -> tuple[Item, ItemResponses]:
    """Return the item with any key that its marks reveal, and its responses with the options that were chosen.

    Both are returned unchanged for an open question, so that the report quotes nobody's own words.
    """
    column, item, _top = chosen
    if column.answers is None:
        return item, scored
    form = form_of(context, chosen)
    counts = tally(context, column.answers, form)
    right = marked_right(chosen, form) or ({form(key) for key in split_key(column.key, ())} if column.key else set())
    if len(right) > 1 and not column.key and not all(len(answer) == 1 for answer in right):
        return item, scored  # an open question, with answers in people's own words
    if any(len(answer) > 1 and counts[answer] < FEWEST_RIGHT for answer in right) and not column.key:
        return item, scored
    choices = choices_of(context, item, column.answers, right, set(), form)
    named = choices.labels[:-2]
    if len(named) < 2 and (not right or sum(counts[answer] for answer in right) < counts.total() / 5):
        return item, scored
    keys = [label for label, is_right in zip(choices.labels, choices.right, strict=True) if is_right]
    if not item.key and not item.options and all(len(key) < limits.NAME_CHARACTERS for key in keys):
        item = replace(item, key=either(keys))
    return item, scored._replace(choices=_of_the_marked(choices, scored))


def _of_the_marked(choices: Choices, scored: ItemResponses) -> Choices:
    """Return the choices, adjusted so that a person has a choice if and only if they have a mark."""
    omitted = len(choices.labels) - 1
    chosen = np.where(choices.chosen == NOT_GIVEN, omitted, choices.chosen)
    return choices._replace(chosen=np.where(scored.given, chosen, NOT_GIVEN).astype(np.int8))

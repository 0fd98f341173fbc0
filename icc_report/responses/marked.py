"""Answers that come with their marks. The marks hold, unless a key that is given says otherwise."""

from dataclasses import replace

import numpy as np

from icc_report.core.items import Item
from icc_report.core.response_data import NOT_GIVEN, Choices, ItemResponses
from icc_report.responses.context import Chosen, Context
from icc_report.responses.keyed import Form, choices_of, form_of, right_answers, tally
from icc_report.responses.values import some_answers
from icc_report.support import limits
from icc_report.support.errors import quoted
from icc_report.support.tables import MISSING

FEWEST_RIGHT = 2  # who wrote the same words for full marks, which shows them to be the answer and nobody's own


def marked_right(chosen: Chosen, form: Form) -> set[str]:
    """The answers for which most who gave them have full marks."""
    answers, marks = chosen.column.answers, chosen.column.marks
    assert answers is not None and marks is not None
    earned = np.nan_to_num(marks.numbers())
    full = earned >= (chosen.column.maximum or max(earned.max(), 1e-9))
    answers = answers.map(form)
    with_full_marks = np.bincount(answers.codes, full, len(answers.texts))
    shares = zip(answers.texts, with_full_marks.tolist(), strict=True)
    return {text for text, count in shares if text not in MISSING and count > answers.counts.get(text, 0) / 2}


def is_rescored(context: Context, chosen: Chosen) -> bool:
    column, item, _top = chosen
    if column.answers is None or not item.key or (column.key and not item.has_another_key(column.key)):
        return False
    form = form_of(context, column)
    counts, by_the_marks = tally(context, column.answers, form), marked_right(chosen, form)
    by_the_key = right_answers(item, counts, form) & counts.keys()
    if not by_the_key and len(by_the_marks) == 1 and context.options.key and not item.options:
        answers = some_answers(counts)
        context.source.refuse(f"Nobody gave item {item.id}'s key, {quoted(item.key)}. Write it as one of: {answers}.")
    return bool(by_the_key) and by_the_key != by_the_marks and {form(item.key)} != by_the_marks


def with_choices(context: Context, chosen: Chosen, scored: ItemResponses) -> tuple[Item, ItemResponses]:
    """The item with its key, if the marks show one, and the responses with the options that were chosen."""
    column, item, _top = chosen
    if column.answers is None:
        return item, scored
    form = form_of(context, column)
    counts = tally(context, column.answers, form)
    right = marked_right(chosen, form) or ({form(column.key)} if column.key else set())
    if len(right) > 1 and not all(len(answer) == 1 for answer in right):
        return item, scored  # an open question, where each writes their own
    if any(len(answer) > 1 and counts[answer] < FEWEST_RIGHT for answer in right) and not column.key:
        return item, scored
    choices = choices_of(context, item, column.answers, right, set(), form)
    named = choices.labels[:-2]
    if len(named) < 2 and (not right or sum(counts[answer] for answer in right) < counts.total() / 5):
        return item, scored
    keys = [label for label, is_right in zip(choices.labels, choices.right, strict=True) if is_right]
    if not item.key and not item.options and all(len(key) < limits.NAME_CHARACTERS for key in keys):
        item = replace(item, key=", ".join(keys))
    return item, scored._replace(choices=_of_the_marked(choices, scored))


def _of_the_marked(choices: Choices, scored: ItemResponses) -> Choices:
    """Exactly those who have a mark have a choice."""
    omitted = len(choices.labels) - 1
    chosen = np.where(choices.chosen == NOT_GIVEN, omitted, choices.chosen)
    return choices._replace(chosen=np.where(scored.given, chosen, NOT_GIVEN).astype(np.int8))

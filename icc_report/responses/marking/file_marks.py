"""Handle items for which the file has both answers and marks.

The file's marks are used, unless a key from the user or the bank disagrees with them.
"""

from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from icc_report.core.items import Item
from icc_report.core.keys import key_accepting, split_key
from icc_report.core.responses.data import NOT_GIVEN, Choices, ItemResponses
from icc_report.responses.key_file import is_its_own_key
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.marking.mark_choices import (
    Normalizer,
    answer_normalizer,
    choices_of,
    count_answers,
    right_answers,
)
from icc_report.support import limits
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import ABSENT
from icc_report.support.tables.read import MISSING
from icc_report.support.text import fold

FEWEST_RIGHT = 2  # an answer in words is shown as the key only if at least this many people gave it


def marked_right(chosen: ChosenItem, normalize: Normalizer) -> set[str]:
    """Return the normalised answers that earned full marks for most of the people who gave them."""
    answers, marks = chosen.column.answers, chosen.column.marks
    assert answers is not None and marks is not None
    earned = np.nan_to_num(marks.numbers())
    full = earned >= (chosen.column.maximum or max(earned.max(), 1e-9))
    answers = answers.map(normalize)
    with_full_marks = np.bincount(answers.codes, full, len(answers.texts))
    shares = zip(answers.texts, with_full_marks.tolist(), strict=True)
    return {text for text, count in shares if text not in MISSING and count > answers.counts.get(text, 0) / 2}


def with_key_as_option_text(context: MarkingContext, chosen: ChosenItem) -> ChosenItem:
    """Return the item with a letter key, such as B, replaced by the text of that option.

    This applies only to a key from --key, and only if the file shows that everyone saw the options in the same order.
    """
    column, item, _ = chosen
    by_letter = dict(zip(ascii_lowercase, column.listed, strict=False))
    if item.id not in context.stated_keys or not by_letter.keys().isdisjoint(map(fold, column.listed)):
        return chosen
    answers = [by_letter.get(fold(answer), answer) for answer in split_key(item.key, item.options)]
    return chosen._replace(item=replace(item, key=key_accepting(answers))) if by_letter and not item.options else chosen


def needs_marking_again(context: MarkingContext, chosen: ChosenItem) -> bool:
    """Return whether an item must be marked again, because its key from --key or a bank contradicts the file's marks.

    There is one exception. If the key comes only from the bank, nobody chose that answer, and the file states no key,
    then the bank's key may be wrong. In that case the user is asked, and the result is False.
    """
    column, item, _ = chosen
    if column.answers is None or not item.key or (column.key and not item.has_another_key(column.key)):
        return False
    normalize = answer_normalizer(context, chosen)
    counts, by_the_marks = count_answers(context, column.answers, normalize), marked_right(chosen, normalize)
    by_the_key = right_answers(item, counts, normalize) & counts.keys()
    if by_the_key == by_the_marks or {normalize(item.key)} == by_the_marks:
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


def marked_again(context: MarkingContext, chosen: ChosenItem) -> ChosenItem:
    """Return the item with its column's marks corrected to agree with the item's key.

    An answer that the key accepts gets the full mark. Any other answer that had the full mark gets 0, or the column's
    lowest mark if that is negative. The remaining answers keep their marks.
    """
    column, item, _ = chosen
    assert column.answers is not None and column.marks is not None
    normalize, old = answer_normalizer(context, chosen), column.marks.numbers()
    right = right_answers(item, count_answers(context, column.answers, normalize), normalize)
    full = column.maximum or (item.mark_span[1] if item.mark_span else column.marks.highest()) or 1
    penalty = min(np.nan_to_num(old).min(), 0)
    marks = column.marks.put(old >= full, f"{penalty:.12g}")
    marks = marks.put(column.answers.where(lambda text: text != ABSENT and normalize(text) in right), f"{full:.12g}")
    return chosen._replace(column=replace(column, marks=marks, key=item.key))


def with_choices(context: MarkingContext, chosen: ChosenItem, responses: ItemResponses) -> tuple[Item, ItemResponses]:
    """Return the item and its responses, completed from a column that has both answers and marks.

    The responses get the option that each person chose. If the item has no key and no options, the answers that earned
    full marks become its key. For an open question both are returned unchanged, so that the report quotes nobody's own
    words.
    """
    column, item, _ = chosen
    if column.answers is None:
        return item, responses
    normalize = answer_normalizer(context, chosen)
    counts = count_answers(context, column.answers, normalize)
    right = marked_right(chosen, normalize) or (
        {normalize(key) for key in split_key(column.key, ())} if column.key else set()
    )
    if len(right) > 1 and not column.key and not all(len(answer) == 1 for answer in right):
        return item, responses  # an open question, with answers in people's own words
    if any(len(answer) > 1 and counts[answer] < FEWEST_RIGHT for answer in right) and not column.key:
        return item, responses
    choices = choices_of(context, item, column.answers, right, set(), normalize)
    named = choices.labels[:-2]
    if len(named) < 2 and (not right or sum(counts[answer] for answer in right) < counts.total() / 5):
        return item, responses
    keys = [label for label, is_right in zip(choices.labels, choices.right, strict=True) if is_right]
    if not item.key and not item.options and all(len(key) < limits.NAME_CHARACTERS for key in keys):
        item = replace(item, key=key_accepting(keys))
    return item, responses._replace(choices=_aligned_with_marks(choices, responses))


def _aligned_with_marks(choices: Choices, responses: ItemResponses) -> Choices:
    """Return the choices, adjusted so that a person has a choice if and only if they have a mark."""
    omitted = len(choices.labels) - 1
    chosen = np.where(choices.chosen == NOT_GIVEN, omitted, choices.chosen)
    return choices._replace(chosen=np.where(responses.given, chosen, NOT_GIVEN).astype(np.int8))

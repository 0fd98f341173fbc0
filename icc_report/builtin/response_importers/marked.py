"""What the exports of marked quizzes have in common."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.toolkit import ABSENT, N_, Cells, Frame, Mask, limits, quoted, to_number

MARKUP = re.compile(r"</\w+>|<br ?/?>|<img ")


def marked_export(source: ResponseSource, kind: str, frame: Frame, columns: Sequence[ItemColumn], title: str) -> Export:
    """A question that is worth nothing, such as one that asks for a name, is no item."""
    items, spare = [], []
    for column in columns:
        if not 0 <= (column.maximum or 0) <= limits.MAGNITUDE:
            source.refuse(f"The question {quoted(column.header)} cannot be worth {column.maximum:g} marks. Correct it.")
        if column.maximum == 0 or (column.maximum is None and highest(column.marks) is None):
            source.note(N_("Questions that carry no marks, set aside"), names=[column.header])
            spare.append(column)
        else:
            items.append(replace(column, marks=_settled_marks(source, column)))
    if not items and len(frame):
        source.refuse(f"No question in this {kind} file carries marks.")
    return Export(kind, items, frame.lines, certain=True, blank="wrong", title=title, spare=spare)


def _settled_marks(source: ResponseSource, column: ItemColumn) -> Cells:
    """Blank for an omission. An answer that has no mark yet says nothing of its writer, and is ABSENT."""
    marks = column.cells
    is_waiting = marks.where(_is_a_word)
    if column.answers is not None:
        is_omitted = ~column.answers.where(bool)
        is_waiting |= ~is_omitted & ~marks.where(bool)
        marks = marks.put(is_omitted & (marks.numbers() == 0), "")
    source.note(N_("Answers not yet marked, counted as not given"), int(is_waiting.sum()))
    if is_waiting.any() and highest(marks) is None:
        # The omissions alone would say that everyone failed.
        everyone: Mask = np.ones(len(marks), bool)
        return marks.put(everyone, ABSENT)
    return marks.put(is_waiting, ABSENT)


def _is_a_word(mark: str) -> bool:
    """Such as 'Requires grading', in any language."""
    return mark not in ("", ABSENT) and not re.search(r"\d", mark)


def highest(cells: Cells | None) -> float | None:
    """The largest number in a column, if it has any."""
    if cells is None:
        return None
    numbers = [to_number(text) for text in cells.counts]
    return max((number for number in numbers if number is not None), default=None)


def without_markup(text: str) -> str:
    """A text that is nothing but markup, such as a picture, stays as it is: it is still an answer."""
    if not MARKUP.search(text):
        return text
    return Markup(text).striptags() or text

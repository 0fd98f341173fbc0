"""What the exports of marked quizzes have in common."""

import re
from collections.abc import Sequence
from dataclasses import replace

from markupsafe import Markup

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.toolkit import ABSENT, N_, Cells, Frame, to_number

MARKUP = re.compile(r"</\w+>|<br ?/?>|<img ")


def marked_export(source: ResponseSource, kind: str, frame: Frame, columns: Sequence[ItemColumn], title: str) -> Export:
    """A question that is worth nothing, such as one that asks for a name, is no item."""
    items = []
    for column in columns:
        has_marks = any(to_number(text) is not None for text in column.cells.counts)
        if column.maximum == 0 or (column.maximum is None and not has_marks):
            source.note(N_("Questions that carry no marks, set aside"), names=[column.header])
        else:
            items.append(column)
    if not items and len(frame):
        source.refuse(f"No question in this {kind} file carries marks.")
    return Export(kind, items, frame.lines, certain=True, blank="wrong", title=title)


def with_omissions(source: ResponseSource, column: ItemColumn) -> ItemColumn:
    """No answer and no marks is an omission. An answer that has no mark yet says nothing of its writer."""
    assert column.answers is not None and column.marks is not None
    is_blank = column.answers.where(lambda text: not text)
    is_unmarked = column.marks.where(lambda text: not text)
    marks = column.marks.put(is_blank & (column.marks.numbers() == 0), "")
    if any(to_number(text) is not None for text in marks.counts):
        marks = not_yet_marked(source, marks.put(is_unmarked & ~is_blank, "?"))
    return replace(column, marks=marks)


def not_yet_marked(source: ResponseSource, marks: Cells) -> Cells:
    """Words in the place of a mark, such as 'Requires grading' in any language."""
    waiting = marks.where(lambda text: text not in ("", ABSENT) and not re.search(r"\d", text))
    source.note(N_("Answers not yet marked, counted as not given"), int(waiting.sum()))
    return marks.put(waiting, ABSENT)


def without_markup(text: str) -> str:
    return Markup(text).striptags() if MARKUP.search(text) else text


def title_from_name(source: ResponseSource, pattern: str) -> str:
    """Tools name the file after the quiz. `pattern` is the name, with the title as its group."""
    found = re.fullmatch(pattern + r"(?: ?\(\d+\))?", source.path.stem, re.IGNORECASE) if source.path else None
    return found[1].replace("_", " ").strip() if found else ""

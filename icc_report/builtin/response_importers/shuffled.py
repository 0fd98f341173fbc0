"""Match the questions of quizzes in which people get different questions, or the same ones in a different order.

In the export of such a quiz, the columns for "question 1" hold whichever question each person saw first. The columns
for one such position are called a slot.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.common import without_markup
from icc_report.internal import ItemIndices, Layout, TableWithLayout
from icc_report.toolkit import ABSENT, N_, Cells, Frame, Mask, Places, refuse_too_many, to_number

FEWEST_PEOPLE = 3  # for each text, on average; with fewer, the questions probably have random numbers in them
NO_QUESTION = 0

Asked = NDArray[np.intp]  # (slots, people), with a number for each different question


class Slot(NamedTuple):
    """The columns for one position in a quiz, such as the first question that each person saw.

    The question at that position may differ from person to person. For each person, the columns hold the question's
    text, the answer, the mark and the question's full marks.
    """

    id: str
    question: Cells
    answer: Cells
    mark: Cells
    maximum: Cells


def by_question(source: ResponseSource, slots: Sequence[Slot]) -> list[ItemColumn]:
    """Return one item for each question, whatever its position in each person's quiz."""
    varies = [differs_by_person(slot.question) and not _is_calculated(slot) for slot in slots]
    fixed = [slot for slot, is_varying in zip(slots, varies, strict=True) if not is_varying]
    columns = [as_one_item(source, slot) if differs_by_person(slot.question) else _column(slot) for slot in fixed]
    varying = [slot for slot, is_varying in zip(slots, varies, strict=True) if is_varying]
    if varying:
        columns += _matched_by_text(source, varying)
    return columns


def with_columns(frame: Frame, layout: Layout, columns: Sequence[ItemColumn]) -> TableWithLayout:
    """Return the table with the items' answers and marks added as new columns, and a layout that points to them.

    `frame` may have rows that are not analysed, such as later attempts, and `layout.rows` lists these. Each item in
    `columns` must have a cell for every other row of `frame`, in order. In the rows that are not analysed, the new
    columns hold filler that is never read.
    """
    is_kept = ~np.isin(frame.lines, list(layout.rows))
    if not is_kept.any():
        frame, is_kept = frame.take(is_kept), is_kept[:0]
    rows = (is_kept.cumsum() - 1).clip(0)  # other rows repeat a person's cells, which are never read
    cells, items = list(frame.columns), []
    for column in columns:
        answer = None if column.answers is None else len(cells)
        cells += [each.take(rows) for each in (column.answers, column.cells) if each is not None]
        items.append(ItemIndices(replace(column, answers=None, marks=None), answer, score=len(cells) - 1))
    header = [*frame.header, *[""] * (len(cells) - len(frame.header))]
    return TableWithLayout(Frame(header, cells, frame.lines), replace(layout, items=tuple(items), marked=True))


def _is_calculated(slot: Slot) -> bool:
    """Return whether a question differs between people only in its numbers, and is answered with a number."""
    wordings = {_question_identity(re.sub(r"-?\d+([.,]\d+)?", "#", text)) for text in slot.question.counts if text}
    return len(wordings) == 1 and slot.answer.share(lambda text: to_number(text) is not None) > 0.5


def differs_by_person(texts: Cells) -> bool:
    """Return whether people have different texts in a column, such as different questions at one position.

    Empty cells are ignored. Texts that differ only in the order of the options that they list count as the same.
    """
    return len({_question_identity(text) for text in texts.counts if text}) > 1


def as_one_item(source: ResponseSource, slot: Slot) -> ItemColumn:
    """Return one item made of the marks at a position in the quiz, although people had different questions there.

    The item has no stem and no answers, because the answers to different questions must not be pooled.
    """
    source.note(N_("Positions whose question differs by person, each taken as one item"), 1)
    return ItemColumn(slot.id, None, slot.mark, id=slot.id, maximum=slot.maximum.highest())


def _question_identity(text: str) -> tuple[str, ...]:
    """Return a tuple that identifies a question, whatever the order of the options in its text.

    Both 'Colour?: red; blue' and 'Colour?: blue; red' give ('Colour?', 'blue', 'red').
    """
    first, *others = (part.strip() for part in re.split(r"[:;] ", text))
    return first, *sorted(others)


def _matched_by_text(source: ResponseSource, slots: Sequence[Slot]) -> list[ItemColumn]:
    """Return one item for each distinct question text, with its answers gathered from all the slots.

    If each text was seen by fewer than `FEWEST_PEOPLE` people on average, each slot becomes one item instead.
    """
    numbers = Places()
    numbers[_question_identity("")] = NO_QUESTION
    asked = np.array([slot.question.each(lambda text: numbers[_question_identity(text)], np.intp) for slot in slots])
    count = len(numbers) - 1
    if (asked != NO_QUESTION).sum() < FEWEST_PEOPLE * count:
        return [as_one_item(source, slot) for slot in slots]
    if _has_repeated_question(asked):
        source.refuse(
            "The questions were asked in a random order, and some have the same text, so they cannot be told apart. "
            "Give each question a text of its own, and export the results again."
        )
    refuse_too_many(asked.shape[1], count, source.refuse)
    source.note(N_("Questions asked in a random order, matched by their text"), count)
    stacked = Slot(
        "",
        Cells.joined([slot.question for slot in slots]),
        Cells.joined([slot.answer for slot in slots]),
        Cells.joined([slot.mark for slot in slots]),
        Cells.joined([slot.maximum for slot in slots]),
    )
    return [_column(_one_question(stacked, asked == number)) for number in range(1, count + 1)]


def _has_repeated_question(asked: Asked) -> bool:
    """Return whether any person has the same question in two positions."""
    in_order = np.sort(asked, axis=0)
    is_repeat = (in_order[1:] == in_order[:-1]) & (in_order[1:] != NO_QUESTION)
    return bool(is_repeat.any())


def _one_question(stacked: Slot, is_here: Mask) -> Slot:
    """Return a `Slot` with each person's cells for one question, at whichever position they had it.

    `stacked` holds all the slots, one below another. `is_here` has shape (slots, people), and is true where a person
    had the question. A person who did not have it gets `ABSENT`.
    """
    people = is_here.shape[1]
    rows = is_here.argmax(axis=0) * people + np.arange(people)
    not_asked: Mask = np.logical_not(is_here.any(axis=0))

    def gather(cells: Cells) -> Cells:
        # New cells are built, so that they do not keep the texts of all the other questions.
        return Cells.of(cells[row] for row in rows).put(not_asked, ABSENT)

    return Slot("", gather(stacked.question), gather(stacked.answer), gather(stacked.mark), gather(stacked.maximum))


def _column(slot: Slot) -> ItemColumn:
    """Return the item for a slot in which everyone has the same question."""
    wordings = [text for text in slot.question.counts if text not in ("", ABSENT)]
    stem = without_markup(_without_options(wordings[0], slot.answer)) if wordings else ""
    offered = [each.strip() for each in wordings[0].partition("\n: ")[2].split("\n; ") if each] if wordings else []
    listed = offered if len(wordings) == 1 else []  # a letter names an option only if they were not shuffled
    about = ItemColumn(slot.id or stem, id=slot.id, stem=stem, listed=listed, offered=offered)
    return replace(about, answers=slot.answer, marks=slot.mark, maximum=slot.maximum.highest())


def _without_options(wording: str, answers: Cells) -> str:
    """Return a question's text without the options that Moodle adds, as in 'question: option; option'.

    The question and the options may contain colons too. So the text is cut at the last colon that is followed by a list
    which includes every option that anyone chose. If there is no such colon, the text is returned unchanged.
    """
    chosen = {option for answer in answers.counts if answer not in ("", ABSENT) for option in _split_options(answer)}
    # Moodle's colon usually starts a line. The last colon is tried first, because any earlier one would also fit.
    colons = list(re.finditer("\n: ", wording)) or list(re.finditer(": ", wording))
    for colon in reversed(colons):
        options = _split_options(wording[colon.end() :])
        if len(options) > 1 and chosen <= options:
            return wording[: colon.start()].strip()
    return wording


def _split_options(text: str) -> set[str]:
    """Return the parts of a text that semicolons separate."""
    return {part.strip() for part in text.split("; ")}

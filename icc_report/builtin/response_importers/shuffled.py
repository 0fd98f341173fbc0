"""Exports whose columns are positions in each person's own quiz, which may have other questions in another order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.common import without_markup
from icc_report.internal import ItemPlaces, LaidOut, Layout
from icc_report.toolkit import ABSENT, N_, Cells, Frame, Mask, Places, refuse_too_many, to_number

FEWEST_PEOPLE = 3  # for each wording, on average; with fewer, each person had numbers of their own in it
NO_QUESTION = 0

Asked = NDArray[np.intp]  # a row a slot and a column a person, with a number for each different question


class Slot(NamedTuple):
    """One position, whose question may differ from row to row."""

    id: str
    question: Cells
    answer: Cells
    mark: Cells
    maximum: Cells


def by_question(source: ResponseSource, slots: Sequence[Slot]) -> list[ItemColumn]:
    """Return a column for each question, wherever it stood."""
    varies = [differs_by_person(slot.question) and not _is_calculated(slot) for slot in slots]
    fixed = [slot for slot, is_varying in zip(slots, varies, strict=True) if not is_varying]
    columns = [as_one_item(source, slot) if differs_by_person(slot.question) else _column(slot) for slot in fixed]
    varying = [slot for slot, is_varying in zip(slots, varies, strict=True) if is_varying]
    if varying:
        columns += _matched_by_text(source, varying)
    return columns


def with_columns(frame: Frame, layout: Layout, columns: Sequence[ItemColumn]) -> LaidOut:
    """Return the table with further columns as its items. The questions have no cells for rows with a role."""
    is_kept = ~np.isin(frame.lines, list(layout.rows))
    if not is_kept.any():
        frame, is_kept = frame.take(is_kept), is_kept[:0]
    rows = (is_kept.cumsum() - 1).clip(0)  # a row with a role borrows cells, which are never read
    cells, items = list(frame.columns), []
    for column in columns:
        answer = None if column.answers is None else len(cells)
        cells += [each.take(rows) for each in (column.answers, column.cells) if each is not None]
        items.append(ItemPlaces(replace(column, answers=None, marks=None), answer, score=len(cells) - 1))
    header = [*frame.header, *[""] * (len(cells) - len(frame.header))]
    return LaidOut(Frame(header, cells, frame.lines), replace(layout, items=tuple(items), marked=True))


def _is_calculated(slot: Slot) -> bool:
    """Return whether a question is the same for all but for its numbers, and is answered with a number."""
    wordings = {_identity(re.sub(r"-?\d+([.,]\d+)?", "#", text)) for text in slot.question.counts if text}
    return len(wordings) == 1 and slot.answer.share(lambda text: to_number(text) is not None) > 0.5


def differs_by_person(texts: Cells) -> bool:
    return len({_identity(text) for text in texts.counts if text}) > 1


def as_one_item(source: ResponseSource, slot: Slot) -> ItemColumn:
    """With no stem or options, as those of different questions must not be pooled."""
    source.note(N_("Positions whose question differs by person, each taken as one item"), 1)
    return ItemColumn(slot.id, None, slot.mark, id=slot.id, maximum=slot.maximum.highest())


def _identity(text: str) -> tuple[str, ...]:
    """What stays the same when a question's options are shuffled."""
    first, *others = (part.strip() for part in re.split(r"[:;] ", text))
    return first, *sorted(others)


def _matched_by_text(source: ResponseSource, slots: Sequence[Slot]) -> list[ItemColumn]:
    numbers = Places()
    numbers[_identity("")] = NO_QUESTION
    asked = np.array([slot.question.each(lambda text: numbers[_identity(text)], np.intp) for slot in slots])
    count = len(numbers) - 1
    if (asked != NO_QUESTION).sum() < FEWEST_PEOPLE * count:
        return [as_one_item(source, slot) for slot in slots]
    if _anyone_has_one_twice(asked):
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
    return [_column(_gathered(stacked, asked == number)) for number in range(1, count + 1)]


def _anyone_has_one_twice(asked: Asked) -> bool:
    in_order = np.sort(asked, axis=0)
    is_repeat = (in_order[1:] == in_order[:-1]) & (in_order[1:] != NO_QUESTION)
    return bool(is_repeat.any())


def _gathered(stacked: Slot, is_here: Mask) -> Slot:
    """One question's cells, from all the slots one under another."""
    people = is_here.shape[1]
    rows = is_here.argmax(axis=0) * people + np.arange(people)
    not_asked: Mask = np.logical_not(is_here.any(axis=0))

    def own(cells: Cells) -> Cells:
        # Made anew, so that it does not carry every other question's texts.
        return Cells.of(cells[row] for row in rows).put(not_asked, ABSENT)

    return Slot("", own(stacked.question), own(stacked.answer), own(stacked.mark), own(stacked.maximum))


def _column(slot: Slot) -> ItemColumn:
    wordings = [text for text in slot.question.counts if text not in ("", ABSENT)]
    stem = without_markup(_without_options(wordings[0], slot.answer)) if wordings else ""
    offered = [each.strip() for each in wordings[0].partition("\n: ")[2].split("\n; ") if each] if wordings else []
    listed = offered if len(wordings) == 1 else []  # a letter names an option only if they were not shuffled
    about = ItemColumn(slot.id or stem, id=slot.id, stem=stem, listed=listed, offered=offered)
    return replace(about, answers=slot.answer, marks=slot.mark, maximum=slot.maximum.highest())


def _without_options(wording: str, answers: Cells) -> str:
    """Moodle writes 'question: option; option'. Either may have a colon too, so people's answers show which it is."""
    chosen = {option for answer in answers.counts if answer not in ("", ABSENT) for option in _listed(answer)}
    # Moodle's own colon usually starts a line. Else the last is tried first, as any before it would pass too.
    colons = list(re.finditer("\n: ", wording)) or list(re.finditer(": ", wording))
    for colon in reversed(colons):
        options = _listed(wording[colon.end() :])
        if len(options) > 1 and chosen <= options:
            return wording[: colon.start()].strip()
    return wording


def _listed(text: str) -> set[str]:
    return {part.strip() for part in text.split("; ")}

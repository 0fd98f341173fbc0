"""Exports whose columns are positions in each person's own quiz, which may have other questions in another order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from icc_report import ItemColumn, ResponseSource
from icc_report.toolkit import ABSENT, N_, Cells, Mask, Places, refuse_too_many

FEWEST_PEOPLE = 3  # for each wording, on average; with fewer, each person had numbers of their own in it


class Slot(NamedTuple):
    """One position. Its columns may differ from row to row."""

    number: str
    question: Cells
    answer: Cells
    mark: Cells
    maximum: Cells | None = None


def by_question(source: ResponseSource, slots: Sequence[Slot]) -> list[ItemColumn]:
    """A column for each question, wherever it stood."""
    questions = Places()
    questions[""] = 0
    asked = np.array([slot.question.each(lambda text: questions[_identity(text)], np.intp) for slot in slots])
    if all(len(set(row.tolist()) - {0}) <= 1 for row in asked):
        return [_column(slot, f"Q{slot.number}") for slot in slots]
    in_order = np.sort(asked, axis=0)
    is_twice = ((in_order[1:] == in_order[:-1]) & (in_order[1:] > 0)).any()
    if is_twice or (asked > 0).sum() < FEWEST_PEOPLE * (len(questions) - 1):
        source.note(N_("Positions whose question differs by person, each taken as one item"), len(slots))
        return [replace(_column(slot, f"Q{slot.number}"), answers=None, stem="") for slot in slots]
    refuse_too_many(asked.shape[1], len(questions), source.refuse)
    source.note(N_("Questions asked in a random order, matched by their text"), len(questions) - 1)
    stacked = [_stacked(parts) for parts in zip(*(slot[1:] for slot in slots), strict=True)]
    return [_column(_gathered(stacked, asked == question), "") for question in range(1, len(questions))]


def _identity(text: str) -> str:
    """Moodle lists a question's options after it, in the order in which that person saw them."""
    question, _, options = text.rpartition(": ")
    return question + " ".join(sorted(option.strip() for option in options.split(";")))


def _stacked(parts: Sequence[Cells | None]) -> Cells | None:
    present = [part for part in parts if part is not None]
    return Cells.joined(present) if present else None


def _gathered(stacked: Sequence[Cells | None], is_here: Mask) -> Slot:
    people = is_here.shape[1]
    rows = is_here.argmax(axis=0) * people + np.arange(people)
    is_elsewhere: Mask = np.logical_not(is_here.any(axis=0))
    question, answer, mark, maximum = (
        None if part is None else part.take(rows).put(is_elsewhere, ABSENT) for part in stacked
    )
    assert question is not None and answer is not None and mark is not None
    return Slot("", question, answer, mark, maximum)


def _column(slot: Slot, name: str) -> ItemColumn:
    wordings = [text for text in slot.question.counts if text not in ("", ABSENT)]
    stem = wordings[0] if wordings else ""
    if len(wordings) > 1:
        stem = stem.rpartition(": ")[0].strip()
    maximums = np.array([]) if slot.maximum is None else slot.maximum.numbers()
    maximum = float(np.nanmax(maximums)) if np.isfinite(maximums).any() else None
    return ItemColumn(name or stem, slot.answer, slot.mark, id=name, stem=stem, maximum=maximum)

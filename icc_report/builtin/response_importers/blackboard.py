"""Blackboard's Download Results, by user (wide) or by question and user (long)."""

import re
from collections.abc import Sequence

import numpy as np

from icc_report import Export, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.attempts import first_attempts
from icc_report.builtin.response_importers.marked import marked_export, with_omissions, without_markup
from icc_report.builtin.response_importers.shuffled import Slot, by_question
from icc_report.toolkit import N_, Cells, Frame, fold, spread_long

PARTS = ("question", "answer", "possible points", "auto score", "manual score")
NO_ANSWER = re.compile(r"<Unanswered>|\[None Given\]", re.IGNORECASE)
PERSON = "username|user ?id"


def _is_header(header: Sequence[str]) -> bool:
    return {re.sub(r" \d+$", "", fold(name)) for name in header} >= set(PARTS[:4])


def read(source: ResponseSource) -> Export:
    header = source.header(_is_header)
    assert header
    frame = source.frame(header)
    if frame.find("auto score") is not None:
        frame = _wide(source, frame)
    person = frame.find(PERSON)
    frame = first_attempts(source, frame, [person] if person else [])
    numbers = [found[1] for name in frame.header if (found := re.fullmatch(r"auto score (\d+)", fold(name)))]
    columns = by_question(source, [_slot(source, frame, number) for number in numbers])
    columns = [with_omissions(source, column) if column.answers else column for column in columns]
    return marked_export(source, N_("Blackboard results"), frame, columns, "")


def _wide(source: ResponseSource, long: Frame) -> Frame:
    """Each attempt starts again at the first position, so an attempt is a run of rows with no position twice."""
    person, position = long.find(PERSON), long.find("question id")
    if person is None or position is None:
        source.refuse("This Blackboard file needs its columns Username and Question ID.")
    attempts: dict[tuple[int, int], int] = {}
    names = []
    for who, where in zip(person.codes.tolist(), position.codes.tolist(), strict=True):
        attempts[who, where] = attempts.get((who, where), 0) + 1
        names.append(f"{who} {attempts[who, where]}")
    parts = {part: cells for part in PARTS if (cells := long.find(part)) is not None}
    spread = spread_long(Cells.of(names), position, list(parts.values()), long.lines, source.refuse)
    header, columns = ["username"], [person.take(np.searchsorted(long.lines, spread.lines))]
    for number, of_parts in enumerate(spread.columns.values(), 1):
        header += [f"{part} {number}" for part in parts]
        columns += of_parts
    return Frame(header, columns, spread.lines)


def _slot(source: ResponseSource, frame: Frame, number: str) -> Slot:
    question, answer, possible, auto, manual = (frame.find(f"{part} {number}") for part in PARTS)
    if question is None or answer is None or auto is None:
        source.refuse(f"This Blackboard file lacks the column Question {number} or Answer {number}.")
    mark = auto if manual is None else auto.put(np.isfinite(manual.numbers()), manual)
    answer = answer.map(lambda text: "" if NO_ANSWER.fullmatch(text) else without_markup(text))
    return Slot(number, question.map(without_markup), answer, mark, possible)


IMPORTER = ResponseImporter("blackboard", lambda source: source.header(_is_header) is not None, read)

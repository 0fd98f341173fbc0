"""Import Blackboard's Download Results, either by user (wide) or by question and user (long)."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from icc_report import ResponseSource
from icc_report.builtin.response_importers.attempts import later_attempts
from icc_report.builtin.response_importers.common import importer_by_header, without_markup
from icc_report.builtin.response_importers.shuffled import Slot, by_question, with_columns
from icc_report.internal import Layout, TableWithLayout, without_rows
from icc_report.toolkit import ABSENT, N_, Cells, Frame, fold, spread_long

NEEDED_PARTS = ("question", "answer", "possible points", "auto score")
PARTS = (*NEEDED_PARTS, "manual score")
NO_ANSWER = re.compile(r"<Unanswered>|\[None Given\]", re.IGNORECASE)
PERSON = "username|user ?id"


def _is_header(header: Sequence[str]) -> bool:
    parts = {re.sub(r" \d+$", "", fold(name)) for name in header}
    return parts.issuperset(NEEDED_PARTS)


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout, with one item for each question.

    If people got the questions in a random order, a question is identified by its text and not by its position.
    """
    if frame.find("auto score") is not None:
        frame = _to_wide(source, frame)
    person = frame.place(PERSON)
    rows = later_attempts(source, frame, [] if person is None else [frame[person]])
    by_name = dict(zip(map(fold, frame.header), without_rows(frame, rows).columns, strict=True))
    numbers = [found[1] for name in by_name if (found := re.fullmatch(r"auto score (\d+)", name))]
    columns = by_question(source, [_slot(source, by_name, number) for number in numbers])
    return with_columns(frame, Layout(N_("Blackboard results"), (), rows=rows, person=person), columns)


def _to_wide(source: ResponseSource, long: Frame) -> Frame:
    """Convert a table with a row for each answer into a table with a row for each attempt at the quiz.

    A person's nth row for a question id belongs to that person's nth attempt.
    """
    person, position = long.find(PERSON), long.find("question id")
    if person is None or position is None:
        source.refuse("This Blackboard file needs its columns Username and Question ID. Download it again.")
    times_seen: Counter[tuple[int, int]] = Counter()
    attempts = []
    for who, where in zip(person.codes.tolist(), position.codes.tolist(), strict=True):
        times_seen[who, where] += 1
        attempts.append(f"{who} {times_seen[who, where]}")
    parts = {part: cells for part in PARTS if (cells := long.find(part)) is not None}
    spread = spread_long(Cells.of(attempts), position, list(parts.values()), long.lines, source.refuse)
    first_rows = long.take(np.searchsorted(long.lines, spread.lines))
    header, columns = list(first_rows.header), list(first_rows.columns)
    for number, of_parts in enumerate(spread.columns.values(), 1):
        header += [f"{part} {number}" for part in parts]
        columns += of_parts
    return Frame(header, columns, spread.lines)


def _slot(source: ResponseSource, by_name: dict[str, Cells], number: str) -> Slot:
    """Return the columns of text, answers, marks and full marks for the question at position `number` in the quiz.

    `by_name` has the table's columns by their headers in lower case. Where a teacher gave a Manual Score, it is the
    mark, and elsewhere the Auto Score is.
    """
    for part in NEEDED_PARTS:
        if f"{part} {number}" not in by_name:
            source.refuse(f"This Blackboard file lacks the column {part.title()} {number}. Download it again.")
    question, answer, possible, mark = (by_name[f"{part} {number}"] for part in NEEDED_PARTS)
    if manual := by_name.get(f"manual score {number}"):
        mark = mark.put(np.isfinite(manual.numbers()), manual)
    answer = answer.map(lambda text: "" if NO_ANSWER.fullmatch(text) else without_markup(text))
    question = question.map(lambda text: "" if text == ABSENT else text)
    return Slot(f"Q{number}", question, answer, mark, possible)


IMPORTER = importer_by_header("blackboard", _is_header, lay_out)

"""A row for each answer: the person, the item, and the response or its score or both."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from icc_report import Export, ItemColumn, Responses, ResponseSource
from icc_report.toolkit import N_, Cells, Frame, Row, fold, identities, quoted, some, spread_long, to_number

NAMED = r"[ _.]?(id|name|no|number|code)?"
PERSON = (
    rf"(person|student|respondent|examinee|candidate|participant|subject|pupil|user|case|model|learner)s?{NAMED}|"
    r"[sp]?id|name|e-?mail( address)?|学号|考号|姓名|考生"
)
ITEM = rf"(item|question|task)s?{NAMED}|题号|题目"
ANSWER = r"resp(onse)?|answer|option|choice|value|rating|作答|答案"
SCORE = r"score|(is[ _]?)?correct|points|marks?|得分"


class Roles(NamedTuple):
    people: list[int]
    item: int
    given: list[int]  # the answer and its score, or whichever of the two there is


def roles(header: Sequence[str], options: Responses) -> Roles | None:
    def places(pattern: str) -> list[int]:
        found = [at for at, name in enumerate(header) if re.fullmatch(pattern, fold(name))]
        return [at for at in found if not options.describes_people(header[at])]

    if not any(re.fullmatch(ITEM, fold(name)) for name in set(header)):  # quick for a wide row of answers
        return None
    people = [at for at, name in enumerate(header) if options.names_people(name) or re.fullmatch(PERSON, fold(name))]
    items, answers, scores = map(places, (ITEM, ANSWER, SCORE))
    if not (people and items and (answers or scores)):
        return None
    return Roles(people, items[0], [*answers[:1], *scores[:1]])


def read(source: ResponseSource, header: Row) -> Export:
    frame, found = source.frame(header), roles(header.cells, source.options)
    assert found
    frame = frame.take(frame[found.item].where(bool))
    person_place = _person_place(frame, found)
    person = frame[person_place]
    _refuse_several_answers(source, frame, found, person)
    values = [frame[at] for at in found.given]
    if len(values) == 2 and (source.options.cells == "options" or not _is_marks(values[1])):
        values.pop()
    spread = spread_long(person, frame[found.item], values, frame.lines, source.refuse)
    columns = [ItemColumn(name, *cells) for name, cells in spread.columns.items()]
    return Export(N_("Long table"), columns, spread.lines, certain=True, person=person_place, long=True)


def _is_marks(cells: Cells) -> bool:
    return cells.share(lambda text: to_number(text) is not None) > 0.5


def _person_place(frame: Frame, found: Roles) -> int:
    """Of the columns that may name the person, the finest whose values repeat: an `id` may number the rows."""
    repeating = [at for at in found.people if len(frame[at].counts) < len(frame)]
    return max(repeating or found.people[:1], key=lambda at: len(frame[at].counts))


def _refuse_several_answers(source: ResponseSource, frame: Frame, found: Roles, person: Cells) -> None:
    """A row that is merely repeated is harmless."""
    pair = identities([person, frame[found.item]])
    whole = identities([person, frame[found.item], *(frame[at] for at in found.given)])
    first = np.unique(pair, return_index=True)[1][pair]
    differs = np.flatnonzero(whole != whole[first])
    if not len(differs):
        return
    row = int(differs[0])
    others = [
        quoted(name)
        for at, name in enumerate(frame.header)
        if name and at not in found.given and frame[at][row] != frame[at][int(first[row])]
    ]
    advice = f"The rows also differ in {some(others)}: keep one rater or attempt." if others else "Keep one."
    source.refuse(
        f"This person has another answer to the same item on line {frame.lines[first[row]]}. {advice}",
        int(frame.lines[row]),
    )

"""Tables with a row for each answer: the person, the item, and the answer or its score or both."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.exports import ItemColumn
from icc_report.core.layout import ItemPlaces, Layout
from icc_report.core.response_options import Responses
from icc_report.core.response_source import ResponseSource
from icc_report.responses.layouts.columns import place_of
from icc_report.responses.values import score_of
from icc_report.responses.vocabulary import ANSWER, ITEM, KEY, PERSON, SCORE, WHO, mentions, says
from icc_report.support.cells import identities
from icc_report.support.errors import quoted, some
from icc_report.support.frames import Frame
from icc_report.support.language import N_
from icc_report.support.questions import Reading


def is_long_header(header: Sequence[str], options: Responses) -> bool:
    """Return whether a header names an item, a person, and an answer or a score."""
    names = set(header)
    if "item" in options.columns:
        return any(options.maps("item", name) for name in names)
    has_an_item = any(says(ITEM, name) and not options.describes_people(name) for name in names)
    has_a_value = has_an_item and any(says(f"{ANSWER}|{SCORE}", name) for name in names)
    return has_a_value and any(_may_name_people(name, options) for name in names)


def _may_name_people(name: str, options: Responses) -> bool:
    return options.names_people(name) or says(PERSON, name) or says(rf"({WHO}) \w+", name)


def long_layout(source: ResponseSource, table: Frame) -> Layout | None:
    """Return the layout of a table that has such a header, or None if it has only one row for each person."""
    options = source.options

    def headed(pattern: str) -> list[int]:
        return [
            at for at, name in enumerate(table.header) if says(pattern, name) and not options.describes_people(name)
        ]

    person = place_of(source, table, "person")
    if person is None:
        # An id may number the rows, and a name may be shared. So the finest column whose values repeat is taken.
        people = [at for at, name in enumerate(table.header) if _may_name_people(name, options)]
        repeating = [at for at in people if len(table[at].counts) < len(table)]
        person = max(repeating, key=lambda at: len(table[at].counts), default=None)
    if person is None:
        if "item" in options.columns:
            source.refuse("With --map item, a row is one answer. Say whose it is with --map person=COLUMN.")
        return None
    item = place_of(source, table, "item")
    item = headed(ITEM)[0] if item is None else item
    places = {role: place_of(source, table, role) for role in ("answer", "key", "score")}
    if places["answer"] is None and places["score"] is None:
        marks = [at for at in range(len(table.header)) if at not in (person, item) and _is_marks(table, at, item)]
        scores = [at for at in marks if mentions(SCORE, table.header[at]) and not says(KEY, table.header[at])]
        places |= _by_their_headers(source, table, headed(ANSWER), scores if headed(SCORE) else [], marks)
        places["key"] = next(iter(headed(KEY)), None) if places["key"] is None else places["key"]
    if options.cells == "options" and places["answer"] is not None:
        places["score"] = None
    is_rated = places["answer"] is not None and says("rating", table.header[places["answer"]])
    varies = {role: _first_conflict(table, [person, item], [at]) for role, at in places.items() if at is not None}
    if "score" in varies and varies.get("answer") and not varies["score"]:
        places["answer"] = None  # there is a row for each option, and each repeats the question's score
    items = (ItemPlaces(ItemColumn(""), **places),)
    return Layout(N_("Long table"), items, person=person, item=item, certain=True, survey=is_rated)


def _by_their_headers(
    source: ResponseSource, table: Frame, answers: Sequence[int], scores: Sequence[int], marks: Sequence[int]
) -> dict[str, int | None]:
    if len(scores) > 1 or not (answers or scores):
        columns = [table.header[at] for at in scores or marks]
        readings = [Reading(f"The column {quoted(name)}", ("--map", f"score={name}")) for name in columns]
        readings.append(Reading("For chosen options, pass --map answer=COLUMN."))
        source.stop_to_ask("A row is one answer. Which column has its score?", readings)
    return {"answer": next(iter(answers), None), "score": next(iter(scores), None)}


def _is_marks(table: Frame, place: int, item: int) -> bool:
    """Return whether a column holds numbers that differ among people, unlike an item's maximum."""
    is_numeric = table[place].share(lambda text: score_of(text) is not None) > 0.5
    return is_numeric and identities([table[item], table[place]]).max() >= len(table[item].counts)


def _first_conflict(table: Frame, pair: Sequence[int], given: Sequence[int]) -> tuple[int, int] | None:
    """Return the first row that has the same person and item as an earlier one but other values, and that one."""
    pairs, whole = (identities([table[at] for at in places]) for places in (pair, [*pair, *given]))
    first = np.unique(pairs, return_index=True)[1][pairs]
    differs = np.flatnonzero(whole != whole[first])
    return (int(differs[0]), int(first[differs[0]])) if len(differs) else None


def refuse_several_answers(source: ResponseSource, table: Frame, layout: Layout) -> None:
    """Stop at a long table in which someone has different answers to one item. A repeated row is harmless."""
    assert layout.person is not None and layout.item is not None
    given = [at for at in (layout.items[0].answer, layout.items[0].score) if at is not None]
    conflict = _first_conflict(table, [layout.person, layout.item], given)
    if conflict is None:
        return
    row, earlier = conflict
    others = [
        at for at, name in enumerate(table.header) if name and at not in given and table[at][row] != table[at][earlier]
    ]
    text = f"This person has another answer to the same item on line {table.lines[earlier]}."
    advice = f"The rows also differ in {some(quoted(table.header[at]) for at in others)}: keep one rater or attempt."
    # A column that names the items repeats for many people, and tells each person's rows apart.
    shared = [at for at in others if len(table[at].counts) <= len(table) / 5]
    finer = [table.header[at] for at in shared if not _first_conflict(table, [layout.person, at], given)]
    readings = [Reading(f"{quoted(name)} names the item", ("--map", f"item={name}")) for name in finer]
    source.stop_to_ask(text, [*readings, Reading(advice if others else "Keep one.")], int(table.lines[row]))

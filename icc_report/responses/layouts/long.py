"""Find the layout of a long table, in which each row holds one person's answer or score on one item."""

from collections.abc import Sequence

import numpy as np

from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.layout import ItemIndices, Layout
from icc_report.core.responses.options import Responses
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts.columns import mapped_column
from icc_report.responses.layouts.long_values import LongTable, value_columns, varies_within
from icc_report.responses.vocabulary import LONG_ITEM, LONG_VALUE, PERSON, TOPIC, WHO, is_one_of
from icc_report.support.errors import quoted, some
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import Cells, identities
from icc_report.support.tables.frames import Frame

SECOND_TOPIC_SHARE = 0.1  # the share of items that may have a second topic, for example through a typing mistake
LONGEST_ID = 100  # characters. A longer text is a question's wording and not an id


def is_long_header(header: Sequence[str], options: Responses) -> bool:
    """Return whether a header has columns for an item, a person, and an answer or a score.

    With --map item, the item column alone is enough.
    """
    names = set(header)
    if "item" in options.columns:
        return any(options.maps("item", name) for name in names)
    has_an_item = any(is_one_of(LONG_ITEM, name) and not options.describes_people(name) for name in names)
    has_a_value = has_an_item and any(
        is_one_of(LONG_VALUE, name) or options.maps("answer", name) or options.maps("score", name) for name in names
    )
    return has_a_value and any(_may_name_people(name, options) for name in names)


def _may_name_people(name: str, options: Responses) -> bool:
    """Return whether a header could be that of a long table's person column."""
    return options.names_people(name) or is_one_of(PERSON, name) or is_one_of(rf"({WHO}) \w+", name)


def long_layout(source: ResponseSource, table: Frame) -> Layout | None:
    """Return the layout of a table whose header suggests that each row is one answer.

    Return None if no column of people has a repeated value, because the table then has only one row for each person.
    """
    options = source.options
    item = _item_column(source, table)
    person = _person_column(source, table, item)
    if person is None:
        if "item" in options.columns:
            source.refuse(
                "With --map item, each row is one answer, but no column was found that says who gave it. Name that "
                "column with --map person=COLUMN."
            )
        return None
    long = LongTable(source, table, person, item)
    topic = _topic_column(long)
    if topic is not None:
        table = with_topic_in_ids(table, person, item, topic)
    indices = value_columns(long._replace(table=table))
    if options.cells == "options" and indices["answer"] is not None:
        indices["score"] = None
    is_rated = indices["answer"] is not None and is_one_of("rating", table.header[indices["answer"]])
    varies = {role: _first_conflict(table, [person, item], [i]) for role, i in indices.items() if i is not None}
    if "score" in varies and varies.get("answer") and not varies["score"]:
        indices["answer"] = None  # there is a row for each option, and each repeats the question's score
    items = (ItemIndices(ItemColumn(""), **indices),)
    return Layout(N_("Long table"), items, person=person, item=item, topic=topic, certain=True, survey=is_rated)


def _item_column(source: ResponseSource, table: Frame) -> int:
    """Return the index of the column that names each row's item.

    Among several candidates, prefer one whose values repeat, then one that holds ids rather than topics or wordings,
    and then the one with the most distinct values.
    """
    if (mapped := mapped_column(source, table, "item")) is not None:
        return mapped

    def preference(index: int) -> tuple[bool, bool, int]:
        names = table[index].counts
        is_a_topic = is_one_of(TOPIC, table.header[index])
        return len(names) < len(table), not is_a_topic and max(map(len, names), default=0) <= LONGEST_ID, len(names)

    options = source.options
    headed = [
        i for i, name in enumerate(table.header) if is_one_of(LONG_ITEM, name) and not options.describes_people(name)
    ]
    return max(headed, key=preference)


def _person_column(source: ResponseSource, table: Frame, item: int) -> int | None:
    """Return the index of the column that says whose answer each row is, or None if there is no such column.

    A column in which no value is repeated only numbers the rows, so it is not used. Among the others, the column with
    the most distinct values is preferred, because two people may share a name. A header such as "subject" may mean a
    person or a topic, so that column ranks lower unless each of its values occurs at most once for each item.
    """
    if (mapped := mapped_column(source, table, "person")) is not None:
        return mapped
    people = [i for i, name in enumerate(table.header) if _may_name_people(name, source.options)]
    repeating = [i for i in people if len(table[i].counts) < len(table)]

    def preference(index: int) -> tuple[bool, bool, int]:
        is_sure = not is_one_of(TOPIC, table.header[index]) or _has_no_repeats(table, [index, item])
        return varies_within(table, item, index), is_sure, len(table[index].counts)

    return max(repeating, key=preference) if len(repeating) > 1 else next(iter(repeating), None)


def _topic_column(long: LongTable) -> int | None:
    """Return the index of the topic column, or None if there is none.

    Either each item has one topic, or the items are numbered separately within each topic.
    """
    table = long.table
    for index in long.headed(TOPIC):
        if long.source.options.ignores(table.header[index]) or max(map(len, table[index].texts)) > LONGEST_ID:
            continue
        pair = [long.person, long.item]
        is_needed = _first_conflict(table, pair, [index]) and _has_no_repeats(table, [*pair, index])
        pairs = identities([table[long.item], table[index]]).max() + 1
        if is_needed or pairs <= (1 + SECOND_TOPIC_SHARE) * len(table[long.item].counts):
            return index
    return None


def _has_no_repeats(table: Frame, indices: Sequence[int]) -> bool:
    """Return whether every row has a different combination of values in these columns."""
    return bool(identities([table[i] for i in indices]).max() + 1 == len(table))


def with_topic_in_ids(table: Frame, person: int, item: int, topic: int) -> Frame:
    """Return the table with item ids such as algebra/12, if the items are numbered separately in each topic."""
    if not _first_conflict(table, [person, item], [topic]):
        return table
    pairs = identities([table[topic], table[item]])
    firsts = np.unique(pairs, return_index=True)[1].tolist()
    return table.with_columns({item: Cells([f"{table[topic][row]}/{table[item][row]}" for row in firsts], pairs)})


def _first_conflict(table: Frame, pair: Sequence[int], given: Sequence[int]) -> tuple[int, int] | None:
    """Return the indices of two rows that agree in the columns `pair` but differ in the columns `given`, or None.

    For example, the rows may have the same person and item, but different answers. The later row comes first in the
    result.
    """
    pairs, whole = (identities([table[i] for i in indices]) for indices in (pair, [*pair, *given]))
    first = np.unique(pairs, return_index=True)[1][pairs]
    differs = np.flatnonzero(whole != whole[first])
    return (int(differs[0]), int(first[differs[0]])) if len(differs) else None


def refuse_several_answers(source: ResponseSource, table: Frame, layout: Layout) -> None:
    """Stop with a question if a person has different answers to one item. Exact duplicates are allowed."""
    assert layout.person is not None and layout.item is not None
    given = [i for i in (layout.items[0].answer, layout.items[0].score) if i is not None]
    conflict = _first_conflict(table, [layout.person, layout.item], given)
    if conflict is None:
        return
    row, earlier = conflict
    others = [
        i for i, name in enumerate(table.header) if name and i not in given and table[i][row] != table[i][earlier]
    ]
    text = f"This person has another answer to the same item on line {table.lines[earlier]}."
    headers = some(quoted(table.header[i]) for i in others)
    advice = f"The two rows also differ in {headers}. Keep the rows of only one rater or attempt, and delete the rest."
    # In a column of item ids, each value occurs for many people, but has only one answer from each person.
    shared = [i for i in others if len(table[i].counts) <= len(table) / 5]
    finer = [table.header[i] for i in shared if not _first_conflict(table, [layout.person, i], given)]
    readings = [Reading(f"The column {quoted(name)} holds the item ids", ("--map", f"item={name}")) for name in finer]
    readings.append(Reading(advice if others else "Delete one of the two rows."))
    source.stop_to_ask(text, readings, int(table.lines[row]))

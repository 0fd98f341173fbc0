"""Apply a layout to its table, which gives an `Export` with each question's cells for the people only."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.layout import ItemIndices, Layout, RowRole, Rows
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts.header_maximums import with_header_maximums
from icc_report.responses.layouts.long import refuse_several_answers, with_topic_in_ids
from icc_report.responses.layouts.reordering import in_one_order
from icc_report.responses.layouts.rows import role_of_label, without_rows
from icc_report.responses.layouts.tool_marks import interpret_tool_marks
from icc_report.responses.layouts.versions import Versions, have_shuffled_options, keys_of, with_keys
from icc_report.support.language import N_
from icc_report.support.tables.cells import identities
from icc_report.support.tables.frames import Frame
from icc_report.support.tables.long_tables import spread_long
from icc_report.support.text import to_number

SUMMARIES = N_("Rows of averages, totals or maximums, set aside")
NOTES: dict[RowRole, str] = {
    "key": N_("Rows of keys, used as the key"),
    "wording": N_("Rows of wordings, used as the stems"),
    "topic": N_("Columns of topics, used as the topics"),
    "maximum": SUMMARIES,
    "summary": SUMMARIES,
    "skip": N_("Rows left out as asked"),
    "absent": N_("Rows with no answers, set aside"),
    "unfinished": N_("Unfinished attempts, set aside"),
    "later": N_("Later attempts, set aside"),
    "preview": N_("Previews, tests and spam, set aside"),
    "repeated": N_("Rows that repeat an earlier id, set aside"),
}
CELL_WITH_MAXIMUM = re.compile(r"^(-?[\d.,]+) ?/ ?(\d+)$")  # 3/5


def apply_layout(source: ResponseSource, table: Frame, layout: Layout, versions: Versions) -> Export:
    """Return the table's questions as an `Export`, without the rows that are not people."""
    note_rows(source, layout.rows)
    people = without_rows(table, layout.rows)
    lines = people.lines
    if layout.item is not None:
        assert layout.person is not None
        people = people.take(people[layout.item].where(bool))
        people = people.with_columns({i: people[i].map(_collapse_spaces) for i in (layout.person, layout.item)})
        columns, lines = _long_columns(source, people, layout)
    else:
        columns = _wide_columns(source, table, people, layout, versions)
    export = Export(
        layout.kind,
        columns,
        lines,
        certain=layout.certain,
        headed=layout.headed,
        survey=layout.survey,
        blank=layout.blank,
        title=layout.title,
        without_key=layout.without_key,
        table=people,
        whole_table=table if layout.item is None else None,
        person=layout.person,
        total=layout.total,
        long=layout.item is not None,
    )
    return interpret_tool_marks(source, export) if layout.marked else export


def note_rows(source: ResponseSource, rows: Rows) -> None:
    """Note for the report how many rows were not read as people, by their role, such as key or summary."""
    counts = Counter(rows.values())
    for role, what in NOTES.items():
        source.note(what, counts[role])


def _collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def _long_columns(source: ResponseSource, table: Frame, layout: Layout) -> tuple[list[ItemColumn], np.ndarray]:
    """Convert a long table, which has a row for each person and item, to one column for each item.

    Return those columns, and the line number of each person's first row.
    """
    assert layout.person is not None and layout.item is not None
    if layout.topic is not None:
        table = with_topic_in_ids(table, layout.person, layout.item, layout.topic)
    refuse_several_answers(source, table, layout)
    topics = _topics(table, layout.item, layout.topic)
    indices = {role: i for role, i in layout.items[0]._asdict().items() if isinstance(i, int)}
    values = [table[i] for i in indices.values()]
    spread = spread_long(table[layout.person], table[layout.item], values, table.lines, source.refuse)
    columns = []
    for name, cells in spread.columns.items():
        own = dict(zip(indices, cells, strict=True))
        column = ItemColumn(name, own.get("answer"), own.get("score"), topic=topics.get(name, ""))
        columns.append(with_keys(source, column, own.get("key")))
    return [_lone_marks_as_answers(column) for column in columns], spread.lines


def _topics(table: Frame, item: int, topic: int | None) -> dict[str, str]:
    """Return each item's topic, which is the most common topic in its rows."""
    if topic is None:
        return {}
    _pairs, firsts, counts = np.unique(identities([table[item], table[topic]]), return_index=True, return_counts=True)
    return {table[item][row]: table[topic][row] for row in firsts[counts.argsort(kind="stable")].tolist()}


def _wide_columns(
    source: ResponseSource, table: Frame, people: Frame, layout: Layout, versions: Versions
) -> list[ItemColumn]:
    """Return an `ItemColumn` for each item of a table with a row for each person, with any key, stem and maximum."""
    maximums, wordings = (_first_row_with_role(source, table, layout.rows, role) for role in ("maximum", "wording"))
    topics = _first_row_with_role(source, table, layout.rows, "topic")
    keys = keys_of(source, table, people, layout, versions.keys)
    if versions.order:
        people, layout, keys = in_one_order(source, people, layout, keys, versions.order)
    is_shuffled = have_shuffled_options(source, people, layout, keys, versions.order)
    columns = []
    for item in layout.items:
        if (keys or versions.order) and item.answer is not None and item.answer == layout.version:
            continue
        column = replace(
            item.about,
            topic=item.about.topic or topics[item.answer or item.score or 0],
            answers=None if item.answer is None else people[item.answer],
            marks=None if item.score is None else people[item.score],
        )
        column = with_keys(source, column, keys.get(item.answer) if item.key is None else people[item.key], is_shuffled)
        if not layout.marked:
            column = _with_stem_and_maximum(_lone_marks_as_answers(column, item), item, maximums, wordings)
        columns.append(column)
    if layout.marked:
        return columns
    return [_with_maximum_from_cells(column) for column in with_header_maximums(columns)]


def _lone_marks_as_answers(column: ItemColumn, item_columns: ItemIndices | None = None) -> ItemColumn:
    """Return the column with its `marks` moved to `answers`, if the table has marks but no answers for the item.

    Such marks may have been typed by hand and may include missing-value codes, and only `answers` are checked for those
    codes.
    """
    is_alone = column.answers is None and (item_columns is None or item_columns.answer is None)
    return replace(column, answers=column.marks, marks=None) if is_alone else column


def _first_row_with_role(source: ResponseSource, table: Frame, rows: Rows, role: RowRole) -> list[str]:
    """Return the cells of the first row that has this role, with any label such as "Out of" made empty.

    If no row has the role, all the returned cells are empty.
    """
    found = [table.row(i) for i in np.flatnonzero(np.isin(table.lines, [n for n in rows if rows[n] == role]))]
    cells = [["" if role_of_label(cell) else cell for cell in row] for row in found]
    return cells[0] if cells else [""] * len(table.header)


def _with_stem_and_maximum(
    column: ItemColumn, item: ItemIndices, maximums: Sequence[str], wordings: Sequence[str]
) -> ItemColumn:
    """Return the column with its stem from the row of wordings, and its maximum from the row of maximums."""
    index = item.score if item.score is not None else item.answer
    assert index is not None
    stem, maximum = column.stem or wordings[index], maximums[index].removeprefix("/")
    name = column.id or (column.header if wordings[index] or column.topic else "")
    return replace(column, id=name, stem=stem, maximum=to_number(maximum) or column.maximum)


def _with_maximum_from_cells(column: ItemColumn) -> ItemColumn:
    """Return the column with cells such as 3/5 split into the marks and the maximum, if most cells are like that."""
    cells = column.cells
    out_of = {found[2] for text in list(cells.counts)[:200] if (found := CELL_WITH_MAXIMUM.fullmatch(text))}
    if len(out_of) != 1 or column.key or cells.share(CELL_WITH_MAXIMUM.fullmatch) <= 0.5:
        return column
    marks = cells.map(lambda text: CELL_WITH_MAXIMUM.sub(r"\1", text))
    column = replace(column, answers=marks) if column.marks is None else replace(column, marks=marks)
    return replace(column, maximum=to_number(out_of.pop()) or column.maximum)

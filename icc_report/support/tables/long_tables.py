"""Turning a long table, with a row for each answer, into a wide table, with a row for each person."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.support.tables.cells import ABSENT, Cells
from icc_report.support.tables.frames import Refuse, refuse_too_many


class WideTable(NamedTuple):
    """The result of `spread_long`."""

    columns: dict[str, list[Cells]]  # by item: one column for each of the long table's value columns
    lines: NDArray[np.intp]  # the line of each person's first row


def spread_long(
    person: Cells, item: Cells, values: Sequence[Cells], lines: NDArray[np.intp], refuse: Refuse
) -> WideTable:
    """Turn a table with a row for each answer into columns with a row for each person.

    `person` and `item` are the columns that say whose answer a row holds, and to which item. `values` are the columns
    to rearrange, such as answers and marks. `lines` has each row's line number. `refuse` is called to raise an error if
    the result would be too large, and an importer passes `source.refuse`.

    The result has `columns`, which gives for each item one `Cells` for each of `values`, and `lines`, the line of each
    person's first row. People and items keep the order in which they first appear. If a person has no row for an item,
    the cell is `ABSENT`.
    """
    refuse_too_many(len(person.counts), len(item.counts), refuse)
    (person_index, first_rows), (item_index, item_rows) = (
        _index_by_first_appearance(person),
        _index_by_first_appearance(item),
    )
    tables = []
    for cells in values:
        table = np.full((len(item_rows), len(first_rows)), len(cells.texts), np.min_scalar_type(len(cells.texts)))
        table[item_index, person_index] = cells.codes
        tables.append(([*cells.texts, ABSENT], table))
    columns = {
        item[row]: [Cells.compacted(texts, table[index]) for texts, table in tables]
        for index, row in enumerate(item_rows.tolist())
    }
    return WideTable(columns, lines[first_rows])


def _index_by_first_appearance(cells: Cells) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return a number for each cell's value, and the index of the row in which each distinct value first appears.

    The values are numbered in order of first appearance. For example, B, B, A, B gives [0, 0, 1, 0] and [0, 2].
    """
    _, first_rows, indices = np.unique(cells.codes, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[indices], np.sort(first_rows)

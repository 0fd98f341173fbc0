"""From a row an answer to a row a person."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.support.tables.cells import ABSENT, Cells
from icc_report.support.tables.frames import Refuse, refuse_too_many


class Spread(NamedTuple):
    columns: dict[str, list[Cells]]  # by item, one for each of the values
    lines: NDArray[np.intp]  # of each person's first row


def spread_long(person: Cells, item: Cells, values: Sequence[Cells], lines: NDArray[np.intp], refuse: Refuse) -> Spread:
    """People and items keep the order in which they first appear. A pair that has no row is ABSENT."""
    refuse_too_many(len(person.counts), len(item.counts), refuse)
    (who, first_rows), (what, item_rows) = _in_order(person), _in_order(item)
    tables = []
    for cells in values:
        table = np.full((len(item_rows), len(first_rows)), len(cells.texts), np.min_scalar_type(len(cells.texts)))
        table[what, who] = cells.codes
        tables.append(([*cells.texts, ABSENT], table))
    columns = {
        item[row]: [Cells.compacted(texts, table[at]) for texts, table in tables]
        for at, row in enumerate(item_rows.tolist())
    }
    return Spread(columns, lines[first_rows])


def _in_order(cells: Cells) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each cell's place among the different ones, and the first row of each."""
    _, first_rows, places = np.unique(cells.codes, return_index=True, return_inverse=True)
    return first_rows.argsort().argsort()[places], np.sort(first_rows)

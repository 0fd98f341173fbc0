"""A large table of text, stored by column."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from icc_report.support import limits
from icc_report.support.progress import track
from icc_report.support.tables.cells import Cells, Places
from icc_report.support.tables.read import Row, padded
from icc_report.support.tables.spreadsheets import as_text
from icc_report.support.text import fold, printable

OTHER_COLUMNS = 100  # allowed besides the items, for ids, groups and so on
CHUNK_ROWS = 100  # rows held as Python strings at one time. Many more would slow down the garbage collector

# A function that raises an error, given a message and a line number.
Refuse = Callable[[str, int | None], NoReturn]


@dataclass(frozen=True)
class Frame:
    """A table of text, stored by column.

    `frame[index]` is a column, and `len(frame)` is the number of rows.

    - `header`: the name of each column.
    - `columns`: each column, as `Cells`.
    - `lines`: the line number of each row in its file.
    """

    header: Sequence[str]
    columns: Sequence[Cells]
    lines: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: int) -> Cells:
        return self.columns[index]

    def row(self, index: int | np.intp) -> list[str]:
        """Return the cells of the row at this index."""
        return [column[int(index)] for column in self.columns]

    def with_columns(self, changed: Mapping[int, Cells]) -> "Frame":
        """Return a copy in which some columns are replaced. `changed` has the new columns by index."""
        return Frame(self.header, [changed.get(index, cells) for index, cells in enumerate(self.columns)], self.lines)

    def place(self, pattern: str) -> int | None:
        """Return the index of the first column whose header matches a regular expression, or None.

        The pattern must match the whole header, in lower case.
        """
        return next((index for index, name in enumerate(self.header) if re.fullmatch(pattern, fold(name))), None)

    def find(self, pattern: str) -> Cells | None:
        """Return the first column whose whole header, in lower case, matches a regular expression, or None."""
        index = self.place(pattern)
        return None if index is None else self.columns[index]

    def take(self, rows: NDArray[Any]) -> "Frame":
        """Return a table of the selected rows. `rows` is an array of indices or a mask."""
        return Frame(self.header, [column.take(rows) for column in self.columns], self.lines[rows])


def refuse_too_many(people: int, columns: int, refuse: Refuse) -> None:
    """Call `refuse` with a message if a table of this many people and columns is past the limits.

    `refuse` is a function that raises an error about the file, given a message and a line number or None. An importer
    passes `source.refuse`.
    """
    if columns > limits.ITEMS + OTHER_COLUMNS:
        refuse(f"The table is past the limit of {limits.ITEMS:,} columns of answers.", None)
    if people * columns > limits.RESPONSE_CELLS:
        refuse(f"The table is past the limit of {limits.RESPONSE_CELLS:,} cells. Use a sample of the people.", None)


def frame_of_rows(header: Row, rows: Iterator[Row], refuse: Refuse) -> Frame:
    """Return a `Frame` of the rows below a header. Call `refuse` if the table is too large or a row too long."""
    width = len(header.cells)
    refuse_too_many(0, width, refuse)
    indexers = [Places() for _ in range(width)]
    blocks: list[list[NDArray[Any]]] = [[np.empty(0, np.uint8)] for _ in range(width)]
    lines: list[int] = []
    body = padded(header, rows, refuse)
    for chunk in track(_chunks(body), "Reading responses"):
        lines += [row.line for row in chunk]
        refuse_too_many(len(lines), width, refuse)
        by_column = zip(*(row.cells for row in chunk), strict=True)
        for block, indexer, cells in zip(blocks, indexers, by_column, strict=True):
            block.append(indexer.of(cells))
    columns = [Cells(list(texts), np.concatenate(codes)) for texts, codes in zip(indexers, blocks, strict=True)]
    return Frame([printable(name).strip() for name in header.cells], columns, np.array(lines, np.intp))


def _chunks(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while chunk := list(islice(rows, CHUNK_ROWS)):
        yield chunk


def frame_of_columns(columns: Mapping[str, NDArray[Any]], refuse: Refuse) -> Frame:
    """Return a `Frame` with a column for each array in `columns`, headed by its name. Rows are numbered from 1."""
    shapes = {column.shape for column in columns.values()}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 1:
        refuse("The table needs one column for each item, and the columns must be all of one length.", None)
    refuse_too_many(shape[0], len(columns), refuse)
    return Frame(
        list(map(printable, columns)), [_cells(column) for column in columns.values()], np.arange(shape[0]) + 1
    )


def _cells(column: NDArray[Any]) -> Cells:
    if column.dtype == object:
        return Cells.of(map(as_text, column))
    values, codes = np.unique(column, return_inverse=True)
    return Cells([as_text(value) for value in values.tolist()], codes.astype(np.min_scalar_type(len(values))))

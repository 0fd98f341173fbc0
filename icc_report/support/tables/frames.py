"""A large table, by column."""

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

OTHER_COLUMNS = 100  # beside the items, such as ids and groups
CHUNK_ROWS = 100  # as Python's strings at one time; with many more, the time goes to its garbage collector

Refuse = Callable[[str, int | None], NoReturn]


@dataclass(frozen=True)
class Frame:
    header: Sequence[str]
    columns: Sequence[Cells]
    lines: NDArray[np.intp]  # of each row in its file

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, place: int) -> Cells:
        return self.columns[place]

    def row(self, place: int | np.intp) -> list[str]:
        return [column[int(place)] for column in self.columns]

    def with_columns(self, changed: Mapping[int, Cells]) -> "Frame":
        """Return the table with other cells in the columns at these places."""
        return Frame(self.header, [changed.get(at, cells) for at, cells in enumerate(self.columns)], self.lines)

    def place(self, pattern: str) -> int | None:
        """Of the first column whose header, in lower case, is this regular expression."""
        return next((at for at, name in enumerate(self.header) if re.fullmatch(pattern, fold(name))), None)

    def find(self, pattern: str) -> Cells | None:
        place = self.place(pattern)
        return None if place is None else self.columns[place]

    def take(self, rows: NDArray[Any]) -> "Frame":
        return Frame(self.header, [column.take(rows) for column in self.columns], self.lines[rows])


def refuse_too_many(people: int, columns: int, refuse: Refuse) -> None:
    if columns > limits.ITEMS + OTHER_COLUMNS:
        refuse(f"The table is past the limit of {limits.ITEMS:,} columns of answers.", None)
    if people * columns > limits.RESPONSE_CELLS:
        refuse(f"People × columns is past the limit of {limits.RESPONSE_CELLS:,}. Use a sample.", None)


def frame_of_rows(header: Row, rows: Iterator[Row], refuse: Refuse) -> Frame:
    width = len(header.cells)
    refuse_too_many(0, width, refuse)
    places = [Places() for _ in range(width)]
    blocks: list[list[NDArray[Any]]] = [[np.empty(0, np.uint8)] for _ in range(width)]
    lines: list[int] = []
    body = padded(header, rows, refuse)
    for chunk in track(iter(lambda: list(islice(body, CHUNK_ROWS)), []), "Reading responses"):
        lines += [row.line for row in chunk]
        refuse_too_many(len(lines), width, refuse)
        by_column = zip(*(row.cells for row in chunk), strict=True)
        for block, column_places, cells in zip(blocks, places, by_column, strict=True):
            block.append(column_places.of(cells))
    columns = [Cells(list(texts), np.concatenate(codes)) for texts, codes in zip(places, blocks, strict=True)]
    return Frame([printable(name).strip() for name in header.cells], columns, np.array(lines, np.intp))


def frame_of_columns(columns: Mapping[str, NDArray[Any]], refuse: Refuse) -> Frame:
    shapes = {column.shape for column in columns.values()}
    if len(shapes) != 1 or len(shape := shapes.pop()) != 1:
        refuse("The table needs a column an item, all of one length.", None)
    refuse_too_many(shape[0], len(columns), refuse)
    return Frame(
        list(map(printable, columns)), [_cells(column) for column in columns.values()], np.arange(shape[0]) + 1
    )


def _cells(column: NDArray[Any]) -> Cells:
    if column.dtype == object:
        return Cells.of(map(as_text, column))
    values, codes = np.unique(column, return_inverse=True)
    return Cells([as_text(value) for value in values.tolist()], codes.astype(np.min_scalar_type(len(values))))

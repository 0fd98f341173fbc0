"""A compact column of text, for tables of responses.

Such a column is long but has few different values, so work is done once for each value and not once for each cell.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from icc_report.support.text import to_number

Mask = NDArray[np.bool_]
ABSENT = "\0"  # the cell of an item that a person was not given


class Places(dict[Any, int]):
    """A dict that gives each new key the next index: 0, 1, 2 and so on."""

    def __missing__(self, value: object) -> int:
        self[value] = len(self)
        return self[value]

    def of(self, values: Iterable[object]) -> NDArray[Any]:
        """Return the index of each value as an array. A value that is not yet in the dict is added."""
        indices = np.fromiter(map(self.__getitem__, values), np.uint32)
        return indices.astype(np.min_scalar_type(len(self)))


class Cells:
    """A column of text that stores each different value once, so that work on a long column is fast.

    Make one with `Cells.of(texts)`. `cells[row]` is the text of one cell. No method changes the column.

    - `texts`: the different values, without outer spaces. It may include values that no cell has.
    - `codes`: for each cell, the index of its value in `texts`.
    """

    def __init__(self, texts: Sequence[str], codes: NDArray[Any]) -> None:
        indices = Places()
        merged = indices.of(text.strip() for text in texts)
        self.texts: list[str] = list(indices)
        self.codes = codes if len(indices) == len(texts) else merged[codes]

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        """Return a column that holds these texts."""
        indices = Places()
        codes = indices.of(cells)
        return cls(list(indices), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        text: str = self.texts[self.codes[row]]
        return text

    @cached_property
    def counts(self) -> dict[str, int]:
        """The number of cells that have each value, for the values that occur."""
        counts = np.bincount(self.codes, minlength=len(self.texts)).tolist()
        return {text: count for text, count in zip(self.texts, counts, strict=True) if count}

    def each(self, function: Callable[[str], Any], dtype: Any = float) -> NDArray[Any]:
        """Return an array with `function(text)` for every cell. The function is called once for each value."""
        values = np.zeros(len(self.texts), dtype)
        for index, text in enumerate(self.texts):
            if text in self.counts:
                values[index] = function(text)
        return values.take(self.codes)

    def where(self, test: Callable[[str], object]) -> Mask:
        """Return a mask that is true for the cells whose text passes the test."""
        return self.each(lambda text: bool(test(text)), bool)

    def share(self, test: Callable[[str], object]) -> float:
        """Return the proportion of cells that pass the test, among those that are neither empty nor `ABSENT`."""
        filled = {text: count for text, count in self.counts.items() if text not in ("", ABSENT)}
        return sum(count for text, count in filled.items() if test(text)) / max(sum(filled.values()), 1)

    def numbers(self) -> NDArray[np.float64]:
        """Return the number in each cell, with NaN where a cell is not a number."""
        return self.each(to_number)

    def map(self, change: Callable[[str], str]) -> "Cells":
        """Return a column with `change(text)` in every cell."""
        return Cells([change(text) for text in self.texts], self.codes)

    def take(self, rows: NDArray[Any]) -> "Cells":
        """Return a column of the selected rows. `rows` is an array of indices or a mask."""
        taken = copy(self)  # faster than the constructor, which goes through all the texts
        taken.codes = self.codes[rows]
        vars(taken).pop("counts", None)
        return taken

    @staticmethod
    def compacted(texts: Sequence[str], codes: NDArray[Any]) -> "Cells":
        """Return a column like `Cells(texts, codes)`, but without the texts that no code refers to."""
        used, indices = np.unique(codes, return_inverse=True)
        return Cells([texts[code] for code in used.tolist()], indices.astype(np.min_scalar_type(len(used))))

    def highest(self) -> float | None:
        """Return the largest number in the column, or None if it has no number."""
        return max((number for text in self.counts if (number := to_number(text)) is not None), default=None)

    def put(self, rows: Mask, other: "Cells | str") -> "Cells":
        """Return a copy in which the cells are taken from `other` wherever the mask `rows` is true.

        `other` is a column of the same length, or one text to put in all those cells.
        """
        texts, codes = ([other], 0) if isinstance(other, str) else (other.texts, other.codes.astype(np.uint32))
        dtype = np.min_scalar_type(len(self.texts) + len(texts))
        mixed = np.where(rows, np.add(codes, len(self.texts)), self.codes).astype(dtype)
        return Cells([*self.texts, *texts], mixed)

    @staticmethod
    def joined(columns: Sequence["Cells"]) -> "Cells":
        """Return one column that holds the cells of all these columns, one column after another."""
        indices = Places()
        codes = [indices.of(column.texts)[column.codes] for column in columns]
        return Cells(list(indices), np.concatenate(codes))


def identities(columns: Sequence[Cells]) -> NDArray[np.intp]:
    """Return a number for each row. Rows that have the same cells in all these columns get the same number."""
    numbers = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        numbers = _dense_ranks(numbers * len(column.texts) + column.codes)
    return numbers


def _dense_ranks(numbers: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return each number's rank among the distinct numbers, from 0. For example, [7, 2, 7, 5] gives [2, 0, 2, 1].

    If the numbers are small, counting them is faster than sorting them.
    """
    if numbers.max(initial=0) > 2 * len(numbers):
        return np.unique(numbers, return_inverse=True)[1]
    indices: NDArray[np.intp] = (np.bincount(numbers) > 0).cumsum() - 1
    return indices[numbers]

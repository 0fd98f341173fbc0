"""A long column of text with few different values, held so that work is done once for each value."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from icc_report.support.text import to_number

Mask = NDArray[np.bool_]
ABSENT = "\0"  # in the place of an item that a person was not given


class Places(dict[Any, int]):
    """Each value's place, in the order in which they are first met."""

    def __missing__(self, value: object) -> int:
        self[value] = len(self)
        return self[value]

    def of(self, values: Iterable[object]) -> NDArray[Any]:
        places = np.fromiter(map(self.__getitem__, values), np.uint32)
        return places.astype(np.min_scalar_type(len(self)))


class Cells:
    """`codes` has each cell's place in `texts`. Texts are stripped, and none is there twice."""

    def __init__(self, texts: Sequence[str], codes: NDArray[Any]) -> None:
        places = Places()
        merged = places.of(text.strip() for text in texts)
        self.texts: list[str] = list(places)
        self.codes = codes if len(places) == len(texts) else merged[codes]

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        places = Places()
        codes = places.of(cells)
        return cls(list(places), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        text: str = self.texts[self.codes[row]]
        return text

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many cells have each text that occurs."""
        counts = np.bincount(self.codes, minlength=len(self.texts)).tolist()
        return {text: count for text, count in zip(self.texts, counts, strict=True) if count}

    def each(self, function: Callable[[str], Any], dtype: Any = float) -> NDArray[Any]:
        """`function` of every cell."""
        values = np.zeros(len(self.texts), dtype)
        for place, text in enumerate(self.texts):
            if text in self.counts:
                values[place] = function(text)
        return values.take(self.codes)

    def where(self, test: Callable[[str], object]) -> Mask:
        return self.each(lambda text: bool(test(text)), bool)

    def share(self, test: Callable[[str], object]) -> float:
        """The share of the filled cells that pass."""
        filled = {text: count for text, count in self.counts.items() if text not in ("", ABSENT)}
        return sum(count for text, count in filled.items() if test(text)) / max(sum(filled.values()), 1)

    def numbers(self) -> NDArray[np.float64]:
        """NaN where a cell is no number."""
        return self.each(to_number)

    def map(self, change: Callable[[str], str]) -> "Cells":
        return Cells([change(text) for text in self.texts], self.codes)

    def take(self, rows: NDArray[Any]) -> "Cells":
        """The cells at these places, or where this mask is true."""
        taken = copy(self)  # which spares going through the texts again
        taken.codes = self.codes[rows]
        vars(taken).pop("counts", None)
        return taken

    @staticmethod
    def compacted(texts: Sequence[str], codes: NDArray[Any]) -> "Cells":
        """Return cells that hold only those of the texts which they use."""
        used, places = np.unique(codes, return_inverse=True)
        return Cells([texts[code] for code in used.tolist()], places.astype(np.min_scalar_type(len(used))))

    def highest(self) -> float | None:
        """Return the largest number, if there is any."""
        return max((number for text in self.counts if (number := to_number(text)) is not None), default=None)

    def put(self, rows: Mask, other: "Cells | str") -> "Cells":
        """A copy with `other` in these rows."""
        texts, codes = ([other], 0) if isinstance(other, str) else (other.texts, other.codes.astype(np.uint32))
        kind = np.min_scalar_type(len(self.texts) + len(texts))
        mixed = np.where(rows, np.add(codes, len(self.texts)), self.codes).astype(kind)
        return Cells([*self.texts, *texts], mixed)

    @staticmethod
    def joined(columns: Sequence["Cells"]) -> "Cells":
        """One column under another."""
        places = Places()
        codes = [places.of(column.texts)[column.codes] for column in columns]
        return Cells(list(places), np.concatenate(codes))


def identities(columns: Sequence[Cells]) -> NDArray[np.intp]:
    """A number for each row, shared by the rows that agree in all these columns."""
    numbers = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        numbers = _without_gaps(numbers * len(column.texts) + column.codes)
    return numbers


def _without_gaps(numbers: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return each number's place among the different ones. Where they are dense, counting is quicker than sorting."""
    if numbers.max(initial=0) > 2 * len(numbers):
        return np.unique(numbers, return_inverse=True)[1]
    places: NDArray[np.intp] = (np.bincount(numbers) > 0).cumsum() - 1
    return places[numbers]

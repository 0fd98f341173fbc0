"""Responses, once they are read and keyed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.items import Bank
from icc_report.support.cells import Mask
from icc_report.support.language import N_

Scores = NDArray[np.int8]  # NOT_GIVEN, or from 0 up

NOT_GIVEN = NO_GROUP = -1
SPARE_COLUMNS, NO_COLUMN = N_("Columns that are no items, set aside"), N_("Items with no column")  # two of the notes


class Choices(NamedTuple):
    labels: list[str]
    right: list[bool]
    chosen: Scores  # into `labels`

    def among(self, people: Mask) -> "Choices":
        return self._replace(chosen=self.chosen[people])


class ItemResponses(NamedTuple):
    """What each person earned on one item, in the file's own marks or codes, after any reversal."""

    levels: Array  # the different marks, rising
    places: NDArray[Any]  # each person's in `levels`, or NOT_GIVEN
    minimum: float
    maximum: float
    choices: Choices | None = None

    @property
    def given(self) -> Mask:
        given: Mask = self.places != NOT_GIVEN
        return given

    def marks(self) -> Array:
        """NaN for those who were not given the item."""
        return np.append(self.levels, np.nan).take(self.places)

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.places + 1, minlength=len(self.levels) + 1)[1:]

    def among(self, people: Mask) -> "ItemResponses":
        return self._replace(places=self.places[people], choices=self.choices and self.choices.among(people))


class Grouping(NamedTuple):
    """A column that divides the people, such as by gender or country."""

    column: str
    names: tuple[str, ...]  # of its groups, the reference first
    places: NDArray[np.intp]  # each person's in `names`, or NO_GROUP

    def among(self, people: Mask) -> "Grouping":
        return self._replace(places=self.places[people])


class Note(NamedTuple):
    """Something that was set aside or recoded. `what` is in English, and is translated for the report."""

    what: str
    count: int  # type: ignore[assignment]
    names: tuple[str, ...]


class DataRecord(NamedTuple):
    """What a report says of the file behind it."""

    kind: str
    file: str
    people: int
    items: int
    notes: tuple[Note, ...]

    def noted(self, what: str) -> Note:
        return next((note for note in self.notes if note.what == what), Note(what, 0, ()))


@dataclass(frozen=True)
class ResponseData:
    items: Mapping[str, ItemResponses] = field(repr=False)
    content: Bank = field(repr=False)  # those items, with what the file, a key or a bank says of them
    record: DataRecord
    files: tuple[Path, ...] = ()
    groupings: tuple[Grouping, ...] = field(default=(), repr=False)

    @property
    def name(self) -> str:
        return str(self.files[0]) if self.record.file else "responses"

"""Responses, once they are read and keyed."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.bank import Bank
from icc_report.core.grid import Array
from icc_report.core.responses.layout import Layout
from icc_report.core.scales import CutsByScale
from icc_report.support.language import N_
from icc_report.support.questions import Question
from icc_report.support.tables.cells import ABSENT, Mask
from icc_report.support.tables.frames import Frame
from icc_report.support.text import to_number

Scores = NDArray[np.int8]  # NOT_GIVEN, or from 0 up

NOT_GIVEN = NO_GROUP = NO_PLACE = -1
STATUSES = ("scored", "absent", "unfinished", "unmarked", "incomplete", "repeated")  # of a person's row
OTHER_KEYS = N_("Items for which the file has another key than the bank’s, which is the one used")
SPARE_COLUMNS, NO_COLUMN = N_("Columns that are no items, set aside"), N_("Items with no column")  # two of the notes
BLANKS_NOT_GIVEN = N_("Blanks, counted as not given")
CODES_NOT_GIVEN = N_("Answers with a code for no answer, counted as not given")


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
    has_a_penalty: bool = False  # for a wrong answer, so that a mark of 0 is no partial credit

    @property
    def given(self) -> Mask:
        given: Mask = self.places != NOT_GIVEN
        return given

    def marks(self, not_given: float = np.nan) -> Array:
        return np.append(self.levels, not_given).take(self.places)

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


@dataclass(frozen=True, eq=False, repr=False)
class Roster:
    """Every person of the file, in its order. No report may hold these ids."""

    places: NDArray[np.intp]  # each person's among the people of the items, or NO_PLACE if their row is not marked
    statuses: NDArray[np.int8]  # each person's in STATUSES, as far as the file alone shows
    is_unmarked: Mask  # which people of the items have an answer that would count, and has no mark yet
    table: Frame  # the file's
    rows: NDArray[np.intp]  # each person's in the table
    _: KW_ONLY
    id_places: tuple[int, ...]  # in the table: the id's, or those of the parts of a name
    identifying: tuple[int, ...]  # the places of all the columns that say who someone is
    total_place: int | None

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """Return the ids as in the file, so some may be blank or repeated. Without any, people are counted from 1."""
        if not self.id_places:
            return tuple(map(str, range(1, len(self.places) + 1)))
        parts = [self.texts(place).tolist() for place in self.id_places]
        return tuple(parts[0] if len(parts) == 1 else map(joined_id, zip(*parts, strict=True)))

    def original_totals(self) -> Array:
        """Return each person's total as the file has it, or NaN."""
        if self.total_place is None:
            return np.full(len(self.rows), np.nan)
        return self.table[self.total_place].each(lambda text: to_number(text.partition("/")[0].strip()))[self.rows]

    def texts(self, place: int) -> NDArray[Any]:
        """Return each person's cell in a column of the table."""
        cells = self.table[place]
        texts = np.array(cells.texts, object)
        if ABSENT in cells.texts:
            texts[cells.texts.index(ABSENT)] = ""
        return texts.take(cells.codes[self.rows])


def joined_id(parts: Iterable[str]) -> str:
    return " ".join(text for text in parts if text not in ("", ABSENT))


class Note(NamedTuple):
    """Something that was set aside or recoded. `what` is in English, and is translated for the report."""

    what: str
    count: int  # type: ignore[assignment]
    names: tuple[str, ...]


class TotalCheck(NamedTuple):
    """How the file's columns agree with its own total."""

    column: str
    people: int  # who have a total
    differing: int
    is_met: bool  # by nearly everyone
    is_weighted: bool = False


class DataRecord(NamedTuple):
    """What a report says of the file behind it."""

    kind: str
    file: str
    people: int
    items: int
    notes: tuple[Note, ...]
    total: TotalCheck | None = None

    def noted(self, what: str) -> Note:
        return next((note for note in self.notes if note.what == what), Note(what, 0, ()))


@dataclass(frozen=True)
class ResponseData:
    items: Mapping[str, ItemResponses] = field(repr=False)
    content: Bank = field(repr=False)  # those items, with what the file, a key or a bank says of them
    record: DataRecord
    roster: Roster = field(repr=False)
    files: tuple[Path, ...] = ()
    groupings: tuple[Grouping, ...] = field(default=(), repr=False)
    layout: Layout | None = field(default=None, repr=False)  # by which the file was read
    blank: str | None = None  # wrong or missing, if the user, the bank or the tool has said what a blank means
    forms: Grouping | None = field(default=None, repr=False)  # which of the bank's each took. "" is the whole bank
    questions: tuple[Question, ...] = field(default=(), repr=False)  # to be answered before anyone is given a mark
    cut_scores: CutsByScale = field(default_factory=dict, repr=False)  # stated for these very items, as they now count
    calibrated_key: Bank | None = field(default=None, repr=False)  # the key with its parameters, if it has any
    before: "ResponseData | None" = field(default=None, repr=False)  # the same people without a regrade's key

    @property
    def name(self) -> str:
        return str(self.files[0]) if self.record.file else "responses"

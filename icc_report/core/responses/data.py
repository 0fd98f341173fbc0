"""Responses after they have been read and marked."""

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

Scores = NDArray[np.int8]  # a category from 0 up for each person, or NOT_GIVEN

NOT_GIVEN = -1  # the score of a person who was not given the item
NO_GROUP = -1  # the group index of a person who is in no group
NO_INDEX = -1  # in Roster.places, for a person who has no marks, such as one who was absent
STATUSES = ("scored", "absent", "unfinished", "unmarked", "incomplete", "repeated")  # of a person's row

# These notes have names because other modules search for them by their text.
OTHER_KEYS = N_("Items whose key in the file differs from the bank’s, marked with the bank’s key")
SPARE_COLUMNS = N_("Columns that are not items, set aside")
NO_COLUMN = N_("Items with no column")
BLANKS_NOT_GIVEN = N_("Blanks, counted as not given")
CODES_NOT_GIVEN = N_("Answers with a code for no answer, counted as not given")


class Choices(NamedTuple):
    """The options of one item, and the option that each person chose."""

    labels: list[str]
    right: list[bool]  # for each label
    chosen: Scores  # each person's index into `labels`

    def among(self, people: Mask) -> "Choices":
        """Return the choices of the selected people only."""
        return self._replace(chosen=self.chosen[people])


class ItemResponses(NamedTuple):
    """The mark that each person earned on one item.

    Marks are numbers as the file has them, such as 0, 0.5 and 1, or ratings from 1 to 5. They are not the model's
    categories. A reverse-scored item has already been reversed, and an item with stated points has been rescaled to
    those points.
    """

    levels: Array  # the different marks, in rising order
    places: NDArray[Any]  # each person's index into `levels`, or NOT_GIVEN
    minimum: float
    maximum: float
    choices: Choices | None = None
    has_penalty: bool = False  # a wrong answer costs marks, so a mark of 0 is not partial credit

    @property
    def given(self) -> Mask:
        """A mask of the people who were given the item."""
        given: Mask = self.places != NOT_GIVEN
        return given

    def marks(self, not_given: float = np.nan) -> Array:
        """Return each person's mark, with `not_given` for the people who were not given the item."""
        return np.append(self.levels, not_given).take(self.places)  # NOT_GIVEN is -1, so it takes the last value

    def counts(self) -> NDArray[np.intp]:
        """Return how many people earned each of the marks in `levels`."""
        return np.bincount(self.places + 1, minlength=len(self.levels) + 1)[1:]

    def among(self, people: Mask) -> "ItemResponses":
        """Return the responses of the selected people only."""
        return self._replace(places=self.places[people], choices=self.choices and self.choices.among(people))


class Grouping(NamedTuple):
    """A division of the people into groups, such as by gender or country.

    - `column`: the name of the column that defines the groups.
    - `names`: the names of the groups, with the reference group first.
    - `places`: each person's index into `names`, or `NO_GROUP`.
    """

    column: str
    names: tuple[str, ...]
    places: NDArray[np.intp]

    def among(self, people: Mask) -> "Grouping":
        """Return the grouping of the selected people only."""
        return self._replace(places=self.places[people])


@dataclass(frozen=True, eq=False, repr=False)
class Roster:
    """A list of every person in the file, in the file's order, including people who were absent and have no marks.

    A roster has people's ids, so it must never become part of a report.
    """

    places: NDArray[np.intp]  # each person's index in the arrays of ItemResponses, or NO_INDEX
    statuses: NDArray[np.int8]  # each person's index into STATUSES, judged from the file alone
    is_unmarked: Mask  # indexed like ItemResponses: who has an answer that counts but has no mark yet
    table: Frame  # the file's table
    rows: NDArray[np.intp]  # each person's row index in `table`
    _: KW_ONLY
    id_indices: tuple[int, ...]  # the index of the id's column, or the indices of the columns of a name's parts
    identifying: tuple[int, ...]  # the indices of all the columns that identify a person
    total_index: int | None  # the index of the column with the file's own total

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """Each person's id as it is written in the file, so an id may be blank or repeated.

        If the file has no column of ids, the people get the ids "1", "2", "3" and so on.
        """
        if not self.id_indices:
            return tuple(map(str, range(1, len(self.places) + 1)))
        parts = [self.texts(column).tolist() for column in self.id_indices]
        return tuple(parts[0] if len(parts) == 1 else map(joined_id, zip(*parts, strict=True)))

    def original_totals(self) -> Array:
        """Return each person's number in the file's own column of totals, or NaN where there is none."""
        if self.total_index is None:
            return np.full(len(self.rows), np.nan)
        return self.table[self.total_index].each(lambda text: to_number(text.partition("/")[0].strip()))[self.rows]

    def texts(self, column: int) -> NDArray[Any]:
        """Return each person's cell in the column that has this index."""
        cells = self.table[column]
        texts = np.array(cells.texts, object)
        if ABSENT in cells.texts:
            texts[cells.texts.index(ABSENT)] = ""
        return texts.take(cells.codes[self.rows])


def joined_id(parts: Iterable[str]) -> str:
    """Return the parts of a person's name or id joined by spaces, without the empty parts."""
    return " ".join(text for text in parts if text not in ("", ABSENT))


class Note(NamedTuple):
    """A record of something in the responses that was set aside or recoded.

    `what` describes it in English, and is translated for the report. `count` says how often it occurred, and `names`
    lists the columns, items or codes.
    """

    what: str
    count: int  # type: ignore[assignment]
    names: tuple[str, ...]


class TotalCheck(NamedTuple):
    """The result of checking that each person's marks add up to the total that the file states for that person."""

    column: str
    people: int  # the number of people who have a total
    differing: int  # the number of those whose items do not add up to it
    is_met: bool  # whether the items add up for nearly everyone
    is_weighted: bool = False


class DataRecord(NamedTuple):
    """The summary of a file of responses that a report shows: its kind, name and size, and how it was read."""

    kind: str
    file: str
    people: int
    items: int
    notes: tuple[Note, ...]
    total: TotalCheck | None = None

    def noted(self, what: str) -> Note:
        """Return the note that has this text, or one with a count of 0 if there is none."""
        return next((note for note in self.notes if note.what == what), Note(what, 0, ()))


@dataclass(frozen=True)
class ResponseData:
    """Responses that have been read and marked. It is the result of `read_responses`.

    Pass it to `calibrate` and `analyze`, so that the file is read only once.

    - `items`: the responses to each item, by id. Each has `marks()`, an array with every person's mark.
    - `content`: a `Bank` of those items, with the details that the file, a key or the user's bank gives for them.
    - `record`: how the file was read: its `kind`, `file`, `people`, `items` and `notes`.
    - `roster`: every person's id in `ids` and, in `places`, their index in `marks()` or -1 if their row is not marked.
    - `files`: the files that were read.
    - `groupings`: a `Grouping` for each column of groups.
    - `forms`: a `Grouping` by the form that each person took, or None. The name "" means all the bank's items.
    - `blank`: "wrong" or "missing", if the user, the bank or the file's importer has said what a blank cell means.
    """

    items: Mapping[str, ItemResponses] = field(repr=False)
    content: Bank = field(repr=False)
    record: DataRecord
    roster: Roster = field(repr=False)
    files: tuple[Path, ...] = ()
    groupings: tuple[Grouping, ...] = field(default=(), repr=False)
    layout: Layout | None = field(default=None, repr=False)  # the layout by which the file was read
    blank: str | None = None
    forms: Grouping | None = field(default=None, repr=False)
    # Questions that the user must answer before people are scored.
    questions: tuple[Question, ...] = field(default=(), repr=False)
    # The cut scores from --cut or a key. They refer to the present marks, and not to those in `before`.
    cut_scores: CutsByScale = field(default_factory=dict, repr=False)
    calibrated_key: Bank | None = field(default=None, repr=False)  # the key as a bank, if it has parameters
    # The same responses marked without the last --key file, if that file changes the marks.
    before: "ResponseData | None" = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """The name for these responses in a message: the file's path, or "responses" for a table in memory."""
        return str(self.files[0]) if self.record.file else "responses"

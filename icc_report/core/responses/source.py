"""This module gives an importer access to a table of responses, and collects notes and questions for the user."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NoReturn, TypeVar

import numpy as np

from icc_report.core.responses.data import Note
from icc_report.core.responses.options import Responses
from icc_report.support import limits
from icc_report.support.errors import IccReportError
from icc_report.support.files import decode, read_bytes
from icc_report.support.questions import Question, QuestionError, Reading
from icc_report.support.tables.cells import Mask
from icc_report.support.tables.frames import Frame, frame_of_columns, frame_of_rows, refuse_too_many
from icc_report.support.tables.read import HEADER_DEPTH, Row, is_workbook, read_sheets, transposed
from icc_report.support.tables.unsupported import SPSS, STATA

START_BYTES = 4096
NARROWEST_TABLE = 3  # a sheet with fewer columns holds notes, and not responses
MOST_REPEATS = 100  # a row is not a header if each of its texts fills this many of its cells on average

Value = TypeVar("Value")


class ResponseSource:
    """A table of responses, as it is given to a `ResponseImporter`.

    To recognise the file, look at `start`, `head` or `header`. To read it, call `frame`. While reading, call `note` to
    record what is set aside, `ask` to ask the user, and `refuse` to stop with an error.

    - `path`: the file, or None for a table in memory.
    - `options`: the user's `Responses`.
    - `known`: the items' ids, if a bank or a key has them.
    """

    def __init__(self, options: Responses) -> None:
        self.options = options
        self.path = options.path
        self.known: Collection[str] = ()
        self.has_bank = False
        self.full_marks: Mapping[str, float] = {}  # of the known items, by id and also by stem
        self.key_columns: list[str] = []  # a key file's unused columns, which --ignore may name
        self.questions: list[Question] = []
        self.marking_questions: list[Question] = []  # these stop the scoring of people, but not a report
        self.is_trial = False  # if True, reading continues despite questions, to preview the result of some options
        self.table_error: IccReportError | None = None  # the error that made `head` empty
        self.taken: Frame | None = None  # the frame that the importer was given
        self.header_line = 0  # the line number of that frame's header
        self._notes: dict[str, Note] = {}
        self._cache: dict[tuple[object, ...], Any] = {}

    def with_options(self, options: Responses) -> "ResponseSource":
        """Return a source for the same file with other options.

        It reuses what has been read, and starts without notes or questions.
        """
        other = ResponseSource(options)
        other._cache = self._cache
        return other

    @property
    def data(self) -> bytes:
        """All the file's bytes. A table in memory has none."""
        return self._cached(("data",), lambda: read_bytes(self.path, limits.RESPONSE_BYTES) if self.path else b"")

    @property
    def start(self) -> bytes:
        """The file's first 4,096 bytes."""
        return self.data[:START_BYTES]

    def text(self) -> str:
        """Return the file's content as decoded text."""
        assert self.path
        return decode(self.data, self.path, self.options.encoding)

    @property
    def head(self) -> list[Row]:
        """The first 30 rows that are not blank. The list is empty if the file cannot be read as a table."""
        try:
            return self._cached(("head", *self._sheet_and_orientation), self._read_head)
        except IccReportError as error:  # another importer may be able to read the file in its own way
            if self.path is None:
                raise
            self.table_error = error
            return []

    @property
    def possible_headers(self) -> list[Row]:
        """The rows of `head` that could be the header.

        A row is left out if each of its texts fills 100 or more of its cells on average, because such a row holds
        answers.
        """
        return self._cached(
            ("headers", *self._sheet_and_orientation), lambda: list(filter(_may_be_a_header, self.head))
        )

    def header(self, test: Callable[[Sequence[str]], object]) -> Row | None:
        """Return the first row of `head` whose cells pass the test, or None.

        If the user has named the header's row, only that row is tested.
        """
        stated = self.options.rows.get("header")
        rows = [row for row in self.head if row.line in stated] if stated else self.possible_headers
        return next((row for row in rows if test([cell.strip() for cell in row.cells])), None)

    def frame(self, header: Row) -> Frame:
        """Read the whole file, and return the rows below `header` as a `Frame`.

        Rows that repeat the header are left out. If several sheets hold a table, QuestionError is raised.
        """
        if len(sheets := self.each_sheet()) > 1:
            readings = [Reading(f"The sheet {name!r}", ("--sheet", name)) for name in sheets]
            readings.append(Reading("To analyse several together, copy their rows under one header."))
            self.stop_to_ask("Several sheets hold a table. Which has the answers?", readings)
        self.taken = self._cached(
            ("frame", *self._sheet_and_orientation, header.line, *header.cells), lambda: self._read_frame(header)
        )
        self.header_line = header.line
        return self.taken

    def each_sheet(self) -> dict[str, "ResponseSource"]:
        """Return a source for each sheet that may hold the responses, by name.

        If there is only one such sheet, or the file is not a workbook, the result has this source under the name "".
        """
        if len(self._sheets) < 2:
            return {"": self}
        return {name: self.with_options(replace(self.options, sheet=name)) for name in self._sheets}

    @property
    def notes(self) -> tuple[Note, ...]:
        """The notes that have been recorded so far."""
        return tuple(self._notes.values())

    def note(self, what: str, count: int | None = None, names: Iterable[str] = ()) -> None:
        """Record for the report that something was set aside or recoded.

        `what` describes it in English. `names` may list columns, items or codes, but never people. `count` is the
        number of `names` by default. Notes with the same text are added together, and a count of 0 records nothing.
        """
        listed = tuple(names)
        count = len(listed) if count is None else int(count)
        if count:
            before = self._notes.get(what, Note(what, 0, ()))
            self._notes[what] = Note(what, before.count + count, tuple(dict.fromkeys(before.names + listed)))

    def withdraw(self, header: str) -> None:
        """Remove a column's header from every note recorded so far, because the column is not left out after all."""
        notes, self._notes = self.notes, {}
        for note in notes:
            count = note.count - 1 if header in note.names else note.count
            self.note(note.what, count, [name for name in note.names if name != header])

    def without(self, frame: Frame, rows: Mask, what: str) -> Frame:
        """Return the frame without the rows for which the mask `rows` is true, and note their number for the report.

        `what` is the text of the note. A row that the user has named with --row person is kept.
        """
        rows = rows & ~np.isin(frame.lines, self.options.rows.get("person", ()))
        self.note(what, int(rows.sum()))
        return frame.take(~rows) if rows.any() else frame

    def ask(self, text: str, *answer: str, line: int | None = None, readings: Iterable[Reading] = ()) -> None:
        """Record a question for the user, without stopping. All recorded questions are raised together later.

        `answer` has the command-line arguments that select one possible meaning of the file; describe the other
        meanings in `text`. Or list every meaning in `readings`. `line` is the number of the line that the question is
        about. After this call, the importer should continue with any one of the meanings.
        """
        listed = (Reading("One possible answer", answer),) if answer else tuple(readings)
        self.questions.append(Question(text, listed, line))

    def ask_before_marking(self, text: str, readings: Iterable[Reading], line: int | None = None) -> None:
        """Record a question that the user must answer before each person's results can be computed.

        A report on the items can still be made while the question is unanswered.
        """
        self.marking_questions.append(Question(text, tuple(readings), line))

    def stop_to_ask(self, text: str, readings: Iterable[Reading], line: int | None = None) -> NoReturn:
        """Raise QuestionError at once, for a question that must be answered before reading can continue."""
        self.ask(text, line=line, readings=readings)
        raise QuestionError(self.options.name, self.questions)

    def raise_questions(self) -> None:
        """Raise QuestionError if any question for the user has been recorded, unless `is_trial` is set."""
        if self.questions and not self.is_trial:
            raise QuestionError(self.options.name, self.questions)

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        """Raise an IccReportError with this message about the table, or about one of its lines.

        If questions have been recorded, they are raised instead, because answering them may remove the error.
        """
        self.raise_questions()
        self.options.refuse(message, line)

    def _cached(self, key: tuple[object, ...], read: Callable[[], Value]) -> Value:
        """Return `read()`, which is called only once for each key."""
        if key not in self._cache:
            self._cache[key] = read()
        value: Value = self._cache[key]
        return value

    @property
    def _sheet_and_orientation(self) -> tuple[str | None, bool]:
        return self.options.sheet, self.options.transpose

    @property
    def _sheets(self) -> dict[str, list[Row]]:
        """The rows of a workbook's selected sheet or, by default, of each sheet that holds a table.

        If no sheet holds a table, all are included. A file that is not a workbook has no sheets.
        """
        if not (self.path and is_workbook(self.data, self.path)):
            return {}
        every = self._cached(("sheets", None), lambda: self._unpack(None))
        if name := self.options.sheet:
            return {name: every[name]} if name in every else self._cached(("sheets", name), lambda: self._unpack(name))
        return {name: rows for name, rows in every.items() if _holds_a_table(rows)} or every

    def _unpack(self, sheet: str | None) -> dict[str, list[Row]]:
        assert self.path
        return {name: list(rows) for name, rows in read_sheets(self.data, self.path, sheet, self.text).items()}

    def _in_memory(self) -> Frame:
        table = self.options.table
        named = table.items() if hasattr(table, "items") else enumerate(np.asarray(table).T, 1)
        return frame_of_columns({str(name): np.asarray(column) for name, column in named}, self.refuse)

    def _read_rows(self) -> Iterator[Row]:
        rows: Iterator[Row]
        if self.path is None:
            frame = self._cached(("memory",), self._in_memory)
            rows = chain(
                [Row(0, list(frame.header))], (Row(index + 1, frame.row(index)) for index in range(len(frame)))
            )
        elif SPSS.match(self.start) or STATA.match(self.start):
            return iter(())
        elif is_workbook(self.data, self.path):
            rows = iter(next(iter(self._sheets.values()), []))
        else:
            rows = read_sheets(self.data, self.path, self.options.sheet, self.text)[""]
        return transposed(rows) if self.options.transpose else rows

    def _read_head(self) -> list[Row]:
        """Read the first rows, and keep the iterator so that `_read_frame` can continue from there."""
        rows = self._cache["rest", *self._sheet_and_orientation] = self._read_rows()
        head = list(islice(rows, 1))
        if head:
            refuse_too_many(0, len(head[0].cells), self.refuse)
        return [*head, *islice(rows, HEADER_DEPTH - 1)]

    def _read_frame(self, header: Row) -> Frame:
        if self.path is None and not self.options.transpose:
            return self._cached(("memory",), self._in_memory)
        head, rest = self.head, self._cache.pop(("rest", *self._sheet_and_orientation), None)
        rows = chain(head, rest) if rest else self._read_rows()
        as_written = next((row.cells for row in head if row.line == header.line), None)
        below = (row for row in rows if row.line > header.line and row.cells != as_written)
        return frame_of_rows(header, below, self.refuse)


def _may_be_a_header(row: Row) -> bool:
    return len(row.cells) - row.cells.count("") < MOST_REPEATS * len(set(row.cells))


def _holds_a_table(rows: Sequence[Row]) -> bool:
    """Return whether at least two of a sheet's first rows have enough filled cells for a table."""
    return sum(sum(map(bool, row.cells)) >= NARROWEST_TABLE for row in rows[:HEADER_DEPTH]) > 1

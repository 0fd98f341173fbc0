"""A table of responses as importers see it, and the record of what is set aside, recoded or left in doubt."""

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
NARROWEST_TABLE = 3  # columns. A sheet with fewer holds notes
MOST_REPEATS = 100  # of the average text in a header

Value = TypeVar("Value")


class ResponseSource:
    """One reading of a file: `start` and `head` show what it is, and one importer then takes the `frame`."""

    def __init__(self, options: Responses) -> None:
        self.options = options
        self.path = options.path
        self.known: Collection[str] = ()  # the items' ids, if a bank or a key has them
        self.has_bank = False
        self.full_marks: Mapping[str, float] = {}  # of those items, by their ids and their stems
        self.key_columns: list[str] = []  # those of a key that have no use, which --ignore may name
        self.questions: list[Question] = []
        self.marking_questions: list[Question] = []  # which a report can leave open, and a person's mark cannot
        self.is_a_trial = False  # which goes on past every question, to see what the options would give
        self.why_no_table: IccReportError | None = None
        self.taken: Frame | None = None  # the frame that the importer was given
        self.header_line = 0  # of that frame
        self._notes: dict[str, Note] = {}
        self._cache: dict[tuple[object, ...], Any] = {}

    def with_options(self, options: Responses) -> "ResponseSource":
        """Return a new reading of the same file. It shares what has been read, and has no notes or questions yet."""
        other = ResponseSource(options)
        other._cache = self._cache
        return other

    @property
    def data(self) -> bytes:
        return self._once(("data",), lambda: read_bytes(self.path, limits.RESPONSE_BYTES) if self.path else b"")

    @property
    def start(self) -> bytes:
        return self.data[:START_BYTES]

    def text(self) -> str:
        assert self.path
        return decode(self.data, self.path, self.options.encoding)

    @property
    def head(self) -> list[Row]:
        """Return the first rows that are not blank. A file that is no table has none."""
        try:
            return self._once(("head", *self._view), self._read_head)
        except IccReportError as error:  # an importer that is yet to be asked may read it in another way
            if self.path is None:
                raise
            self.why_no_table = error
            return []

    @property
    def possible_headers(self) -> list[Row]:
        """Return the head without the rows that repeat a few texts hundreds of times, as only answers do."""
        return self._once(("headers", *self._view), lambda: list(filter(_may_be_a_header, self.head)))

    def header(self, test: Callable[[Sequence[str]], object]) -> Row | None:
        """Return the first row of the head whose cells pass the test, unless the user has named another."""
        stated = self.options.rows.get("header")
        rows = [row for row in self.head if row.line in stated] if stated else self.possible_headers
        return next((row for row in rows if test([cell.strip() for cell in row.cells])), None)

    def frame(self, header: Row) -> Frame:
        """Return the rows below `header`, without any that repeat it."""
        if len(sheets := self.each_sheet()) > 1:
            readings = [Reading(f"The sheet {name!r}", ("--sheet", name)) for name in sheets]
            readings.append(Reading("To analyse several together, copy their rows under one header."))
            self.stop_to_ask("Several sheets hold a table. Which has the answers?", readings)
        self.taken = self._once(("frame", *self._view, header.line, *header.cells), lambda: self._read_frame(header))
        self.header_line = header.line
        return self.taken

    def each_sheet(self) -> dict[str, "ResponseSource"]:
        """Return a reading of each sheet that may hold the answers. Any file but a workbook is one sheet."""
        if len(self._sheets) < 2:
            return {"": self}
        return {name: self.with_options(replace(self.options, sheet=name)) for name in self._sheets}

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(self._notes.values())

    def note(self, what: str, count: int | None = None, names: Iterable[str] = ()) -> None:
        """Add to the report's account of the data. `names` are of columns, items or codes, and never of people."""
        listed = tuple(names)
        count = len(listed) if count is None else int(count)
        if count:
            before = self._notes.get(what, Note(what, 0, ()))
            self._notes[what] = Note(what, before.count + count, tuple(dict.fromkeys(before.names + listed)))

    def withdraw(self, header: str) -> None:
        """Take a column out of the notes that set it aside, as it has a use after all."""
        notes, self._notes = self.notes, {}
        for note in notes:
            self.note(note.what, note.count - (header in note.names), (name for name in note.names if name != header))

    def without(self, frame: Frame, rows: Mask, what: str) -> Frame:
        """Set rows aside, and say why."""
        rows = rows & ~np.isin(frame.lines, self.options.rows.get("person", ()))
        self.note(what, int(rows.sum()))
        return frame.take(~rows) if rows.any() else frame

    def ask(self, text: str, *answer: str, line: int | None = None, readings: Iterable[Reading] = ()) -> None:
        """Ask a question, and go on. The run stops later, with all the questions together."""
        listed = (Reading("One answer", answer),) if answer else tuple(readings)
        self.questions.append(Question(text, listed, line))

    def ask_before_marking(self, text: str, readings: Iterable[Reading], line: int | None = None) -> None:
        """Keep a question that stops only the scoring of people."""
        self.marking_questions.append(Question(text, tuple(readings), line))

    def stop_to_ask(self, text: str, readings: Iterable[Reading], line: int | None = None) -> NoReturn:
        """Ask a question without whose answer the reading cannot go on."""
        self.ask(text, line=line, readings=readings)
        raise QuestionError(self.options.name, self.questions)

    def raise_questions(self) -> None:
        if self.questions and not self.is_a_trial:
            raise QuestionError(self.options.name, self.questions)

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        """Stop with an error. Any open question comes first, as the fault may follow from it."""
        self.raise_questions()
        self.options.refuse(message, line)

    def _once(self, key: tuple[object, ...], read: Callable[[], Value]) -> Value:
        if key not in self._cache:
            self._cache[key] = read()
        value: Value = self._cache[key]
        return value

    @property
    def _view(self) -> tuple[str | None, bool]:
        return self.options.sheet, self.options.transpose

    @property
    def _sheets(self) -> dict[str, list[Row]]:
        """Return a workbook's sheets that hold a table, or all of them if none does."""
        if not (self.path and is_workbook(self.data, self.path)):
            return {}
        every = self._once(("sheets", None), lambda: self._unpack(None))
        if name := self.options.sheet:
            return {name: every[name]} if name in every else self._once(("sheets", name), lambda: self._unpack(name))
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
            frame = self._once(("memory",), self._in_memory)
            rows = chain([Row(0, list(frame.header))], (Row(at + 1, frame.row(at)) for at in range(len(frame))))
        elif SPSS.match(self.start) or STATA.match(self.start):
            return iter(())
        elif is_workbook(self.data, self.path):
            rows = iter(next(iter(self._sheets.values()), []))
        else:
            rows = read_sheets(self.data, self.path, self.options.sheet, self.text)[""]
        return transposed(rows) if self.options.transpose else rows

    def _read_head(self) -> list[Row]:
        rows = self._cache["rest", *self._view] = self._read_rows()
        head = list(islice(rows, 1))
        if head:
            refuse_too_many(0, len(head[0].cells), self.refuse)
        return [*head, *islice(rows, HEADER_DEPTH - 1)]

    def _read_frame(self, header: Row) -> Frame:
        if self.path is None and not self.options.transpose:
            return self._once(("memory",), self._in_memory)
        head, rest = self.head, self._cache.pop(("rest", *self._view), None)
        rows = chain(head, rest) if rest else self._read_rows()
        as_written = next((row.cells for row in head if row.line == header.line), None)
        below = (row for row in rows if row.line > header.line and row.cells != as_written)
        return frame_of_rows(header, below, self.refuse)


def _may_be_a_header(row: Row) -> bool:
    return len(row.cells) - row.cells.count("") < MOST_REPEATS * len(set(row.cells))


def _holds_a_table(rows: Sequence[Row]) -> bool:
    return sum(sum(map(bool, row.cells)) >= NARROWEST_TABLE for row in rows[:HEADER_DEPTH]) > 1

"""A table of responses as importers see it, and the record of what is set aside, recoded or left in doubt."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NoReturn

import numpy as np

from icc_report.core.response_data import Note
from icc_report.core.response_options import Responses
from icc_report.support import limits
from icc_report.support.cells import Mask
from icc_report.support.errors import IccReportError, some
from icc_report.support.files import decode, read_bytes
from icc_report.support.foreign import SPSS, STATA
from icc_report.support.frames import Frame, frame_of_columns, frame_of_rows
from icc_report.support.questions import Question, QuestionError, Reading
from icc_report.support.tables import HEADER_DEPTH, Row, read_sheets

START_BYTES = 4096


class ResponseSource:
    """The file is read once: `start` and `head` may be looked at freely, and then one importer takes the `frame`."""

    def __init__(self, options: Responses) -> None:
        self.options = options
        self.path = options.path
        self.known: Collection[str] = ()  # the items' ids, if a bank or a key has them
        self.questions: list[Question] = []
        self.why_no_table: IccReportError | None = None
        self.taken: Frame | None = None  # the frame that the importer was given
        self._notes: dict[str, Note] = {}

    @cached_property
    def data(self) -> bytes:
        return read_bytes(self.path, limits.RESPONSE_BYTES) if self.path else b""

    @cached_property
    def start(self) -> bytes:
        return self.data[:START_BYTES]

    def text(self) -> str:
        assert self.path
        return decode(self.data, self.path, self.options.encoding)

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank, of the first sheet. A file that is no table has none."""
        if self.path is None:
            frame = self._in_memory
            rows = range(min(len(frame), HEADER_DEPTH))
            return [Row(0, list(frame.header)), *(Row(at + 1, [cells[at] for cells in frame.columns]) for at in rows)]
        try:
            if SPSS.match(self.start) or STATA.match(self.start):
                return []
            return list(islice(self._rows, HEADER_DEPTH))
        except IccReportError as error:  # an importer that is yet to be asked may read it in another way
            self.why_no_table = error
            return []

    def header(self, test: Callable[[Sequence[str]], object]) -> Row | None:
        """The first row of the head whose cells pass."""
        return next((row for row in self.head if test([cell.strip() for cell in row.cells])), None)

    def frame(self, header: Row) -> Frame:
        """The rows below `header`, without any that repeat it."""
        if self.path is None:
            self.taken = self._in_memory
            return self.taken
        below = chain((row for row in self.head if row.line > header.line), self._rows)
        if len(self._sheets) > 1:
            self.refuse(f"It has the sheets {some(self._sheets)}. Choose one with --sheet.")
        self.taken = frame_of_rows(header, (row for row in below if row.cells != header.cells), self.refuse)
        return self.taken

    @cached_property
    def _sheets(self) -> dict[str, Iterator[Row]]:
        assert self.path
        return read_sheets(self.data, self.path, self.options.sheet, self.text)

    @cached_property
    def _rows(self) -> Iterator[Row]:
        return next(iter(self._sheets.values()), iter(()))

    @cached_property
    def _in_memory(self) -> Frame:
        table = self.options.table
        named = table.items() if hasattr(table, "items") else enumerate(np.asarray(table).T, 1)
        return frame_of_columns({str(name): np.asarray(column) for name, column in named}, self.refuse)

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
        self.note(what, int(rows.sum()))
        return frame.take(~rows) if rows.any() else frame

    def ask(self, text: str, *answer: str, line: int | None = None) -> None:
        """Ask a question to which the options `answer` are one answer. The run stops later, with all the questions."""
        self.questions.append(Question(text, (Reading("If so", answer),) if answer else (), line))

    def raise_questions(self) -> None:
        if self.questions:
            raise QuestionError(self.options.name, self.questions)

    def refuse(self, message: str, line: int | None = None) -> NoReturn:
        """Any question comes first, as the fault may follow from a wrong guess at its answer."""
        self.raise_questions()
        self.options.refuse(message, line)

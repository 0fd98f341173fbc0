"""A response table, wide or long, as a matrix of answers. Names and ids of people are left behind here."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.responses.columns import NOT_A_PERSON, choose_items, header_place, long_form
from icc_report.responses.options import Responses
from icc_report.support import limits
from icc_report.support.errors import some
from icc_report.support.files import decode, read_bytes
from icc_report.support.progress import track
from icc_report.support.spreadsheets import as_text
from icc_report.support.tables import HEADER_DEPTH, Row, padded, read_sheets
from icc_report.support.text import fold

ABSENT = 0  # the code of a pair that a long table does not list
CHUNK = 2000
SAMPLE = 300  # rows from which to tell what a column is


class Answers(NamedTuple):
    ids: list[str]
    codes: NDArray[np.uint16]  # (people, items), into `texts`
    texts: list[str]
    lines: NDArray[np.intp]  # of each person's first row
    notes: list[str]


class _Codes(dict[Any, int]):
    def __missing__(self, text: object) -> int:
        self[text] = len(self)
        return self[text]


def read_answers(source: Responses, known: Collection[str] | None) -> Answers:
    """`known` are the ids of a bank or key. Without them, every column that is not about people is an item."""
    codes = _Codes({None: ABSENT})
    if source.path is None:
        return _from_columns(source, known, codes)
    path = source.path
    data = read_bytes(path, limits.RESPONSE_BYTES)
    sheets = read_sheets(data, path, source.sheet, lambda: decode(data, path, source.encoding))
    if len(sheets) > 1:
        source.refuse(f"It has the sheets {some(sheets)}. Choose one with --sheet.")
    rows = next(iter(sheets.values()), iter(()))
    head = list(islice(rows, HEADER_DEPTH))
    if any(len(row.cells) > limits.ITEMS for row in head):
        source.refuse(f"The table is past the limit of {limits.ITEMS:,} columns.")
    for at, row in enumerate(head):
        if roles := long_form(row, source):
            return _long(source, _body(source, row, chain(head[at + 1 :], rows)), roles, known, codes)
    if len(head) < 2:
        source.refuse("There are no responses. The table needs a header of item ids, then a row a person.")
    at = header_place(head, known)
    body = _body(source, head[at], chain(head[at + 1 :], rows))
    return _wide(source, head[at], body, known, codes)


def _body(source: Responses, header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in padded(header, rows, source.refuse) if row.cells != header.cells)


def _encode(source: Responses, codes: _Codes, cells: Iterable[str]) -> NDArray[np.uint16]:
    try:
        return np.fromiter(map(codes.__getitem__, cells), np.uint16)
    except OverflowError:
        source.refuse("The answers are past the limit of 65,000 different values. Pass --ignore for free text.")


def _refuse_too_many(source: Responses, cells: int) -> None:
    if cells > limits.RESPONSE_CELLS:
        source.refuse(f"People × items is past the limit of {limits.RESPONSE_CELLS:,}. Use a sample.")


def _chunks(rows: Iterator[Row]) -> Iterable[list[Row]]:
    return track(iter(lambda: list(islice(rows, CHUNK)), []), "Reading responses")


def _wide(source: Responses, header: Row, rows: Iterator[Row], known: Collection[str] | None, codes: _Codes) -> Answers:
    first = list(islice(rows, SAMPLE))
    chosen, notes = choose_items(source, header.cells, known, lambda at: [row.cells[at] for row in first])
    pick = itemgetter(*chosen) if len(chosen) > 1 else itemgetter(slice(min(chosen), min(chosen) + 1))
    labels = [at for at in range(min(chosen)) if any(row.cells[at] for row in first)][:2]
    blocks, lines, summaries = [np.empty(0, np.uint16)], [], []
    for chunk in _chunks(chain(first, rows)):
        for at in labels:
            found = {row.line for row in chunk if NOT_A_PERSON.fullmatch(fold(row.cells[at]))}
            chunk = [row for row in chunk if row.line not in found]
            summaries += sorted(found)
        lines += [row.line for row in chunk]
        _refuse_too_many(source, len(lines) * len(chosen))
        blocks.append(_encode(source, codes, chain.from_iterable(pick(row.cells) for row in chunk)))
    notes += [f"Lines set aside, as a key or a summary: {some(summaries)}."] * bool(summaries)
    matrix = np.concatenate(blocks).reshape(len(lines), len(chosen))
    return Answers(list(chosen.values()), matrix, [text or "" for text in codes], np.array(lines), notes)


def _long(
    source: Responses, rows: Iterator[Row], roles: Sequence[int], known: Collection[str] | None, codes: _Codes
) -> Answers:
    people, items = _Codes(), _Codes()
    blocks = [np.empty((4, 0), np.int32)]
    for chunk in _chunks(rows):
        kept = [row for row in chunk if row.cells[roles[1]].strip()]
        who, what, answer = ([row.cells[at].strip() for row in kept] for at in roles)
        places = [list(map(people.__getitem__, who)), list(map(items.__getitem__, what))]
        blocks.append(np.array([*places, _encode(source, codes, answer), [row.line for row in kept]], np.int32))
        _refuse_too_many(source, len(people) * len(items))
    person, item, answers, lines = np.hstack(blocks)
    matrix = np.full((len(people), len(items)), ABSENT, np.uint16)
    matrix[person, item] = answers
    for at in np.flatnonzero(matrix[person, item] != answers)[:1]:
        source.refuse("This person has another answer to the same item further down. Keep one.", int(lines[at]))
    chosen, notes = choose_items(source, list(items), known or list(items), lambda at: [])
    first_lines = lines[np.unique(person, return_index=True)[1]]
    texts = [text or "" for text in codes]
    return Answers(
        list(chosen.values()), matrix[:, list(chosen)], texts, first_lines, ["The table is in long form.", *notes]
    )


def _from_columns(source: Responses, known: Collection[str] | None, codes: _Codes) -> Answers:
    table = source.table
    named = table.items() if hasattr(table, "items") else enumerate(np.asarray(table).T, 1)
    columns = {str(name): np.asarray(column) for name, column in named}
    if len({column.shape for column in columns.values()}) != 1 or any(c.ndim != 1 for c in columns.values()):
        source.refuse("The table needs a column an item, all of one length.")
    values = list(columns.values())
    chosen, notes = choose_items(
        source, list(columns), known, lambda at: list(map(as_text, values[at][:SAMPLE].tolist()))
    )
    matrix = np.empty((len(values[0]), len(chosen)), np.uint16, order="F")
    for place, at in enumerate(chosen):
        distinct, which = np.unique(
            np.array(list(map(as_text, values[at]))) if values[at].dtype == object else values[at], return_inverse=True
        )
        matrix[:, place] = _encode(source, codes, map(as_text, distinct.tolist()))[which]
    return Answers(list(chosen.values()), matrix, [text or "" for text in codes], np.arange(len(matrix)) + 1, notes)

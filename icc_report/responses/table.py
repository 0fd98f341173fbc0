"""A response table, wide or long, as a matrix of answers. Names and ids of people are left behind here."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report import limits
from icc_report.bank.fields import fold, to_number
from icc_report.errors import quoted, some, suggest
from icc_report.files import decode, read_bytes
from icc_report.progress import track
from icc_report.responses.source import Responses
from icc_report.tables import HEADER_DEPTH, MISSING, SUMMARY, Row, as_text, read_sheets, whole_numbers

PERSON = (
    r"(person|student|respondent|examinee|candidate|participant|subject|pupil|user|case)[ _.]?(id|name|no|number)?|"
    r"s?id|name|学号|考号|姓名|考生"
)
ABOUT_PEOPLE = re.compile(
    rf"{PERSON}|(first|last|full)[ _.]?name|surname|e-?mail|class|group|school|grade|"
    r"gender|sex|age|form|booklet|weight|date|"
    r"time(stamp)?|(total|raw|sum)?[ _.]?(score)?|no\.?|unnamed: 0|index|序号|班级|学校|性别|年龄|总分"
)
LONG_FORM = {
    "person": PERSON,
    "item": r"(item|question)[ _.]?(id|name|no|number)?|题号|题目",
    "options": r"resp(onse)?|answer|option|choice|value|作答|答案",
    "scores": r"score|correct|points|得分",
}
NOT_A_PERSON = re.compile(rf"(?!max$|min$|sum$)({SUMMARY.pattern}|(answer )?key|答案)")  # Max, Min and Sum are names
ABSENT = 0  # the code of a pair that a long table does not list
CHUNK = 2000
MOST_SCORES = 21  # a column with more different numbers is taken for ids or totals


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
    head = list(islice(rows, CHUNK))
    for at, row in enumerate(head[:HEADER_DEPTH]):
        if roles := _long_form(row, source):
            return _long(source, _padded(source, row, chain(head[at + 1 :], rows)), roles, known, codes)
    if len(head) < 2:
        source.refuse("There are no responses. The table needs a header of item ids, then a row a person.")
    at = _header_place(head[:HEADER_DEPTH], known)
    body = _padded(source, head[at], chain(head[at + 1 :], rows))
    return _wide(source, head[at], body, known, codes)


def _matcher(known: Collection[str]) -> Callable[[str], str | None]:
    spellings = {fold(name): name for name in known} | {name.strip(): name for name in known}
    return lambda header: (
        spellings.get(header.strip()) or spellings.get(fold(header)) or spellings.get(*whole_numbers([fold(header)]))
    )


def _header_place(rows: Sequence[Row], known: Collection[str] | None) -> int:
    """The first row that names the most items or, if they are not known, the first that is about as full as any."""
    match = _matcher(known or ())
    counts = [len(set(filter(None, map(match, row.cells)))) for row in rows]
    if not any(counts):
        widths = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
        counts = [width >= max(0.75 * max(widths), min(max(widths), 2)) for width in widths]
    return counts.index(max(counts))


def _padded(source: Responses, header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    width = len(header.cells)
    for row in rows:
        if len(row.cells) != width:
            if any(map(str.strip, row.cells[width:])):
                source.refuse(f"This row has {len(row.cells)} cells, and the header {width}.", row.line)
            row = Row(row.line, (row.cells + [""] * width)[:width])
        if row.cells != header.cells:
            yield row


def _is_item(header: str, cells: Iterable[str]) -> bool:
    filled = Counter(cell.strip() for cell in cells if fold(cell) not in MISSING)
    total = filled.total()
    wordy = sum(count for cell, count in filled.items() if to_number(cell) is None and len(cell) > 2)
    return not (
        ABOUT_PEOPLE.fullmatch(fold(header))
        or len(filled) > MOST_SCORES
        or len(filled) == total > 7
        or wordy > total / 2
    )


def _choose(
    source: Responses, headers: Sequence[str], known: Collection[str] | None, is_item: Callable[[int], bool]
) -> tuple[dict[int, str], list[str]]:
    """The id of each column that is an item's, and a note on the others."""
    ignored = set(map(fold, source.ignore))
    for name in sorted(ignored - set(map(fold, headers))):
        source.refuse(f"There is no column {quoted(name)} to ignore. {suggest(name, headers)}")
    match = _matcher(known or ())
    names = list(map(match, headers)) if known else whole_numbers([header.strip() for header in headers])
    chosen = {
        at: name
        for at, name in enumerate(names)
        if name and fold(headers[at]) not in ignored and (known or is_item(at))
    }
    if not chosen:
        wanted = (
            f"No column is headed by an item's id, such as {some(known, 3)}." if known else "No column holds scores."
        )
        source.refuse(f"{wanted} The table needs a header of item ids; for answers in words, pass --key too.")
    for name, count in Counter(chosen.values()).items():
        if count > 1:
            source.refuse(f"{count} columns are headed {quoted(name)}. The header must name each item once.")
    others = [header.strip() for at, header in enumerate(headers) if at not in chosen and header.strip()]
    return chosen, [f"Columns set aside: {some(others, 20)}."] * bool(others)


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
    first = list(islice(rows, CHUNK))
    chosen, notes = _choose(
        source, header.cells, known, lambda at: _is_item(header.cells[at], (r.cells[at] for r in first))
    )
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


def _long_form(header: Row, source: Responses) -> tuple[int, ...]:
    """The places of the person, the item and the answer; none if the table is wide."""
    found = {
        role: next((at for at, cell in enumerate(header.cells) if re.fullmatch(pattern, fold(cell))), None)
        for role, pattern in LONG_FORM.items()
    }
    answers = [found[role] for role in (source.cells or "scores", "options", "scores") if found[role] is not None]
    places = [place for place in (found["person"], found["item"], *answers[:1]) if place is not None]
    return tuple(places) if len(places) == 3 else ()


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
    chosen, notes = _choose(source, list(items), known, lambda at: True)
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
    chosen, notes = _choose(
        source, list(columns), known, lambda at: _is_item(list(columns)[at], map(as_text, values[at][:CHUNK].tolist()))
    )
    matrix = np.empty((len(values[0]), len(chosen)), np.uint16, order="F")
    for place, at in enumerate(chosen):
        distinct, which = np.unique(
            values[at].astype(str) if values[at].dtype == object else values[at], return_inverse=True
        )
        matrix[:, place] = _encode(source, codes, map(as_text, distinct.tolist()))[which]
    return Answers(list(chosen.values()), matrix, [text or "" for text in codes], np.arange(len(matrix)) + 1, notes)

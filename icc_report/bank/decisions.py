"""Reading reviewers' files: what the HTML report saves, the filled-in workbook, or a table of their own."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from icc_report.core.decisions import WORDS
from icc_report.core.source import ImportOptions, Source
from icc_report.support import limits
from icc_report.support.errors import IccReportError, Problem, quoted, some
from icc_report.support.tables.read import HEADER_DEPTH, SPREADSHEETS, Row, padded, unguarded
from icc_report.support.text import CONTROL, fold

FIELDS = ("id", "decision", "note", "reviewer", "fingerprint", "decided_at", "flags")
HEADERS = {
    **dict.fromkeys(["id", "item", "item id", "item_id", "题号", "题目"], "id"),
    **dict.fromkeys(["decision", "决定"], "decision"),
    **dict.fromkeys(["note", "notes", "comment", "comments", "备注", "意见"], "note"),
    **dict.fromkeys(["reviewer", "评审人"], "reviewer"),
    "fingerprint": "fingerprint",
    "decided_at": "decided_at",
    **dict.fromkeys(["flags", "accepted_flags"], "flags"),
}
SPELLINGS = {
    **dict.fromkeys(["accept", "accepted", "接受", "采用"], "accept"),
    **dict.fromkeys(["revise", "修改"], "revise"),
    **dict.fromkeys(["reject", "rejected", "拒绝", "弃用"], "reject"),
    **dict.fromkeys(["", "undecided", "none", "na", "n/a", "-"]),
}
SINGLE = ("decision", "reviewer")  # fields that may have only one column
JOINED = ("note", "flags")  # fields whose columns are joined; of any other, the first counts
WITHDRAWAL = "undecided"
LINE_BREAK = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
TIME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?")
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)
UNKNOWN_FLAGS = "unknown"
FLAG_CODE = re.compile(r"(?:^|[;,])\s*([^\s;,:]+)(?=\s*(?:$|[;,:]))", re.MULTILINE)  # a reason may follow a colon


class Mark(NamedTuple):
    """A row that holds a decision or a note, or takes an earlier one back."""

    file: str
    line: int
    id: str
    decision: str | None
    note: str
    reviewer: str
    fingerprint: str
    time: datetime
    flags: frozenset[str] | None  # the codes that the reviewer could see, if the file says
    is_withdrawal: bool

    def problem(self, message: str) -> Problem:
        return Problem(self.file, self.line, None, message)


def read_marks(paths: Sequence[Path], problems: list[Problem]) -> list[Mark]:
    """A file that names no reviewer gives them its own name. Mistakes are added to `problems`."""
    if len(paths) > limits.DECISION_FILES:
        raise IccReportError(f"That is past the limit of {limits.DECISION_FILES} files of decisions.")
    stems = [path.stem for path in paths]
    marks: list[Mark] = []
    for path in paths:
        name = path.stem if stems.count(path.stem) == 1 else Path(*path.parts[-2:]).as_posix()
        source = Source(path, ImportOptions(), {})
        tables = _tables(source)
        for sheet, (header, body) in tables.items():
            own = list(_marks(source, header, body, problems))
            marks += _with_reviewer(own, name if len(tables) == 1 else f"{name} ({sheet})")
        if len(marks) > limits.DECISIONS:
            source.refuse(f"With this file, the decisions are past the limit of {limits.DECISIONS:,}.")
    return marks


def _tables(source: Source) -> dict[str, tuple[Row, list[Row]]]:
    """By sheet, a header with id and decision, and the rows below it."""
    tables = {}
    for sheet, rows in source.sheets.items():
        for at, row in enumerate(rows[:HEADER_DEPTH]):
            if {"id", "decision"} <= set(_fields(row)):
                tables[sheet] = row, rows[at + 1 :]
                break
    if not tables:
        first = [quoted(cell) for rows in source.sheets.values() for row in rows[:1] for cell in row.cells]
        source.refuse(f"A file of decisions needs the columns id and decision. It has: {some(first) or 'nothing'}.")
    return tables


def _fields(header: Row) -> list[str | None]:
    return [HEADERS.get(fold(cell)) for cell in header.cells]


def _marks(source: Source, header: Row, body: Sequence[Row], problems: list[Problem]) -> Iterator[Mark]:
    fields = _fields(header)
    for name in SINGLE:
        if fields.count(name) > 1:
            source.refuse(f"There are two columns for the {name}. Give each reviewer rows of their own.", header.line)
    is_csv = source.path.suffix.lower() not in SPREADSHEETS
    for row in padded(header, body, source.refuse):
        if _fields(row) == fields:  # files that were joined repeat the header
            continue
        texts = [_printable(unguarded(cell) if is_csv else cell) for cell in row.cells]
        item_id, word, note, reviewer, fingerprint, when, flags = (_cell(name, fields, texts) for name in FIELDS)
        spelling = fold(normalize("NFKC", word)).rstrip(".。")
        decision, time = SPELLINGS.get(spelling), _time(when)
        seen = frozenset(FLAG_CODE.findall(fold(flags))) if "flags" in fields and fold(flags) != UNKNOWN_FLAGS else None
        is_withdrawal = bool(when) and spelling == WITHDRAWAL
        place = str(source.path), row.line
        mark = Mark(*place, item_id, decision, note, reviewer, fingerprint, time or UNDATED, seen, is_withdrawal)
        if spelling not in SPELLINGS:
            problems.append(mark.problem(f"The decision is {quoted(word)}. Write one of: {', '.join(WORDS)}."))
        elif time is None:
            problems.append(mark.problem(f"The time is {quoted(when)}. Write it as 2026-03-31 or 2026-03-31T14:05Z."))
        elif len(mark.note) > limits.TEXT_CHARACTERS:
            problems.append(mark.problem(f"The note is past the limit of {limits.TEXT_CHARACTERS:,} characters."))
        elif len(mark.reviewer) > limits.NAME_CHARACTERS:
            problems.append(mark.problem(f"The name is past the limit of {limits.NAME_CHARACTERS} characters."))
        else:
            yield mark


def _time(cell: str) -> datetime | None:
    """Return the time in a cell, which is in UTC unless it names a zone, or None if it cannot be read."""
    if not TIME.fullmatch(cell.upper()):
        return None if cell else UNDATED
    try:
        time = datetime.fromisoformat(cell.upper())
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _printable(cell: str) -> str:
    """Text that is pasted from Word or a PDF brings other line breaks, and characters that no font has."""
    return CONTROL.sub("", LINE_BREAK.sub("\n", cell)).strip()


def _cell(name: str, fields: Sequence[str | None], texts: Sequence[str]) -> str:
    """Return a field's text in a row."""
    own = [text for field, text in zip(fields, texts, strict=True) if field == name]
    return "\n".join(filter(None, own if name in JOINED else own[:1]))


def _with_reviewer(marks: Sequence[Mark], unnamed: str) -> list[Mark]:
    """One name, typed once, holds for the whole table. Rows that say nothing are dropped."""
    names = {fold(mark.reviewer): mark.reviewer for mark in marks if mark.reviewer}
    usual = names.popitem()[1] if len(names) == 1 else unnamed
    said = [mark for mark in marks if mark.decision or mark.note or mark.is_withdrawal]
    return [mark._replace(reviewer=mark.reviewer or usual) for mark in said]

"""Read reviewers' decisions from a file that the HTML report saved, a filled-in workbook, or any other table."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from icc_report.core.decisions import DECISION_WORDS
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
JOINED = ("note", "flags")  # fields whose columns are joined; any other field uses its first column
WITHDRAWAL = "undecided"
LINE_BREAK = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
TIME = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?")
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)
UNKNOWN_FLAGS = "unknown"
FLAG_CODE = re.compile(r"(?:^|[;,])\s*([^\s;,:]+)(?=\s*(?:$|[;,:]))", re.MULTILINE)  # a reason may follow a colon


class DecisionRow(NamedTuple):
    """One row in a file of reviewers' decisions. It gives a decision or a note on an item, or withdraws a decision."""

    file: str
    line: int
    id: str
    decision: str | None
    note: str
    reviewer: str
    fingerprint: str
    time: datetime
    flags: frozenset[str] | None  # the codes of the flags that the reviewer saw, or None if the file does not say
    is_withdrawal: bool

    def problem(self, message: str) -> Problem:
        """Return a problem with this message, located at this row."""
        return Problem(self.file, self.line, None, message)


def read_decision_rows(paths: Sequence[Path], problems: list[Problem]) -> list[DecisionRow]:
    """Return the rows of the reviewers' files, and add any mistakes in them to `problems`.

    If a file names no reviewer, the file's name is used as the reviewer's.
    """
    if len(paths) > limits.DECISION_FILES:
        raise IccReportError(f"The files of decisions are past the limit of {limits.DECISION_FILES}. Combine some.")
    stems = [path.stem for path in paths]
    decisions: list[DecisionRow] = []
    for path in paths:
        name = path.stem if stems.count(path.stem) == 1 else Path(*path.parts[-2:]).as_posix()
        source = Source(path, ImportOptions(), {})
        tables = _tables(source)
        for sheet, (header, body) in tables.items():
            of_sheet = list(_read_rows(source, header, body, problems))
            decisions += _with_reviewer(of_sheet, name if len(tables) == 1 else f"{name} ({sheet})")
        if len(decisions) > limits.DECISIONS:
            source.refuse(f"With this file, the decisions are past the limit of {limits.DECISIONS:,}.")
    return decisions


def _tables(source: Source) -> dict[str, tuple[Row, list[Row]]]:
    """Return the header and the rows below it for each sheet that has the columns id and decision.

    The file is refused if no sheet has them.
    """
    tables = {}
    for sheet, rows in source.sheets.items():
        for index, row in enumerate(rows[:HEADER_DEPTH]):
            if {"id", "decision"} <= set(_fields(row)):
                tables[sheet] = row, rows[index + 1 :]
                break
    if not tables:
        first = [quoted(cell) for rows in source.sheets.values() for row in rows[:1] for cell in row.cells]
        source.refuse(f"A file of decisions needs the columns id and decision. It has: {some(first) or 'nothing'}.")
    return tables


def _fields(header: Row) -> list[str | None]:
    """Return what each column of a header row holds, such as "id" or "note", with None for an unrecognised header."""
    return [HEADERS.get(fold(cell)) for cell in header.cells]


def _read_rows(source: Source, header: Row, body: Sequence[Row], problems: list[Problem]) -> Iterator[DecisionRow]:
    """Yield the valid rows of one table, and add a problem for each invalid row."""
    fields = _fields(header)
    for name in SINGLE:
        if fields.count(name) > 1:
            source.refuse(f"There are two columns for the {name}. Put each reviewer on separate rows.", header.line)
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
        location = str(source.path), row.line
        entry = DecisionRow(
            *location, item_id, decision, note, reviewer, fingerprint, time or UNDATED, seen, is_withdrawal
        )
        if spelling not in SPELLINGS:
            problems.append(
                entry.problem(f"The decision is {quoted(word)}. Write one of: {', '.join(DECISION_WORDS)}.")
            )
        elif time is None:
            problems.append(entry.problem(f"The time is {quoted(when)}. Write it as 2026-03-31 or 2026-03-31T14:05Z."))
        elif len(entry.note) > limits.TEXT_CHARACTERS:
            problems.append(entry.problem(f"The note is past the limit of {limits.TEXT_CHARACTERS:,} characters."))
        elif len(entry.reviewer) > limits.NAME_CHARACTERS:
            problems.append(entry.problem(f"The name is past the limit of {limits.NAME_CHARACTERS} characters."))
        else:
            yield entry


def _time(cell: str) -> datetime | None:
    """Return the time in a cell, or None if it cannot be read.

    A time without a zone is in UTC. An empty cell gives `UNDATED`.
    """
    if not TIME.fullmatch(cell.upper()):
        return None if cell else UNDATED
    try:
        time = datetime.fromisoformat(cell.upper())
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _printable(cell: str) -> str:
    """Return a cell with ordinary line breaks and no control characters.

    Text that is pasted from Word or a PDF often has other line breaks, and characters that no font can show.
    """
    return CONTROL.sub("", LINE_BREAK.sub("\n", cell)).strip()


def _cell(name: str, fields: Sequence[str | None], texts: Sequence[str]) -> str:
    """Return the text that one row has for the field `name`, such as "note", or "" if it has none.

    `fields` says what each column holds, and `texts` has the row's cells. Several columns of notes or of flags are
    joined by line breaks. For any other field, the first column is used.
    """
    found = [text for field, text in zip(fields, texts, strict=True) if field == name]
    return "\n".join(filter(None, found if name in JOINED else found[:1]))


def _with_reviewer(decisions: Sequence[DecisionRow], unnamed: str) -> list[DecisionRow]:
    """Return the rows that have a decision, a note or a withdrawal, each with a reviewer's name.

    If the table names exactly one reviewer, that name applies to every row. Otherwise a row without a reviewer gets the
    name in `unnamed`.
    """
    names = {fold(entry.reviewer): entry.reviewer for entry in decisions if entry.reviewer}
    usual = names.popitem()[1] if len(names) == 1 else unnamed
    filled = [entry for entry in decisions if entry.decision or entry.note or entry.is_withdrawal]
    return [entry._replace(reviewer=entry.reviewer or usual) for entry in filled]

"""What check finds in banks: mistakes, flags, bad formulas and reviewers' decisions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import icc_report
from icc_report.cli.inputs import Subject
from icc_report.core.decisions import current_words
from icc_report.support.errors import BankError, IccReportError, PluginError, Problem
from icc_report.support.questions import QuestionError

if TYPE_CHECKING:
    from icc_report.core.items import Item
    from icc_report.core.plugins.registry import Registry
    from icc_report.core.results import Analysis

LEVELS = ("error", "review", "decision", "warning", "note", "accepted")
TALLY = {"accept": "accepted", "revise": "to revise", "reject": "rejected", "disputed": "disputed", "none": "undecided"}
DECISION_CODES = ("rejected", "revise", "disputed", "undecided", "stale")
BAD_FORMULA = "bad-formula"  # a warning, which fails a gate only if it is named
FIRST_SUSPECTS = 10
FORMULA_END = re.compile(r"\S\$")  # a bank without this has no formula, and need not load the typesetter


class Finding(NamedTuple):
    file: str
    line: int | None
    item: str | None
    code: str
    level: str  # one of LEVELS
    message: str
    severity: float = 0
    is_of_a_draft: bool = False

    def text(self) -> str:
        about = f"item {self.item}: " if self.item else ""
        level = "" if self.level == "error" else f" [{self.level}]"
        return " ".join(f"{self.file}:{self.line or 1}: {self.code} {about}{self.message}{level}".splitlines())

    def annotation(self, fails: bool) -> str:
        kind = "error" if fails else "warning" if self.level in ("review", "decision", "warning") else "notice"
        file, code = (
            _escape(text).replace(":", "%3A").replace(",", "%2C") for text in (Path(self.file).as_posix(), self.code)
        )
        about = f"item {self.item}: " if self.item else ""
        return f"::{kind} file={file},line={self.line or 1},title={code}::{_escape(about + self.message)}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _finding(bank: str, item: "Item", code: str, level: str, message: str, severity: float = 0) -> Finding:
    """Return a finding at the item's file and line. An item that was calibrated just now has no line in any file."""
    file = str(item.part) if item.part and item.line else bank
    return Finding(file, item.line, item.id, code, level, message, severity, item.is_draft)


def tally(outcomes: Mapping[str, int]) -> str:
    """Return the line that counts the items with each outcome."""
    counts = (f"{outcomes[outcome]:,} {words}" for outcome, words in TALLY.items())
    return f"Decisions: {', '.join(counts)}."


def overview(analysis: "Analysis") -> list[str]:
    """Return the counts by kind and the first suspects as lines of text, if the test is long."""
    if not analysis.is_weighed:
        return []
    from icc_report.documents.report.suspects import counts_by_kind, suspects_of, suspects_table
    from icc_report.formats.plain_text import table_text

    with analysis.speaking():
        first = suspects_of(analysis)[:FIRST_SUSPECTS]
        tables = [counts_by_kind(analysis), suspects_table(first) if first else None]
        texts = [table_text(table) for table in tables if table]
    return ["", "\n\n".join(texts), ""] if texts else []


def _flags(file: str, analysis: "Analysis") -> Iterator[Finding]:
    for result in analysis.all_flagged if analysis.is_weighed else analysis.everything:
        for flag in result.flags:
            level, more = (flag.level, flag.advice) if flag.accepted is None else ("accepted", flag.accepted)
            message = f"{flag.text} {more}".strip()
            yield _finding(file, result.item, flag.code, level, message, flag.severity)


def _bad_formulas(file: str, analysis: "Analysis") -> Iterator[Finding]:
    items = [result.item for result in analysis.everything]
    texts = [(item, text) for item in items for text in (item.stem, *item.options.values()) if FORMULA_END.search(text)]
    if not texts:
        return
    from icc_report.formats.html.prose import formulas_in
    from icc_report.formats.maths.latex import complaint
    from icc_report.formats.maths.typeset import failures

    found = {(item.id, latex): item for item, text in texts for latex in formulas_in(text, analysis.markdown)}
    failed = failures(latex for _, latex in found)
    for (_, latex), item in found.items():
        if latex in failed:
            yield _finding(file, item, BAD_FORMULA, "warning", complaint(latex))


def _not_accepted(file: str, analysis: "Analysis") -> Iterator[Finding]:
    """Names and notes are left out, as more people read a log than a report."""
    for result in analysis.everything:
        words = current_words(result.decisions)
        found = {}
        if "reject" in words:
            found["rejected"] = "A reviewer rejects it."
        if "revise" in words:
            found["revise"] = "A reviewer wants it revised."
        if result.outcome == "disputed":
            found["disputed"] = "Its reviewers disagree."
        if any(each.has_lapsed for each in result.decisions):
            found["stale"] = "It has changed since a reviewer decided on it, so that decision does not count."
        if result.outcome in ("none", "disputed"):
            found["undecided"] = "A new flag has reopened it." if result.is_reopened else "It has no agreed decision."
        for code, message in found.items():
            yield _finding(file, result.item, code, "decision", message)


@dataclass
class Examination:
    """The findings in any number of banks."""

    registry: "Registry"
    subject: Subject
    language: str | None
    decisions: tuple[Path, ...] = ()
    has_responses: bool = False
    has_compared_groups: bool = False
    item_count: int = 0
    findings: list[Finding] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    overviews: list[str] = field(default_factory=list)
    questions: QuestionError | None = None

    @property
    def has_errors(self) -> bool:
        return any(finding.level == "error" for finding in self.findings)

    def examine(self, path: Path) -> None:
        try:
            bank, responses = self.subject.load(path, self.registry)
            analysis = icc_report.analyze(bank, responses=responses, decisions=self.decisions, language=self.language)
        except PluginError:
            raise
        except IccReportError as error:
            self.add_error(path, error)
            return
        self.item_count += analysis.bank_size
        self.has_responses |= responses is not None
        self.has_compared_groups |= any(result.observed and result.observed.dif for result in analysis.items)
        self.findings += _flags(str(path), analysis)
        self.overviews += overview(analysis)
        self.findings += _bad_formulas(str(path), analysis)
        if self.decisions:
            self.outcomes += analysis.outcomes
            self.findings += _not_accepted(str(path), analysis)

    def add_error(self, path: Path, error: IccReportError) -> None:
        if isinstance(error, QuestionError):
            self.questions = error
        if isinstance(error, BankError):
            problems = error.problems
        else:
            problems = [Problem(str(path), None, None, str(error).removeprefix(f"{path}: "))]
        for file, line, item, message in problems:
            self.findings.append(Finding(file, line, item, "error", "error", message))

"""Collect what `check` reports: mistakes, flags, formulas that cannot be typeset, and reviewers' decisions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import icc_report
from icc_report.cli.inputs import InputOptions
from icc_report.core.decisions import current_decision_words
from icc_report.support.errors import BankError, IccReportError, PluginError, Problem
from icc_report.support.questions import QuestionError

if TYPE_CHECKING:
    from icc_report.core.items import Item
    from icc_report.core.plugins.registry import Registry
    from icc_report.core.results import Analysis

LEVELS = ("error", "review", "decision", "warning", "note", "accepted")
OUTCOME_WORDS = {
    "accept": "accepted",
    "revise": "to revise",
    "reject": "rejected",
    "disputed": "disputed",
    "none": "undecided",
}
DECISION_CODES = ("rejected", "revise", "disputed", "undecided", "stale")
BAD_FORMULA = "bad-formula"  # a warning, which makes check fail only if --fail-on names it
FIRST_SUSPECTS = 10
FORMULA_END = re.compile(r"\S\$")  # a bank without this has no formula, so the typesetter is not loaded


class CheckFinding(NamedTuple):
    """One thing that `check` found, with the file and line where it is."""

    file: str
    line: int | None
    item: str | None
    code: str
    level: str  # one of LEVELS
    message: str
    severity: float = 0
    is_draft: bool = False

    def text(self) -> str:
        """Return the finding as one line of text."""
        about = f"item {self.item}: " if self.item else ""
        level = "" if self.level == "error" else f" [{self.level}]"
        return " ".join(f"{self.file}:{self.line or 1}: {self.code} {about}{self.message}{level}".splitlines())

    def annotation(self, fails: bool) -> str:
        """Return the finding as a GitHub Actions annotation. `fails` says whether it makes the check fail."""
        if fails:
            kind = "error"
        elif self.level in ("review", "decision", "warning"):
            kind = "warning"
        else:
            kind = "notice"
        file, code = _escape_property(Path(self.file).as_posix()), _escape_property(self.code)
        about = f"item {self.item}: " if self.item else ""
        return f"::{kind} file={file},line={self.line or 1},title={code}::{_escape(about + self.message)}"


def _escape(text: str) -> str:
    """Escape the characters that are special in the message of a GitHub annotation."""
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    """Escape an annotation's file name or title, in which colons and commas are special too."""
    return _escape(text).replace(":", "%3A").replace(",", "%2C")


def _finding(bank: str, item: "Item", code: str, level: str, message: str, severity: float = 0) -> CheckFinding:
    """Return a finding at the item's file and line. An item that was calibrated just now has no line in any file."""
    file = str(item.part) if item.part and item.line else bank
    return CheckFinding(file, item.line, item.id, code, level, message, severity, item.is_draft)


def decision_counts(outcomes: Mapping[str, int]) -> str:
    """Return a line that says how many items are accepted, to revise, rejected, disputed and undecided."""
    counts = (f"{outcomes[outcome]:,} {words}" for outcome, words in OUTCOME_WORDS.items())
    return f"Decisions: {', '.join(counts)}."


def overview_lines(analysis: "Analysis") -> list[str]:
    """Return lines of text with the number of findings of each kind, and the items most likely to have a wrong key.

    The list is empty unless `analysis.has_fault_probabilities`, which needs responses to a long test.
    """
    if not analysis.has_fault_probabilities:
        return []
    from icc_report.documents.report.suspects import counts_by_kind, suspects_of, suspects_table
    from icc_report.formats.plain_text import table_text

    with analysis.use_language():
        first = suspects_of(analysis)[:FIRST_SUSPECTS]
        tables = [counts_by_kind(analysis), suspects_table(first) if first else None]
        texts = [table_text(table) for table in tables if table]
    return ["", "\n\n".join(texts), ""] if texts else []


def _flags(file: str, analysis: "Analysis") -> Iterator[CheckFinding]:
    """Yield a finding for each flag on each item."""
    for result in analysis.all_flagged if analysis.has_fault_probabilities else analysis.everything:
        for flag in result.flags:
            level, more = (flag.level, flag.advice) if flag.accepted is None else ("accepted", flag.accepted)
            message = f"{flag.text} {more}".strip()
            yield _finding(file, result.item, flag.code, level, message, flag.severity)


def _bad_formulas(file: str, analysis: "Analysis") -> Iterator[CheckFinding]:
    """Yield a warning for each formula in a stem or an option that cannot be typeset."""
    items = [result.item for result in analysis.everything]
    texts = [(item, text) for item in items for text in item.texts if FORMULA_END.search(text)]
    if not texts:
        return
    from icc_report.formats.html.prose import formulas_in
    from icc_report.formats.maths.latex import failure_message
    from icc_report.formats.maths.typeset import failures

    found = {(item.id, latex): item for item, text in texts for latex in formulas_in(text, analysis.markdown)}
    failed = failures(latex for _, latex in found)
    for (_, latex), item in found.items():
        if latex in failed:
            yield _finding(file, item, BAD_FORMULA, "warning", failure_message(latex))


def _decision_findings(file: str, analysis: "Analysis") -> Iterator[CheckFinding]:
    """Yield findings for the items that are rejected, to be revised, disputed or undecided, or have a stale decision.

    Reviewers' names and notes are left out, because more people read a log than a report.
    """
    for result in analysis.everything:
        words = current_decision_words(result.decisions)
        found = {}
        if "reject" in words:
            found["rejected"] = "A reviewer has rejected this item."
        if "revise" in words:
            found["revise"] = "A reviewer asks for this item to be revised."
        if result.outcome == "disputed":
            found["disputed"] = "The reviewers disagree about this item."
        if any(each.is_stale_decision for each in result.decisions):
            found["stale"] = "It has changed since a reviewer decided on it, so that decision does not count."
        if result.outcome in ("none", "disputed"):
            found["undecided"] = "A new flag has reopened it." if result.is_reopened else "It has no agreed decision."
        for code, message in found.items():
            yield _finding(file, result.item, code, "decision", message)


@dataclass
class BankChecker:
    """Checks any number of banks, one at a time, and collects the findings."""

    registry: "Registry"
    inputs: InputOptions
    language: str | None
    decisions: tuple[Path, ...] = ()
    has_responses: bool = False
    has_compared_groups: bool = False
    item_count: int = 0
    findings: list[CheckFinding] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    overviews: list[str] = field(default_factory=list)
    questions: QuestionError | None = None

    @property
    def has_errors(self) -> bool:
        return any(finding.level == "error" for finding in self.findings)

    def check(self, path: Path) -> None:
        """Analyse the bank or the answers at `path`, and add the findings. A mistake in the file becomes a finding."""
        try:
            bank, responses = self.inputs.load(path, self.registry)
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
        self.overviews += overview_lines(analysis)
        self.findings += _bad_formulas(str(path), analysis)
        if self.decisions:
            self.outcomes += analysis.outcomes
            self.findings += _decision_findings(str(path), analysis)

    def add_error(self, path: Path, error: IccReportError) -> None:
        """Add a finding for each problem in the error. Keep a QuestionError, so that the user can be asked later."""
        if isinstance(error, QuestionError):
            self.questions = error
        if isinstance(error, BankError):
            problems = error.problems
        else:
            problems = [Problem(str(path), None, None, str(error).removeprefix(f"{path}: "))]
        for file, line, item, message in problems:
            self.findings.append(CheckFinding(file, line, item, "error", "error", message))

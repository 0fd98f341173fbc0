"""The commands that validate: check, a gate for CI, and schema, for editors."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH, counted
from icc_report.cli.subject import Subject
from icc_report.support.errors import BankError, IccReportError, PluginError, Problem, QuestionError, suggest

if TYPE_CHECKING:
    from icc_report.core.registry import Registry
    from icc_report.core.results import Analysis

LEVELS = ("error", "review", "warning", "note", "accepted")
BAD_FORMULA = "bad-formula"  # a warning, which fails a gate only if it is named
FORMULA_END = re.compile(r"\S\$")  # a bank without this has no formula, and need not load the typesetter


class Finding(NamedTuple):
    file: str
    line: int | None
    item: str | None
    code: str
    level: str  # one of LEVELS
    message: str
    severity: float = 0

    def text(self) -> str:
        about = f"item {self.item}: " if self.item else ""
        level = "" if self.level == "error" else f" [{self.level}]"
        return " ".join(f"{self.file}:{self.line or 1}: {self.code} {about}{self.message}{level}".splitlines())

    def annotation(self, fails: bool) -> str:
        kind = "error" if fails else "warning" if self.level in ("review", "warning") else "notice"
        file, code = (
            _escape(text).replace(":", "%3A").replace(",", "%2C") for text in (Path(self.file).as_posix(), self.code)
        )
        about = f"item {self.item}: " if self.item else ""
        return f"::{kind} file={file},line={self.line or 1},title={code}::{_escape(about + self.message)}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _bad_formulas(file: str, analysis: "Analysis") -> Iterator[Finding]:
    items = [result.item for result in analysis.everything]
    texts = [(item, text) for item in items for text in (item.stem, *item.options.values()) if FORMULA_END.search(text)]
    if not texts:
        return
    from icc_report.formats.maths import complaint, failures
    from icc_report.formats.prose import formulas_in

    found = {(item.id, latex): item for item, text in texts for latex in formulas_in(text, analysis.markdown)}
    failed = failures(latex for _, latex in found)
    for (_, latex), item in found.items():
        if latex in failed:
            yield Finding(file, item.line, item.id, BAD_FORMULA, "warning", complaint(latex))


@dataclass
class Examination:
    """The findings in any number of banks."""

    registry: "Registry"
    subject: Subject
    language: str | None
    has_responses: bool = False
    has_compared_groups: bool = False
    item_count: int = 0
    findings: list[Finding] = field(default_factory=list)
    questions: QuestionError | None = None

    def examine(self, path: Path) -> None:
        try:
            bank, responses = self.subject.load(path, self.registry)
            analysis = icc_report.analyze(bank, responses=responses, language=self.language)
        except PluginError:
            raise
        except IccReportError as error:
            self.add_error(path, error)
            return
        self.item_count += analysis.bank_size
        self.has_responses |= responses is not None
        self.has_compared_groups |= any(result.evidence and result.evidence.dif for result in analysis.items)
        for result in analysis.everything:
            for flag in result.flags:
                level, more = (flag.level, flag.advice) if flag.accepted is None else ("accepted", flag.accepted)
                message = f"{flag.text} {more}".strip()
                self.findings.append(
                    Finding(str(path), result.item.line, result.item.id, flag.code, level, message, flag.severity)
                )
        self.findings += _bad_formulas(str(path), analysis)

    def add_error(self, path: Path, error: IccReportError) -> None:
        if isinstance(error, QuestionError):
            self.questions = error
        alone = Problem(str(path), None, None, str(error).removeprefix(f"{path}: "))
        for file, line, item, message in error.problems if isinstance(error, BankError) else [alone]:
            self.findings.append(Finding(file, line, item, "error", "error", message))


class Gate:
    """What --fail-on names."""

    def __init__(self, given: Iterable[str], examination: Examination) -> None:
        self.names = {name.strip().casefold() for names in given for name in names.split(",")}
        registry = examination.registry
        known = ["review", "note", BAD_FORMULA, *registry.flags, *(finding.code for finding in examination.findings)]
        if unknown := sorted(self.names - {name.casefold() for name in known}):
            message = f"there is no flag '{unknown[0]}'. {suggest(unknown[0], known)}"
            raise click.BadParameter(message, param_hint="--fail-on")
        idle = sorted(self.names & {code.casefold() for code in registry.response_flags})
        has_errors = any(finding.level == "error" for finding in examination.findings)
        if idle and not (examination.has_responses or has_errors):
            message = f"only responses can raise '{idle[0]}', so this gate could never fail. Pass --responses FILE."
            raise click.BadParameter(message, param_hint="--fail-on")
        is_ours = registry.owner(registry.interpreters["dif"]).is_built_in
        if "dif" in self.names and is_ours and not (examination.has_compared_groups or has_errors):
            message = "no groups were compared, so this gate could never fail. Pass a --group with two large enough."
            raise click.BadParameter(message, param_hint="--fail-on")
        if "note" in self.names:
            self.names.add("review")

    def fails(self, finding: Finding) -> bool:
        if finding.level in ("error", "accepted"):
            return finding.level == "error"
        return finding.level in self.names or finding.code.casefold() in self.names


def _listing(findings: list[Finding], gate: Gate, style: str) -> str:
    if style == "json":
        entries = [{**finding._asdict(), "fails": gate.fails(finding)} for finding in findings]
        for entry in entries:
            del entry["severity"]
        return json.dumps(entries, ensure_ascii=False, indent=1)
    if style == "text":
        return "\n".join(finding.text() for finding in findings)
    # GitHub shows only ten annotations of each kind.
    worst_first = sorted(findings, key=lambda finding: (LEVELS.index(finding.level), -finding.severity))
    return "\n".join(finding.annotation(gate.fails(finding)) for finding in worst_first)


@click.command()
@click.argument("banks", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--fail-on", multiple=True, metavar="review|note|FLAG", help="Exit with 1 on such a flag; note includes review."
)
@click.option(
    "--format", "style", type=click.Choice(["text", "github", "json"]), default="text", help="How to print findings."
)
@options.language
@options.subject
@options.plugins
@click.pass_context
def check(
    context: click.Context,
    banks: tuple[Path, ...],
    fail_on: tuple[str, ...],
    style: str,
    language: str | None,
    subject: Subject,
    plugins: tuple[str, ...],
) -> None:
    """List the mistakes and flags in banks, or in files of responses, without writing a report."""
    examination = Examination(icc_report.Registry(plugins), subject, language)
    for path in banks:
        examination.examine(path)
    findings, gate = examination.findings, Gate(fail_on, examination)
    if listing := _listing(findings, gate, style):
        click.echo(listing)
    errors = sum(finding.level == "error" for finding in findings)
    review = len({(finding.file, finding.item) for finding in findings if finding.level == "review"})
    notes = sum(finding.level == "note" for finding in findings)
    checked = f"{counted(examination.item_count, 'item')} in {counted(len(banks), 'bank')}"
    totals = [counted(errors, "error"), f"{review:,} to review", counted(notes, "note")]
    if warnings := sum(finding.level == "warning" for finding in findings):
        totals.append(counted(warnings, "warning"))
    click.echo(f"{checked}: {', '.join(totals)}.", err=True)
    if examination.questions:
        options.offer_answers(examination.questions)
    context.exit(2 if errors else int(any(map(gate.fails, findings))))


@click.command()
@options.plugins
def schema(plugins: tuple[str, ...]) -> None:
    """Print a JSON Schema of the bank, with the loaded models, for completion in editors."""
    click.echo(json.dumps(icc_report.json_schema(plugins), indent=1))

"""The commands that validate: check, a gate for CI, and schema, for editors."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH, counted
from icc_report.errors import BankError, IccReportError, PluginError, Problem, suggest

if TYPE_CHECKING:
    from icc_report.registry import Registry


class Finding(NamedTuple):
    file: str
    line: int | None
    item: str | None
    code: str
    level: str  # error, review, note or accepted
    message: str

    def text(self) -> str:
        about = f"item {self.item}: " if self.item else ""
        level = "" if self.level == "error" else f" [{self.level}]"
        return " ".join(f"{self.file}:{self.line or 1}: {self.code} {about}{self.message}{level}".splitlines())

    def annotation(self, fails: bool) -> str:
        kind = "error" if fails else "warning" if self.level == "review" else "notice"
        file, code = (
            _escape(text).replace(":", "%3A").replace(",", "%2C") for text in (Path(self.file).as_posix(), self.code)
        )
        about = f"item {self.item}: " if self.item else ""
        return f"::{kind} file={file},line={self.line or 1},title={code}::{_escape(about + self.message)}"


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _examine(
    path: Path, reading: "icc_report.ImportOptions", registry: "Registry", language: str | None
) -> tuple[int, list[Finding]]:
    try:
        bank = icc_report.load_bank(path, reading, plugins=registry)
    except PluginError:
        raise
    except IccReportError as error:
        alone = Problem(str(path), None, None, str(error).removeprefix(f"{path}: "))
        problems = error.problems if isinstance(error, BankError) else [alone]
        return 0, [Finding(file, line, item, "error", "error", message) for file, line, item, message in problems]
    findings = []
    for result in icc_report.analyze(bank, language=language).items:
        for flag in result.flags:
            level, more = (flag.level, flag.advice) if flag.accepted is None else ("accepted", flag.accepted)
            findings.append(
                Finding(str(path), result.item.line, result.item.id, flag.code, level, f"{flag.text} {more}".strip())
            )
    return len(bank.items), findings


@click.command()
@click.argument("banks", type=PATH, nargs=-1, required=True, metavar="BANK...")
@click.option(
    "--fail-on", multiple=True, metavar="review|note|FLAG", help="Exit with 1 on such a flag; note includes review."
)
@click.option(
    "--format", "style", type=click.Choice(["text", "github", "json"]), default="text", help="How to print findings."
)
@options.language
@options.importing
@options.plugins
@click.pass_context
def check(
    context: click.Context,
    banks: tuple[Path, ...],
    fail_on: tuple[str, ...],
    style: str,
    language: str | None,
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """List the mistakes and flags in banks, without writing a report."""
    registry = icc_report.Registry(plugins)
    examined = [_examine(path, reading, registry, language) for path in banks]
    findings = [finding for _, found in examined for finding in found]
    gates = {gate.strip().casefold() for given in fail_on for gate in given.split(",")}
    known = ["review", "note", *registry.flags, *(finding.code for finding in findings)]
    for gate in sorted(gates - set(map(str.casefold, known))):
        raise click.BadParameter(f"there is no flag '{gate}'. {suggest(gate, known)}", param_hint="--fail-on")
    levels = {"error", *(gates & {"review", "note"}), *(["review"] if "note" in gates else [])}

    def fails(finding: Finding) -> bool:
        return finding.level in levels or (finding.code.casefold() in gates and finding.level != "accepted")

    if style == "json":
        click.echo(
            json.dumps(
                [finding._asdict() | {"fails": fails(finding)} for finding in findings], ensure_ascii=False, indent=1
            )
        )
    elif findings:
        click.echo(
            "\n".join(
                finding.annotation(fails(finding)) if style == "github" else finding.text() for finding in findings
            )
        )
    errors = sum(finding.level == "error" for finding in findings)
    review = len({(finding.file, finding.item) for finding in findings if finding.level == "review"})
    notes = sum(finding.level == "note" for finding in findings)
    checked = f"{counted(sum(count for count, _ in examined), 'item')} in {counted(len(banks), 'bank')}"
    click.echo(f"{checked}: {counted(errors, 'error')}, {review:,} to review, {counted(notes, 'note')}.", err=True)
    context.exit(2 if errors else int(any(map(fails, findings))))


@click.command()
@options.plugins
def schema(plugins: tuple[str, ...]) -> None:
    """Print a JSON Schema of the bank, with the loaded models, for completion in editors."""
    click.echo(json.dumps(icc_report.json_schema(plugins), indent=1))

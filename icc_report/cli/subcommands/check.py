"""The check command, which lists mistakes and flags, and the schema command, which helps editors to find mistakes."""

import json
import os
import sys
from collections import Counter
from glob import glob
from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.findings import LEVELS, BankChecker, CheckFinding, decision_counts
from icc_report.cli.gate import Gate
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import InputOptions
from icc_report.cli.options import PATH, counted
from icc_report.cli.questions import can_ask


def _expand_patterns(context: click.Context, argument: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Return the files that patterns such as banks/*.yaml match. Except on Windows, the shell has done this already."""
    if sys.platform != "win32":
        return paths
    files = []
    for path in paths:
        matches = [] if path.exists() else sorted(glob(str(path), recursive=True))
        files += [Path(match) for match in matches] or [path]
    return tuple(files)


def _banks_among(paths: tuple[Path, ...], only_banks: bool) -> list[Path]:
    """Return the banks to check, each once.

    A file that a bank includes is replaced by that bank, because an included file cannot be checked alone.
    """
    from icc_report.bank.parts import banks_of, looks_like_a_bank

    found: dict[Path, Path] = {}
    for path, banks in banks_of(paths).items():
        own = [path] if not only_banks or looks_like_a_bank(path) else []
        for bank in banks or own:
            found.setdefault(Path(os.path.realpath(bank)), bank)
    return list(found.values())


def _listing(findings: list[CheckFinding], gate: Gate, style: str) -> str:
    """Return the findings as text, as JSON or as GitHub annotations."""
    if style == "json":
        entries = [{**finding._asdict(), "fails": gate.fails(finding)} for finding in findings]
        for entry in entries:
            del entry["severity"], entry["is_draft"]
        return json.dumps(entries, ensure_ascii=False, indent=1)
    if style == "text":
        return "\n".join(finding.text() for finding in findings)
    # GitHub shows only ten annotations of each kind, so the worst come first.
    worst_first = sorted(findings, key=lambda finding: (LEVELS.index(finding.level), -finding.severity))
    return "\n".join(finding.annotation(gate.fails(finding)) for finding in worst_first)


def _totals(findings: list[CheckFinding]) -> str:
    """Return the numbers of errors, items to review, notes and warnings, as part of a sentence."""
    levels = Counter(finding.level for finding in findings)
    to_review = {(finding.file, finding.item) for finding in findings if finding.level == "review"}
    totals = [counted(levels["error"], "error"), f"{len(to_review):,} to review", counted(levels["note"], "note")]
    if levels["warning"]:
        totals.append(counted(levels["warning"], "warning"))
    return ", ".join(totals)


@click.command(cls=GroupedCommand)
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...", callback=_expand_patterns)
@click.option(
    "--fail-on",
    multiple=True,
    metavar="review|note|FLAG",
    help="Exit with status 1 if an item has the flag with this code, such as high-guessing. Give review to fail on "
    "every flag that needs review, or note to fail on notes as well. With --decisions, you can also give rejected, "
    "revise, disputed, undecided or stale. May be repeated.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "github", "json"]),
    default="text",
    help="Print the findings as text, as GitHub annotations or as JSON. The default is text.",
)
@click.option(
    "--only-banks",
    is_flag=True,
    help="Skip YAML files that are neither a bank nor part of one. Use this in a pre-commit hook.",
)
@options.decisions
@options.language
@options.inputs
@options.plugins
@click.pass_context
def check(
    context: click.Context,
    files: tuple[Path, ...],
    only_banks: bool,
    fail_on: tuple[str, ...],
    style: str,
    decisions: tuple[Path, ...],
    language: str | None,
    inputs: InputOptions,
    plugins: tuple[str, ...],
) -> None:
    """List the mistakes and flags in banks, or in files of answers, without writing a report.

    The exit status is 2 if a file has a mistake, 1 if --fail-on names something that was found, and otherwise 0.
    """
    banks = _banks_among(files, only_banks)
    if not banks:
        return
    if decisions and len(banks) > 1:
        raise click.UsageError("--decisions applies to one bank. Check each bank separately, with its own decisions.")
    checker = BankChecker(icc_report.Registry(plugins), inputs, language, decisions)
    for path in banks:
        checker.check(path)
    if len(banks) == 1 and checker.questions and can_ask(checker.questions):
        raise checker.questions
    gate = Gate(fail_on, checker)
    findings = [finding for finding in checker.findings if gate.is_worth_listing(finding)]
    if listing := _listing(findings, gate, style):
        click.echo(listing)
    for line in checker.overviews:
        click.echo(line, err=True)
    checked = f"{counted(checker.item_count, 'item')} in {counted(len(banks), 'bank')}"
    click.echo(f"{checked}: {_totals(findings)}.", err=True)
    if checker.outcomes:
        click.echo(decision_counts(checker.outcomes), err=True)
    if checker.has_errors:
        context.exit(2)
    if any(map(gate.fails, findings)):
        context.exit(1)


@click.command(cls=GroupedCommand)
@options.plugins
def schema(plugins: tuple[str, ...]) -> None:
    """Print a JSON Schema of the bank format, with which an editor can complete and check a bank.

    The schema includes the models of any plugins that are loaded.
    """
    click.echo(json.dumps(icc_report.json_schema(plugins), indent=1))

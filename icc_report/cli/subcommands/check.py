"""The commands that validate: check, a gate for CI, and schema, for editors."""

import json
import os
import sys
from collections import Counter
from glob import glob
from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.findings import LEVELS, Examination, Finding, tally
from icc_report.cli.gate import Gate
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import Subject
from icc_report.cli.options import PATH, counted
from icc_report.cli.questions import can_be_chosen


def _expand_patterns(context: click.Context, argument: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Return the files that patterns such as banks/*.yaml match. Other systems' shells have done this already."""
    if sys.platform != "win32":
        return paths
    files = []
    for path in paths:
        matches = [] if path.exists() else sorted(glob(str(path), recursive=True))
        files += [Path(match) for match in matches] or [path]
    return tuple(files)


def _banks_among(paths: tuple[Path, ...], only_banks: bool) -> list[Path]:
    """Return each file once, with a part's banks in its place, since a part can be judged only in its bank."""
    from icc_report.bank.parts import banks_of, looks_like_a_bank

    found: dict[Path, Path] = {}
    for path, banks in banks_of(paths).items():
        own = [path] if not only_banks or looks_like_a_bank(path) else []
        for bank in banks or own:
            found.setdefault(Path(os.path.realpath(bank)), bank)
    return list(found.values())


def _listing(findings: list[Finding], gate: Gate, style: str) -> str:
    if style == "json":
        entries = [{**finding._asdict(), "fails": gate.fails(finding)} for finding in findings]
        for entry in entries:
            del entry["severity"], entry["is_of_a_draft"]
        return json.dumps(entries, ensure_ascii=False, indent=1)
    if style == "text":
        return "\n".join(finding.text() for finding in findings)
    # GitHub shows only ten annotations of each kind.
    worst_first = sorted(findings, key=lambda finding: (LEVELS.index(finding.level), -finding.severity))
    return "\n".join(finding.annotation(gate.fails(finding)) for finding in worst_first)


def _totals(findings: list[Finding]) -> str:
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
    help="Exit with status 1 if an item has this flag, any flag for review (review), or any flag or note "
    "(note). With --decisions, you can also name rejected, revise, disputed, undecided or stale. May be "
    "repeated.",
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
@options.subject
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
    subject: Subject,
    plugins: tuple[str, ...],
) -> None:
    """List the mistakes and flags in banks, or in files of answers, without writing a report.

    The exit status is 2 if a file has a mistake, 1 if --fail-on names something that was found, and otherwise 0.
    """
    banks = _banks_among(files, only_banks)
    if not banks:
        return
    if decisions and len(banks) > 1:
        raise click.UsageError("--decisions are on one bank. Check each bank with its own.")
    examination = Examination(icc_report.Registry(plugins), subject, language, decisions)
    for path in banks:
        examination.examine(path)
    if len(banks) == 1 and examination.questions and can_be_chosen(examination.questions):
        raise examination.questions
    gate = Gate(fail_on, examination)
    findings = [finding for finding in examination.findings if gate.is_worth_listing(finding)]
    if listing := _listing(findings, gate, style):
        click.echo(listing)
    for line in examination.overviews:
        click.echo(line, err=True)
    checked = f"{counted(examination.item_count, 'item')} in {counted(len(banks), 'bank')}"
    click.echo(f"{checked}: {_totals(findings)}.", err=True)
    if examination.outcomes:
        click.echo(tally(examination.outcomes), err=True)
    if examination.has_errors:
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

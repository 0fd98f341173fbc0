"""The curve command: one item, worked out as in a textbook."""

from collections.abc import Mapping
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import PATH
from icc_report.support.errors import BankError, IccReportError

if TYPE_CHECKING:
    from icc_report.core.hooks import Parameter
    from icc_report.core.results import Analysis

DEFAULTS = {"a": 1, "c": 0}  # as the help promises, even for a model that is named
TEXT_WIDTH = 88


@click.command(cls=GroupedCommand)
@click.option("-a", metavar="NUMBER", help="Discrimination.  [default: 1]")
@click.option("-b", metavar="NUMBER", help="Difficulty.")
@click.option("-c", metavar="NUMBER", help="Guessing, the lower asymptote.  [default: 0]")
@click.option("-u", metavar="NUMBER", help="The upper asymptote.")
@click.option("--thresholds", metavar="LIST", help="A graded item's thresholds, such as -1,0.5.")
@click.option("--steps", metavar="LIST", help="A partial-credit item's steps, such as -0.8,0.4.")
@click.option(
    "-p", "--parameter", "others", multiple=True, metavar="NAME=VALUE", help="A parameter of a plugin's model."
)
@click.option("--model", help="The model. The default follows from the parameters given.")
@click.option("--D", "-D", "constant", default="1", metavar="NUMBER", help="The scaling constant.  [default: 1]")
@click.option("-o", "--output", type=PATH, help="Also draw the curve: .png, .svg or .pdf.")
@options.force
@options.language
@options.plugins
def curve(
    others: tuple[str, ...],
    model: str | None,
    constant: str,
    output: Path | None,
    force: bool,
    language: str | None,
    plugins: tuple[str, ...],
    **given: str | None,
) -> None:
    """Print one item's curve at θ = -3..3, and what it means.

    For example: icc-report curve -b -1 -a 1.7
    """
    registry = icc_report.Registry(plugins)
    typed = {name: text for name, text in given.items() if text is not None}
    for other in others:
        name, _, text = other.partition("=")
        if name.strip() in typed:
            raise click.UsageError(f"The parameter {name.strip()} is given twice. Give it once.")
        typed[name.strip()] = text
    if not typed:
        raise click.UsageError("Give at least a difficulty, as in: icc-report curve -b -1 -a 1.7")
    item = _parameters(typed, registry.model(model).free if model else {})
    try:
        bank = icc_report.make_bank({"D": constant, "items": [{"id": "ICC", "model": model, **item}]}, plugins=registry)
    except BankError as error:
        raise IccReportError(" ".join(problem.message for problem in error.problems)) from error
    analysis = icc_report.analyze(bank, language=language)
    if output:
        icc_report.write_figure(analysis, output, "ICC", force=force)
    _print(analysis)
    if output:
        click.echo(f"Wrote {output}.", err=True)


def _parameters(typed: Mapping[str, str], declared: Mapping[str, "Parameter"]) -> dict[str, Any]:
    """As a bank would give them. They stay text, for its reader to check."""
    parameters: dict[str, Any] = {}
    for name, value in DEFAULTS.items():
        if name in declared and declared[name].default is None:
            parameters[name] = value
    for name, text in typed.items():
        is_list = name in ("thresholds", "steps") or (name in declared and declared[name].per)
        parameters[name] = text.strip("[] ").replace(",", " ").split() if is_list else text
    return parameters


def _print(analysis: "Analysis") -> None:
    from icc_report.documents.working import working
    from icc_report.support.language import MINUS, sentences

    (result,) = analysis.items
    listed = []
    for name, value in {**result.item.parameters, "D": result.scale.D}.items():
        listed.append(f"{name} = {list(value)}" if isinstance(value, tuple) else f"{name} = {value:g}")
    click.echo(f"{result.item.model}: {', '.join(listed)}\n")
    _print_table(working(result, analysis.registry))
    for verdict in result.verdicts.values():
        title = f"{verdict.title} {verdict.printed}".rstrip().replace(MINUS, "-")
        _print_paragraph(f"{title}: {verdict.word}", verdict.text)
    for flag in result.flags:
        _print_paragraph(f"{flag.code} [{flag.level}]", sentences([flag.text, flag.advice]))


def _print_table(columns: Mapping[str, list[str]]) -> None:
    aligned = []
    for name, cells in columns.items():
        column = [name, *cells]
        width = max(len(cell) for cell in column)
        aligned.append([cell.rjust(width) for cell in column])
    for row in zip(*aligned, strict=True):
        click.echo("   ".join(row))


def _print_paragraph(heading: str, text: str) -> None:
    click.echo(f"\n{click.style(heading, bold=True)}\n{fill(text, TEXT_WIDTH)}")

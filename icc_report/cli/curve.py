"""The curve command: one item, worked out as in a textbook."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH
from icc_report.support.errors import BankError, IccReportError

if TYPE_CHECKING:
    from icc_report.core.results import Analysis


@click.command()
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
@options.force_output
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
    typed |= {name.strip(): text for name, _, text in (other.partition("=") for other in others)}
    if not typed:
        raise click.UsageError("Give at least a difficulty, as in: icc-report curve -b -1 -a 1.7")
    declared = registry.model(model).free if model else {}
    lists = {"thresholds", "steps", *(name for name, parameter in declared.items() if parameter.per)}
    item: dict[str, Any] = {
        name: value for name, value in (("a", 1), ("c", 0)) if name in declared and declared[name].default is None
    }
    item |= {
        name: text.strip("[] ").replace(",", " ").split() if name in lists else text for name, text in typed.items()
    }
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


def _print(analysis: "Analysis") -> None:
    from textwrap import fill

    from icc_report.documents.working import working
    from icc_report.support.language import sentences

    (result,) = analysis.items
    parameters = {**result.item.parameters, "D": result.scale.D}
    listed = (
        f"{name} = {list(value) if isinstance(value, tuple) else format(value, 'g')}"
        for name, value in parameters.items()
    )
    click.echo(f"{result.item.model}: {', '.join(listed)}\n")
    columns = [[name, *cells] for name, cells in working(result, analysis.registry).items()]
    for row in zip(*([cell.rjust(max(map(len, column))) for cell in column] for column in columns), strict=True):
        click.echo("   ".join(row))
    for verdict in result.verdicts.values():
        number = "" if verdict.number is None else f" {verdict.number:z.2f}"
        click.echo(
            "\n" + click.style(f"{verdict.title}{number}: {verdict.word}", bold=True) + "\n" + fill(verdict.text, 88)
        )
    for flag in result.flags:
        click.echo(
            "\n"
            + click.style(f"{flag.code} [{flag.level}]", bold=True)
            + "\n"
            + fill(sentences([flag.text, flag.advice]), 88)
        )

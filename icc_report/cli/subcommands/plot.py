"""The command that draws a figure."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import Subject
from icc_report.cli.options import PATH


@click.command(cls=GroupedCommand)
@click.argument("file", type=PATH)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("-o", "--output", type=PATH, required=True, help="The figure to write: .png, .svg or .pdf.")
@click.option(
    "--show",
    metavar="CHART",
    is_flag=False,
    flag_value="",
    help="The chart to draw, such as test-information or fit. With no name, it lists them.",
)
@click.option("--size", metavar="WIDTH[xHEIGHT]", help="The figure's size in mm, cm or in, such as 85mm or 17x12cm.")
@click.option("--dpi", type=int, metavar="N", help="A PNG's pixels per inch.  [default: 200]")
@options.force
@options.language
@options.where
@options.subject
@options.plugins
def plot(
    file: Path,
    ids: tuple[str, ...],
    output: Path,
    show: str | None,
    size: str | None,
    dpi: int | None,
    force: bool,
    language: str | None,
    where: dict[str, list[str]],
    subject: Subject,
    plugins: tuple[str, ...],
) -> None:
    """Draw one chart of the report, from a bank or from responses.

    With neither an ID nor --show, it draws the scale's charts.
    """
    bank, responses = subject.load(file, icc_report.Registry(plugins))
    analysis = icc_report.analyze(bank, responses=responses, language=language, where=where)
    icc_report.write_figure(analysis, output, ids, show=show and show.lower(), size=size, dpi=dpi, force=force)
    click.echo(f"Wrote {output}.", err=True)

"""The command that draws a figure."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import PATH


@click.command(cls=GroupedCommand)
@click.argument("bank", type=PATH)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("-o", "--output", type=PATH, required=True, help="The figure to write: .png, .svg or .pdf.")
@click.option(
    "--show",
    type=click.Choice(["curves", "categories", "information"], case_sensitive=False),
    help="What to draw of each item; with no ID, of all that --where keeps.",
)
@click.option("--size", metavar="WIDTH[xHEIGHT]", help="The figure's size in mm, cm or in, such as 85mm or 17x12cm.")
@click.option("--dpi", type=int, metavar="N", help="A PNG's pixels per inch.  [default: 200]")
@options.force
@options.language
@options.where
@options.importing
@options.plugins
def plot(
    bank: Path,
    ids: tuple[str, ...],
    output: Path,
    show: str | None,
    size: str | None,
    dpi: int | None,
    force: bool,
    language: str | None,
    where: dict[str, list[str]],
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """Draw items' curves, categories or information, or the scale's charts.

    With neither an ID nor --show, it draws the scale's charts.
    """
    analysis = icc_report.analyze(icc_report.load_bank(bank, reading, plugins=plugins), language=language, where=where)
    icc_report.write_figure(analysis, output, ids, show=show, size=size, dpi=dpi, force=force)
    click.echo(f"Wrote {output}.", err=True)

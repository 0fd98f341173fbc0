"""The plot command: a figure for a paper or a slide."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH


@click.command()
@click.argument("bank", type=PATH)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("-o", "--output", type=PATH, required=True, help="The figure to write: .png, .svg or .pdf.")
@options.force_output
@options.language
@options.where
@options.importing
@options.plugins
def plot(
    bank: Path,
    ids: tuple[str, ...],
    output: Path,
    force: bool,
    language: str | None,
    where: dict[str, list[str]],
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """Draw the curves of chosen items or, with no ID, the scale's charts."""
    analysis = icc_report.analyze(icc_report.load_bank(bank, reading, plugins=plugins), language=language, where=where)
    icc_report.write_figure(analysis, output, ids, force=force)
    click.echo(f"Wrote {output}.", err=True)

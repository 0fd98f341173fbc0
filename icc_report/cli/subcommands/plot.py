"""The plot command, which draws one chart as a figure."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import InputOptions
from icc_report.cli.options import PATH


@click.command(cls=GroupedCommand)
@click.argument("file", type=PATH)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("-o", "--output", type=PATH, required=True, help="Write the figure to this .png, .svg or .pdf file.")
@click.option(
    "--show",
    metavar="CHART",
    is_flag=False,
    flag_value="",
    help="Name the chart to draw, such as test-information or fit. Give --show without a name to list the charts.",
)
@click.option(
    "--size",
    metavar="WIDTH[xHEIGHT]",
    help="Set the figure's width and height in mm, cm or in, such as 17x12cm. If you give only a width, such as 85mm, "
    "the height follows from it.",
)
@click.option("--dpi", type=int, metavar="N", help="Set the pixels per inch of a PNG. The default is 200.")
@options.force
@options.language
@options.where
@options.inputs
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
    inputs: InputOptions,
    plugins: tuple[str, ...],
) -> None:
    """Draw one chart of the report as a figure, from a bank or from answers.

    Give IDs to draw only those items. With neither an ID nor --show, it draws the charts of the whole scale.
    """
    bank, responses = inputs.load(file, icc_report.Registry(plugins))
    analysis = icc_report.analyze(bank, responses=responses, language=language, where=where)
    icc_report.write_figure(analysis, output, ids, show=show and show.lower(), size=size, dpi=dpi, force=force)
    click.echo(f"Wrote {output}.", err=True)

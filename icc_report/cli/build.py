"""The commands that write files: init, build and plot."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH, counted
from icc_report.errors import IccReportError


@click.command()
@click.argument("file", type=PATH, default="sample_items.yaml")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def init(file: Path, force: bool) -> None:
    """Write the sample bank, a first lesson in the format."""
    from importlib.resources import files

    from icc_report.files import write_files

    if file.exists() and not force:
        raise IccReportError(f"{file} already exists. Choose another name, or pass --force to replace it.")
    write_files({file: (files("icc_report.templates") / "sample_items.yaml").read_bytes()})
    click.echo(f"Wrote {file}. Next: icc-report build {file}", err=True)


@click.command()
@click.argument("bank", type=PATH)
@click.option("-o", "--output", "outputs", type=PATH, multiple=True, help="A file to write; may be repeated.")
@options.language
@options.where
@click.option("--redact", is_flag=True, help="Leave out stems, options, keys, images and meta.")
@click.option(
    "--paper", type=click.Choice(["A4", "Letter"], case_sensitive=False), default="A4", help="The PDF's page size."
)
@click.option("--templates", type=PATH, metavar="DIR", help="A folder of templates and styles that override ours.")
@options.plugins
def build(
    bank: Path,
    outputs: tuple[Path, ...],
    language: str | None,
    where: dict[str, list[str]],
    redact: bool,
    paper: str,
    templates: Path | None,
    plugins: tuple[str, ...],
) -> None:
    """Write the report of a bank.

    The format follows each output's suffix: .html, .pdf, .json, .csv or .xlsx. The default is BANK's name with .html.
    """
    loaded = icc_report.load_bank(bank, plugins=plugins)
    analysis = icc_report.analyze(loaded, language=language, where=where, redact=redact)
    outputs = outputs or (bank.with_suffix(".html"),)
    icc_report.write_report(analysis, *outputs, templates=templates, paper=paper)
    review = sum(result.needs_review for result in analysis.items)
    click.echo(
        f"Wrote {', '.join(map(str, outputs))}: {counted(len(analysis.items), 'item')}, {review:,} to review.", err=True
    )


@click.command()
@click.argument("bank", type=PATH)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("-o", "--output", type=PATH, required=True, help="The figure to write: .png, .svg or .pdf.")
@options.language
@options.where
@options.plugins
def plot(
    bank: Path,
    ids: tuple[str, ...],
    output: Path,
    language: str | None,
    where: dict[str, list[str]],
    plugins: tuple[str, ...],
) -> None:
    """Draw the curves of chosen items or, with no ID, the scale's charts."""
    analysis = icc_report.analyze(icc_report.load_bank(bank, plugins=plugins), language=language, where=where)
    icc_report.write_figure(analysis, output, ids)
    click.echo(f"Wrote {output}.", err=True)

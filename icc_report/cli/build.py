"""The commands that write files: init, build and plot."""

from pathlib import Path
from typing import Any

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH, counted


@click.command()
@click.argument("file", type=PATH, default="sample_items.yaml")
@options.force
def init(file: Path, force: bool) -> None:
    """Write the sample bank, a first lesson in the format."""
    from importlib.resources import files

    from icc_report.files import refuse_replacing, write_files

    refuse_replacing(file, force)
    write_files({file: (files("icc_report.templates") / "sample_items.yaml").read_bytes()})
    click.echo(f"Wrote {file}. Next: icc-report build {file}", err=True)


@click.command()
@click.argument("bank", type=PATH)
@click.option("-o", "--output", "outputs", type=PATH, multiple=True, help="A file to write; may be repeated.")
@options.language
@options.where
@click.option("--redact", is_flag=True, help="Leave out stems, options, keys, images, meta and option statistics.")
@options.look
@click.option("--responses", type=PATH, metavar="FILE", help="A table of responses to hold the curves against.")
@click.option("--responses-sheet", metavar="NAME", help="Its sheet, if it has several.")
@options.scoring
@click.option("--watch", is_flag=True, help="Build again whenever the bank, its images or the templates change.")
@options.importing
@options.plugins
def build(
    bank: Path,
    outputs: tuple[Path, ...],
    language: str | None,
    where: dict[str, list[str]],
    redact: bool,
    paper: str,
    templates: Path | None,
    watch: bool,
    responses: Path | None,
    responses_sheet: str | None,
    scoring: dict[str, Any],
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """Write the report of a bank.

    Each output's suffix gives its format: .html, .pdf, .json, .md, .csv or .xlsx. The default is BANK.html.
    """
    outputs = outputs or (options.beside(bank, ".html"),)
    if (scoring or responses_sheet) and not responses:
        raise click.UsageError("--key, --cells and the like describe a table of responses. Pass --responses FILE.")
    source = responses and icc_report.Responses(responses, **scoring, sheet=responses_sheet, encoding=reading.encoding)

    def once() -> tuple[Path, ...]:
        loaded = icc_report.load_bank(bank, reading, plugins=plugins)
        analysis = icc_report.analyze(loaded, responses=source, language=language, where=where, redact=redact)
        icc_report.write_report(analysis, *outputs, templates=templates, paper=paper)
        items, review = counted(len(analysis.items), "item"), sum(result.needs_review for result in analysis.items)
        click.echo(f"Wrote {', '.join(map(str, outputs))}: {items}, {review:,} to review.", err=True)
        return analysis.inputs

    if watch:
        from icc_report.cli import watch as watcher

        code = (Path(plugin) for plugin in plugins if plugin.endswith(".py"))
        watcher.watch(once, [bank, *code, *(source.files if source else ())], templates)
    else:
        once()


@click.command()
@click.argument("bank", type=PATH)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("-o", "--output", type=PATH, required=True, help="The figure to write: .png, .svg or .pdf.")
@options.language
@options.where
@options.importing
@options.plugins
def plot(
    bank: Path,
    ids: tuple[str, ...],
    output: Path,
    language: str | None,
    where: dict[str, list[str]],
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """Draw the curves of chosen items or, with no ID, the scale's charts."""
    analysis = icc_report.analyze(icc_report.load_bank(bank, reading, plugins=plugins), language=language, where=where)
    icc_report.write_figure(analysis, output, ids)
    click.echo(f"Wrote {output}.", err=True)

"""The commands that write files: init, build and plot."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH, command_line, counted


@click.command()
@click.argument("file", type=PATH, default="sample_items.yaml")
@options.force
def init(file: Path, force: bool) -> None:
    """Write the sample bank, a first lesson in the format."""
    from importlib.resources import files

    from icc_report.support.drafts import write_files
    from icc_report.support.files import refuse_replacing

    refuse_replacing(file, force)
    write_files({file: (files("icc_report.templates") / "sample_items.yaml").read_bytes()})
    click.echo(f"Wrote {file}. Next: {command_line('build', file)}", err=True)


@click.command()
@click.argument("bank", type=PATH)
@click.option("-o", "--output", "outputs", type=PATH, multiple=True, help="A file to write; may be repeated.")
@options.language
@options.where
@click.option("--redact", is_flag=True, help="Leave out stems, options, keys, images, meta and option statistics.")
@options.look
@options.force_output
@click.option("--watch", is_flag=True, help="Build again whenever the bank, its images or the templates change.")
@options.importing
@options.evidence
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
    force: bool,
    responses: "icc_report.Responses | None",
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """Write the report of a bank.

    Each output's suffix gives its format: .html, .pdf, .json, .md, .csv or .xlsx. The default is BANK.html.
    """
    outputs = outputs or (options.beside(bank, ".html"),)

    def once() -> tuple[Path, ...]:
        loaded = icc_report.load_bank(bank, reading, plugins=plugins)
        analysis = icc_report.analyze(loaded, responses=responses, language=language, where=where, redact=redact)
        icc_report.write_report(analysis, *outputs, templates=templates, paper=paper, force=force)
        items = counted(len(analysis.items), "item")
        click.echo(f"Wrote {', '.join(map(str, outputs))}: {items}, {analysis.to_review:,} to review.", err=True)
        return analysis.inputs

    if watch:
        from icc_report.cli import watch as watcher

        code = (Path(plugin) for plugin in plugins if plugin.endswith(".py"))
        watcher.watch(once, [bank, *code, *(responses.files if responses else ())], templates)
    else:
        once()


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

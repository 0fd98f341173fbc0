"""The compare command, which lists what changed between two versions of a bank."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import PATH


@click.command(cls=GroupedCommand)
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    help="Write the comparison to this file, in the format of its suffix, instead of printing it. May be repeated.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown"]),
    default="text",
    help="Print the comparison as text or as Markdown. The default is text.",
)
@options.force
@options.language
@options.appearance
@options.importing
@options.plugins
def compare(
    old: Path,
    new: Path,
    outputs: tuple[Path, ...],
    style: str,
    force: bool,
    language: str | None,
    paper: str,
    templates: Path | None,
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """List the differences between two versions of a bank.

    Changes that affect people's scores come first, and then the items whose curves moved.
    """
    from icc_report.documents.comparison.document import comparison_document
    from icc_report.formats.plain_text import body_text

    old_bank, new_bank = options.load_pair((old, new), reading, icc_report.Registry(plugins))
    language = language or new_bank.language
    comparison = icc_report.compare(
        icc_report.analyze(old_bank, language=language), icc_report.analyze(new_bank, language=language)
    )
    if outputs:
        icc_report.write_comparison(comparison, *outputs, templates=templates, paper=paper, force=force)
        click.echo(f"Wrote {', '.join(map(str, outputs))}.", err=True)
        return
    with comparison.new.use_language():
        document = comparison_document(comparison)
        if style == "text":
            click.echo(body_text(document), nl=False)
        else:
            from icc_report.formats.markdown.pages import render_markdown

            click.echo(render_markdown(document, icc_report.WriteOptions(templates=templates)), nl=False)

"""The link command, which puts a new calibration on the scale of an old one."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import PATH

METHODS = click.Choice(["stocking-lord", "haebara", "mean-mean", "mean-sigma"], case_sensitive=False)


@click.command(cls=GroupedCommand)
@click.argument("new", type=PATH)
@click.option("--to", "old", type=PATH, required=True, metavar="OLD", help="Put NEW on the scale of this bank.")
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    help="Write the linked bank to this file if its name ends in .yaml. With another suffix, such as .html, write a "
    "report on the linking. May be repeated.",
)
@click.option(
    "--method",
    type=METHODS,
    default="stocking-lord",
    help="Choose how the linking constants are calculated. The default is stocking-lord.",
)
@click.option(
    "--exclude", multiple=True, metavar="ID", help="Do not use this item of NEW as an anchor. May be repeated."
)
@options.force
@options.language
@options.appearance
@options.importing
@options.plugins
def link(
    new: Path,
    old: Path,
    outputs: tuple[Path, ...],
    method: str,
    exclude: tuple[str, ...],
    force: bool,
    language: str | None,
    paper: str,
    templates: Path | None,
    reading: "icc_report.ImportOptions",
    plugins: tuple[str, ...],
) -> None:
    """Put the bank NEW on the scale of the bank OLD, using the items that they share.

    Without -o, the result is only printed.
    """
    from icc_report.documents.linking.document import link_warnings, linking_document
    from icc_report.formats.plain_text import body_text

    new_bank, old_bank = options.load_pair((new, old), reading, icc_report.Registry(plugins))
    linking = icc_report.link(new_bank, old_bank, method, exclude)
    if not outputs:
        with linking.use_language(language) as chosen_language:
            click.echo(body_text(linking_document(linking, chosen_language)), nl=False)
        return
    icc_report.write_linking(linking, *outputs, language=language, templates=templates, paper=paper, force=force)
    for note, scale in zip(linking.bank.notes, linking.scales, strict=True):
        click.echo("\n  ".join([note, *link_warnings(scale)]), err=True)
    click.echo(f"Wrote {', '.join(map(str, outputs))}.", err=True)

"""The import command: another program's parameters as a YAML bank."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.options import PATH, command_line, counted


@click.command("import")
@click.argument("file", type=PATH)
@click.option("-o", "--output", type=PATH, help="The bank to write.  [default: FILE's name with .yaml]")
@options.force
@options.importing
@options.plugins
def import_bank(
    file: Path, output: Path | None, force: bool, reading: "icc_report.ImportOptions", plugins: tuple[str, ...]
) -> None:
    """Turn a table or a calibration program's output into a bank."""
    from icc_report.support.files import refuse_replacing

    output = output or options.beside(file, ".yaml")
    refuse_replacing(output, force)
    bank = icc_report.load_bank(file, reading, plugins=plugins)
    icc_report.write_bank(bank, output)
    click.echo(f"Wrote {output}: {counted(len(bank.items), 'item')}. Next: {command_line('build', output)}", err=True)

"""The import command, which saves another program's parameters as a YAML bank."""

from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import PATH, command_line, counted
from icc_report.support.errors import BankError


@click.command("import", cls=GroupedCommand)
@click.argument("file", type=PATH)
@click.option("-o", "--output", type=PATH, help="Write the bank to this file. The default is FILE's name with .yaml.")
@options.force
@options.importing
@options.plugins
def import_bank(
    file: Path, output: Path | None, force: bool, reading: "icc_report.ImportOptions", plugins: tuple[str, ...]
) -> None:
    """Turn a table of parameters, or the output of a calibration program, into a YAML bank."""
    from icc_report.responses.recognize import holds_responses
    from icc_report.support.saving.overwrite_guard import check_outputs

    output = output or options.default_output(file, ".yaml")
    check_outputs([output], [file], force=force)
    registry = icc_report.Registry(plugins)
    try:
        bank = icc_report.load_bank(file, reading, plugins=registry)
    except BankError:
        source = icc_report.ResponseSource(icc_report.Responses(file, sheet=reading.sheet, encoding=reading.encoding))
        if holds_responses(source, registry):
            options.log.warning(
                "%s seems to hold answers. To estimate a bank from them, run: %s", file, command_line("calibrate", file)
            )
        raise
    icc_report.write_bank(bank, output, force=force)
    click.echo(f"Wrote {output}: {counted(len(bank.items), 'item')}. Next: {command_line('build', output)}", err=True)

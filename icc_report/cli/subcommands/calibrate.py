"""The calibrate command, which estimates a bank from people's answers."""

from pathlib import Path
from typing import Any

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import PATH, counted
from icc_report.support.errors import IccReportError
from icc_report.support.files import same_files


@click.command(cls=GroupedCommand)
@click.argument("responses", type=PATH)
@click.option(
    "-o", "--output", type=PATH, help="Write the bank to this file. The default is the name of RESPONSES with .yaml."
)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="Name the model to estimate: rasch, 2pl, 3pl, grm, gpcm, pcm or a plugin's. If you give several, "
    "each item takes the first that suits it. By default it is chosen from the answers.",
)
@click.option(
    "--anchor",
    type=PATH,
    metavar="OLD",
    help="Put the new items on the scale of this bank. Items that are in it keep their parameters.",
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="ID",
    help="Estimate this item again, although it is in the --anchor bank. May be repeated.",
)
@options.priors
@options.cut
@options.force
@options.scoring
@options.columns
@options.sheet
@options.encoding
@options.plugins
def calibrate(
    responses: Path,
    output: Path | None,
    models: tuple[str, ...],
    anchor: Path | None,
    exclude: tuple[str, ...],
    priors: bool,
    cut_scores: dict[str, str],
    force: bool,
    scoring: dict[str, Any],
    columns: dict[str, list[str]],
    sheet: str | None,
    encoding: str | None,
    plugins: tuple[str, ...],
) -> None:
    """Estimate the items' parameters from a table or export of answers, and save them as a bank.

    Without --model, each item gets a discrimination of its own. In a small sample, these are pulled towards each other
    to make them more stable.
    """
    from icc_report.support.saving.overwrite_guard import check_outputs

    output = output or options.default_output(responses, ".yaml")
    roles = {role: ",".join(names) for role, names in columns.items()}
    source = icc_report.Responses(
        responses, **scoring, cut_scores=cut_scores, columns=roles, sheet=sheet, encoding=encoding
    )
    old = _load_anchor(anchor, plugins) if anchor else None
    if old and same_files([output], (file for each in old.sittings for file in each.bank.files)):
        raise IccReportError(
            f"{output} is a sitting of {anchor}, and would be its own anchor. To make it again, delete it first."
        )
    check_outputs([output], [*source.files, *(old.files if old else ())], force=force)
    bank = icc_report.calibrate(source, models, priors=priors, anchor=old, exclude=exclude, plugins=plugins)
    icc_report.write_bank(bank, output, force=force)
    words = ["build", output, "--responses", responses]
    for role, lines in source.rows.items():  # the bank does not store the roles of rows
        words += ["--row", f"{role}={','.join(map(str, lines))}"]
    if bank.responses.get("reordered"):  # nor does it store the order of the items in each version
        words += [word for key in source.keys for word in ("--key", key)]
    if sheet:
        words += ["--responses-sheet", sheet]
    if encoding:
        words += ["--encoding", encoding]
    for plugin in plugins:
        words += ["--plugin", plugin]
    next_command = options.command_line(*words)
    click.echo(f"Wrote {output}: {counted(len(bank.everything), 'item')}. Next: {next_command}", err=True)


def _load_anchor(path: Path, plugins: tuple[str, ...]) -> "icc_report.Bank":
    """Load the bank that --anchor names.

    If that file is ambiguous, the error tells the user to run `import` on it first. This command's options describe
    only the answers, so they cannot say how to read the bank.
    """
    try:
        return icc_report.load_bank(path, plugins=plugins)
    except icc_report.QuestionError as error:
        command = options.command_line("import", path)
        raise icc_report.IccReportError(f"{path} can be read in several ways. Make a bank first: {command}") from error

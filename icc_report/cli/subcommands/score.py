"""The score command, which writes each person's scores."""

from dataclasses import replace
from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import InputOptions
from icc_report.cli.options import PATH


@click.command(cls=GroupedCommand)
@click.argument("file", type=PATH)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    help="Write the scores to this .csv, .xlsx or .sav file. The default is scores.csv. May be repeated.",
)
@click.option(
    "--method",
    type=click.Choice(["eap", "wle", "total"], case_sensitive=False),
    default="eap",
    help="Choose how ability (θ) is estimated: as the posterior mean (eap), by Warm's weighted likelihood "
    "(wle), or from the total, so that equal totals on a form get equal scores (total). The default is "
    "eap.",
)
@click.option(
    "--keep",
    metavar="COLUMN",
    multiple=True,
    help="Copy this column of the answers, such as a name or a class, into the scores. May be repeated.",
)
@click.option(
    "--wide",
    is_flag=True,
    help="Write one row for each person, with the scales side by side. By default each person has a row for "
    "each scale.",
)
@options.person
@options.force
@options.inputs
@options.plugins
def score(
    file: Path,
    outputs: tuple[Path, ...],
    method: str,
    keep: tuple[str, ...],
    wide: bool,
    person: str | None,
    force: bool,
    inputs: InputOptions,
    plugins: tuple[str, ...],
) -> None:
    """Write each person's total, ability (θ), reported score and level.

    FILE is either a bank, with the answers given by --responses, or the answers themselves, from which the parameters
    are then estimated first.
    """
    from icc_report.formats.data.person_scores import refuse_other_suffixes
    from icc_report.support.saving.overwrite_guard import check_outputs

    outputs = outputs or (Path("scores.csv"),)
    refuse_other_suffixes(outputs)
    check_outputs(outputs, [file, *inputs.files], force=force)
    if person:
        inputs = replace(inputs, scoring={**inputs.scoring, "person": person})
    bank, responses = inputs.load(file, icc_report.Registry(plugins), for_scores=True)
    if responses is None:
        raise click.UsageError(f"{file} holds parameters. Pass the answers to score as --responses FILE.")
    scores = icc_report.score(bank, responses, method, keep=keep, wide=wide)
    icc_report.write_scores(scores, *outputs, force=force)
    click.echo(f"Wrote {', '.join(map(str, outputs))}: {options.counted(len(scores), 'row')}.", err=True)
    click.echo("\n".join(f"  {line}" for line in scores.summary), err=True)

"""The score command: each person's scores."""

from dataclasses import replace
from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import Subject
from icc_report.cli.options import PATH


@click.command(cls=GroupedCommand)
@click.argument("file", type=PATH)
@click.option(
    "-o", "--output", "outputs", type=PATH, multiple=True, help="A .csv, .xlsx or .sav.  [default: scores.csv]"
)
@click.option(
    "--method",
    type=click.Choice(["eap", "wle", "total"], case_sensitive=False),
    default="eap",
    help="How θ is estimated.",
)
@click.option("--keep", metavar="COLUMN", multiple=True, help="A column of the file to carry along; may be repeated.")
@click.option("--wide", is_flag=True, help="One row for each person, with the scales side by side.")
@options.person
@options.force
@options.subject
@options.plugins
def score(
    file: Path,
    outputs: tuple[Path, ...],
    method: str,
    keep: tuple[str, ...],
    wide: bool,
    person: str | None,
    force: bool,
    subject: Subject,
    plugins: tuple[str, ...],
) -> None:
    """Write each person's total, θ, reported score and level.

    FILE is a bank, with --responses; or the responses themselves, which are then calibrated first.
    """
    from icc_report.formats.data.person_scores import refuse_other_suffixes
    from icc_report.support.saving.overwrite_guard import check_outputs

    outputs = outputs or (Path("scores.csv"),)
    refuse_other_suffixes(outputs)
    check_outputs(outputs, [file, *subject.files], force=force)
    if person:
        subject = replace(subject, scoring={**subject.scoring, "person": person})
    bank, responses = subject.load(file, icc_report.Registry(plugins), for_scores=True)
    if responses is None:
        raise click.UsageError(f"{file} holds parameters. Pass the answers to score as --responses FILE.")
    scores = icc_report.score(bank, responses, method, keep=keep, wide=wide)
    icc_report.write_scores(scores, *outputs, force=force)
    click.echo(f"Wrote {', '.join(map(str, outputs))}: {options.counted(len(scores), 'row')}.", err=True)
    click.echo("\n".join(f"  {line}" for line in scores.summary), err=True)

"""Ask the user, on a terminal, how a file should be read."""

import sys

import click

from icc_report.support.errors import IccReportError, Problem
from icc_report.support.questions import QuestionError


def is_a_terminal() -> bool:
    """Return whether a person can see a question and type an answer."""
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def can_ask(error: QuestionError) -> bool:
    """Return whether the user is at a terminal and the first question can be answered by adding options."""
    return is_a_terminal() and any(reading.options for reading in error.questions[0].readings)


def ask(error: QuestionError) -> tuple[str, ...]:
    """Ask the first question, and return the command-line options of the reading that the user chooses.

    The other questions are not asked yet, because they may depend on this answer.
    """
    question = error.questions[0]
    click.echo(Problem(error.file, question.line, None, str(question)), err=True)
    try:
        number: int = click.prompt("Type the number", type=click.IntRange(1, len(question.readings)), err=True)
    except click.Abort as abort:  # click's exit status would be 1, which means that a check found something
        click.echo(err=True)
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise IccReportError("The question has no answer. Run the command again.") from None
    reading = question.readings[number - 1]
    if not reading.options:
        click.echo(f"{reading.meaning} Then run the command again.", err=True)
    return reading.options

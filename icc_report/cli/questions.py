"""Asking a question about a file on a terminal."""

import sys

import click

from icc_report.support.errors import Problem
from icc_report.support.questions import QuestionError


def is_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def can_be_chosen(error: QuestionError) -> bool:
    """Return whether a person is there to choose, and the first question has a reading that options select."""
    return is_a_terminal() and any(reading.options for reading in error.questions[0].readings)


def choose(error: QuestionError) -> tuple[str, ...]:
    """Ask the first question, since the others may depend on it, and return the options of the chosen reading."""
    question = error.questions[0]
    click.echo(Problem(error.file, question.line, None, str(question)), err=True)
    number: int = click.prompt("Which is it?", type=click.IntRange(1, len(question.readings)), err=True)
    reading = question.readings[number - 1]
    if not reading.options:
        click.echo(f"{reading.meaning} Then run the command again.", err=True)
    return reading.options

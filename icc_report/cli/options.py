"""Options and messages that several commands share."""

import logging
import re
import shlex
import sys
import traceback
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

import icc_report
from icc_report.support.errors import BankError, IccReportError, QuestionError

PATH = click.Path(path_type=Path)
MOST_PROBLEMS = 200
ARGUMENTS = "icc_report.arguments"  # the key of the command line in click's context

log = logging.getLogger("icc_report")


def _set_debug(context: click.Context, option: click.Parameter, debug: bool) -> None:
    if debug:
        log.setLevel(logging.DEBUG)


def _by_field(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {option.metavar}, not '{pair}'.")
        values.setdefault(name.strip().casefold() if option.name == "where" else name.strip(), []).append(value)
    return values


def plugins(command: Callable[..., Any]) -> Callable[..., Any]:
    debug = click.option("--debug", is_flag=True, expose_value=False, callback=_set_debug, help="Show tracebacks.")
    plugin = click.option(
        "--plugin", "plugins", multiple=True, metavar="FILE.py|MODULE", help="Load a plugin; may be repeated."
    )
    return plugin(debug(command))


def look(command: Callable[..., Any]) -> Callable[..., Any]:
    sizes = click.Choice(["A4", "Letter"], case_sensitive=False)
    paper = click.option("--paper", type=sizes, default="A4", help="The PDF's page size.")
    templates = click.option("--templates", type=PATH, metavar="DIR", help="Templates and styles that override ours.")
    return paper(templates(command))


def importing(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options for a file that is not YAML. The command receives them as one ImportOptions, `reading`."""

    @click.option("--preset", metavar="NAME", help="The file's layout, if it is not recognised: see 'plugins list'.")
    @click.option("--D", "-D", "D", type=float, help="The scaling constant of the file's calibration.")
    @click.option("--model", metavar="NAME", help="The model of rows that name none: grm or gpcm for b1, b2….")
    @click.option("--step-sign", type=click.Choice(["minus", "plus"]), help="Whether steps are b - d or b + d.")
    @click.option(
        "--map", "columns", multiple=True, metavar="FIELD=COLUMN", callback=_by_field, help="A field's column."
    )
    @click.option("--rest-meta", is_flag=True, help="Take every column that is not recognised or mapped for meta.")
    @click.option("--zeros", type=click.Choice(["padding", "steps"]), help="What a step of exactly 0 is.")
    @sheet
    @encoding
    @wraps(command)
    def with_reading(*arguments: Any, **given: Any) -> Any:
        given["columns"] = {field: ",".join(names) for field, names in given["columns"].items()}
        reading = {field.name: given.pop(field.name) for field in fields(icc_report.ImportOptions)}
        return command(*arguments, reading=icc_report.ImportOptions(**reading), **given)

    return with_reading


def scoring(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options for a response table. The command receives them as `scoring`, keywords for Responses."""

    @click.option("--key", type=PATH, metavar="FILE", help="A table of id and key, or a bank.")
    @click.option("--cells", type=click.Choice(["scores", "options"]), help="What the responses are.")
    @click.option("--blank", type=click.Choice(["wrong", "missing"]), help="What a blank among options means.")
    @click.option("--missing", multiple=True, metavar="CODE", help="A response that means not administered.")
    @click.option("--lowest-score", "lowest", type=click.IntRange(0, 1), metavar="0|1", help="Where scores start.")
    @click.option("--ignore", multiple=True, metavar="COLUMN", help="A column of responses to leave out.")
    @wraps(command)
    def with_scoring(*arguments: Any, **given: Any) -> Any:
        chosen = {name: given.pop(name) for name in ("key", "cells", "blank", "missing", "lowest", "ignore")}
        return command(*arguments, scoring={k: v for k, v in chosen.items() if v not in (None, ())}, **given)

    return with_scoring


def evidence(command: Callable[..., Any]) -> Callable[..., Any]:
    """--responses and its options, as one Responses or None. It goes under `importing`, whose encoding it shares."""

    @click.option("--responses", type=PATH, metavar="FILE", help="A table of responses to hold the curves against.")
    @click.option("--responses-sheet", metavar="NAME", help="Its sheet, if it has several.")
    @scoring
    @wraps(command)
    def with_responses(
        *arguments: Any, responses: Path | None, responses_sheet: str | None, scoring: dict[str, Any], **given: Any
    ) -> Any:
        if responses is None:
            if scoring or responses_sheet:
                raise click.UsageError(
                    "--key, --cells and the like describe a table of responses. Pass --responses FILE."
                )
            return command(*arguments, responses=None, **given)
        source = icc_report.Responses(responses, **scoring, sheet=responses_sheet, encoding=given["reading"].encoding)
        return command(*arguments, responses=source, **given)

    return with_responses


sheet = click.option("--sheet", metavar="NAME", help="The spreadsheet's sheet to read.")
encoding = click.option("--encoding", metavar="NAME", help="The file's encoding, if it is guessed wrongly.")
force = click.option("--force", is_flag=True, help="Replace the file if it exists.")
force_output = click.option(
    "--force", is_flag=True, help="Replace files that icc-report did not write, or that were edited."
)
language = click.option(
    "--language", metavar="CODE", help="The language of the words: en or zh-CN. Overrides the bank's."
)
where = click.option(
    "--where",
    multiple=True,
    metavar="FIELD=VALUE",
    callback=_by_field,
    help="Keep the items with this id, model, scale, topic or meta value. Repeat a field to allow several values.",
)


def report_error(error: IccReportError) -> None:
    if log.isEnabledFor(logging.DEBUG):
        click.echo("".join(traceback.format_exception(error)), err=True)
    if not isinstance(error, BankError):
        click.echo(f"Error: {error}", err=True)
        return
    for problem in error.problems[:MOST_PROBLEMS]:
        click.echo(problem, err=True)
    if isinstance(error, QuestionError):
        offer_answers(error)
        return
    count = len(error.problems)
    shown = f"; the first {MOST_PROBLEMS} are above" if count > MOST_PROBLEMS else ""
    click.echo(f"Error: the bank has {counted(count, 'problem')}{shown}.", err=True)


def offer_answers(error: QuestionError) -> None:
    """End in the command that was run, with the likeliest answer to each question."""
    if not all(question.answer for question in error.questions):
        return
    words = click.get_current_context().meta[ARGUMENTS]
    end = words.index("--") if "--" in words else len(words)
    answers = [word for answer in dict.fromkeys(question.answer for question in error.questions) for word in answer]
    click.echo("This command gives the likeliest answers. Check each, and change any that is wrong:", err=True)
    click.echo(f"  {command_line(*words[:end], *answers, *words[end:])}", err=True)


def command_line(*words: object) -> str:
    """A command to paste. cmd.exe knows only double quotes."""
    command = ["icc-report", *map(str, words)]
    if sys.platform != "win32":
        return shlex.join(command)
    return " ".join(
        word if re.fullmatch(r"[\w.:=/\\-]+", word) else '"' + word.replace('"', '""') + '"' for word in command
    )


def beside(path: Path, suffix: str) -> Path:
    """The default output. Path.with_suffix would fail on a name such as '.'."""
    return path.parent / f"{path.stem}{suffix}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)

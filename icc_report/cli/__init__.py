"""The command line: thin commands over the public API, which each imports only when it runs."""

import gc
import logging
import os
import sys
from io import TextIOWrapper
from typing import Any

import click

from icc_report.cli.options import command_line, report_error
from icc_report.cli.questions import can_be_chosen, choose
from icc_report.cli.subcommands import (
    build,
    calibrate,
    check,
    compare,
    curve,
    importing,
    inspect,
    link,
    plot,
    plugins,
    score,
)
from icc_report.support import progress
from icc_report.support.errors import IccReportError
from icc_report.support.questions import QuestionError

ARGUMENTS = "icc_report.arguments"  # the key of the command line in click's context


class _Commands(click.Group):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        context.meta[ARGUMENTS] = list(arguments)
        return super().parse_args(context, arguments)

    def invoke(self, context: click.Context) -> Any:
        try:
            return self._invoke_asking(context)
        except IccReportError as error:
            report_error(error)
            context.exit(2)
        except MemoryError:
            report_error(IccReportError("There is not enough memory. Split the bank, or select items with --where."))
            context.exit(2)
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            context.exit(130)

    def _invoke_asking(self, context: click.Context) -> Any:
        """Run the command. On a terminal, let the user answer each question about the file, and run it again."""
        given = context.meta[ARGUMENTS]
        end = given.index("--") if "--" in given else len(given)
        answers: list[str] = []
        try:
            while True:
                try:
                    return super().invoke(context)
                except QuestionError as error:
                    if not can_be_chosen(error):
                        raise
                    chosen = choose(error)
                if not chosen:
                    context.exit(2)
                answers += chosen
                self.parse_args(context, [*given[:end], *answers, *given[end:]])
        finally:
            if answers:
                click.echo(f"The whole command, for next time: {command_line(*context.meta[ARGUMENTS])}", err=True)


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(("Warning: " if record.levelno >= logging.WARNING else "") + self.format(record), err=True)


@click.group(
    cls=_Commands,
    commands=[
        build.init,
        build.build,
        inspect.inspect,
        plot.plot,
        importing.import_bank,
        calibrate.calibrate,
        score.score,
        link.link,
        check.check,
        check.schema,
        compare.compare,
        curve.curve,
        plugins.plugins,
    ],
)
@click.version_option(package_name="icc-report", message="%(package)s %(version)s")
def commands() -> None:
    """Turn item response theory parameters, or an export of answers, into an item-analysis report.

    \b
    To try it:  icc-report init
                icc-report build sample_items.yaml
    """
    logger = logging.getLogger("icc_report")
    logger.handlers = [_ToStderr()]
    logger.setLevel(logging.INFO)
    logger.propagate = False  # a library may give the root logger a handler, which would print each message again


def main() -> None:
    # One BLAS thread starts faster, and sums in the same order on any number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes millions of objects and almost no garbage; looking for it often would take a third of the time.
    gc.set_threshold(500_000, 5, 5)
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows would have no θ
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    progress.show(sys.stderr.isatty())
    try:
        # On Windows, click would replace a pattern such as --items Q* by the names of files.
        commands(help_option_names=["-h", "--help"], windows_expand_args=False)
    except OSError as error:  # click.echo flushes, so a full disk shows here
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush it again as it exits
        report_error(IccReportError(f"{error.filename or 'The output'} cannot be written or read: {error.strerror}."))
        sys.exit(2)
    finally:
        gc.freeze()  # or the interpreter would go through them all once more as it exits

"""Building again whenever an input is saved."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import click
import watchfiles

from icc_report.cli.options import report_error
from icc_report.support.errors import IccReportError

PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}


def watch(build: Callable[[], Iterable[Path]], given: Collection[Path], templates: Path | None) -> None:
    """`build` returns the files that it read. Folders are watched, since editors save by replacing a file."""
    named = {path.resolve() for path in given}
    look = [templates.resolve()] if templates else []
    for folder in (folders := {*(path.parent for path in named), *look}):
        if not folder.is_dir():
            raise IccReportError(f"The folder {folder} was not found, so it cannot be watched.")
    read: set[Path] | None = None  # None after a failure, when any picture may be the one that was missing

    def matters(path: Path) -> bool:
        is_input = path in named or (path.suffix.lower() in PICTURES if read is None else path in read)
        is_look = path.suffix.lower() in {".j2", ".css", ".js", ".woff2", ".woff", ".ttf", ".otf", *PICTURES}
        return is_input or (is_look and any(map(path.is_relative_to, look)))

    events = watchfiles.watch(
        *folders, watch_filter=None, yield_on_timeout=True, rust_timeout=200, ignore_permission_denied=True
    )
    # The first build waits until the watcher is running, so that no save is missed.
    for turn, changes in enumerate(events):
        if not turn or any(matters(Path(path)) for _, path in changes):
            try:
                read = {path.resolve() for path in build()}
            except IccReportError as error:
                read = None
                report_error(error)
            click.echo("Watching for changes. Ctrl-C stops.", err=True)

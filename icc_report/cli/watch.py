"""Build the report again whenever an input file is saved."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import click
import watchfiles

from icc_report.bank.parts import parts_of
from icc_report.cli.options import report_error
from icc_report.support.errors import IccReportError
from icc_report.support.files import YAML_SUFFIXES

PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}
THEME_FILES = {".j2", ".css", ".js", ".woff2", ".woff", ".ttf", ".otf", *PICTURES}
FIRST_WAIT = 200  # milliseconds until the watcher first reports, even with no change


def watch(build: Callable[[], Iterable[Path]], given: Collection[Path], templates: Path | None) -> None:
    """Call `build` now, and again after each change to its files, until the user stops the program.

    `build` returns the files that it read. Whole folders are watched, because editors save by replacing a file.
    """
    named = {path.resolve() for path in given}
    theme_folder = templates.resolve() if templates else None
    folders = _folders(named, theme_folder)
    read: set[Path] | None = None  # None after a failure, when any picture or part may be the one that was missing

    def needs_rebuild(path: Path) -> bool:
        suffix = path.suffix.lower()
        if path in named:
            return True
        if theme_folder and suffix in THEME_FILES and path.is_relative_to(theme_folder):
            return True
        return suffix in (*PICTURES, *YAML_SUFFIXES) if read is None else path in read

    parts: set[Path] = set()
    events = watchfiles.watch(
        *folders, watch_filter=None, yield_on_timeout=True, rust_timeout=FIRST_WAIT, ignore_permission_denied=True
    )
    # The first build waits until the watcher is running, so that no save is missed.
    for turn, changes in enumerate(events):
        if turn == 0 or any(needs_rebuild(Path(path)) for _, path in changes) or (changes and _parts(named) != parts):
            parts = _parts(named)
            try:
                read = {path.resolve() for path in build()}
            except IccReportError as error:
                read = None
                report_error(error)
            click.echo("Watching for changes. Ctrl-C stops.", err=True)


def _folders(files: Iterable[Path], theme_folder: Path | None) -> set[Path]:
    """Return the folders to watch. Raise an error if one does not exist."""
    folders = {path.parent for path in files}
    if theme_folder:
        folders.add(theme_folder)
    for folder in folders:
        if not folder.is_dir():
            raise IccReportError(f"The folder {folder} was not found, so it cannot be watched.")
    return folders


def _parts(files: Iterable[Path]) -> set[Path]:
    """Return the files that these banks include or list as sittings. A pattern such as *.yaml may match new files."""
    return {path for found in map(parts_of, files) for path in (*found.files, *found.sittings)}

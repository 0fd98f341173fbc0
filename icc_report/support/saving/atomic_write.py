"""Changing a set of files so that either all of them change or none does.

Each new file is first written to a hidden temporary folder beside its target, with a backup of the old file. Then all
are moved to their targets, and the backups are restored if a move fails.

The process that made a temporary folder holds a lock on a file in it. So a later run can tell that a folder was left by
a killed process, and remove it.
"""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import IO, NamedTuple

from icc_report.support.errors import IccReportError

PREFIX = ".icc-report-drafts-"
LOCK = "lock"
OLD_TEMPORARY_FILE = re.compile(r"\.[0-9a-f]{16}\.tmp")  # the temporary files of version 0.1
OPENED_IN_EXCEL = (".xlsx", ".csv")


class FileChange(NamedTuple):
    """A file to write or to remove."""

    path: Path
    data: bytes | None  # None removes the file


class _Move(NamedTuple):
    """A prepared change: `new` is the temporary file to move to `target`, and `old` is the backup of `target`.

    `new` is None if the target is to be removed, and `old` is None if the target does not exist yet.
    """

    path: Path  # as the user named it
    target: Path
    new: Path | None
    old: Path | None


def apply(changes: Iterable[FileChange]) -> None:
    """Make all the changes in order, or none of them. A file that already has the right content is not touched."""
    with ExitStack() as undo, ExitStack() as folders:
        staging = _Staging(undo, folders)
        moves = [move for change in changes if (move := staging.prepare(change))]
        with ExitStack() as rollback:
            for move in moves:
                # Registered before the move, because Ctrl-C may come right after the move.
                rollback.callback(_ignoring_os_errors, _roll_back, move)
                with _reporting_write_errors(move.path):
                    if move.new:
                        os.replace(move.new, move.target)
                    else:
                        move.target.unlink(missing_ok=True)
            rollback.pop_all()
        undo.pop_all()


def remove_abandoned_files(folder: Path) -> None:
    """Remove the temporary files that killed runs left in a folder, because they may hold secret items."""
    for entry in folder.glob(".*"):
        if OLD_TEMPORARY_FILE.fullmatch(entry.name):
            _ignoring_os_errors(entry.unlink)
        elif entry.name.startswith(PREFIX) and not entry.is_symlink() and _is_abandoned(entry):
            _ignoring_os_errors(_remove, entry)


class _Staging:
    """The temporary folders and files of one call of `apply`."""

    def __init__(self, undo: ExitStack, folders: ExitStack) -> None:
        self.undo = undo
        self.folders = folders
        self.cleaned: set[Path] = set()
        self.temporary_folders: dict[Path, Path] = {}
        self.changed: set[Path] = set()
        self.count = 0

    def prepare(self, change: FileChange) -> _Move | None:
        """Write the temporary file and the backup for a change. Return None if nothing needs to change."""
        with _reporting_write_errors(change.path):
            target = Path(os.path.realpath(change.path))
            if target.parent not in self.cleaned:
                remove_abandoned_files(target.parent)
                self.cleaned.add(target.parent)
            exists = target.exists()
            if exists and not target.is_file():
                raise IccReportError(f"{change.path}: cannot be written: it is a folder or a device.")
            if target not in self.changed and _has_content(target, change.data):
                return None
            self.changed.add(target)
            new = old = None
            if change.data is not None:
                new = self.new_temporary_path(target)
                new.write_bytes(change.data)
            if exists:
                old = self.new_temporary_path(target)
                _back_up(target, old)
            if new and exists:
                shutil.copymode(target, new)
            return _Move(change.path, target, new, old)

    def new_temporary_path(self, target: Path) -> Path:
        """Return an unused path in the temporary folder beside `target`, creating folders as needed."""
        if target.parent not in self.temporary_folders:
            for folder in reversed(list(takewhile(lambda parent: not parent.exists(), target.parents))):
                folder.mkdir(exist_ok=True)
                self.undo.callback(_ignoring_os_errors, folder.rmdir)
            self.temporary_folders[target.parent] = self.folders.enter_context(_temporary_folder(target.parent))
        self.count += 1
        return self.temporary_folders[target.parent] / str(self.count)


def _has_content(target: Path, data: bytes | None) -> bool:
    """Return whether the file has exactly this content or, if `data` is None, does not exist."""
    if data is None:
        return not target.exists()
    return target.exists() and target.stat().st_size == len(data) and target.read_bytes() == data


def _back_up(target: Path, old: Path) -> None:
    try:
        os.link(target, old)
    except OSError:  # some file systems have no links
        shutil.copy2(target, old)


def _roll_back(move: _Move) -> None:
    """Restore the target of a move to its earlier state."""
    if move.new and move.new.exists():
        return  # it was never moved
    if move.old:
        os.replace(move.old, move.target)
    else:
        move.target.unlink()


@contextmanager
def _temporary_folder(parent: Path) -> Iterator[Path]:
    """Create a locked temporary folder in `parent`, and remove it at the end of the `with` block."""
    # mkdtemp is not used: on Windows, files moved out of its private folder would stay private.
    folder = parent / f"{PREFIX}{os.urandom(8).hex()}"
    folder.mkdir()
    try:
        with (folder / LOCK).open("wb") as lock:
            _take_lock(lock)
            lock.write(b"held")  # an empty lock file means that the folder is still being set up
            lock.flush()
            yield folder
    finally:
        _ignoring_os_errors(_remove, folder)


def _take_lock(file: IO[bytes]) -> bool:
    """Try to lock a file, and return False if another process holds the lock.

    The system releases a lock when its process ends, even if the process is killed.
    """
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)  # other errors: no locks on this disk
    return True


def _is_abandoned(folder: Path) -> bool:
    """Return whether a temporary folder was left by a process that has ended."""
    try:
        if not (folder / LOCK).stat().st_size:
            return False
        with (folder / LOCK).open("r+b") as lock:
            return _take_lock(lock)
    except OSError:
        return False


def _remove(folder: Path) -> None:
    """Remove a temporary folder.

    The lock file is removed last, so that a later run still recognises the folder if this process is killed midway.
    """
    for file in sorted(folder.iterdir(), key=lambda file: file.name == LOCK):
        file.unlink()
    folder.rmdir()


def write_error(path: Path, error: OSError) -> IccReportError:
    """Return the error to show when a file cannot be written, with advice if another program may have it open."""
    advice = ""
    if isinstance(error, PermissionError) and os.path.exists(path):
        program = "Excel" if path.suffix.lower() in OPENED_IN_EXCEL else "its viewer"
        advice = f" If it is open, close it in {program} and try again."
    return IccReportError(f"{path}: cannot be written: {error.strerror or error}.{advice}")


@contextmanager
def _reporting_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise write_error(path, error) from error


def _ignoring_os_errors(action: Callable[..., object], *arguments: object) -> None:
    with suppress(OSError):
        action(*arguments)

"""Changing a set of files so that a failure leaves the old set whole, and a kill leaves nothing for long.

New files wait in a hidden folder beside their places, with a link to each old one. The process that made the folder
holds a file in it open, so any later run can tell an abandoned folder from one that is in use.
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
LOOSE_DRAFT = re.compile(r"\.[0-9a-f]{16}\.tmp")  # as version 0.1 left them
OPENED_IN_EXCEL = (".xlsx", ".csv")


class Change(NamedTuple):
    path: Path
    data: bytes | None  # None removes the file


class _Move(NamedTuple):
    path: Path  # as the user named it
    target: Path
    new: Path | None
    old: Path | None


def apply(changes: Iterable[Change]) -> None:
    """Make the changes in order, or none of them. A file that already holds its data is left untouched."""
    with ExitStack() as undo, ExitStack() as folders:
        drafts = _Drafts(undo, folders)
        moves = [move for change in changes if (move := drafts.prepare(change))]
        with ExitStack() as take_back:
            for move in moves:
                take_back.callback(_quietly, _take_back, move)  # first, as Ctrl-C may come right after the move
                with _writing(move.path):
                    if move.new:
                        os.replace(move.new, move.target)
                    else:
                        move.target.unlink(missing_ok=True)
            take_back.pop_all()
        undo.pop_all()


def tidy(folder: Path) -> None:
    """Remove the drafts of runs that were killed. They may hold secret items."""
    for entry in folder.glob(".*"):
        if LOOSE_DRAFT.fullmatch(entry.name):
            _quietly(entry.unlink)
        elif entry.name.startswith(PREFIX) and not entry.is_symlink() and _is_abandoned(entry):
            _quietly(_remove, entry)


class _Drafts:
    def __init__(self, undo: ExitStack, folders: ExitStack) -> None:
        self.undo = undo
        self.folders = folders
        self.tidied: set[Path] = set()
        self.beside: dict[Path, Path] = {}
        self.changed: set[Path] = set()
        self.count = 0

    def prepare(self, change: Change) -> _Move | None:
        with _writing(change.path):
            target = Path(os.path.realpath(change.path))
            if target.parent not in self.tidied:
                tidy(target.parent)
                self.tidied.add(target.parent)
            exists = target.exists()
            if exists and not target.is_file():
                raise IccReportError(f"{change.path}: cannot be written: it is a folder or a device.")
            if target not in self.changed and _holds(target, change.data):
                return None
            self.changed.add(target)
            new = old = None
            if change.data is not None:
                new = self.name_beside(target)
                new.write_bytes(change.data)
            if exists:
                old = self.name_beside(target)
                _keep(target, old)
            if new and exists:
                shutil.copymode(target, new)
            return _Move(change.path, target, new, old)

    def name_beside(self, target: Path) -> Path:
        if target.parent not in self.beside:
            for folder in reversed(list(takewhile(lambda parent: not parent.exists(), target.parents))):
                folder.mkdir(exist_ok=True)
                self.undo.callback(_quietly, folder.rmdir)
            self.beside[target.parent] = self.folders.enter_context(_draft_folder(target.parent))
        self.count += 1
        return self.beside[target.parent] / str(self.count)


def _holds(target: Path, data: bytes | None) -> bool:
    if data is None:
        return not target.exists()
    return target.exists() and target.stat().st_size == len(data) and target.read_bytes() == data


def _keep(target: Path, old: Path) -> None:
    try:
        os.link(target, old)
    except OSError:  # some file systems have no links
        shutil.copy2(target, old)


def _take_back(move: _Move) -> None:
    if move.new and move.new.exists():
        return  # it was never moved
    if move.old:
        os.replace(move.old, move.target)
    else:
        move.target.unlink()


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    # Not mkdtemp: on Windows, files moved out of its private folder would stay private.
    folder = parent / f"{PREFIX}{os.urandom(8).hex()}"
    folder.mkdir()
    try:
        with (folder / LOCK).open("wb") as lock:
            _take_lock(lock)
            lock.write(b"held")  # until then, a free lock does not mean that the folder is abandoned
            lock.flush()
            yield folder
    finally:
        _quietly(_remove, folder)


def _take_lock(file: IO[bytes]) -> bool:
    """False if another process holds it. The system releases a lock when its process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)  # or the file system has no locks
    return True


def _is_abandoned(folder: Path) -> bool:
    try:
        if not (folder / LOCK).stat().st_size:
            return False
        with (folder / LOCK).open("r+b") as lock:
            return _take_lock(lock)
    except OSError:
        return False


def _remove(folder: Path) -> None:
    """The lock goes last, so that a kill in between leaves a folder that is still known as abandoned."""
    for file in sorted(folder.iterdir(), key=lambda file: file.name == LOCK):
        file.unlink()
    folder.rmdir()


def failure(path: Path, error: OSError) -> IccReportError:
    advice = ""
    if isinstance(error, PermissionError) and os.path.exists(path):
        program = "Excel" if path.suffix.lower() in OPENED_IN_EXCEL else "its viewer"
        advice = f" If it is open, close it in {program} and try again."
    return IccReportError(f"{path}: cannot be written: {error.strerror or error}.{advice}")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise failure(path, error) from error


def _quietly(action: Callable[..., object], *arguments: object) -> None:
    with suppress(OSError):
        action(*arguments)

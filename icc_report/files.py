"""Reading users' files, and writing ours so that a failure leaves the earlier ones whole."""

import logging
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from itertools import takewhile
from pathlib import Path

from icc_report import limits
from icc_report.errors import IccReportError

YAML_SUFFIXES = (".yaml", ".yml")

StrPath = str | os.PathLike[str]
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]

log = logging.getLogger(__name__)


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise IccReportError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > limit:
        raise IccReportError(f"{path}: the file is past the limit of {limit // limits.MEGABYTE:,} MB.")
    return data


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    import chardet

    found = encoding or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    try:
        text = data.decode(found or "utf-8")
    except (UnicodeError, LookupError) as error:
        raise IccReportError(f"{path}: this is not text in {found or 'a known encoding'}. Save it as UTF-8.") from error
    if found and not encoding and not found.lower().startswith(("ascii", "utf-8")):
        log.info("%s: read as %s. If letters look wrong, save it as UTF-8.", path, found)
    return text.removeprefix("\ufeff")


def same_files(paths: Iterable[Path], others: Iterable[Path]) -> set[Path]:
    """The paths that are among the others, under whatever name."""
    known = {_identity(path) for path in others if os.path.exists(path)}
    return {path for path in paths if os.path.exists(path) and _identity(path) in known}


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    for path in same_files(outputs, inputs):
        raise IccReportError(f"{path} is an input, so it will not be overwritten. Choose another name.")


def refuse_replacing(path: Path, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise IccReportError(f"{path} already exists. Choose another name, or pass --force to replace it.")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def write_files(contents: Mapping[Path, bytes], remove: Iterable[Path] = ()) -> None:
    """Write every file beside its place, then move them all in. Unchanged files are left untouched."""
    drafts: dict[Path, Path] = {}
    try:
        with ExitStack() as undo:
            for path, data in contents.items():
                target = Path(os.path.realpath(path))
                if exists := target.exists():
                    if not target.is_file():
                        raise IccReportError(f"{path}: cannot be written: it is a folder or a device.")
                    if target.stat().st_size == len(data) and target.read_bytes() == data:
                        continue
                for folder in reversed(list(takewhile(lambda parent: not parent.exists(), target.parents))):
                    folder.mkdir(exist_ok=True)
                    undo.callback(_quietly, folder.rmdir)
                draft = drafts[target] = target.with_name(f".{os.urandom(8).hex()}.tmp")
                undo.callback(_quietly, draft.unlink)
                draft.write_bytes(data)
                if exists:
                    shutil.copymode(target, draft)
            for path, draft in drafts.items():
                draft.replace(path)
            undo.pop_all()
        for path in remove:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise IccReportError(f"{path}: cannot be written: {error.strerror}.") from error


def _quietly(remove: Callable[[], None]) -> None:
    with suppress(OSError):
        remove()

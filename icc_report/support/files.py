"""Reading and decoding the user's files, and making sure that no output replaces an input."""

import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from icc_report.support import limits
from icc_report.support.errors import IccReportError

YAML_SUFFIXES = (".yaml", ".yml")

StrPath = str | os.PathLike[str]
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp932", "cp949"),  # Excel's encodings in China, Taiwan, Japan and Korea
    *("cp1250", "cp1251", "cp1252"),  # Excel's encodings in central Europe, Russia and the West
]

log = logging.getLogger(__name__)


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """Return the content of a file. Raise IccReportError if it cannot be read or has more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise IccReportError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > limit:
        raise IccReportError(f"{path}: the file is past the limit of {limit // limits.MEGABYTE:,} MB.")
    return data


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    """Return a file's bytes as text, without any byte-order mark.

    UTF-8 is tried first. If that fails, `encoding` is used or, if it is None, the encoding is detected. `path` is only
    for messages.
    """
    if b"\0" not in data:
        # UTF-8 comes before `encoding`, because one --encoding applies to all of a command's files and some of them may
        # be UTF-8. Text in another encoding is almost never valid UTF-8.
        with suppress(UnicodeError):
            return data.decode("utf-8-sig")
    import chardet

    sample = b"" if encoding else _sample_for_detection(data)
    found = encoding or chardet.detect(sample, include_encodings=ENCODINGS, max_bytes=len(sample) + 1)["encoding"]
    try:
        text = data.decode(found or "utf-8")
    except (UnicodeError, LookupError) as error:
        raise IccReportError(f"{path}: this is not text in {found or 'a known encoding'}. Save it as UTF-8.") from error
    if found and not encoding and not found.lower().startswith("utf-"):  # a detected UTF encoding is certain
        log.info("%s: read as %s. If letters look wrong, save it as UTF-8.", path, found)
    return text.removeprefix("\ufeff")


def _sample_for_detection(data: bytes) -> bytes:
    """Return the part of a file from which to detect its encoding: the cells that are not ASCII.

    In the whole table, the many numbers would hide the few letters that show the encoding.
    """
    if b"\0" in data:  # UTF-16
        return data
    lines = (line for line in BytesIO(data) if not line.isascii())
    cells = (cell for line in lines for cell in re.split(rb'[\r\n\t,;"]', line) if not cell.isascii())
    return b" ".join(dict.fromkeys(cells))


def same_files(paths: Iterable[Path], others: Iterable[Path]) -> set[Path]:
    """Return those of `paths` that are the same file as one of `others`, even through a link or another name."""
    known = {_file_id(path) for path in others if os.path.exists(path)}
    return {path for path in paths if os.path.exists(path) and _file_id(path) in known}


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise IccReportError if one of the outputs is also an input."""
    if both := same_files(outputs, inputs):
        raise IccReportError(f"{min(both)} is an input, so it will not be overwritten. Choose another name.")


def _file_id(path: Path) -> tuple[int, int]:
    """Return the device and inode numbers, which identify a file under any name."""
    status = path.stat()
    return status.st_dev, status.st_ino

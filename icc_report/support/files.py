"""Reading users' files, and keeping outputs off them."""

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
    *("gb18030", "big5", "cp932", "cp949"),  # what Excel saves in China, Taiwan, Japan and Korea
    *("cp1250", "cp1251", "cp1252"),  # and in central Europe, Russia and the West
]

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
    if b"\0" not in data:
        # Other text is hardly ever valid UTF-8. And one option serves all of a command's files, some of which may be.
        with suppress(UnicodeError):
            return data.decode("utf-8-sig")
    import chardet

    sample = b"" if encoding else _telling_part(data)
    found = encoding or chardet.detect(sample, include_encodings=ENCODINGS, max_bytes=len(sample) + 1)["encoding"]
    try:
        text = data.decode(found or "utf-8")
    except (UnicodeError, LookupError) as error:
        raise IccReportError(f"{path}: this is not text in {found or 'a known encoding'}. Save it as UTF-8.") from error
    if found and not encoding and not found.lower().startswith("utf-"):  # which cannot be mistaken for each other
        log.info("%s: read as %s. If letters look wrong, save it as UTF-8.", path, found)
    return text.removeprefix("\ufeff")


def _telling_part(data: bytes) -> bytes:
    """The cells that are not ASCII. Among a table's numbers, their few letters would count for nothing."""
    if b"\0" in data:  # UTF-16
        return data
    lines = (line for line in BytesIO(data) if not line.isascii())
    cells = (cell for line in lines for cell in re.split(rb'[\r\n\t,;"]', line) if not cell.isascii())
    return b" ".join(dict.fromkeys(cells))


def same_files(paths: Iterable[Path], others: Iterable[Path]) -> set[Path]:
    """The paths that are among the others, under whatever name."""
    known = {_identity(path) for path in others if os.path.exists(path)}
    return {path for path in paths if os.path.exists(path) and _identity(path) in known}


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    if both := same_files(outputs, inputs):
        raise IccReportError(f"{min(both)} is an input, so it will not be overwritten. Choose another name.")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino

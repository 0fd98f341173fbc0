"""Write columns as an SPSS system file (.sav).

pyreadstat can write one only from pandas or Polars, which icc-report does not depend on.
"""

import re
import struct
import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.support.errors import IccReportError, quoted

SLOT = 8  # bytes. A number takes one, and a text as many as it needs
LONGEST_TEXT, LONGEST_NAME, LONGEST_LABEL = 255, 56, 255  # bytes. A name leaves room for a number after it
MISSING = -sys.float_info.max
RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
TEXT_FORMAT, NUMBER_FORMAT = 1, 5  # A and F
UTF_8 = 65001


def sav_bytes(columns: Mapping[str, NDArray[Any]]) -> bytes:
    """Return the columns as an uncompressed .sav file.

    Each header becomes a variable's label. It also becomes the variable's name, changed as far as SPSS requires.
    """
    arrays = [_stored(header, column) for header, column in columns.items()]
    slots = sum(array.itemsize for array in arrays) // SLOT
    start = b"$FL2" + b"@(#) SPSS DATA FILE icc-report".ljust(60)
    start += struct.pack("<5id", 2, slots, 0, 0, len(arrays[0]), 100)
    start += b"01 Jan 0000:00:00" + b" " * 64 + bytes(3)  # a fixed time, for reproducible bytes, and no title
    variables = [_variable(f"V{index}", *each) for index, each in enumerate(zip(columns, arrays, strict=True))]
    names = "\t".join(f"V{index}={name}" for index, name in enumerate(_names(columns)))
    records = [
        _record(3, 4, struct.pack("<8i", 1, 0, 0, -1, 1, 1, 2, UTF_8)),  # IEEE numbers, with the low byte first
        _record(4, 8, struct.pack("<3d", MISSING, -MISSING, np.nextafter(MISSING, 0))),
        _record(13, 1, names.encode()),
        _record(20, 1, b"UTF-8"),
        struct.pack("<2i", 999, 0),
    ]
    cases = np.hstack([array.view(np.uint8).reshape(len(array), -1) for array in arrays])
    return b"".join([start, *variables, *records, cases.tobytes()])


def _stored(header: str, column: NDArray[Any]) -> NDArray[Any]:
    """Return a column as 8-byte floats, or as texts that are padded with spaces to a multiple of 8 bytes."""
    if column.dtype.kind != "O":
        return np.where(np.isnan(column), MISSING, column).astype("<f8")
    texts = [text.encode() for text in column.tolist()]
    longest = max(map(len, texts)) or 1
    if longest > LONGEST_TEXT:
        raise IccReportError(
            f"A .sav file holds texts of up to {LONGEST_TEXT} bytes, and the column {quoted(header)} has a longer one. "
            "Write a .csv file."
        )
    width = longest + -longest % SLOT
    return np.array([text.ljust(width) for text in texts], f"S{width}")


def _variable(name: str, header: str, array: NDArray[Any]) -> bytes:
    """Return the record that describes a variable, and a continuation record for each further 8 bytes of a text."""
    if array.dtype.kind == "S":
        width = min(array.itemsize, LONGEST_TEXT)
        shown = TEXT_FORMAT << 16 | width << 8
    else:
        width, decimals = 0, 3 if (array % 1).any() else 0
        shown = NUMBER_FORMAT << 16 | 10 << 8 | decimals
    label = _truncate(header, LONGEST_LABEL).encode()
    first = struct.pack("<6i8si", 2, width, 1, 0, shown, shown, name.encode().ljust(8), len(label))
    further = struct.pack("<6i8s", 2, -1, 0, 0, 0, 0, b" " * 8)
    return first + label + b" " * (-len(label) % 4) + further * (array.itemsize // SLOT - 1)


def _record(kind: int, size: int, content: bytes) -> bytes:
    """Return an extension record of the given subtype. `size` is the number of bytes in each of its elements."""
    return struct.pack("<4i", 7, kind, size, len(content) // size) + content


def _names(headers: Iterable[str]) -> list[str]:
    """Return a valid SPSS name for each header.

    A name starts with a letter, has only letters, digits and underscores, and is unique even if case is ignored.
    """
    names: dict[str, str] = {}
    for header in headers:
        stem = re.sub(r"\W+", "_", header).strip("_")
        stem = stem if stem[:1].isalpha() and stem.casefold() not in RESERVED else f"v_{stem}"
        name = stem = _truncate(stem, LONGEST_NAME).rstrip("_")
        number = 1
        while name.casefold() in names:
            number += 1
            name = f"{stem}_{number}"
        names[name.casefold()] = name
    return list(names.values())


def _truncate(text: str, size: int) -> str:
    """Return as much of the text as fits in `size` bytes of UTF-8."""
    return text.encode()[:size].decode(errors="ignore")

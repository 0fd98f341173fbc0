"""Helpers for reading the text files that calibration programs write."""

import re

from icc_report import Question, QuestionError, Source
from icc_report.builtin.importers.collector import Fields, number
from icc_report.internal import Reading
from icc_report.toolkit import SPREADSHEETS, limits

FIELD_WIDTH = 10
DOS_END_OF_FILE = "\x1a"


def text_lines(source: Source, most: int = 0) -> list[str]:
    """Return the file's lines, or only the first `most` of them. A spreadsheet gives no lines."""
    if source.path.suffix.lower() in SPREADSHEETS:
        return []
    if not most and max(source.text.count("\r"), source.text.count("\n")) > limits.TABLE_ROWS:
        source.refuse(f"The file is past the limit of {limits.TABLE_ROWS:,} lines. Split it.")
    found = re.split(r"\r\n?|\n", source.text.rstrip(DOS_END_OF_FILE), maxsplit=most)
    return found[:most] if most else found


def fixed_width_numbers(line: str, start: int, count: int) -> list[float]:
    """Return `count` numbers from a line, reading ten characters for each and beginning at the index `start`.

    There need not be a space between two numbers. Ten spaces are read as 0.
    """
    cells = (line[offset : offset + FIELD_WIDTH] for offset in range(start, start + FIELD_WIDTH * count, FIELD_WIDTH))
    return [number(cell.strip() or "0", f"Field {field_number}") for field_number, cell in enumerate(cells, 1)]


def estimates(**pairs: tuple[float, float]) -> Fields:
    """Return an item's parameters and their standard errors, from (value, error) pairs.

    For example, `a=(1.2, 0.1), c=(0, 0)` gives `{"a": 1.2, "se": {"a": 0.1}}`. Calibration programs write 0 for an
    unused c and for a missing standard error, so such zeros are left out.
    """
    values, errors = {}, {}
    for name, (value, se) in pairs.items():
        if name == "c" and value == 0:
            continue
        values[name] = value
        if se:
            errors[name] = se
    return {**values, "se": errors}


def require_constant(source: Source, program: str, rule: str) -> None:
    """Raise a `QuestionError` that asks for the scaling constant D, unless the user gave it with --D.

    `rule` is the part of the message that tells the user how to find out which D the program used.
    """
    if source.options.D is None:
        readings = (Reading("D is 1", ("--D", "1")), Reading("D is 1.7", ("--D", "1.7")))
        text = f"A {program} file does not record its scaling constant: {rule}."
        raise QuestionError(str(source.path), [Question(text, readings)])

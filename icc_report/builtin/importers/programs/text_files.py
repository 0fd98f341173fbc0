"""What the readers of programs' text files share."""

import re

from icc_report import Question, QuestionError, Source
from icc_report.builtin.importers.collector import Fields, number
from icc_report.internal import Reading
from icc_report.toolkit import SPREADSHEETS, limits

FIELD_WIDTH = 10
DOS_END_OF_FILE = "\x1a"


def lines(source: Source, most: int = 0) -> list[str]:
    """The file's lines, or only its first few. A spreadsheet has none."""
    if source.path.suffix.lower() in SPREADSHEETS:
        return []
    if not most and max(source.text.count("\r"), source.text.count("\n")) > limits.TABLE_ROWS:
        source.refuse(f"The file is past the limit of {limits.TABLE_ROWS:,} lines. Split it.")
    found = re.split(r"\r\n?|\n", source.text.rstrip(DOS_END_OF_FILE), maxsplit=most)
    return found[:most] if most else found


def columns(line: str, start: int, count: int) -> list[float]:
    """Numbers ten characters wide, which may touch. A blank one is 0."""
    cells = (line[at : at + FIELD_WIDTH] for at in range(start, start + FIELD_WIDTH * count, FIELD_WIDTH))
    return [number(cell.strip() or "0", f"Field {place}") for place, cell in enumerate(cells, 1)]


def estimates(**pairs: tuple[float, float]) -> Fields:
    """Parameters with their standard errors. These programs write 0 for an unused c and for no error."""
    values, errors = {}, {}
    for name, (value, se) in pairs.items():
        if name == "c" and value == 0:
            continue
        values[name] = value
        if se:
            errors[name] = se
    return {**values, "se": errors}


def require_constant(source: Source, program: str, rule: str) -> None:
    if source.options.D is None:
        readings = (Reading("D is 1", ("--D", "1")), Reading("D is 1.7", ("--D", "1.7")))
        text = f"A {program} file does not record its scaling constant: {rule}."
        raise QuestionError(str(source.path), [Question(text, readings)])

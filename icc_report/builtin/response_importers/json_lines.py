"""A long table as JSON lines: an object for each answer."""

import json
from collections.abc import Iterator
from itertools import islice

from icc_report import ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.pyirt import LINE_END
from icc_report.internal import LaidOut, Row, frame_of_rows, is_long_header, long_layout
from icc_report.toolkit import as_text

NAMING_LINES = 1000  # whose keys make the header


def recognizes(source: ResponseSource) -> bool:
    if not source.start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{"):
        return False
    first = _object(LINE_END.split(source.text().lstrip(), maxsplit=1)[0])
    return first is not None and is_long_header(list(first), source.options)


def read(source: ResponseSource) -> LaidOut:
    """Return the table with its layout. A key that a line lacks is a blank, as is null."""
    lines = LINE_END.split(source.text())
    names = list(dict.fromkeys(name for _line, each in islice(_objects(source, lines), NAMING_LINES) for name in each))
    rows = (Row(line, [as_text(each.get(name)) for name in names]) for line, each in _objects(source, lines))
    table = frame_of_rows(Row(0, names), rows, source.refuse)
    layout = long_layout(source, table)
    if layout is None:
        source.refuse("Each line is one answer, but nobody has more than one line.")
    return LaidOut(table, layout)


def _objects(source: ResponseSource, lines: list[str]) -> Iterator[tuple[int, dict[str, object]]]:
    for line, text in enumerate(lines, 1):
        if text.strip():
            if (found := _object(text)) is None:
                source.refuse('Each line must be JSON, such as {"model": "m", "item": "q1", "correct": 1}.', line)
            yield line, found


def _object(text: str) -> dict[str, object] | None:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


IMPORTER = ResponseImporter("json-lines", recognizes, read)

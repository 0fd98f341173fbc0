"""Import a long table in JSON Lines, which has one object for each answer."""

import json
from collections.abc import Iterator
from itertools import islice

from icc_report import ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.pyirt import LINE_END
from icc_report.internal import Row, TableWithLayout, frame_of_rows, is_long_header, long_layout
from icc_report.toolkit import as_text

HEADER_LINES = 1000  # the header is made from the keys in this many first lines


def recognizes(source: ResponseSource) -> bool:
    """Return whether the first line is a JSON object whose field names are those of a table with a row per answer."""
    if not source.start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{"):
        return False
    first = _object(LINE_END.split(source.text().lstrip(), maxsplit=1)[0])
    return first is not None and is_long_header(list(first), source.options)


def read(source: ResponseSource) -> TableWithLayout:
    """Return the table and its layout. A JSON field that a line lacks, or that is null, becomes an empty cell."""
    lines = LINE_END.split(source.text())
    names = list(dict.fromkeys(name for _line, each in islice(_objects(source, lines), HEADER_LINES) for name in each))
    rows = (Row(line, [as_text(each.get(name)) for name in names]) for line, each in _objects(source, lines))
    table = frame_of_rows(Row(0, names), rows, source.refuse)
    layout = long_layout(source, table)
    if layout is None:
        source.refuse(
            "Each line is one answer, but nobody has more than one line. Check the key that names the person."
        )
    return TableWithLayout(table, layout)


def _objects(source: ResponseSource, lines: list[str]) -> Iterator[tuple[int, dict[str, object]]]:
    """Yield the number and the object of each line that is not empty, and refuse a line that is not an object."""
    for line, text in enumerate(lines, 1):
        if text.strip():
            if (found := _object(text)) is None:
                source.refuse('Each line must be JSON, such as {"model": "m", "item": "q1", "correct": 1}.', line)
            yield line, found


def _object(text: str) -> dict[str, object] | None:
    """Return the JSON object in a text, or None if the text is anything else."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


IMPORTER = ResponseImporter("json-lines", recognizes, read)

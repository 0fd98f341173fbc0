"""py-irt's JSON lines: a line a subject, with its responses by item."""

import json
import re

import numpy as np

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.toolkit import N_, Cells, Places, refuse_too_many, spread_long

SIGNATURE = re.compile(rb'[^\w{]*\{.*"responses"\s*:\s*\{')
LINE_END = re.compile(r"\r\n?|\n")  # splitlines would also break at characters that a JSON string may hold


def recognizes(source: ResponseSource) -> bool:
    return bool(SIGNATURE.match(source.start.replace(b"\0", b"")))


def read(source: ResponseSource) -> Export:
    """Only the responses that were given are held, as each subject may have had a few of very many items."""
    names, values = Places(), Places()
    lines, items, responses = [], [], []
    for line, text in enumerate(LINE_END.split(source.text()), 1):
        if text.strip():
            given = _responses(source, text, line)
            lines.append(line)
            items.append(names.of(given))
            responses.append(values.of(map(str, given.values())))
            refuse_too_many(len(lines), len(names), source.refuse)
    if not names:
        source.refuse("No line has any responses.")
    subject = np.repeat(np.arange(len(lines)), [len(each) for each in items])
    spread = spread_long(
        Cells(list(map(str, lines)), subject),
        Cells(list(names), np.concatenate(items)),
        [Cells(list(values), np.concatenate(responses))],
        np.array(lines)[subject],
        source.refuse,
    )
    columns = [ItemColumn(name, cells, id=name) for name, (cells,) in spread.columns.items()]
    return Export(N_("py-irt responses"), columns, spread.lines, certain=True)


def _responses(source: ResponseSource, text: str, line: int) -> dict[str, object]:
    try:
        responses = json.loads(text)["responses"]
    except (ValueError, KeyError, TypeError, RecursionError):
        responses = None
    if not isinstance(responses, dict):
        source.refuse('Each line must be JSON, such as {"subject_id": "a", "responses": {"q1": 1}}.', line)
    return responses


IMPORTER = ResponseImporter("py-irt", recognizes, read)

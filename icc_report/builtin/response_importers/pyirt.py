"""Import py-irt's JSON Lines, in which each line has one subject's responses by item."""

import json
import re

import numpy as np

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.toolkit import ABSENT, N_, Cells, Frame, Places, as_text, refuse_too_many, spread_long

SIGNATURE = re.compile(rb'[^\w{]*\{.*"responses"\s*:\s*\{')
LINE_END = re.compile(r"\r\n?|\n")  # splitlines would also break at characters that a JSON string may hold


def recognizes(source: ResponseSource) -> bool:
    """Return whether the file starts with a JSON object that has the key "responses"."""
    return bool(SIGNATURE.match(source.start.replace(b"\0", b"")))


def read(source: ResponseSource) -> Export:
    """Return the responses, with a column for each item.

    Until the whole file is read, only the responses that it lists are stored, and not a full table. This saves memory
    when there are many items and each subject answered only a few.
    """
    names, values = Places(), Places()
    lines, ids, items, responses = [], [], [], []
    for line, text in enumerate(LINE_END.split(source.text()), 1):
        if text.strip():
            subject_id, given = _subject(source, text, line)
            ids.append(subject_id)
            lines.append(line)
            # A subject without responses is still one of the people.
            items.append(names.of(given) if given else np.zeros(1, np.uint8))
            responses.append(values.of(map(str, given.values() or [ABSENT])))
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
    table = Frame(["subject_id"], [Cells.of(ids)], np.array(lines))
    return Export(N_("py-irt responses"), columns, spread.lines, certain=True, table=table, person=0)


def _subject(source: ResponseSource, text: str, line: int) -> tuple[str, dict[str, object]]:
    """Return the subject's id and responses in one line, or refuse the file."""
    try:
        subject = json.loads(text)
        responses = subject["responses"]
    except (ValueError, KeyError, TypeError, RecursionError):
        responses = None
    if not isinstance(responses, dict):
        source.refuse('Each line must be JSON, such as {"subject_id": "a", "responses": {"q1": 1}}.', line)
    return as_text(subject.get("subject_id")), responses


IMPORTER = ResponseImporter("py-irt", recognizes, read)

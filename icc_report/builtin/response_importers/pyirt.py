"""py-irt's JSON lines: a line a subject, with its responses by item."""

import json
import re

import numpy as np

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.toolkit import ABSENT, N_, Cells, refuse_too_many

SIGNATURE = re.compile(rb'\W*\{.*"responses"\s*:\s*\{')


def recognizes(source: ResponseSource) -> bool:
    return bool(SIGNATURE.match(source.start.replace(b"\0", b"")))


def read(source: ResponseSource) -> Export:
    people, lines = [], []
    names: dict[str, None] = {}
    for line, text in enumerate(source.text().splitlines(), 1):
        if text.strip():
            people.append(_responses(source, text, line))
            lines.append(line)
            names.update(dict.fromkeys(people[-1]))
            refuse_too_many(len(people), len(names), source.refuse)
    columns = [ItemColumn(name, Cells.of(str(each.get(name, ABSENT)) for each in people), id=name) for name in names]
    return Export(N_("py-irt responses"), columns, np.array(lines), certain=True)


def _responses(source: ResponseSource, text: str, line: int) -> dict[str, object]:
    try:
        responses = json.loads(text)["responses"]
    except (ValueError, KeyError, TypeError, RecursionError):
        responses = None
    if not isinstance(responses, dict):
        source.refuse('Each line must be JSON, such as {"subject_id": "a", "responses": {"q1": 1}}.', line)
    return responses


IMPORTER = ResponseImporter("py-irt", recognizes, read)

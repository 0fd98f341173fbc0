"""Write a document's data as JSON."""

import json
from collections.abc import Iterator

from icc_report.core.blocks import Document
from icc_report.core.plugins.hooks import WriteOptions


def render_json(document: Document, options: WriteOptions) -> bytes:
    """Return the document's data as JSON, with each entry of a top-level list on a line of its own.

    That is easy to read in a diff, and several times as fast as indenting everything.
    """
    dump = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    members = []
    for key, value in document.data().items():
        if value and isinstance(value, list | Iterator):
            members.append(f" {dump(key)}: [\n  " + ",\n  ".join(map(dump, value)) + "\n ]")
        else:
            members.append(f" {dump(key)}: {dump(value)}")
    return ("{\n" + ",\n".join(members) + "\n}\n").encode()

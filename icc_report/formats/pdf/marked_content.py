"""Renumber the marked content of a page, so that the tags can refer to it.

In a PDF, marked content is a run of drawing operations with a number (MCID). An artifact is content that a screen
reader skips.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

TAB = re.compile(rb"(?<=<>)(?=-[1-9]\d*\.\d+<?)")  # a move without a glyph; kerning is in whole numbers
ARTIFACT, END = b"/Artifact BMC", b"EMC"


def with_shapes(operations: Sequence[Any], pictures: dict[int, bytes]) -> list[Any]:
    """Return the operations with each picture's shapes inserted after the move to the picture's corner.

    `pictures` holds the shapes by MCID. A hidden picture has no such move, so it gets no shapes.
    """
    result, waiting = [], None
    for index, operation in enumerate(operations):
        result.append(operation)
        if operation == b"BDC":
            waiting = pictures.get(operations[index - 1]["MCID"])
        elif waiting and isinstance(operation, bytes) and operation.endswith((b" cm", END)):
            if operation != END:
                result.append(waiting)
            waiting = None
    return result


def renumbered(operations: Sequence[Any], numbers: dict[int, range]) -> Iterator[Any]:
    """Yield the drawing operations with new MCIDs. `numbers` maps each of WeasyPrint's MCIDs to its new ones.

    Content with no new MCID becomes an artifact. A line of text with several new MCIDs is split at its tabs.
    """
    start = 0
    for index, operation in enumerate(operations):
        if operation != b"BDC":
            continue
        kind, properties = operations[index - 2 : index]
        new_numbers = numbers.get(properties["MCID"], range(0))
        yield from operations[start : index - 2]
        start = index + 1
        if not new_numbers:
            yield ARTIFACT
        elif len(new_numbers) == 1:
            yield begin(new_numbers[0], kind)
        else:
            end = operations.index(END, start)
            yield from _split_at_tabs(operations[start:end], new_numbers)
            start = end
    yield from operations[start:]


def begin(number: int, kind: str = "/Span") -> bytes:
    """Return the operation that begins the marked content with this number."""
    return f"{kind} <</MCID {number}>> BDC".encode()


def _split_at_tabs(operations: Sequence[Any], numbers: range) -> Iterator[Any]:
    """Yield the operations of a line of text, with separate marked content for each cell between its tabs.

    Marked content cannot cross the start or end of a text object. So anything that is drawn around the text, such as an
    underline, becomes an artifact.
    """
    waiting = list(reversed(numbers))
    yield ARTIFACT
    for operation in operations:
        if operation == b"BT":
            yield from (END, operation, begin(waiting.pop()))
        elif operation == b"ET":
            while waiting:
                yield from (END, begin(waiting.pop()))
            yield from (END, operation, ARTIFACT)
        elif isinstance(operation, bytes) and operation.endswith(b"] TJ") and waiting:
            first, *others = TAB.split(operation, maxsplit=len(waiting))
            yield first + b"".join(b"] TJ EMC %b [%b" % (begin(waiting.pop()), cell) for cell in others)
        else:
            yield operation

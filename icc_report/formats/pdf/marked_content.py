"""Giving the marked content of a page our numbers, which its tags refer to."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

TAB = re.compile(rb"(?<=<>)(?=-[1-9]\d*\.\d+<?)")  # a move without a glyph; kerning is in whole numbers
ARTIFACT, END = b"/Artifact BMC", b"EMC"


def with_shapes(operations: Sequence[Any], pictures: dict[int, bytes]) -> list[Any]:
    """Return the operations with each picture's shapes, which follow the move to its corner. A hidden one has none."""
    result, waiting = [], None
    for at, operation in enumerate(operations):
        result.append(operation)
        if operation == b"BDC":
            waiting = pictures.get(operations[at - 1]["MCID"])
        elif waiting and isinstance(operation, bytes) and operation.endswith((b" cm", END)):
            if operation != END:
                result.append(waiting)
            waiting = None
    return result


def renumbered(operations: Sequence[Any], numbers: dict[int, range]) -> Iterator[Any]:
    """What has no number becomes an artifact, which is not read out. A line with several is cut at its tabs."""
    start = 0
    for at, operation in enumerate(operations):
        if operation != b"BDC":
            continue
        kind, properties = operations[at - 2 : at]
        ours = numbers.get(properties["MCID"], range(0))
        yield from operations[start : at - 2]
        start = at + 1
        if not ours:
            yield ARTIFACT
        elif len(ours) == 1:
            yield begin(ours[0], kind)
        else:
            end = operations.index(END, start)
            yield from _cut_at_tabs(operations[start:end], ours)
            start = end
    yield from operations[start:]


def begin(number: int, kind: str = "/Span") -> bytes:
    return f"{kind} <</MCID {number}>> BDC".encode()


def _cut_at_tabs(operations: Sequence[Any], numbers: range) -> Iterator[Any]:
    """Marks cannot straddle the ends of the text, so what is drawn around it, such as an underline, is an artifact."""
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

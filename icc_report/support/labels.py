"""Short labels for a chart, which differ where the names do."""

import re
from collections.abc import Sequence
from itertools import takewhile

WORD = re.compile(r"[A-Za-z]+|\d+|.", re.DOTALL)


def short_labels(names: Sequence[str], longest: int) -> list[str]:
    """Return a label of at most `longest` letters for each name. Labels that would still be alike get a number."""
    labels = [_with_both_ends(name, longest) for name in names]
    for places in _alike(labels):
        for at, part in zip(places, _differing_parts([names[at] for at in places]), strict=True):
            labels[at] = _with_both_ends(part, longest)
    for places in _alike(labels):
        for at in places:
            number = f" ({at + 1})"
            labels[at] = _with_both_ends(labels[at], longest - len(number)) + number
    return labels


def _with_both_ends(name: str, longest: int) -> str:
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"


def _alike(labels: Sequence[str]) -> list[list[int]]:
    """Return the places of each label that occurs more than once."""
    places: dict[str, list[int]] = {}
    for at, label in enumerate(labels):
        places.setdefault(label, []).append(at)
    return [own for own in places.values() if len(own) > 1]


def _differing_parts(names: Sequence[str]) -> list[str]:
    """Return the names with … for the words that they all begin or end with."""
    words = [WORD.findall(name) for name in names]
    start = _shared_at_the_start(words)
    end = _shared_at_the_start([each[start:][::-1] for each in words])
    before, after = "…" * bool(start), "…" * bool(end)
    parts = ["".join(each[start : len(each) - end]).strip() for each in words]
    return [before + part + after if part else name for name, part in zip(names, parts, strict=True)]


def _shared_at_the_start(words: Sequence[Sequence[str]]) -> int:
    return len(list(takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))))

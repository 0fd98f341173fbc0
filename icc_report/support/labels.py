"""Shortening names for the labels of a chart, so that different names keep different labels."""

import re
from collections.abc import Sequence
from itertools import takewhile

WORD = re.compile(r"[A-Za-z]+|\d+|.", re.DOTALL)


def short_labels(names: Sequence[str], longest: int) -> list[str]:
    """Return a label of at most `longest` characters for each name, so that the labels all differ.

    A long name loses its middle. If two labels are then equal, they show the words in which their names differ. If they
    are still equal, each gets a number.
    """
    labels = [_shorten_middle(name, longest) for name in names]
    for indices in _duplicate_groups(labels):
        for index, part in zip(indices, _differing_parts([names[index] for index in indices]), strict=True):
            labels[index] = _shorten_middle(part, longest)
    for indices in _duplicate_groups(labels):
        for index in indices:
            number = f" ({index + 1})"
            labels[index] = _shorten_middle(labels[index], longest - len(number)) + number
    return labels


def _shorten_middle(name: str, longest: int) -> str:
    """Return the name, with … in place of its middle if it has more than `longest` characters."""
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[1 - longest // 2 :]}"


def _duplicate_groups(labels: Sequence[str]) -> list[list[int]]:
    """Return a list of indices for each label that occurs more than once."""
    indices: dict[str, list[int]] = {}
    for index, label in enumerate(labels):
        indices.setdefault(label, []).append(index)
    return [group for group in indices.values() if len(group) > 1]


def _differing_parts(names: Sequence[str]) -> list[str]:
    """Return the names with … in place of the words that they all begin or end with."""
    words = [WORD.findall(name) for name in names]
    start = _common_prefix_length(words)
    end = _common_prefix_length([each[start:][::-1] for each in words])
    before = "…" if start else ""
    after = "…" if end else ""
    parts = ["".join(each[start : len(each) - end]).strip() for each in words]
    return [before + part + after if part else name for name, part in zip(names, parts, strict=True)]


def _common_prefix_length(words: Sequence[Sequence[str]]) -> int:
    """Return how many words at the start are the same in all the lists."""
    return len(list(takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))))

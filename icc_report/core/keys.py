"""Answers and keys, in the form in which they are compared."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from icc_report.support.text import THOUSANDS, fold, to_number

WORDS = {"None", "none", "Na"}  # real answers, though they look like codes for a missing one
# A list of digits needs its spaces, since 1,5 is a number.
SEVERAL_LABELS = re.compile(r"[A-Za-z](, ?[A-Za-z])+|\d(, \d)+")


@lru_cache(65_536)
def normalize_answer(text: str) -> str:
    """Return an answer in a form that ignores letter case, spacing, and how a number is written."""
    if text.strip() in WORDS:
        return f"'{fold(text)}'"
    number = to_number(text)
    if number is None or THOUSANDS.fullmatch(text.strip()):
        return " ".join(fold(text).split())
    return f"{number:z.12g}"


def keyed_labels(key: str, labels: Iterable[str]) -> list[str]:
    """Return the option labels that a key such as 'b' or 'A, C' names, or none if any part is not a label."""
    known = {fold(label): label for label in labels} | {label: label for label in labels}
    for parts in ([key], key.split(",")):
        found = [known.get(part.strip()) or known.get(fold(part), "") for part in parts]
        if all(found):
            return found
    return []


def split_key(key: str, labels: Collection[str]) -> list[str]:
    """Return the answers that a key names. Only labels are split, since other text may have a comma of its own."""
    if labels:
        return keyed_labels(key, labels) or [key]
    if SEVERAL_LABELS.fullmatch(key.strip()):
        return [part.strip() for part in key.split(",")]
    return [key]


def key_answers(key: str, labels: Collection[str]) -> frozenset[str]:
    """Return a key in the form in which keys are compared: two keys are the same if these sets are equal."""
    if not key:
        return frozenset()
    answers = split_key(key, labels)
    has_similar_labels = len(set(map(normalize_answer, labels))) < len(labels)  # such as the genotypes AA and Aa
    return frozenset(answers if has_similar_labels else map(normalize_answer, answers))

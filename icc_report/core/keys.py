"""Comparing answers with keys, and keys with each other."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from icc_report.support.errors import IccReportError, quoted, some
from icc_report.support.text import THOUSANDS, fold, to_number

LITERAL_ANSWERS = {"None", "none", "Na"}  # real answers that look like codes for a missing answer
# A key such as "A, C" or "A or C". A list of digits must have spaces, because 1,5 is a number.
SEVERAL_LABELS = re.compile(r"[A-Za-z]((, ?| or | OR )[A-Za-z])+|\d((, | or | OR )\d)+")
OR_SEPARATOR = re.compile(r",| or | OR ")
LABELS_WITH_PLUS = re.compile(r"[A-Z]( ?\+ ?[A-Z])+|\d( ?\+ ?\d)+")  # a key such as A+C. In lower case, a+c is algebra
MULTIPLE_RESPONSE = re.compile(r"[a-z\d]([,;+&| ]*[a-z\d])+")  # an answer that names several options
GENOTYPE = re.compile(r"(?:([a-hj-w])\1)+", re.IGNORECASE)  # such as Aa or AaBb; not II or XX, which are Roman numerals


@lru_cache(65_536)
def normalize_answer(text: str) -> str:
    """Return an answer in a form that ignores letter case, spacing, and how a number is written."""
    if text.strip() in LITERAL_ANSWERS:
        return f"'{fold(text)}'"  # the quotes keep it apart from the codes for a missing answer
    number = to_number(text)
    if number is None or THOUSANDS.fullmatch(text.strip()):
        return " ".join(fold(text).split())
    return f"{number:z.12g}"


def keyed_labels(key: str, labels: Iterable[str]) -> list[str]:
    """Return the option labels that a key such as 'b', 'A, C' or 'A+C' names.

    Return an empty list if any part of the key is not a label.
    """
    known = {fold(label): label for label in labels} | {label: label for label in labels}
    for parts in ([key], re.split(r"[,+\n]| or | OR ", key)):
        found = [known.get(part.strip()) or known.get(fold(part), "") for part in parts]
        if all(found):
            return found
    return []


def key_as_labels(key: str, options: Mapping[str, str]) -> str:
    """Return a key written as option labels. Raise IccReportError if it does not name options.

    The key may give an option's text in place of its label. A number is never taken as an option's text, because it
    could also be the option's position.
    """
    found = []
    for answer in [key] if key in options.values() else key.strip().splitlines():
        labels = keyed_labels(answer, options)
        if not labels and to_number(answer) is None:
            labels = [label for label, text in options.items() if text == answer]
            labels = labels or [label for label, text in options.items() if fold(text) == fold(answer)][:1]
        if not labels:
            raise IccReportError(f"key is {quoted(answer)}, but must be an option's label: {some(options)}.")
        found.append("+".join(labels) if "+" in answer and len(labels) > 1 else ", ".join(labels))
    return "\n".join(found) if "+" in key else ", ".join(found)


def key_accepting(answers: Iterable[str]) -> str:
    """Return a key that accepts any one of these answers.

    Single labels are joined by commas. Other answers may contain commas, so each gets a line of its own.
    """
    different = list(dict.fromkeys(answers))
    as_labels = ", ".join(different)
    return as_labels if SEVERAL_LABELS.fullmatch(as_labels) else "\n".join(different)


def split_key(key: str, labels: Collection[str]) -> list[str]:
    """Return the answers that a key accepts.

    A key is split at line breaks, and between option labels. Other text is not split, because one answer may contain a
    comma.
    """
    if key in labels or _requires_several_options(key, labels):
        return [key]
    if "\n" in key.strip():
        return [answer for line in key.splitlines() if line.strip() for answer in split_key(line.strip(), labels)]
    if labels:
        return keyed_labels(key, labels) or [key]
    if SEVERAL_LABELS.fullmatch(key.strip()):
        return [part.strip() for part in OR_SEPARATOR.split(key)]
    return [key]


def _requires_several_options(key: str, labels: Collection[str]) -> bool:
    """Return whether a key such as A+C requires a person to choose several options together."""
    has_labels = "+" in key and "\n" not in key and len(keyed_labels(key, labels)) > 1
    return has_labels or bool(LABELS_WITH_PLUS.fullmatch(key.strip()))


def normalize_multiple_response(answer: str) -> str:
    """Return an answer that names several options, such as 'C,A' or 'ac', as 'a+c'. Return '' for other answers."""
    text = fold(answer)
    return "+".join(sorted(re.findall(r"\w", text))) if MULTIPLE_RESPONSE.fullmatch(text) else ""


def is_case_sensitive(key: str, labels: Collection[str]) -> bool:
    """Return whether letter case matters in an item's answers, as in a genotype or the options Co and CO."""
    is_a_genotype = all(GENOTYPE.fullmatch(answer) for answer in split_key(key, ()))
    return is_a_genotype or len(set(map(normalize_answer, labels))) < len(set(labels))


def key_answers(key: str, labels: Collection[str]) -> frozenset[str]:
    """Return the normalized answers that a key accepts. Two keys are the same if these sets are equal."""
    if not key:
        return frozenset()
    answers = split_key(key, labels)
    if is_case_sensitive(key, labels):
        return frozenset(answers)
    return frozenset(
        normalize_multiple_response(each) if _requires_several_options(each, labels) else normalize_answer(each)
        for each in answers
    )


def accepts(key: str, answer: str, labels: Collection[str] = ()) -> bool:
    """Return whether an answer, as the person typed it, is right by this key."""
    if is_case_sensitive(key, labels):
        return answer in key_answers(key, labels)
    of_several = {
        normalize_multiple_response(each) for each in split_key(key, labels) if _requires_several_options(each, labels)
    } - {""}
    return normalize_answer(answer) in key_answers(key, labels) or normalize_multiple_response(answer) in of_several

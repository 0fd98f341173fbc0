"""Derive each column's item id and stem from its header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.responses.exports import ItemColumn
from icc_report.support import limits
from icc_report.support.text import fold

NUMBERED_QUESTION = re.compile(
    r"(?:Q ?)?(\d+[a-z]?)(?:[、．]|[.:)]\s|\.(?=[^\x00-\x7f])|\s(?=\S+ \S+ ))\s*(.+)", re.DOTALL
)
LONGEST_ID = 40  # characters
FEWEST_WORDS, FEWEST_CHINESE = 4, 7  # a header with this many words, or Chinese characters, is a question's text


def is_question(header: str) -> bool:
    """Return whether a header reads like the text of a question rather than an id."""
    chinese = len(re.findall(r"[\u3040-\u9fff]", header))
    is_long = len(header) > LONGEST_ID or len(header.split()) >= FEWEST_WORDS or chinese >= FEWEST_CHINESE
    is_abbreviated = fold(header).endswith((" no.", " nr."))  # as in Student No.
    return is_long or (header.endswith(("?", "？", "。", ".")) and len(header) > 8 and not is_abbreviated)


def with_names(columns: Sequence[ItemColumn]) -> list[ItemColumn]:
    """Return the columns, each with an id and, where the header gives one, a stem.

    A header that is the text of a question becomes the stem. Its id is Q followed by the number in the header or, if
    there is none, by a running number.
    """
    named, numbers = [], []
    questions = [is_question(column.header) for column in columns]
    for i, column in enumerate(columns):
        is_among_questions = (
            " " in column.header and any(questions[max(i - 2, 0) : i]) and any(questions[i + 1 : i + 2])
        )
        name, stem = column.id, column.stem
        if not name and not stem and (numbered := NUMBERED_QUESTION.fullmatch(column.header)):
            name, stem = f"Q{numbered[1]}", numbered[2]
            numbers.append(name)
        elif not name and not stem:
            name, stem = ("", column.header) if questions[i] or is_among_questions else (column.header, "")
        named.append(replace(column, id=tidy(name, limits.NAME_CHARACTERS), stem=tidy(stem, limits.TEXT_CHARACTERS)))
    shared = {name for name, count in Counter(numbers).items() if count > 1}  # parts of one question share a number
    taken = {fold(column.id) for column in named}
    parts: Counter[str] = Counter()
    for i, column in enumerate(named):
        if not column.id or column.id in shared:
            prefix = f"{column.id}_" if column.id else "Q"
            parts[prefix] += 1
            while fold(f"{prefix}{parts[prefix]}") in taken:
                parts[prefix] += 1
            named[i] = replace(column, id=f"{prefix}{parts[prefix]}")
    return named


def tidy(text: str, longest: int) -> str:
    """Return a text on one line, without control characters, and cut to at most `longest` characters."""
    return "".join(filter(str.isprintable, " ".join(text.split())))[:longest]

"""Read full marks from the headers of a table, such as "Q1 (5 marks)", "Q1 (5)" and "Total (30)"."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.responses.exports import ItemColumn
from icc_report.responses.columns.names import is_question
from icc_report.responses.marking.number_columns import HIGHEST_RATING, are_codes
from icc_report.responses.vocabulary import ITEM, USUAL_CODES, is_headed_as_a_total, is_one_of, words_of
from icc_report.support.text import to_number

NUMBER = r"(?P<number>\d{1,4}(?:[.,]\d\d?)?)"
UNIT = r" ?(?:marks?|p(?:oin)?ts?|punkte?|punten|puntos?|分)"
OPEN, CLOSE = r" ?[(\[（] ?", r" ?[)\]）]"
SHORT_NAME = r"[^\W\d]\S*?(?: \S+?)?"  # one or two words, starting with a letter

# In these headers, the number is a full mark, unless the header ends in a division.
STATED = (
    rf"(?P<name>.*\S){OPEN}{NUMBER}{UNIT}{CLOSE}",  # Q1 (5 marks)
    rf"(?P<name>.*\S){OPEN}(?:/|max(?:imum)?[.:]?) ?{NUMBER}(?:{UNIT})?{CLOSE}",  # Q1 (max 5)
    rf"(?P<name>.*\S) / ?{NUMBER}",  # Q1 /5
)
# In these headers, the number may also be a part's number, a divisor, or the top of a rating scale.
POSSIBLE = (
    rf"(?P<name>.*\S){OPEN}(?:out of ?|满分 ?)?{NUMBER}(?:{UNIT}|m)?{CLOSE}",  # Q1 (5)
    rf"(?P<name>{SHORT_NAME}) ?(?:/|out of) ?{NUMBER}",  # Q1/5
    rf"(?P<name>{SHORT_NAME}) [-–] {NUMBER}{UNIT}",  # Q1 - 5 marks
    rf"(?P<name>\d+) / {NUMBER}",  # 1 / 5
)
MOST_WORDS_IN_AN_ID = 2
YEARS = range(1900, 2100)


def with_header_maximums(columns: Sequence[ItemColumn]) -> list[ItemColumn]:
    """Return the columns with the full marks that their headers give.

    If a header clearly states a full mark, as "Q1 (5 marks)" does, the short name before it becomes the item's id.
    """
    possible = _possible_maximums(columns)
    are_full_marks = _cells_are_marks_out_of(columns, possible)
    found = []
    for index, column in enumerate(columns):
        if stated := _stated(column.header):
            name, maximum = stated
            is_an_id = len(name.split()) <= MOST_WORDS_IN_AN_ID and not is_question(name)
            found.append(replace(column, id=name if is_an_id else "", maximum=maximum or column.maximum))
        elif are_full_marks and index in possible:
            found.append(replace(column, maximum=possible[index]))
        else:
            found.append(column)
    return found


def without_maximum(header: str) -> str:
    """Return a header without any full mark that it clearly states, so that "Q1 (5 marks)" gives "Q1"."""
    stated = _stated(header)
    return stated[0] if stated else header


def maximum_of_total(header: str) -> float | None:
    """Return the number in a header such as "Total (30)" or "Exam out of 30", unless it is a year."""
    words = words_of(header)
    if out_of := re.search(r"out of (\d+)", words):
        return float(out_of[1])
    number = re.search(r"\d+", words) if is_headed_as_a_total(header) else None
    return float(number[0]) if number and int(number[0]) not in YEARS else None


def _stated(header: str) -> tuple[str, float] | None:
    """Return the name and the full mark in a header, if it clearly states a full mark."""
    return None if _ends_in_a_division(header) else _split(header, STATED)


def _split(header: str, patterns: Sequence[str]) -> tuple[str, float] | None:
    """Return the name and the number in a header, if it matches one of the patterns."""
    text = " ".join(header.split())
    for pattern in patterns:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            return found["name"], float(found["number"].replace(",", "."))
    return None


def _ends_in_a_division(header: str) -> bool:
    """Return whether a header ends as "What is 20 / 5" and "Simplify x / 2" do, and "Question 2 / 5" does not."""
    found = re.fullmatch(r"(.* )?(?:[\d.,]+|\w) / [\d.,]+", " ".join(header.split()))
    return found is not None and not is_one_of(f"{ITEM}|part", found[1] or "")


def _possible_maximums(columns: Sequence[ItemColumn]) -> dict[int, float]:
    """Return, by column index, the numbers in headers such as "Q1 (5)", which may be full marks.

    A number that is needed to tell two columns apart, as in "Q1 (1)" and "Q1 (2)", is not returned.
    """
    parts = [_split(column.header, POSSIBLE) or (column.header, 0) for column in columns]
    uses = Counter(name for name, _ in parts)
    return {
        index: number
        for index, (column, (name, number)) in enumerate(zip(columns, parts, strict=True))
        if number and uses[name] == 1 and not (column.key or column.maximum or is_headed_as_a_total(column.header))
    }


def _cells_are_marks_out_of(columns: Sequence[ItemColumn], maximums: dict[int, float]) -> bool:
    """Return whether the cells of these columns look like marks out of the given numbers.

    In most of the columns, the highest mark must be over half of the number and not above it. The cells must not all
    be whole numbers from 1 to 10, since those could be ratings or chosen options.
    """
    all_marks: set[float] = set()
    fitting = 0
    for index, maximum in maximums.items():
        numbers = {number for text in columns[index].cells.counts if (number := to_number(text)) is not None}
        marks = {number for number in numbers if 0 <= number <= maximum or number not in USUAL_CODES}
        fitting += maximum / 2 < max(marks, default=0) <= maximum
        all_marks |= marks
    return fitting > len(maximums) / 2 and not are_codes(sorted(all_marks), HIGHEST_RATING)

"""Interpret single cells, and decide which of them a message may quote."""

from collections.abc import Collection, Iterable, Mapping

from icc_report.core.keys import normalize_answer
from icc_report.responses.vocabulary import FALSE, NO_OPINION, TRUE, USUAL_CODES, is_one_of
from icc_report.support.errors import quoted, some
from icc_report.support.tables.cells import ABSENT, Cells
from icc_report.support.tables.read import MISSING
from icc_report.support.text import fold, to_number

FEWEST_TO_QUOTE = 5  # free text is quoted only if at least this many people gave it
LONGEST_CODE = 3  # characters


def is_blank(text: str) -> bool:
    """Return whether a cell is empty or holds a usual sign for a missing value, such as NA.

    The word None counts as blank here. Where None could be a chosen option, use `normalize_answer` instead.
    """
    return fold(text) in MISSING


def score_of(text: str) -> float | None:
    """Return a cell as a number, or None. Words such as "true" and "wrong" give 1 and 0."""
    word = fold(text)
    if word in TRUE or word in FALSE:
        return float(word in TRUE)
    return to_number(text)


def answer_counts(cells: Cells, missing: Collection[str]) -> dict[str, int]:
    """Return how many people gave each answer, leaving out blanks and the `missing` codes."""
    counts = cells.counts.items()
    return {
        text: n for text, n in counts if text != ABSENT and not is_blank(text) and normalize_answer(text) not in missing
    }


def likely_missing_codes(values: Iterable[float]) -> set[float]:
    """Return those of an item's values that are common missing-value codes, and that a gap separates from the rest.

    For example, 9 is returned from 1, 2, 3, 9, but not from 6, 7, 8, 9.
    """
    ascending = sorted(set(values))
    ordinary = [value for value in ascending if value not in USUAL_CODES]
    lowest = min([0, *ordinary])
    apart = {value for value in ascending if value < lowest and value in USUAL_CODES}
    highest = max(ordinary, default=0)
    for value in ascending:
        if value <= highest:
            continue
        # Marks out of 100 often have gaps, so a large value counts as a code only if it is far above the rest.
        is_apart = value > highest + 1 if value < 10 else value > 2 * highest
        if is_apart and (ordinary or apart or value > 9):
            apart.add(value)
        else:
            highest = value
    return apart


def may_be_quoted(text: str, count: int) -> bool:
    """Return whether an answer that `count` people gave may be quoted in a message or a report.

    Numbers and short codes may always be quoted. Free text that few people wrote may not be quoted, because it could
    identify those people.
    """
    is_code = len(text) <= LONGEST_CODE or to_number(text) is not None or is_one_of(rf"({NO_OPINION}).{{0,12}}", text)
    return is_code or (count >= FEWEST_TO_QUOTE and "@" not in text)


def quote_unless_private(text: str, count: int) -> str:
    """Return an answer in quotes for a message, or the words "some text" if it must stay private."""
    return quoted(text) if may_be_quoted(text, count) else "some text"


def list_answers(counts: Mapping[str, int]) -> str:
    """Return a short list of the answers for a message, without quoting any private text."""
    return some(sorted({quote_unless_private(answer, count) for answer, count in counts.items()}), 6)

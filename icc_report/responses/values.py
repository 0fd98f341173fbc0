"""What one cell means."""

from collections.abc import Collection, Iterable, Mapping

from icc_report.core.keys import normalize_answer
from icc_report.responses.vocabulary import FALSE, NO_OPINION, TRUE, USUAL_CODES, says
from icc_report.support.errors import quoted, some
from icc_report.support.tables.cells import ABSENT, Cells
from icc_report.support.tables.read import MISSING
from icc_report.support.text import fold, to_number

FEWEST_TO_NAME = 5  # an answer in someone's own words is shown only if so many gave it
LONGEST_CODE = 3  # characters


def is_blank(text: str) -> bool:
    """Among scores, where None can mean nothing else."""
    return fold(text) in MISSING


def score_of(text: str) -> float | None:
    word = fold(text)
    if word in TRUE or word in FALSE:
        return float(word in TRUE)
    return to_number(text)


def answered(cells: Cells, missing: Collection[str]) -> dict[str, int]:
    """How many gave each answer."""
    counts = cells.counts.items()
    return {
        text: n for text, n in counts if text != ABSENT and not is_blank(text) and normalize_answer(text) not in missing
    }


def codes_apart(values: Iterable[float]) -> set[float]:
    """The usual codes for no answer that stand apart from an item's other values."""
    rising = sorted(set(values))
    ordinary = [value for value in rising if value not in USUAL_CODES]
    bottom = min([0, *ordinary])
    apart = {value for value in rising if value < bottom and value in USUAL_CODES}
    top = max(ordinary, default=0)
    for value in rising:
        if value <= top:
            continue
        # Marks out of 100 have gaps, so a large code must be far off.
        is_apart = value > top + 1 if value < 10 else value > 2 * top
        if is_apart and (ordinary or apart or value > 9):
            apart.add(value)
        else:
            top = value
    return apart


def is_nameable(text: str, count: int) -> bool:
    """What one or two people wrote may be about them."""
    is_code = len(text) <= LONGEST_CODE or to_number(text) is not None or says(rf"({NO_OPINION}).{{0,12}}", text)
    return is_code or (count >= FEWEST_TO_NAME and "@" not in text)


def shown(text: str, count: int) -> str:
    """For a message."""
    return quoted(text) if is_nameable(text, count) else "some text"


def some_answers(counts: Mapping[str, int]) -> str:
    return some(sorted({shown(answer, count) for answer, count in counts.items()}), 6)

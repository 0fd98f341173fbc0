"""What a response table's rows and columns are: its header, its items, and what is about people."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from icc_report.responses.options import Responses
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.tables import MISSING, SUMMARY, Row, whole_numbers
from icc_report.support.text import fold, to_number

PERSON = (
    r"(person|student|respondent|examinee|candidate|participant|subject|pupil|user|case)[ _.]?(id|name|no|number)?|"
    r"s?id|name|e-?mail( address)?|学号|考号|姓名|考生"
)
ABOUT_PEOPLE = re.compile(
    rf"{PERSON}|(first|last|full)[ _.]?name|surname|class|group|school|grade|"
    r"period|section|teacher|year|gender|sex|age|form|booklet|weight|date|rank|percent(age)?|%|得分|成绩|分数|"
    r"(total |number |# ?)?(correct|points|marks?|result)|"
    r"time(stamp)?|(total|raw|sum)?[ _.]?(score)?|no\.?|unnamed: 0|index|序号|班级|学校|性别|年龄|总分"
)
LONG_FORM = {
    "person": PERSON,
    "item": r"(item|question)[ _.]?(id|name|no|number)?|题号|题目",
    "options": r"resp(onse)?|answer|option|choice|value|作答|答案",
    "scores": r"score|correct|points|得分",
}
NOT_A_PERSON = re.compile(
    rf"(?!max$|min$|sum$)({SUMMARY.pattern})|"  # Max, Min and Sum are also names
    r"((answer )?key|out of|max(imum|\.)? (points|marks?|score)|(points )?possible|"
    r"(number|percent|[#%]) ?correct|答案|满分):?"
)
MOST_SCORES = 21  # a column with more different numbers is taken for ids or totals
FEWEST_TO_SUM = 3


def long_form(header: Row, source: Responses) -> tuple[int, ...]:
    """The places of the person, the item and the answer; none if the table is wide."""
    found = {
        role: next((at for at, cell in enumerate(header.cells) if re.fullmatch(pattern, fold(cell))), None)
        for role, pattern in LONG_FORM.items()
    }
    answers = [found[role] for role in (source.cells or "scores", "options", "scores") if found[role] is not None]
    places = [place for place in (found["person"], found["item"], *answers[:1]) if place is not None]
    return tuple(places) if len(places) == 3 else ()


def _matcher(known: Collection[str]) -> Callable[[str], str | None]:
    spellings = {fold(name): name for name in known} | {name.strip(): name for name in known}
    return lambda header: (
        spellings.get(header.strip()) or spellings.get(fold(header)) or spellings.get(*whole_numbers([fold(header)]))
    )


def header_place(rows: Sequence[Row], known: Collection[str] | None) -> int:
    """The first row that names the most items or, if they are not known, the first that is about as full as any."""
    match = _matcher(known or ())
    counts = [len(set(filter(None, map(match, row.cells)))) for row in rows]
    if not any(counts):
        widths = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
        counts = [width >= max(0.75 * max(widths), min(max(widths), 2)) for width in widths]
    return counts.index(max(counts))


def _is_item(header: str, cells: Iterable[str]) -> bool:
    filled = Counter(cell.strip() for cell in cells if fold(cell) not in MISSING)
    total = filled.total()
    wordy = sum(count for cell, count in filled.items() if to_number(cell) is None and len(cell) > 2)
    return not (
        ABOUT_PEOPLE.fullmatch(fold(header))
        or len(filled) > MOST_SCORES
        or len(filled) == total > 7
        or wordy > total / 2
    )


def _totals(samples: Mapping[int, list[str]]) -> list[int]:
    """The columns that are the sum of the items before them, or of all the others."""
    number = cache(to_number)
    table = np.array([[number(cell) or 0 for cell in cells] for cells in samples.values()])
    if table.ndim < 2 or min(table.shape) < FEWEST_TO_SUM:
        return []
    found, before, whole = [], np.zeros(table.shape[1]), table.sum(axis=0)
    for place, (at, column) in enumerate(zip(samples, table, strict=True)):
        sums = [whole - column, *([before] if place >= FEWEST_TO_SUM else [])]
        if column.max() > 2 and any((column == total).mean() >= 0.9 for total in sums):
            found.append(at)
        else:
            before = before + column
    return found


def choose_items(
    source: Responses, headers: Sequence[str], known: Collection[str] | None, sample: Callable[[int], list[str]]
) -> tuple[dict[int, str], list[str]]:
    """The id of each column that is an item's, and a note on the others."""
    ignored = set(map(fold, source.ignore))
    for name in sorted(ignored - set(map(fold, headers))):
        source.refuse(f"There is no column {quoted(name)} to ignore. {suggest(name, headers)}")
    if not known and re.fullmatch(LONG_FORM["item"], fold(headers[0])) and fold(headers[0]) not in ignored:
        source.refuse(f"The first column is headed {quoted(headers[0])}. Transpose the table, to a row a person.")
    match, sample = _matcher(known or ()), cache(sample)
    names = list(map(match, headers)) if known else whole_numbers([header.strip() for header in headers])
    chosen = {
        at: name
        for at, name in enumerate(names)
        if name and fold(headers[at]) not in ignored and (known or _is_item(headers[at], sample(at)))
    }
    if not known:
        for at in _totals({at: sample(at) for at in chosen}):
            del chosen[at]
    if not chosen:
        wanted = (
            f"No column is headed by an item's id, such as {some(known, 3)}." if known else "No column holds scores."
        )
        source.refuse(
            f"{wanted} Under a header of item ids, write scores as numbers, or pass --key for answers in words."
        )
    for name, count in Counter(chosen.values()).items():
        if count > 1:
            source.refuse(f"{count} columns are headed {quoted(name)}. The header must name each item once.")
    others = [header.strip() for at, header in enumerate(headers) if at not in chosen and header.strip()]
    return chosen, [f"Columns set aside: {some(others, 20)}."] * bool(others)

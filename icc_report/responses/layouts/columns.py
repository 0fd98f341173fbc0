"""Find each item's columns in a table with a row for each person: its answer, and perhaps its key and its mark."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.layout import ItemIndices
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.values import score_of
from icc_report.responses.vocabulary import ANSWER, KEY, SCORE, words_of
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.tables.frames import Frame
from icc_report.support.tables.read import whole_numbers
from icc_report.support.text import fold

ROLES = {"key": KEY, "score": SCORE, "answer": ANSWER}  # in the order in which they are tried
ITEM_ROLES = tuple(ROLES)


def columns_as_items(table: Frame) -> list[ItemIndices]:
    """Return every column as a separate possible item.

    A column without a header is named by its number, as in "column 3", or left out if it is empty.
    """
    names = [name or f"column {i}" for i, name in enumerate(whole_numbers(list(table.header)), 1)]
    used = [i for i, name in enumerate(table.header) if name or any(table[i].counts)]
    return [ItemIndices(ItemColumn(names[i]), answer=i) for i in used]


def group_question_columns(table: Frame) -> list[ItemIndices]:
    """Return the possible items, combining columns such as 'Q1', 'Q1 Key' and 'Q1 Marks' into one question."""
    questions: dict[str, dict[str, int]] = {}
    for i, header in enumerate(table.header):
        role, name = _role_and_name(header)
        if role == "score" and table[i].share(lambda text: score_of(text) is not None) < 0.5:
            role = "key"  # a column such as 'Q1 correct' that holds letters is the key
        questions.setdefault(name, {}).setdefault(role, i)
    several = {name: indices for name, indices in questions.items() if name and len(indices) > 1}
    if len(several) < 2:
        return columns_as_items(table)
    taken = {i for indices in several.values() for i in indices.values()}
    found = [_question(table, name, indices) for name, indices in several.items()]
    found += [item for item in columns_as_items(table) if item.answer not in taken]
    return sorted(found, key=lambda item: item.answer or item.score or 0)


def _role_and_name(header: str) -> tuple[str, str]:
    """Split a header into the column's role ("answer", "key" or "score") and the name of its item.

    For example, "Q1 Marks" gives ("score", "q 1"). A header with no word for a role gets the role "answer".
    """
    words = words_of(header)
    for role, pattern in ROLES.items():
        if found := re.fullmatch(rf"(?:{pattern}) (?P<after>.+)|(?P<before>.+?) (?:{pattern})", words):
            return role, found["after"] or found["before"]
    return "answer", words


def _question(table: Frame, name: str, indices: dict[str, int]) -> ItemIndices:
    """Return the `ItemIndices` of one item, given the indices of its columns, such as {"answer": 3, "key": 4}.

    `name` is the part that the columns' headers share. The item's id is made from it.
    """
    header = table.header[indices.get("answer", min(indices.values()))]
    number = re.fullmatch(r"(?:q|question|item)? ?(\d+(?: ?[a-z])?)", name)
    is_plain = words_of(header) == name
    about = ItemColumn(header, id="" if is_plain else f"Q{number[1].replace(' ', '')}" if number else name)
    return ItemIndices(about, **indices)


def mapped_questions(source: ResponseSource, table: Frame) -> list[ItemIndices]:
    """Return each item's columns, as selected by patterns such as --map answer="Resp*" and --map score="Pts*".

    The first column that each pattern matches belongs to the first question, the second to the second, and so on.
    """
    patterns = {role: source.options.columns[role] for role in ROLES if role in source.options.columns}
    matches: dict[str, dict[int, str]] = {}
    for role, pattern in patterns.items():
        taken = {i for found in matches.values() for i in found}
        matches[role] = {i: name for i, name in _matching(pattern, table.header) if i not in taken}
        if not matches[role]:
            source.refuse(f"--map {role}={quoted(pattern)} matches no column. {suggest(pattern, table.header)}")
    if len(set(map(len, matches.values()))) > 1 or patterns.keys() == {"key"}:
        counts = some(f"{role} matches {len(found):,}" for role, found in matches.items())
        source.refuse(
            f"With --map, each question needs an answer or a score, and one column of each role, but {counts}. Change "
            "the patterns so that each matches one column for every question."
        )
    names = (matches.get("answer") or matches["score"]).values()
    items = []
    for name, *indices in zip(names, *matches.values(), strict=True):
        item = _question(table, words_of(name), dict(zip(matches, indices, strict=True)))
        is_a_stem = len(name.split()) > 3
        items.append(item._replace(about=replace(item.about, id="", stem=name)) if is_a_stem else item)
    return items


def _matching(pattern: str, header: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the index of each column whose header matches a pattern, with the part of the header that * matched.

    For example, the pattern "Points *" and the header "Points Q3" give the text "Q3".
    """
    regex = re.escape(fold(pattern)).replace(r"\*", "(.*)").replace(r"\?", ".")
    for i, name in enumerate(header):
        if found := re.fullmatch(regex, name, re.IGNORECASE | re.DOTALL):
            yield i, " ".join(found.groups()).strip(" -–:._") or name


def mapped_column(source: ResponseSource, table: Frame, role: str) -> int | None:
    """Return the index of the column that --map gives this role, or None if --map does not name the role."""
    name = source.options.columns.get(role)
    if name is None:
        return None
    named = [item for item in columns_as_items(table) if fold(name) == fold(item.about.header)]
    indices = [item.answer for item in named] or [i for i, _ in _matching(name, table.header)]
    if len(indices) != 1:
        source.refuse(f"--map {role}={quoted(name)} must match exactly one column. {suggest(name, table.header)}")
    return indices[0]

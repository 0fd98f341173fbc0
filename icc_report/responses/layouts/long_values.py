"""Find which columns of a long table hold the answer, the key and the score.

A long table has a row for each person and item. A column with the header "answer" may hold either the person's answer
or the right answer. The cells show which: a right answer is the same in all the rows of an item, and people's answers
often match it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from icc_report.core.keys import accepts
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts.columns import mapped_column
from icc_report.responses.values import score_of
from icc_report.responses.vocabulary import ANSWER, GOLD, KEY, MAYBE_GOLD, PREDICTION, SCORE, is_one_of, mentions
from icc_report.support.errors import quoted
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import identities
from icc_report.support.tables.frames import Frame

UNLIKE_THE_ANSWERS = N_("Columns that are headed like a key but do not match the answers, set aside")
ROWS_TO_COMPARE = 5000
LEAST_MATCHING_SHARE = 0.05  # the least share of answers that match a real key, even in a very hard test

RoleColumns = dict[str, int | None]  # the index of the column with each role


class LongTable(NamedTuple):
    """A long table whose person and item columns are known."""

    source: ResponseSource
    table: Frame
    person: int
    item: int

    def headed(self, pattern: str) -> list[int]:
        """Return the indices of the columns whose headers match the pattern.

        The columns of people's ids, of item ids and of groups are never included.
        """
        options = self.source.options
        return [
            i
            for i, name in enumerate(self.table.header)
            if i not in (self.person, self.item) and is_one_of(pattern, name) and not options.describes_people(name)
        ]

    def varies(self, index: int) -> bool:
        """Return whether there is an item whose rows do not all have the same value in the column at `index`."""
        return varies_within(self.table, self.item, index)

    def differ(self, first: int, second: int) -> bool:
        """Return whether two columns differ in any row."""
        return bool((self.table[first].each(str, object) != self.table[second].each(str, object)).any())

    def matches(self, answer: int, key: int) -> bool:
        """Return whether column `key` could hold the right answers: it accepts 5% or more of column `answer`."""
        rows = np.random.default_rng(0).permutation(len(self.table))[:ROWS_TO_COMPARE].tolist()
        pairs = [(self.table[key][row], self.table[answer][row]) for row in rows]
        return sum(accepts(right, given) for right, given in pairs if right) >= LEAST_MATCHING_SHARE * len(pairs)

    def ask(self, text: str, role: str, candidates: Sequence[int], others: RoleColumns) -> None:
        """Stop and ask the user which of the `candidates` columns has this role, such as "key".

        The --map options that are offered for each candidate also name the columns of the other roles, from `others`.
        """

        def reading(index: int) -> Reading:
            stated = {**others, role: index}
            maps = [f"{each}={self.table.header[i]}" for each, i in stated.items() if i is not None]
            words = tuple(word for each in maps for word in ("--map", each))
            return Reading(f"The column {quoted(self.table.header[index])}", words)

        more = (
            [Reading("If the table holds chosen options instead of scores, pass --map answer=COLUMN.")]
            if role == "score"
            else []
        )
        self.source.stop_to_ask(f"This table has a row for each answer. {text}", [*map(reading, candidates), *more])


def varies_within(table: Frame, item: int, index: int) -> bool:
    """Return whether there is an item whose rows do not all have the same value in the column at `index`."""
    return bool(identities([table[item], table[index]]).max() >= len(table[item].counts))


def value_columns(long: LongTable) -> RoleColumns:
    """Return the indices of the answer, key and score columns, with None for any that the table lacks.

    If --map names the answer or the score, only the columns that --map names are used.
    """
    indices = {role: mapped_column(long.source, long.table, role) for role in ("answer", "key", "score")}
    if indices["answer"] is not None or indices["score"] is not None:
        return indices
    key = indices["key"] if indices["key"] is not None else _first(long.headed(KEY))
    answers = [i for i in long.headed(f"{ANSWER}|{PREDICTION}") if i != key]
    score = _score_column(long, has_answers=bool(answers))
    if (given := list(filter(long.varies, answers))) or score is not None:
        answers = given
    are_predictions = not set(answers).isdisjoint(long.headed(PREDICTION))
    keys = _key_columns(long, answers, is_needed=are_predictions and score is None) if key is None else [key]
    indices = {"answer": _first(answers), "key": _first(keys), "score": score}
    if len(answers) > 1 and (keys or are_predictions):
        long.ask("Which column has the answer that was given?", "answer", answers, indices)
    if any(long.differ(keys[0], other) for other in keys[1:]):
        long.ask("Which column has the right answer?", "key", keys, indices)
    return indices


def _first(indices: Sequence[int]) -> int | None:
    return next(iter(indices), None)


def _score_column(long: LongTable, has_answers: bool) -> int | None:
    """Return the index of the column of marks, or None if there is none. Ask the user if that is not clear.

    The column must hold numbers that differ between people on the same item. This excludes a column of the items'
    maximum marks.
    """
    table = long.table
    others = (i for i in range(len(table.header)) if i not in (long.person, long.item))
    marks = [i for i in others if table[i].share(lambda text: score_of(text) is not None) > 0.5 and long.varies(i)]
    scores = [i for i in marks if mentions(SCORE, table.header[i]) and not is_one_of(KEY, table.header[i])]
    scores = scores if long.headed(SCORE) else []
    if len(scores) > 1 or not (has_answers or scores):
        long.ask("Which column has the score?", "score", scores or marks, {})
    return _first(scores)


def _key_columns(long: LongTable, answers: Sequence[int], is_needed: bool) -> list[int]:
    """Return the indices of the columns that may hold the right answers.

    Such a column has a header such as "gold" or "correct", and often equals what people answered. If no column often
    equals the answers and `is_needed` is true, every column with such a header is returned. Marking then fails with a
    message that shows an example of the difference.
    """
    header, options = long.table.header, long.source.options
    named = [*long.headed(GOLD), *(i for i in long.headed(MAYBE_GOLD) if not long.varies(i))]
    candidates = [i for i in named if answers and i not in answers and not options.ignores(header[i])]
    keys = [i for i in candidates if any(long.matches(answer, i) for answer in answers)]
    if not keys and is_needed:
        return candidates
    if not keys:
        long.source.note(UNLIKE_THE_ANSWERS, names=[header[i] for i in candidates])
    return keys

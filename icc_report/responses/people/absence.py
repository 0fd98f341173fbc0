"""Distinguish the people who answered from those who were absent."""

from collections.abc import Iterable

import numpy as np

from icc_report.core.items import Item
from icc_report.core.keys import normalize_answer
from icc_report.core.responses.exports import Export
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.vocabulary import ABSENCE, is_one_of, words_of
from icc_report.support.language import N_
from icc_report.support.tables.cells import ABSENT, Mask
from icc_report.support.tables.read import MISSING


def who_answered(source: ResponseSource, export: Export, items: Iterable[Item]) -> Mask:
    """Return a mask of the people who took the test: their row has more than blanks and words such as ABS.

    In the marks from a testing tool, a blank means that the person skipped the item and earned 0. A person with only
    such blanks therefore took the test, unless their row also has a word for absence.
    """
    real = _stated_answers(source, export, items)
    has_an_answer, has_a_zero, is_excused = np.zeros((3, len(export.lines)), bool)
    for column in export.columns:
        cells = column.cells
        blanks = {text for text in cells.counts if normalize_answer(text) in MISSING}
        excuses = {text for text in cells.counts if is_one_of(ABSENCE, text) and words_of(text) not in real}
        has_an_answer |= cells.where((cells.counts.keys() - blanks - excuses - {ABSENT}).__contains__)
        if excuses:
            is_excused |= cells.where(excuses.__contains__)
        if blanks and column.marks is not None and export.blank == "wrong":
            has_a_zero |= cells.where(blanks.__contains__)
    answered: Mask = has_an_answer | (has_a_zero & ~is_excused)
    if not answered.any():
        source.refuse(
            "There are no responses under the header: every row is blank or says that the person was absent. Check "
            "that this is the right file."
        )
    source.note(N_("Rows with no answers, set aside"), int((~answered).sum()))
    return answered


def _stated_answers(source: ResponseSource, export: Export, items: Iterable[Item]) -> set[str]:
    """Return the texts that the user, the bank or the file declares to be real answers.

    These never mean absence. In a checklist of symptoms, for example, "Absent" is an answer.
    """
    texts = [*source.options.valid, *source.options.order]
    for item in items:
        texts += [item.key, *item.options, *item.options.values()]
    for column in export.columns:
        texts += [column.key, *column.labels.values()]
    return {words_of(part) for text in texts for part in text.split(",")}

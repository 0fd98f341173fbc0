"""Interpret the marks in a file from a testing tool, such as Canvas: omissions, unmarked answers and surveys."""

import re
from dataclasses import replace

import numpy as np

from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.marking.rating_scales import are_ratings
from icc_report.responses.vocabulary import ABSENCE, is_one_of
from icc_report.support import limits
from icc_report.support.errors import quoted
from icc_report.support.language import N_
from icc_report.support.tables.cells import ABSENT, Cells, Mask

NO_MARKS = N_("Questions that carry no marks, set aside")
FREE_TEXT_SHARE = 0.8  # above this ratio of distinct answers to people, a question is an open one


def interpret_tool_marks(source: ResponseSource, export: Export) -> Export:
    """Return a testing tool's export with omissions and unmarked answers identified in its marks.

    An omission gets a blank mark, and an answer that is not yet marked gets `ABSENT`. Questions that are worth no marks
    are moved to `spare`. If the export is a survey, its marks are removed and its answers are kept.
    """
    if _is_a_survey(source, export):
        questions = [replace(column, marks=None, maximum=None, key="") for column in export.columns if column.answers]
        return replace(export, columns=questions, certain=False, survey=True, blank="missing", total=None)
    items, spare = [], []
    for column in export.columns:
        if not 0 <= (column.maximum or 0) <= limits.MAGNITUDE:
            source.refuse(
                f"The question {quoted(column.header)} cannot be worth {column.maximum:g} marks. Correct its maximum "
                "in the file."
            )
        if _carries_marks(column):
            items.append(_with_clean_marks(source, column))
        else:
            source.note(NO_MARKS, names=[column.header])
            spare.append(column)
    if not items and len(export.lines):
        source.refuse(
            f"No question in this {export.kind} file carries marks. Export it again, with each question's marks "
            "included."
        )
    return replace(export, columns=items, spare=spare, certain=True, blank="wrong")


def _is_a_survey(source: ResponseSource, export: Export) -> bool:
    """Return whether the export is a survey: the user says so, no mark is above 0, or most questions are ratings.

    An export with marks may still be a survey, because Canvas gives a point for the first option of a survey question.
    """
    answers = [column.answers for column in export.columns if column.answers]
    if not answers or source.options.kind == "test":
        return False
    has_no_marks = not any(column.cells.highest() for column in export.columns)
    is_rated = sum(are_ratings(cells.counts) for cells in answers) > len(export.columns) / 2
    return source.options.kind == "survey" or has_no_marks or is_rated


def _carries_marks(column: ItemColumn) -> bool:
    """Return whether a question is worth any marks.

    If no maximum is given and everyone has 0, the answers decide. Answers that nearly all differ, such as names, show
    that the question is not marked; otherwise everyone got it wrong.
    """
    if column.maximum is not None:
        return column.maximum > 0
    highest = column.cells.highest()
    return highest is not None and not (highest == 0 and are_free_text(column.answers))


def are_free_text(answers: Cells | None) -> bool:
    """Return whether nearly everyone gave a different answer, as they do to an open question."""
    return answers is not None and len(answers.counts) > max(FREE_TEXT_SHARE * answers.where(bool).sum(), 5)


def _with_clean_marks(source: ResponseSource, column: ItemColumn) -> ItemColumn:
    """Return the column with a blank mark for each omission, and ABSENT for each answer not yet marked."""
    marks = column.cells
    is_unmarked = marks.where(_is_a_word)
    if column.answers is not None:
        is_omitted = ~column.answers.where(bool)
        is_unmarked |= ~is_omitted & ~marks.where(bool)
        marks = marks.put(is_omitted & (marks.numbers() == 0), "")
        if are_free_text(column.answers) and (marks.numbers() == 0).any():
            what = N_("Written answers with a mark of 0, which some tools also give before marking")
            source.note(what, int((marks.numbers() == 0).sum()), [column.id or column.stem or column.header])
    source.note(N_("Answers not yet marked, counted as not given"), int(is_unmarked.sum()))
    if not is_unmarked.any():
        return replace(column, marks=marks)
    # If nothing is marked yet, an estimate from the omissions alone would say that everyone failed.
    has_no_mark: Mask = np.ones(len(marks), bool) if marks.highest() is None and not source.has_bank else is_unmarked
    return replace(column, marks=marks.put(has_no_mark, ABSENT), unmarked=has_no_mark)


def _is_a_word(mark: str) -> bool:
    """Return whether a mark cell holds words such as 'Requires grading', in any language, instead of a number."""
    return mark not in ("", ABSENT) and not re.search(r"\d", mark) and not is_one_of(ABSENCE, mark)

"""Ask the user about numeric cells that could be chosen options, and about blanks that could stand for 0."""

from collections.abc import Sequence

import numpy as np

from icc_report.responses.marking.blanks import ask_what_blanks_mean
from icc_report.responses.marking.context import MarkingContext
from icc_report.responses.marking.mark_choices import AS_SCORES, ASK_CELLS
from icc_report.responses.marking.number_columns import HIGHEST_RATING, NumberColumn, are_codes, pooled_values
from icc_report.responses.vocabulary import FALSE, TRUE
from icc_report.support.errors import quoted
from icc_report.support.questions import Reading
from icc_report.support.text import fold

DASHES = "-\u2013\u2014"
MOST_OPTION_CODES = 9
ENOUGH_PEOPLE = 5000  # this many are enough to find the sign of each item's loading
MANY_OPPOSED = 0.2  # over this share of the items must have loadings of the opposite sign to the rest
AS_RATINGS = Reading("They are ratings in a survey", ("--kind", "survey"))
AS_OPTIONS = Reading(
    "If they are chosen options, pass --cells options, and give the right answers with --key FILE or, if they are in "
    "row N of this file, with --row key=N."
)


def ask_about_blanks(context: MarkingContext, columns: Sequence[NumberColumn]) -> None:
    """Ask the user whether an empty cell or a dash means a mark of 0, in a file where that is plausible.

    It is plausible if the only number in the cells is 1, if the file has a column of totals and the cells do not look
    like ratings, or if the file says that the cells are marks. In other tables, such a cell means by default that the
    item was not given.
    """
    values = pooled_values(columns)
    with_blanks = [(column, text) for column in columns for text in column.blanks if not text.strip(DASHES)]
    may_be_ratings = are_codes(values, HIGHEST_RATING) and not (context.options.cells or context.options.kind)
    is_a_mark_sheet = values == [1] or (context.has_a_total and not may_be_ratings)
    if with_blanks and (is_a_mark_sheet or with_blanks[0][0].has_marks):
        first, text = with_blanks[0]
        found = f"item {first.id} has {quoted(text) if text else 'a blank'}, which may stand for 0."
        ask_what_blanks_mean(context, found, context.line_of(first.cells, text))


def ask_if_options(context: MarkingContext, columns: Sequence[NumberColumn]) -> None:
    """Ask the user whether cells such as 1 to 4, or TRUE and FALSE, are scores or options that need a key."""
    values = pooled_values(columns)
    has_parameters = any(column.chosen.highest_score is not None for column in columns)
    is_settled = context.has_bank or has_parameters or context.model_highest_score is not None
    has_maximums = all(column.chosen.column.maximum for column in columns)
    if are_codes(values, MOST_OPTION_CODES) and context.options.lowest is None and not has_maximums:
        if values == [1, 2] and not any(column.chosen.item.marks for column in columns):
            context.source.ask(ASK_CELLS, readings=[AS_SCORES, AS_OPTIONS])
        elif not is_settled:
            context.source.ask(ASK_CELLS, readings=[AS_SCORES, AS_RATINGS, AS_OPTIONS])
    true_false = [column for column in columns if column.values and all(fold(t) in TRUE | FALSE for t in column.values)]
    if len(true_false) > 2 and not context.has_bank and _have_opposed_items(true_false):
        context.source.ask(
            f"Many items correlate negatively with the rest, as unmarked true-or-false answers would. {ASK_CELLS}",
            readings=[AS_SCORES, AS_OPTIONS],
        )


def _have_opposed_items(columns: Sequence[NumberColumn]) -> bool:
    """Return whether many items correlate negatively with the rest, as unmarked true-or-false answers do.

    That is so if over 20% of the items have loadings of each sign on the first principal component.
    """
    table = np.nan_to_num([column.array() for column in columns])
    table -= table.mean(axis=1, keepdims=True)
    loadings = np.linalg.svd(table[:, :ENOUGH_PEOPLE], full_matrices=False)[0][:, 0]
    return bool(min((loadings > 0).mean(), (loadings < 0).mean()) > MANY_OPPOSED)

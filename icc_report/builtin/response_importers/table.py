"""Import a plain table of responses, and distinguish it from a table of parameters."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from icc_report import ResponseImporter, ResponseSource
from icc_report.builtin.importers.parameter_tables.headers import names_a_parameter
from icc_report.internal import header_row, holds_answer_strings, is_long_header, propose_layout, vocabulary
from icc_report.toolkit import MISSING, fold, to_number

LARGEST_CODE = 200  # a larger number under a parameter's header is taken to be that parameter
FEWEST_PEOPLE = 5
PARTS_OF_A_MARK = (2, 3, 4)  # marks come in halves, thirds or quarters


def recognizes(source: ResponseSource) -> bool:
    """Return whether some sheet holds answers, and none holds parameters."""
    sheets = [sheet for sheet in source.each_sheet().values() if sheet.head]
    if any(
        sheet.header(lambda cells: is_long_header(cells, source.options)) or holds_answer_strings(sheet)
        for sheet in sheets
    ):
        return True
    tables = list(map(_columns, sheets))
    with_decimals = [name for table in tables for name, cells in table if any(map(_is_unlike_a_code, set(cells)))]
    if any(map(names_a_parameter, with_decimals)):
        return False
    return any(map(_is_table_of_answers, tables))


def _columns(source: ResponseSource) -> list[tuple[str, Sequence[str]]]:
    """Return a (header, cells) pair for each column. The cells are from only the first rows of the table."""
    header = header_row(source)
    rows = (row.cells for row in source.head if row.line > header.line)
    return list(zip(header.cells, zip_longest(*rows, fillvalue=""), strict=False))


def _is_table_of_answers(table: Sequence[tuple[str, Sequence[str]]]) -> bool:
    """Return whether a table looks like people's answers and not like item parameters.

    Answers are round numbers, or words that repeat. Parameters have decimals and are nearly all different. `table` is
    the result of `_columns`.
    """
    estimates = sum(_holds_estimates(cells) for _, cells in table)
    answers = sum(_holds_answers(cells) for _, cells in table)
    if not table or len(table[0][1]) < FEWEST_PEOPLE - 1:
        return False
    name, first = table[0]
    if vocabulary.is_one_of(vocabulary.ITEM, name):
        is_long = len(set(first)) < len(first) / 2 and not estimates
        is_transposed = answers > max(FEWEST_PEOPLE, 5 * estimates)
        return (is_long or is_transposed) and not any(names_a_parameter(name) for name, _ in table)
    return answers >= 2 and answers > 2 * estimates


def _is_unlike_a_code(cell: str) -> bool:
    """Return whether a cell is a fraction, or a number too large or too low to be an answer's code."""
    number = to_number(cell)
    if number is None or number in (-1, -9, -99, 999):
        return False
    return number % 1 > 0 or not 0 <= number <= LARGEST_CODE


def _holds_estimates(cells: Sequence[str]) -> bool:
    """Return whether a column has many different numbers that are not whole, halves, thirds or quarters."""
    numbers = {number for cell in set(cells) if (number := to_number(cell)) is not None and math.isfinite(number)}
    uneven = [n for n in numbers if all(abs(n * parts - round(n * parts)) > 0.02 for parts in PARTS_OF_A_MARK)]
    return len(uneven) > len(cells) / 3


def _holds_answers(cells: Sequence[str]) -> bool:
    """Return whether a column looks like answers: numbers that do not look like estimates, or texts that repeat."""
    filled = [cell for cell in cells if fold(cell) not in MISSING]
    if filled and all(to_number(cell) is not None for cell in set(filled)):
        return not _holds_estimates(cells)
    return 1 < len(set(filled)) <= 0.7 * len(filled)


IMPORTER = ResponseImporter("table", recognizes, propose_layout)

"""Telling a plain table of responses from one of parameters, and its form."""

import math
import re
from collections.abc import Sequence

from icc_report import Export, ResponseImporter, ResponseSource
from icc_report.builtin.importers.parameter_tables.headers import names_a_parameter
from icc_report.builtin.response_importers.plain import long, strings, wide
from icc_report.toolkit import MISSING, Row, fold, to_number

LARGEST_CODE = 200  # under a parameter's name, a larger number is taken for that parameter
FEWEST_PEOPLE = 5
PARTS_OF_A_MARK = (2, 3, 4)


def recognizes(source: ResponseSource) -> bool:
    """Answers repeat and are round. Parameters have decimals, and are all different."""
    if any(long.roles(row.cells, source.options) for row in source.head) or strings.holds_strings(source):
        return True
    rows = wide.body_rows(source.head)
    if len(rows) < FEWEST_PEOPLE:
        return False
    header = wide.header_row(source)
    columns = list(zip(*(row.cells for row in rows if row.line > header.line), strict=False))
    for name, cells in zip(header.cells, columns, strict=False):
        if any(map(_is_unlike_a_code, cells)) and names_a_parameter(name):
            return False
    estimates = sum(_holds_estimates(cells) for cells in columns)
    answers = sum(_holds_answers(cells) for cells in columns)
    if re.fullmatch(long.ITEM, fold(header.cells[0])):  # a column for each person, which `read` refuses by name
        return answers > FEWEST_PEOPLE and not estimates and not any(map(names_a_parameter, header.cells))
    return answers >= 2 and answers > 2 * estimates


def _is_unlike_a_code(cell: str) -> bool:
    number = to_number(cell)
    if number is None or number in (-1, -9, -99, 999):
        return False
    return number % 1 > 0 or not 0 <= number <= LARGEST_CODE


def _holds_estimates(cells: Sequence[str]) -> bool:
    numbers = {number for cell in cells if (number := to_number(cell)) is not None and math.isfinite(number)}
    uneven = [n for n in numbers if all(abs(n * parts - round(n * parts)) > 0.02 for parts in PARTS_OF_A_MARK)]
    return len(uneven) > len(cells) / 3


def _holds_answers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if fold(cell) not in MISSING]
    if filled and all(to_number(cell) is not None for cell in filled):
        return not _holds_estimates(cells)
    return 1 < len(set(filled)) <= 0.7 * len(filled)


def read(source: ResponseSource) -> Export:
    if not source.head:
        if source.why_no_table:
            raise source.why_no_table
        source.refuse("There are no responses. The table needs a header of item ids, then a row a person.")
    header: Row | None = source.header(lambda cells: long.roles(cells, source.options))
    if header:
        return long.read(source, header)
    if source.path and strings.holds_strings(source):
        return strings.read(source)
    return wide.read(source)


IMPORTER = ResponseImporter("table", recognizes, read)

"""A small class's marks as wide and long tables, with columns that put its people in groups."""

import numpy as np
import pytest
from exports import as_csv
from helpers import BUILT_IN

from icc_report import IccReportError, Responses, read_responses

PEOPLE = 60
ITEMS = [f"Q{n}" for n in range(1, 7)]
RANDOM = np.random.default_rng(3)
MARKS = (RANDOM.normal(size=(PEOPLE, 1)) + RANDOM.logistic(size=(PEOPLE, 6)) > 0).astype(int).tolist()


def read(table, bank=None, **options):
    table = as_csv("answers", table) if isinstance(table, list) else table
    return read_responses(Responses(table, **options), bank, plugins=BUILT_IN)


def refusal(table, **options):
    with pytest.raises(IccReportError) as caught:
        read(table, **options)
    return str(caught.value)


def cycled(*values):
    return [values[at % len(values)] for at in range(PEOPLE)]


def wide(**columns):
    return [[*columns, *ITEMS], *([*cells, *marks] for *cells, marks in zip(*columns.values(), MARKS, strict=True))]


def long(group_of):
    rows = [[f"P{at}", group_of(at, n), ITEMS[n], marks[n]] for n in range(6) for at, marks in enumerate(MARKS)]
    return [["person", "sex", "item", "score"], *rows]


def groups(data, at=0):
    grouping = data.groupings[at]
    return [[*grouping.names, None][place] for place in grouping.places]


def marks(data):
    return {name: np.nan_to_num(each.marks(), nan=-1).tolist() for name, each in data.items.items()}

"""Simulated tests with forms, and their reports as text and tables."""

import numpy as np
from helpers import BUILT_IN
from simulate import scores, true_items

from icc_report import Paragraph, Responses, Table, analyze, make_bank
from icc_report.core.blocks import plain_text
from icc_report.formats.output import report_document

T = {"name": "T", "slope": 10, "intercept": 50}


def ids(numbers):
    return [f"Q{number}" for number in numbers]


def simulated(count, people, seed=0):
    """Items Q1 and on, in two topics, and a column of marks for each."""
    rng = np.random.default_rng(seed)
    items = true_items("2pl", count, rng)
    table = scores(items, rng.normal(size=people), rng).astype(float)
    items = [item | {"id": f"Q{at}", "topic": "odd" if at % 2 else "even"} for at, item in enumerate(items, 1)]
    return items, {item["id"]: column for item, column in zip(items, table.T, strict=True)}


def without_a_curve(item, columns):
    columns[item["id"]][~np.isnan(columns[item["id"]])] = 1
    return {"id": item["id"], "topic": item["topic"], "unestimated": "same-score", "marks": [1]}


def give_forms(columns, forms):
    """Leave each person the items of one form, in turn."""
    for name, column in columns.items():
        for turn, own in enumerate(forms.values()):
            if name not in own:
                column[turn :: len(forms)] = np.nan


def analysis_of(items, columns=None, where=None, redact=False, **top):
    bank = make_bank({"items": items, **top}, plugins=BUILT_IN)
    return analyze(bank, responses=columns and Responses(columns, blank="missing"), where=where, redact=redact)


class Report:
    """A report's chapters as printed, without drawing its charts."""

    def __init__(self, analysis):
        with analysis.use_language():
            document = report_document(analysis, None, "none")
            self.chapters = {each.anchor: each.plain() for each in document.chapters if each.anchor != "index"}

    def blocks(self, kind, chapter=None):
        chosen = [self.chapters.get(chapter, [])] if chapter else self.chapters.values()
        return [block for blocks in chosen for block in blocks if isinstance(block, kind)]

    def text(self, chapter=None):
        return " ".join(plain_text(block.text) for block in self.blocks(Paragraph, chapter))

    def tables(self, chapter=None):
        """Each table as its rows by their first cell, and each row as its cells by their heading."""
        return [
            {plain_text(row[0]): dict(zip(table.head, map(plain_text, row), strict=True)) for row in table.printed()}
            for table in self.blocks(Table, chapter)
        ]

    @property
    def key_figures(self):
        (row,) = self.tables("summary")[0].values()
        return row

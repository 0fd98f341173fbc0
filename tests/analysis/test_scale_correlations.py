"""The correlations between a survey's scales, against plain arithmetic on the answers."""

import json
import statistics
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN
from python_calamine import CalamineWorkbook
from simulate import scores

from icc_report import Responses, analyze, make_bank, write_report
from icc_report.builtin.sections import correlations

ITEM = {"model": "grm", "a": 1.5, "thresholds": [-1.5, -0.5, 0.5, 1.5], "marks": [1, 2, 3, 4, 5]}


def survey(count, people=150):
    """Return items and ratings on scales of four items. In each, the first is reversed and the last does not count."""
    rng = np.random.default_rng(0)
    common, items, columns = rng.normal(size=people), [], {}
    for scale in range(count):
        own = [ITEM | {"id": f"Q{scale}_{at}", "scale": f"S{scale}"} for at in range(4)]
        own[0]["reverse"], own[3]["status"] = True, "pretest"
        table = scores(own, 0.7 * common + 0.7 * rng.normal(size=people), rng) + 1.0
        table[:, 0] = 6 - table[:, 0]
        table[rng.random(table.shape) < 0.03] = np.nan
        items += own
        columns |= {item["id"]: column for item, column in zip(own, table.T, strict=True)}
    return items, columns


def analysed(items, columns, **options):
    responses = Responses(columns, kind="survey", blank="missing")
    return analyze(make_bank(items, plugins=BUILT_IN), responses=responses, **options)


def by_hand(columns, first, second):
    totals = [6 - columns[f"Q{at}_0"] + columns[f"Q{at}_1"] + columns[f"Q{at}_2"] for at in (first, second)]
    x, y = zip(*(pair for pair in zip(*totals, strict=True) if not np.isnan(sum(pair))), strict=True)
    return f"S{first}", f"S{second}", pytest.approx(statistics.correlation(x, y)), len(x)


def test_the_report_json_and_workbook_give_the_correlations_of_the_totals():
    items, columns = survey(3)
    write_report(analysed(items, columns), "r.json", "r.xlsx", "r.txt")
    expected = [by_hand(columns, *pair) for pair in combinations(range(3), 2)]
    assert [tuple(each.values()) for each in json.loads(Path("r.json").read_bytes())["correlations"]] == expected
    rows = CalamineWorkbook.from_path("r.xlsx").get_sheet_by_name("correlations", load_merged_cells=False).to_python()
    assert list(map(tuple, rows[1:])) == expected
    text, sizes = Path("r.txt").read_text("utf-8"), [each[3] for each in expected]
    assert f"total scores, among the {min(sizes)} to {max(sizes)} people who have a score on every item" in text
    assert all(f"{each[2].expected:.2f}" in text for each in expected)


def test_four_scales_make_a_matrix_and_many_a_short_list():
    items, columns = survey(11)
    four = analysed(items, columns, where={"scale": ["S0", "S1", "S2", "S3"]})
    rows = correlations.chapter(four).blocks[1].rows
    assert rows[2] == ["3. S2", by_hand(columns, 0, 2)[2], by_hand(columns, 1, 2)[2], ""]
    table = correlations.chapter(analysed(items, columns)).blocks[1]
    assert (table.caption, len(table.rows)) == ("The 10 strongest of 55 pairs", 10)


def test_scales_that_different_people_answered_have_no_correlation():
    items, columns = survey(2)
    for name, column in columns.items():
        column[slice(75) if name.startswith("Q0") else slice(75, None)] = np.nan
    assert not correlations.chapter(analysed(items, columns)).blocks


def test_scales_that_are_equally_reliable_are_given_no_range():
    write_report(analyze(make_bank(survey(2)[0], plugins=BUILT_IN)), "r.txt")
    text = Path("r.txt").read_text("utf-8")
    assert "Each has a reliability of 0." in text and "runs from" not in text

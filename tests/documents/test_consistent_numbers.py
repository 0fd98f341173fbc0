"""Test that a count, a maximum or a cut score's total is right wherever it appears in a report."""

import re
from collections import defaultdict

import numpy as np
import pytest
from views import Report, T, analysis_of, give_forms, ids, simulated, without_a_curve

from icc_report import Chart, Table

PEOPLE, COUNT = 120, 14
FORMS = {"A": ids(range(1, 11)), "B": ids(range(5, 15))}
SELECTIONS = [None, None, {"topic": "odd"}, {"form": "A"}, {"form": "A", "topic": "odd"}, {"status": "scored"}]
SENTENCES = {
    "pass mark": r"[Aa] total of ([\d.]+)",
    "people": r"Of the (\d+) people who sat|People: (\d+)",
    "passed": r"who sat, (\d+) ",
    "to review": r"(\d+) items? needs? review",
    "selected": r"This report covers (\d+) of",
}


def random_case(seed):
    rng = np.random.default_rng(seed)
    items, columns = simulated(COUNT, PEOPLE, seed)
    design = rng.choice(["whole", "short forms", "forms taken"])
    top = {"cut_scores": {"pass": {"total": 6} if design != "forms taken" else {"total": 5, "form": "A"}}}
    top = {"cut_scores": {"pass": "50%"}} if rng.random() < 0.3 else top
    top |= {"reported": T} if rng.random() < 0.5 else {}
    top |= {} if design == "whole" else {"forms": FORMS}
    for at in rng.choice(COUNT, rng.integers(5), replace=False):
        change = rng.choice(["no curve", "no curve", "credited", "dropped", "retired", "pretest", "marks"])
        if change == "no curve":
            items[at] = without_a_curve(items[at], columns)
        elif change == "marks":
            items[at]["marks"] = [0, 2]
            columns[items[at]["id"]] *= 2
        else:
            items[at]["status"] = str(change)
    if rng.random() < 0.4:
        items.insert(3, {"id": "New", "topic": "odd", "status": "draft", "stem": "A question for next year"})
    if design == "forms taken":
        give_forms(columns, FORMS)
    choices = [each for each in SELECTIONS if "forms" in top or "form" not in (each or {})]
    options = {"where": choices[rng.integers(len(choices))], "redact": rng.random() < 0.3}
    return items, columns if rng.random() < 0.8 else None, top, options


def statements(report):
    """Return every value that the report gives for each statistic of the whole test."""
    said = defaultdict(set)

    def note(figure, text):
        said[figure].add(float(text.split()[0]))

    for figure, pattern in SENTENCES.items():
        for found in re.finditer(pattern, report.text()):
            note(figure, found[found.lastindex].rstrip("."))
    labels = [label for table in report.blocks(Table) for label in (*table.head, *(row[0] for row in table.rows))]
    labels += [getattr(chart.draw, "keywords", {}).get("label", "") for chart in report.blocks(Chart)]
    for found in filter(None, (re.search(r", of ([\d.]+)$", str(label)) for label in labels)):
        note("maximum", found[1])
    figures = report.key_figures
    for label in ("People", "Items", "To review"):
        if label in figures:
            note(label.lower(), figures[label])
    note("selected", str(sum(int(figures.get(label, 0)) for label in ("Items", "Drafts", "Retired"))))
    for table in report.tables("levels")[:1]:
        note("people", table["All who sat"]["People"])
        note("passed", table["pass"]["People"])
    for table in report.tables("scales"):
        if "Observed at or above" in table.get("pass", ()):
            note("passed", table["pass"]["Observed at or above"])
        if "odd" in table:
            note("items", str(sum(int(row["Items"]) for row in table.values())))
    for table in report.tables("scores"):
        note("maximum", list(table)[-1])
        if passing := [total for total, row in table.items() if row.get("Reaches")]:
            note("pass mark", passing[0])
    for table in report.tables("forms")[:1]:
        rows = {"People": "people", "Items": "items", "Maximum": "maximum", "Total for “pass”": "pass mark"}
        for label in rows.keys() & table.keys():
            if "All items" in table[label]:
                note(rows[label], table[label]["All items"])
        if FORMS.keys() <= table.get("Reached “pass”", {}).keys():
            note("passed", str(sum(int(table["Reached “pass”"][name].split()[0]) for name in FORMS)))
            note("people", str(sum(int(table["People"][name]) for name in FORMS)))
    return said


@pytest.mark.parametrize("seed", range(30))
def test_a_figure_that_appears_twice_agrees(seed):
    items, columns, top, options = random_case(seed)
    report = Report(analysis_of(items, columns, **options, **top))
    said = statements(report)
    assert {figure: values for figure, values in said.items() if len(values) > 1} == {}

    where = options["where"] or {}
    whole = Report(analysis_of(items, columns, **top)) if where else report
    table = whole.tables("forms")[0] if "forms" in top else {}
    marks = {float(cell) for name, cell in table.get("Total for “pass”", {}).items() if name != "Form"}
    assert said["pass mark"] <= statements(whole)["pass mark"] | marks
    for name, own in top.get("forms", {}).items():
        members = [item for item in items if item["id"] in own and item.get("status") != "retired"]
        counted = [item for item in members if item.get("status") not in ("dropped", "pretest")]
        assert int(table["Items"][name]) == len(members)
        assert int(table.get("Maximum", table["Items"])[name]) == sum(item.get("marks", [1])[-1] for item in counted)
    if where == {"form": "A"}:
        assert said["pass mark"] == {float(table["Total for “pass”"]["A"])}
        assert said["maximum"] == {float(table.get("Maximum", table["Items"])["A"])}
        for label in ("Reliability (alpha)", "People") if columns else ():
            assert report.key_figures[label] == table[label]["A"]

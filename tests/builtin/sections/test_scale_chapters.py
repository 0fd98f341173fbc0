"""Test what the report shows of a scale and its forms, and that the numbers agree wherever they appear."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from helpers import BUILT_IN, everything_in, pdf_text, read_json, save
from views import Report, T, analysis_of, give_forms, ids, simulated, without_a_curve

from icc_report import Chart, Responses, Table, analyze, make_bank, write_report
from icc_report.core.charting import palette
from icc_report.documents.report.scale_words import describe_precision


def test_a_class_test_has_two_charts_and_its_table_of_totals_is_only_in_the_data():
    analysis = analysis_of(*simulated(14, 100), cut_scores={"pass": {"total": 8}})
    report = Report(analysis)
    assert [chart.title for chart in report.blocks(Chart, "scales")] == [
        "Score distribution",
        "Information and standard error",
    ]
    assert "scores" not in report.chapters and "needs a total of 8." in report.text("scales")
    write_report(analysis, "report.json")
    assert len(read_json("report.json")["scales"][0]["score_table"]) == 15


@pytest.mark.parametrize("has_responses", [False, True])
def test_a_reported_score_has_its_error_in_its_own_units(has_responses):
    items, columns = simulated(14, 100)
    analysis = analysis_of(items, columns if has_responses else None, reported=T, cut_scores={"high": {"reported": 60}})
    report, scale = Report(analysis), analysis.scales[0]
    row, expected = report.tables("scores")[0]["7"], scale.score_table[7]
    assert (row["T"], row["Standard error"]) == (f"{50 + 10 * expected.theta:.1f}", f"{10 * expected.se:.1f}")
    at_cut = next(table["high"] for table in report.tables("scales") if "high" in table)
    assert (at_cut["T"], at_cut["Standard error"]) == ("60.0", f"{10 * scale.cuts['high'].standard_error:.1f}")
    assert f"where it is {10 * scale.peak.standard_error:.1f}." in report.text("scales")


def test_a_selection_of_a_topic_has_no_pass_mark_of_its_own():
    items, columns = simulated(14, 100)
    top = {"cut_scores": {"pass": {"total": 8}}, "reported": T}
    assert "A total of 8 reaches" in Report(analysis_of(items, columns, **top)).text()
    for responses in (columns, None):
        report = Report(analysis_of(items, responses, where={"topic": "odd"}, **top))
        assert not re.search(r"total of \d", report.text())
        assert not any("Reaches" in table.head for table in report.blocks(Table))


def test_an_item_without_a_curve_counts_in_every_figure():
    items, columns = simulated(14, 100)
    items[0] = without_a_curve(items[0], columns)
    analysis = analysis_of(items, columns, forms={"short": ids(range(1, 9))}, cut_scores={"pass": {"total": 8}})
    report = Report(analysis)
    at_cut = next(table["pass"] for table in report.tables("scales") if "pass" in table)
    assert "Mean, of 14" in report.key_figures and at_cut["Expected score, of 14"] == "8.0"
    assert report.tables("forms")[0]["Items"] == {"Form": "Items", "All items": "14", "short": "8"}


def test_a_redacted_item_is_numbered_among_those_without_curves_too():
    items, columns = simulated(9, 100)
    items[0] = without_a_curve(items[0], columns)
    items[7]["id"], columns["About geese"] = "About geese", columns.pop("Q8")
    assert analysis_of(items, columns, redact=True).everything[7].item.id == "[8]"


def alpha(table):
    count = table.shape[1]
    return count / (count - 1) * (1 - table.var(axis=0).sum() / table.sum(axis=1).var())


def test_a_short_form_stands_beside_the_full_scale_with_the_reliability_of_its_own_report():
    items, columns = simulated(14, 200)
    forms, table = {"short": ids(range(1, 7))}, np.column_stack(list(columns.values()))
    report = Report(analysis_of(items, columns, forms=forms))
    rows = report.tables("forms")[0]
    for name, own in {"All items": table, "short": table[:, :6]}.items():
        printed = [float(rows[label][name]) for label in ("People", "Mean total", "SD", "Reliability (alpha)")]
        totals = own.sum(axis=1)
        assert printed == pytest.approx([200, totals.mean(), totals.std(ddof=1), alpha(own)], abs=0.0051)
    correlation = np.corrcoef(table.sum(axis=1), table[:, :6].sum(axis=1))[0, 1]
    assert rows["Correlation with the total of all items"]["short"] == f"{correlation:.2f}"
    alone = Report(analysis_of(items, columns, forms=forms, where={"form": "short"}))
    assert alone.key_figures["Reliability (alpha)"] == rows["Reliability (alpha)"]["short"]
    assert list(Report(analysis_of(items, forms=forms)).tables("forms")[0]) == ["Items", "Predicted reliability"]


def test_the_legend_of_the_forms_covers_no_curve_and_tells_long_names_apart():
    from matplotlib.figure import Figure

    forms = {f"The paper of the summer sitting, {name}": ids(range(at, at + 6)) for at, name in enumerate("ABC", 1)}
    for chart in Report(analysis_of(simulated(12, 1)[0], forms=forms)).blocks(Chart, "forms"):
        with palette({"paper": "white"}):
            chart.draw(axes := Figure(figsize=(3.5, 2.2)).subplots())
        legend = axes.get_legend().get_window_extent().transformed(axes.transData.inverted())
        assert max(line.get_ydata().max() for line in axes.lines) < legend.y0 < legend.y1 <= axes.get_ylim()[1]
        assert len({text.get_text() for text in axes.get_legend().get_texts()}) == 4


def test_no_range_runs_from_a_number_to_itself():
    items = [{"b": 0, "scale": name} for name in "AB" for _ in range(5)]
    analysis = analysis_of(items)
    assert "Each has a reliability of" in Report(analysis).text("summary")
    assert "from 0.20 to 0.88" in describe_precision(replace(analysis.scales[0], precise=((0.2, 0.88),)))
    assert "from" not in describe_precision(replace(analysis.scales[0], precise=((0.879, 0.881),)))


@pytest.mark.slow
def test_a_boards_technical_report():
    items, columns = simulated(300, 1200)
    forms = {name: ids([*range(1, 21), *range(21 + 70 * at, 91 + 70 * at)]) for at, name in enumerate("ABCD")}
    give_forms(columns, forms)
    top = {"forms": forms, "reported": T, "cut_scores": {"pass": {"total": 45, "form": "A"}}}
    bank = make_bank({"items": items, **top}, plugins=BUILT_IN)
    decisions = save("committee.csv", "id,decision\n" + "".join(f"{name},accept\n" for name in columns))
    analysis = analyze(bank, responses=Responses(columns, blank="missing"), decisions=decisions)
    write_report(analysis, "report.pdf", "report.docx", "report.html", cards="none")

    assert len(pikepdf.open("report.pdf").pages) <= 10 and "Accepted without a note 300 items" in " ".join(
        pdf_text("report.pdf").split()
    )
    assert "Index of items" not in pdf_text("report.pdf") + everything_in("report.docx")
    assert 'type="search"' in Path("report.html").read_text("utf-8")
    figures, _content, conversion = Report(analysis).tables("forms")
    for at, (name, own) in enumerate(forms.items()):
        totals = sum(columns[each][at::4] for each in own)
        passing = int(figures["Total for “pass”"][name])
        assert figures["People"][name] == "300" and float(figures["Mean total"][name]) == pytest.approx(
            totals.mean(), abs=0.0051
        )
        assert figures["Reached “pass”"][name].split()[0] == str((totals >= passing).sum())
        row = analysis.scales[0].forms[name].score_table[passing]
        assert conversion[str(passing)][name] == f"{row.reported:.1f}\xa0({10 * row.se:.1f})"
    assert figures["Total for “pass”"]["A"] == "45"


def test_a_flag_that_was_accepted_on_several_items_is_listed_once():
    bank = make_bank({"items": [{"id": name, "a": 0.1, "b": 0} for name in "AB"] + [{"b": 0}]}, plugins=BUILT_IN)
    report = Report(analyze(bank, decisions=save("committee.csv", "id,decision\nA,accept\nB,accept\n")))
    assert "A, B Low discrimination The reviewers accepted the item." in report.text("attention")

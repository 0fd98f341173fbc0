"""`plot` draws any one chart of the report by its name, on the reported scale where there is one."""

from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, ROOT, analysis_of, done, pdf_text, run, save
from matplotlib.text import Text
from pytest import approx

from icc_report import IccReportError, Responses, analyze, calibrate, plot, read_responses

YEAR = ROOT / "examples" / "year-1.csv"
BANK = """
reported: {name: T-score, slope: 10, intercept: 50}
forms: {A: [Q1, Q2], B: [Q2, Q3]}
items: [{id: Q1, a: 2, b: 0}, {id: Q2, a: 2, b: 0}, {id: Q3, a: 2, b: 0}, {id: Q4, a: 2, b: 0}]
"""
PLUGIN = """
from icc_report import Chart, Section, hookimpl

def two(analysis, figure):
    for axes in figure.subplots(1, 2):
        axes.set_title("Own title")

@hookimpl
def icc_sections():
    chart = Chart("A slope", lambda axes: axes.plot([0, 1]), name="slope")
    return [Section("extra", "Extra", blocks=lambda analysis: [chart], figure=two)]
"""


@pytest.fixture(scope="module")
def year():
    data = read_responses(Responses(YEAR, group=["language"]), plugins=BUILT_IN)
    return analyze(calibrate(data), responses=data)


def ticks_of(axes):
    return {label.get_text(): place for label, place in zip(axes.get_xticklabels(), axes.get_xticks(), strict=True)}


def names_offered(analysis):
    with pytest.raises(IccReportError, match="no chart 'nothing'") as refusal:
        plot(analysis, show="nothing")
    return [line.split()[0] for line in str(refusal.value).splitlines() if line.startswith("  ")]


def test_every_name_that_is_offered_draws_one_chart(year):
    bank = analysis_of(BANK)
    assert {"test-information", "scores", "eigenvalues", "dif-1"} <= set(names_offered(year))
    assert {"test-information", "forms-information"} <= set(names_offered(bank))
    assert "eigenvalues" not in names_offered(bank)
    for analysis in (year, bank):
        for name in names_offered(analysis):
            figure = plot(analysis, show=name, size="85x60mm")
            assert len(figure.axes) == 1 and figure.axes[0].has_data()
            assert figure.get_size_inches() * 25.4 == approx([85, 60])


def test_information_and_its_error_are_on_the_reported_scale():
    (axes,) = plot(analysis_of(BANK), show="test-information").axes
    assert axes.get_xlabel() == "T-score"
    assert ticks_of(axes) == approx({str(score): (score - 50) / 10 for score in range(20, 81, 10)})
    information, errors = (line.get_ydata() for line in axes.lines)
    assert information.max() == approx(4 * 2**2 / 4)
    top = max(float(text.get_text()) for text in axes.texts if text.get_text()[0].isdigit())
    assert errors.min() / axes.get_ylim()[1] * top == approx(10 / np.sqrt(4))


def test_items_are_on_the_reported_scale_if_there_is_one():
    (axes,) = plot(analysis_of(BANK), "Q1").axes
    assert (axes.get_xlabel(), ticks_of(axes)["60"]) == ("T-score", approx(1))
    (axes,) = plot(analysis_of("items: [{id: Q1, b: 0}]"), "Q1").axes
    assert (axes.get_xlabel(), ticks_of(axes)["1"]) == ("Ability", 1)


def test_fit_draws_the_observed_shares_and_their_intervals(year):
    points = year["Q03"].observed.points
    (axes,) = plot(year, "Q03", show="fit").axes
    assert axes.lines[-1].get_xydata() == approx(np.array([[each.theta, each.observed[1]] for each in points]))
    ends = np.array(axes.collections[0].get_segments())[:, :, 1]
    assert ends == approx(np.array([[each.low[1], each.high[1]] for each in points]))


def test_the_eigenvalues_are_drawn_though_they_show_no_finding(year):
    found = year.scales[0].observed.dimensions
    assert not found.sides
    assert plot(year, show="eigenvalues").axes[0].lines[0].get_ydata() == approx(found.observed)


def test_dif_is_of_the_scale_or_of_a_flagged_item(year):
    (axes,) = plot(year, show="dif").axes
    assert (axes.get_title("left"), len(ticks_of(axes))) == ("language · second against first", 24)
    (axes,) = plot(year, "Q07", show="dif").axes
    assert [text.get_text() for text in axes.get_legend().texts] == ["first", "second"]
    with pytest.raises(IccReportError, match=r"Charts of item 'Q03': curves, categories, information, fit\."):
        plot(year, "Q03", show="dif")


def test_a_crowded_chart_of_dif_still_names_the_flagged_item():
    rows = [line.split(",") for line in YEAR.read_text().splitlines()]
    rows[0][2:] = [f"Q{n:02}" for n in range(2, 26)]
    extra = np.random.default_rng(1).integers(2, size=(len(rows), 12)).astype(str).tolist()
    extra[0] = [f"R{n}" for n in range(12)]
    file = save("wide.csv", "\n".join(",".join(row + more) for row, more in zip(rows, extra, strict=True)))
    data = read_responses(Responses(file, group=["language"]), plugins=BUILT_IN)
    named = ticks_of(plot(analyze(calibrate(data, "rasch"), responses=data), show="dif", size="80mm").axes[0])
    assert named["Q08"] == 6 and len(named) < 5


def test_the_command_reads_answers_or_a_bank_with_responses():
    done("plot", YEAR, "--show", "eigenvalues", "--language", "zh-CN", "-o", "a.pdf")
    assert "特征值" in pdf_text("a.pdf")
    done("calibrate", YEAR, "-o", "bank.yaml")
    done("plot", "bank.yaml", "Q01", "Q02", "--responses", YEAR, "--show", "fit", "-o", "b.pdf")
    assert {"Q01", "Q02"} <= set(pdf_text("b.pdf").split())


def test_a_missing_name_lists_the_charts_and_writes_nothing():
    result = run("plot", save("bank.yaml", BANK), "--show", "-o", "a.png")
    assert result.exit_code == 2 and not Path("a.png").exists()
    assert "test-information" in result.output and "need --responses" in result.output


def test_several_scales_need_a_choice():
    bank = "items: [{id: Q1, b: 0, scale: A}, {id: Q2, b: 0, scale: B}]"
    with pytest.raises(IccReportError, match="--where scale=NAME"):
        plot(analysis_of(bank), show="test-information")
    assert plot(analysis_of(bank, where={"scale": ["B"]}), show="test-information").axes[0].has_data()


@pytest.mark.parametrize(("name", "words"), [("slope", "A slope"), ("extra", "Own title")])
def test_a_plugins_chart_is_drawn_by_its_name(name, words):
    done("plot", save("bank.yaml", BANK), "--plugin", save("extra.py", PLUGIN), "--show", name, "-o", "a.pdf")
    assert words in pdf_text("a.pdf")


def test_a_title_stands_clear_of_a_legend_above_its_chart():
    figure = plot(analysis_of(BANK), show="forms-information", size="85mm")
    (axes,) = figure.axes
    title = next(text for text in axes.findobj(Text) if text.get_text() == "Information" and not text.get_rotation())
    assert axes.get_legend().get_window_extent().y1 < title.get_window_extent().y0
    assert title.get_window_extent().y1 < figure.bbox.y1

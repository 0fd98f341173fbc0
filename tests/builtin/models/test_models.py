"""The models' values agree with textbooks, with R's mirt, and with the models' mathematical properties."""

import json

import numpy as np
import pytest
from helpers import BUILT_IN, CLOGLOG, analysis_of, codes, item_of, save
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from icc_report import analyze, make_bank, write_report
from icc_report.core.grid import TABLE


def table(result):
    return result.curves.probabilities[:, TABLE]


def test_textbook_two_parameter_curve():
    expected = [0.03229546, 0.15446527, 0.5, 0.84553473, 0.96770454, 0.99394020, 0.99888746]
    assert table(item_of("{a: 1.7, b: -1}"))[1] == approx(expected, abs=5e-9)


@pytest.mark.parametrize(
    ("item", "top", "probability", "label"),
    [
        ("{a: -0.75, b: 0}", "", 0.3208, "negative"),
        ("{a: 1, b: 0}", "", 0.7311, "moderate"),
        ("{a: 1, b: 0}", "D: 1.702", 0.8458, "very high"),
        ("{b: 0}", "D: 1.702", 0.8458, "very high"),
        ("{model: normal-ogive, a: 1, b: 0}", "", 0.8413, "very high"),
        ("{model: normal-ogive, a: 1, b: 0}", "D: 1.7", 0.8413, "very high"),
    ],
)
def test_probability_at_one(item, top, probability, label):
    result = item_of(item, top)
    assert table(result)[1, 4] == approx(probability, abs=5e-5)
    assert result.verdicts["discrimination"].label == label


def test_three_parameter_item_at_and_above_its_difficulty():
    curves = item_of("{a: 1.2, b: 1, c: 0.2}").curves
    assert (curves.score_at_difficulty, curves.slope_at_difficulty) == approx((0.6, 0.24))
    assert (curves.peak_theta, curves.peak_information) == approx((1.223, 0.2454), abs=5e-4)
    assert np.interp(0.5, curves.probabilities[1], np.linspace(-3.5, 3.5, 141)) == approx(0.574, abs=1e-3)


def test_equal_difficulty_is_not_equal_expected_percent():
    steep, flat = item_of("{a: 2, b: 1}"), item_of("{a: 0.5, b: 1, c: 0.25}")
    assert steep.verdicts["difficulty"].label == flat.verdicts["difficulty"].label == "hard"
    assert [round(result.curves.expected_percent) for result in (steep, flat)] == [22, 54]


def test_a_step_function_is_integrated_finely():
    assert item_of("{a: 5000, b: 0.02}").curves.expected_percent == approx(49.2022, abs=0.01)  # 1 - Φ(0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("item", "peak"), [("{a: 200, b: 0}", 0), ("{a: 0, b: 0}", None), ("{a: 0.017, b: 53.6}", 53.6)]
)
def test_extreme_items_stay_finite_on_the_usual_axis(item, peak):
    analysis = analysis_of(f"- {item}")
    curves = analysis.items[0].curves
    assert np.isfinite(curves.probabilities).all() and np.isfinite(curves.information).all()
    assert curves.peak_theta == approx(peak, abs=0.01)
    assert analysis.scales[0].theta[[0, -1]].tolist() == [-3.5, 3.5]
    write_report(analysis, "report.html", "report.json", "report.xlsx")


def test_graded_probabilities():
    assert table(item_of("{a: 1, thresholds: [-1, 1]}"))[:, 3] == approx([0.2689, 0.4621, 0.2689], abs=5e-5)


@pytest.mark.parametrize(
    ("item", "top"),
    [("{a: 1.7, steps: [-1, 1]}", ""), ("{a: 1, steps: [-1, 1]}", "D: 1.7"), ("{steps: [-1, 1]}", "D: 1.7")],
)
def test_partial_credit_probabilities(item, top):
    result = item_of(item, top)
    assert table(result)[:, 3] == approx([0.1338, 0.7324, 0.1338], abs=5e-5)
    assert result.curves.information[TABLE][3] == approx(0.7734, abs=5e-5)


def test_agrees_with_mirt_on_a_tcals_item():
    # Item 1 of TCALS (Raîche, 2002); the values are those of R's mirt 1.46.1.
    write_report(analysis_of("- {a: 2.225, b: -1.885, c: 0.21}"), "report.json")
    with open("report.json") as file:
        (item,) = json.load(file)["items"]
    assert item["probabilities"][1][:4] == approx([0.270995771, 0.5547386149, 0.9032385078, 0.9882607651], abs=1e-8)
    assert item["information"][:4] == approx([0.07939128514, 0.7566801617, 0.4083864444, 0.05707216668], abs=1e-8)
    assert item["expected_percent"] == approx(94.41802068, abs=1e-3)


def test_population_moves_labels_and_tables():
    analysis = analysis_of("{population: {mean: 500, sd: 100}, items: [{a: 0.012, b: 600}]}")
    assert [verdict.label for verdict in analysis.items[0].verdicts.values()][:2] == ["moderate", "hard"]
    assert analysis.scales[0].theta[TABLE].tolist() == [200, 300, 400, 500, 600, 700, 800]
    assert analysis.scales[0].reliability == approx(analysis_of("- {a: 1.2, b: 1}").scales[0].reliability)


def test_scales_are_never_summed_and_may_override_the_bank():
    one, two = analysis_of("""
        scales: {Two: {D: 2, cut_scores: {Pass: 0}}}
        items: [{scale: One, b: 0}, {scale: Two, b: 0}, {scale: One, b: 0}]
    """).scales
    assert (one.peak.information, two.peak.information) == approx((0.5, 1))
    assert two.cuts["Pass"] == approx((0, 1, 1, 0.5))


def test_a_curve_alone_gives_information_words_and_flags():
    plugins = [save("cloglog.py", CLOGLOG)]
    result = item_of("{model: cloglog, a: 1.7, b: -1}", plugins=plugins)
    x = np.exp(1.7 * (np.arange(-3, 4) + 1))
    assert result.curves.information[TABLE] == approx((1.7 * x) ** 2 / np.expm1(np.minimum(x, 700)), abs=1e-6)
    assert result.traits.difficulty.value == approx(-1 + np.log(np.log(2)) / 1.7)
    assert result.traits.discrimination.value == approx(2 * 1.7 * np.log(2))
    assert [verdict.word for verdict in result.verdicts.values()] == ["very high", "easy", "not modelled"]
    assert codes(item_of("{model: cloglog, a: -1, b: 0}", plugins=plugins)) == ["negative-discrimination"]


SLOPES = st.floats(0.2, 3)
POSITIONS = st.lists(st.floats(-3, 3), min_size=2, max_size=6)
ITEMS = st.one_of(
    st.fixed_dictionaries({"a": SLOPES, "b": st.floats(-3, 3), "c": st.floats(0, 0.4), "u": st.floats(0.6, 1)}),
    st.fixed_dictionaries({"model": st.just("normal-ogive"), "a": st.floats(0.2, 2), "b": st.floats(-3, 3)}),
    st.fixed_dictionaries({"a": SLOPES, "thresholds": POSITIONS.map(sorted)}),
    st.fixed_dictionaries({"a": SLOPES, "steps": POSITIONS}),
)


@pytest.mark.slow
@given(st.lists(ITEMS, min_size=1, max_size=4))
def test_properties_of_any_mixed_bank(items):
    analysis = analyze(make_bank(items, plugins=BUILT_IN))
    for given_item, result in zip(items, analysis.items, strict=True):
        curves = result.curves
        assert curves.probabilities.sum(axis=0) == approx(1)
        assert (np.diff(curves.expected_score) > -1e-12).all()
        assert 0 <= curves.information.max() <= curves.peak_information + 1e-9
        midway = (given_item.get("c", 0) + given_item.get("u", 1)) / 2 * curves.maximum
        assert curves.score_at_difficulty == approx(midway)
    assert analysis.scales[0].information == approx(sum(result.curves.information for result in analysis.items))
    assert 0 < analysis.scales[0].reliability < 1

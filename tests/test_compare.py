import re
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, analysis_of, csv_rows, done, pdf_text, read_json, run, save, shown_text

from icc_report import analyze, compare, make_bank
from icc_report.analysis.compare import FIELDS
from icc_report.core.items import ITEM_FIELDS
from icc_report.documents.comparison import WITH_THEIR_OWN_LINE

OLD = """
    - {id: same, a: 1, b: 0}
    - {id: near, a: 1, b: 0}
    - {id: far, a: 1, b: 0}
    - {id: reworded, b: 0, stem: SECRET}
    - {id: gone, b: 0}
"""
NEW = """
    - {id: same, a: 1, b: 0}
    - {id: near, a: 1, b: 0.1}
    - {id: far, a: -1, b: 0}
    - {id: reworded, b: 0, stem: SECRET too}
    - {id: <new>, b: 0}
"""


def test_changes_are_ranked_by_movement():
    comparison = compare(analysis_of(OLD), analysis_of(NEW))
    assert [change.new.item.id for change in comparison.changed] == ["far", "near", "reworded"]
    assert [[r.item.id for r in listed] for listed in (comparison.added, comparison.removed)] == [["<new>"], ["gone"]]
    theta, weights = np.polynomial.hermite_e.hermegauss(80)
    gap = np.tanh(theta / 2)  # L(θ) - L(-θ)
    assert comparison.changed[0].movement == pytest.approx(np.sqrt(np.average(gap**2, weights=weights)), abs=1e-6)


@pytest.mark.parametrize("restated", ["D: 1.7\nitems: [{a: 0.588, b: 1}]", "[{b: 1}]", "[{steps: [1]}]"])
def test_the_same_curve_in_other_terms_has_not_moved(restated):
    (change,) = compare(analysis_of("[{a: 1, b: 1}]"), analysis_of(restated)).changed
    assert change.movement == 0


@pytest.mark.parametrize(
    ("shift", "stretch", "outliers", "warned"), [(0.4, 1, 2, True), (0, 1.7, 0, True), (0, 1, 6, False)]
)
def test_a_common_shift_is_told_from_noise_and_drift(shift, stretch, outliers, warned):
    rng = np.random.default_rng(2)
    b = rng.normal(size=30)
    moved = b + shift + rng.normal(0, 0.15, 30) - 2 * (np.arange(30) < outliers)
    old, new = (
        analyze(make_bank([{"a": a, "b": each} for each in places], plugins=BUILT_IN))
        for a, places in ((1, b), (stretch, moved))
    )
    assert bool(compare(old, new).shifts) == warned


def test_every_form_says_the_same_and_quotes_no_content(visit):
    banks = save("old.yaml", OLD), save("new.yaml", NEW)
    assert run("compare", *banks, "-o", "c.md", "-o", "c.html", "-o", "c.pdf").exit_code == 0
    markdown, page = Path("c.md").read_text("utf-8"), visit("c.html")
    assert markdown == run("compare", *banks, "--format", "markdown").stdout
    for text in (run("compare", *banks).stdout, markdown, page.inner_text("main"), pdf_text("c.pdf")):
        assert all(words in text for words in ("0.417", "New flag: Negative discrimination", "Edited: wording", "gone"))
        assert "SECRET" not in text
    assert page.locator(".change .before").count() == 2 and "<new>" in page.inner_text("table")
    assert run("compare", "old.yaml", "old.yaml").stdout == "No item has changed.\n"


def compared(old, new, *options):
    return done("compare", save("old.yaml", old), save("new.yaml", new), *options).stdout


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("population: {sd: 2}", "Population · SD: 1 → 2"),
        ("population: {mean: -2}", "Population · Mean: 0 → −2"),
        ("D: 1.7", "Scaling constant D: 1 → 1.7"),
        ("kind: survey", "Treated as: a test → a survey"),
        ("cutoffs: {difficulty: {extreme: 1}}", "Difficulty: The cut-offs have changed."),
    ],
)
def test_a_change_of_the_scale_is_said_once_and_changes_no_item(setting, said):
    items = "items: [{b: 0}, {b: 1.5}, {a: 3, b: 0}]"
    text = compared(items, f"{setting}\n{items}")
    assert text.startswith("No item has changed.") and text.count(said) == 1


def test_a_new_sd_is_not_blamed_on_an_item():
    old = "items: [{id: moved, b: 0}, {id: reworded, b: 3.5}]"
    new = "population: {sd: 2}\nitems: [{id: moved, b: 1.5, se: {b: 0.1}}, {id: reworded, b: 3.5, stem: New}]"
    moved, reworded = (line.split(maxsplit=2)[2] for line in compared(old, new).splitlines()[-2:])
    assert (moved, reworded) == ("b: 0 → 1.5; Difficulty: medium → hard", "Edited: wording")


def test_other_scoring_comes_first_and_no_key_is_quoted():
    bank = "[{id: far, b: %s}, {id: filled, b: 0%s}, {id: turned, b: 0, reverse: %s}, {id: rekeyed, b: 0, key: %s}]"
    text = compared(bank % (0, "", "false", "SECRET1"), bank % (2, ", key: SECRET", "true", "SECRET2"))
    rows = [line.split(maxsplit=2) for line in text.splitlines()[-4:]]
    assert [row[0] for row in rows] == ["rekeyed", "turned", "far", "filled"]
    assert [rows[at][2] for at in (0, 1, 3)] == ["The key has changed", "Now reverse-scored", "A key was added"]
    assert "2 items are scored differently" in text and "SECRET" not in text


def test_a_key_spelt_otherwise_is_the_same_key():
    bank = "[{b: 0, options: [x, y, z], key: '%s'}]"
    assert compared(bank % "A, C", bank % "c,a") == "No item has changed.\n"


def test_an_accepted_flag_is_not_said_to_be_gone():
    text = compared("[{b: 4}]", "[{b: 4, accept: {extreme-difficulty: Meant.}}]")
    assert "Flag accepted: Extremely hard" in text and "No longer" not in text


def test_an_item_that_gains_or_loses_its_parameters_is_neither_added_nor_removed():
    without = "[{id: A, b: 0}, {id: B, unestimated: same-score, key: x}]"
    estimated = "[{id: A, b: 0}, {id: B, b: 1, key: y}]"
    assert "The key has changed; Model: No parameters → Rasch" in compared(without, estimated)
    compared(estimated, without, "-oc.json", "-oc.html")
    assert read_json("c.json")["summary"] == {"added": 0, "removed": 0, "changed": 1, "moved": 1, "unchanged": 1}


def every_change(kind):
    """Two banks that differ in every field and setting. All the user's own text is in figures."""
    save("1.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>')
    old = f"""
        kind: {kind}
        items:
        - {{id: 1, a: 1, b: 0, key: 1}}
        - {{id: 2, steps: [0, 1]}}
        - {{id: 3, a: 1, thresholds: [0, 1], reverse: true}}
        - {{id: 4, b: 4, key: 1}}
        - {{id: 5, a: -1, b: 0}}
        - {{id: 6, b: 0}}
        - {{id: 7, b: 0}}
        - {{id: 8, b: 0}}
        - {{id: 9, unestimated: alone}}
    """
    new = f"""
        kind: {kind}
        D: 1.7
        population: {{mean: 0.1, sd: 1.1}}
        cutoffs: {{difficulty: {{extreme: 2.9}}}}
        items:
        - {{id: 1, a: 1, b: 1, c: 0.5, se: {{b: 0.1}}, key: 2, topic: 1, stem: 1, image: 1.svg, alt: 1, meta: {{1: 1}}}}
        - {{id: 2, steps: [1, 2], marks: [0, 2, 4], mark_means: [0.5, 2.5, 4.5], mark_range: [0, 5], reverse: true}}
        - {{id: 3, a: 1, thresholds: [1, 2], scores: [0, 2, 3]}}
        - {{id: 4, b: 5, accept: {{extreme-difficulty: 1}}}}
        - {{id: 5, model: normal-ogive, a: 1, b: 1, options: [1, 2], key: A}}
        - {{id: 6, b: 1}}
        - {{id: 7, b: 0, scale: 1, se: {{b: 0.1}}}}
        - {{id: 9, b: 0}}
        - {{id: 10, a: 0.1, steps: [1, 0]}}
    """
    return old, new


def test_no_english_is_left_in_a_chinese_comparison(visit):
    banks = every_change("test")
    compared(*banks, "--language", "zh-CN", "-oc.html", "-oc.pdf", "-oc.csv", "-oc.json")
    assert {name for change in read_json("c.json")["changed"] for name in change["fields"]} > WITH_THEIR_OWN_LINE
    texts = [shown_text(visit("c.html")), pdf_text("c.pdf"), compared(*banks, "--language", "zh-CN")]
    texts.append(" ".join(row["differences"] for row in csv_rows("c.csv")))
    names = {"icc", "report", "Rasch", "PL", "GPCM"}
    assert [set(re.findall(r"[A-Za-z]{2,}", text)) - names for text in texts] == [set()] * 4


def test_every_field_has_a_title_or_a_line_of_its_own():
    assert [name for name in FIELDS if name not in WITH_THEIR_OWN_LINE and not ITEM_FIELDS[name].title] == []


@pytest.mark.parametrize(
    ("language", "wrong", "right"),
    [
        ("en", r"(?i)\b(easy|hard|correct|ability|examinee|difficult|guess|key|marks)", "locations shifted"),
        ("zh-CN", "难|容易|答对|答案|能力|考生|猜|满分", "位置都一起平移"),
    ],
)
def test_a_survey_is_compared_in_its_own_words(language, wrong, right):
    text = compared(*every_change("survey"), "--language", language)
    assert re.findall(wrong, text) == [] and right in text


def test_a_survey_beside_a_test_keeps_its_words():
    bank = "scales: {T: {}, S: {kind: survey}}\nitems: [{scale: T, b: 0, key: %s}, {scale: S, b: 0, key: %s}]"
    of_test, of_survey = compared(bank % ("x", "x"), bank % ("y", "y")).splitlines()[-2:]
    assert "The key" in of_test and "endorsing" in of_survey

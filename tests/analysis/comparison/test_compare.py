import re
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, analysis_of, csv_rows, done, pdf_text, read_json, run, save, shown_text
from simulate import scores, true_items

from icc_report import Responses, analyze, calibrate, compare, link, make_bank, write_comparison
from icc_report.analysis.comparison.compare import FIELDS
from icc_report.core.items import ITEM_FIELDS
from icc_report.documents.comparison.item_changes import WITH_THEIR_OWN_LINE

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
        analyze(make_bank([{"a": a, "b": each} for each in locations], plugins=BUILT_IN))
        for a, locations in ((1, b), (stretch, moved))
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
    assert text.startswith("These changes can alter people’s scores.") and "SECRET" not in text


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
        reported: {{slope: 10, intercept: 50}}
        scales: {{'': {{cut_scores: {{1: 50%, 2: {{reported: 60}}, 3: {{total: 2, form: 1}}}}}}}}
        forms: {{1: [1, 4, 5]}}
        population: {{mean: 0.1, sd: 1.1}}
        cutoffs: {{difficulty: {{extreme: 2.9}}}}
        items:
        - {{id: 1, a: 1, b: 1, c: 0.5, se: {{b: 0.1}}, key: 2, topic: 1, stem: 1, image: 1.svg, alt: 1, meta: {{1: 1}}}}
        - {{id: 2, steps: [1, 2], marks: [0, 2, 4], mark_means: [0.5, 2.5, 4.5], mark_range: [0, 5], reverse: true}}
        - {{id: 3, a: 1, thresholds: [1, 2], scores: [0, 2, 3]}}
        - {{id: 4, b: 5, accept: {{extreme-difficulty: 1}}}}
        - {{id: 5, model: normal-ogive, a: 1, b: 1, options: [1, 2], key: A}}
        - {{id: 6, b: 1, status: credited, points: 2}}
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
    names = {"icc", "report", "link", "Rasch", "PL", "GPCM"}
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


def rows_of_the_lead(text):
    lead = text.split("\n\n")[1].splitlines()[1:]
    return [tuple(re.split(r"\s{2,}", line.strip())) for line in lead]


FOUR = "items: [{id: A, b: 0}, {id: B, b: 1}, {id: C, b: -1}, {id: D, b: 0.5}]"


@pytest.mark.parametrize(
    ("old", "new", "row"),
    [
        ("forms: {X: [A, B, C]}", "forms: {X: [D, B, A]}", ("Form · X", "Gains D. Loses C.")),
        ("", "forms: {X: [A, B]}", ("Form · X", "A new form, of A and B")),
        ("forms: {X: [A, B]}", "", ("Form · X", "The form was removed")),
        (
            "reported: {name: T, slope: 10, intercept: 50}",
            "reported: {name: T, slope: 15, intercept: -5}",
            ("Reported score", "T = 10 × θ + 50 → T = 15 × θ − 5"),
        ),
        (
            "cut_scores: {pass: {total: 2}}",
            "cut_scores: {pass: {total: 3}}",
            ("Cut score · pass", "a total of 2 → a total of 3"),
        ),
        (
            "cut_scores: {pass: 50%}",
            "cut_scores: {pass: 60%}",
            ("Cut score · pass", "50% (reached with 2) → 60% (reached with 3)"),
        ),
        ("cut_scores: {pass: 0.5}", "", ("Cut score · pass", "θ = 0.5 → –")),
        ("", "responses: {blank: wrong}", ("How responses are read", "Edited: blank")),
    ],
)
def test_a_setting_that_changes_scores_leads_in_the_users_units(old, new, row):
    text = compared(f"{old}\n{FOUR}", f"{new}\n{FOUR}")
    assert rows_of_the_lead(text) == [row] and "No item has changed" not in text


def test_only_what_can_change_a_total_leads():
    old = """
        - {id: dropped, b: 0}
        - {id: heavier, b: 0}
        - {id: finished, status: draft, key: x}
        - {id: tried, b: 0, status: pretest, key: x}
        - {id: put away, b: 0, status: dropped}
        - {id: spelt out, b: 0}
    """
    new = """
        - {id: dropped, b: 0, status: dropped}
        - {id: heavier, b: 0, points: 3}
        - {id: finished, b: 0, key: x}
        - {id: tried, b: 0, status: pretest, key: y}
        - {id: put away, b: 0, status: retired}
        - {id: spelt out, b: 0, status: scored, points: 1}
        - {id: idea, status: draft}
    """
    text = compared(old, new)
    assert sorted(rows_of_the_lead(text)) == [
        ("Points: 1 → 3", "heavier"),
        ("Status: draft → scored", "finished"),
        ("Status: scored → dropped", "dropped"),
    ]
    assert "Status: dropped → retired" in text and "No parameters · draft" in text


def answers(seed, people=300):
    rng = np.random.default_rng(seed)
    marks = scores(true_items("2pl", 30, np.random.default_rng(0)), rng.normal(size=people), rng)
    chosen = np.where(marks, "A", rng.choice(["B", "C"], marks.shape))
    return {f"Q{number}": column for number, column in enumerate(chosen.T, 1)}


def calibrated(table, **keys):
    key = save("key.csv", "id,key\n" + "".join(f'{name},"{keys.get(name, "A")}"\n' for name in table))
    return calibrate(Responses(table, key=key, cut_scores={"pass": 15}), plugins=BUILT_IN)


def text_of(old, new):
    write_comparison(compare(analyze(old), analyze(new)), "c.txt", "c.json", force=True)
    return Path("c.txt").read_text("utf-8")


def test_a_regrade_has_its_keys_first_and_small_movements_in_one_line():
    table = answers(1)
    text = text_of(calibrated(table), calibrated(table, Q3="A, B", Q9="A, C", Q20="A, B"))
    data = read_json("c.json")
    assert {change["id"] for change in data["changed"][:3]} == {"Q3", "Q9", "Q20"} and len(data["changed"]) == 30
    assert text.index("The key has changed") < text.index("Changed: 3 ") < text.index("27 items have only slightly")
    assert "Cut score" not in text and data["settings"] == data["apart"] == []


def test_a_difference_that_cannot_be_seen_is_not_printed():
    bank = "population: {sd: 1.%s}\ncut_scores: {pass: 4.144759%s}\nitems: [{a: 1.2345%s, b: %s}]"
    text = compared(bank % ("00001", 1, 61, 0), bank % ("00002", 2, 62, 1))
    assert re.findall(r"(\S+) → (\S+?);?(?:\s|$)", text) == [("0", "1"), ("medium", "hard")]


def test_separate_calibrations_are_said_to_be_on_two_scales_until_they_are_linked():
    old, new = calibrated(answers(1)), calibrated(answers(2), Q3="A, B")
    text = text_of(old, new)
    assert "are not on one scale" in text and "Changed: 1 (0 with" in text and "b:" not in text
    assert read_json("c.json")["apart"] == [""]
    linked = link(new, old).bank
    assert "not on one scale" not in text_of(old, linked) and "not on one scale" in text_of(new, linked)


def test_renumbered_items_are_compared_by_their_wording():
    item = "{id: Q%s, b: 0, stem: What is %s squared, key: %s}"
    old = f"forms: {{X: [Q1, Q2]}}\nitems: [{item % (1, 2, 4)}, {item % (2, 3, 9)}, {item % (3, 4, 8)}]"
    new = f"forms: {{X: [Q2, Q3]}}\nitems: [{item % (1, 4, 16)}, {item % (2, 2, 4)}, {item % (3, 3, 9)}]"
    text = compared(old, new)
    assert rows_of_the_lead(text) == [("The key has changed", "Q1 (was Q3)")] and "Unchanged: 2." in text
    compared(old, new, "-oc.json", "-oc.csv")
    assert read_json("c.json")["old_ids"] == {"Q1": "Q3", "Q2": "Q1", "Q3": "Q2"}
    assert [(row["id"], row["old_id"]) for row in csv_rows("c.csv")] == [("Q1", "Q3")]


def test_splitting_a_bank_into_files_changes_nothing():
    save("part.yaml", "items: [{id: B, b: 1}, {id: C, status: draft}]")
    whole = "[{id: A, b: 0}, {id: B, b: 1}, {id: C, status: draft}]"
    assert compared(whole, "include: [part.yaml]\nitems: [{id: A, b: 0}]") == "No item has changed.\n"


def test_a_first_curve_ranks_below_one_that_moved_and_a_lost_one_above():
    old = "[{id: first, unestimated: alone}, {id: moved, b: 0}, {id: lost, b: 0}]"
    new = "[{id: first, b: 0}, {id: moved, b: 1}, {id: lost, unestimated: alone}]"
    changed = compare(analysis_of(old), analysis_of(new)).changed
    assert [change.new.item.id for change in changed] == ["lost", "moved", "first"]

"""What a linking, an anchored calibration and a year's report say of leaked, excluded and renumbered anchors."""

from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, ROOT, csv_rows, done, everything_in, read_json, run
from simulate import scores, true_items

from icc_report import (
    IccReportError,
    Responses,
    analyze,
    calibrate,
    link,
    load_bank,
    make_bank,
    read_responses,
    write_bank,
    write_linking,
    write_report,
)
from icc_report.core.scales import LinkRecord

ITEMS = [item | {"id": f"A{number}"} for number, item in enumerate(true_items("2pl", 12, np.random.default_rng(3)), 1)]
YEARS = [ROOT / "examples" / f"year-{year}.csv" for year in (1, 2)]


def bank_of(items, **top):
    return make_bank({"items": items, **top}, plugins=BUILT_IN)


def sitting(seed, people=600, **changed):
    rng = np.random.default_rng(seed)
    table = scores(ITEMS, rng.normal(size=people), rng).T
    return dict(zip((item["id"] for item in ITEMS), table, strict=True)) | changed


def easier(items, name, by=1.5):
    return [item | {"b": item["b"] - by} if item["id"] == name else item for item in items]


def linking_text(linking, **options):
    write_linking(linking, "link.txt", "link.json", "link.html", "link.csv", force=True, **options)
    return Path("link.txt").read_text("utf-8")


def report_text(bank, **options):
    write_report(analyze(bank, **options), "report.txt", force=True)
    return Path("report.txt").read_text("utf-8")


@pytest.mark.parametrize(("mark", "share"), [(1, "100%"), (0, "0%")])
def test_an_anchor_on_which_everyone_has_one_score_is_the_worst_drift(mark, share):
    new = calibrate(sitting(1, A5=np.full(600, mark)), plugins=BUILT_IN)
    linking = link(new, bank_of(easier(ITEMS, "A2")))
    text = linking_text(linking)
    assert "The worst drift is in A5. Everyone has the same score on it" in text
    assert f"everyone scores {share} of the maximum" in text
    assert "A2 has drifted, and is still an anchor" in text and "Drifted: A5 and A2." in text
    assert read_json("link.json")["scales"][0]["drifted"] == ["A5", "A2"]
    assert linking.bank.scales[""].linked == LinkRecord("", "stocking-lord", 11, (), ("A5", "A2"))
    assert Path("link.html").read_text("utf-8").count("Its old and new curves") >= 2
    assert "worst drift" not in linking_text(link(new, bank_of(ITEMS), exclude="A5"))


def test_an_easy_item_that_a_small_class_gets_right_has_not_drifted():
    old = bank_of([*ITEMS, {"id": "easy", "a": 1, "b": -3}])
    flat = {"id": "easy", "unestimated": "same-score", "marks": [1], "mark_range": [0, 1]}
    small, large = (link(bank_of([*ITEMS, flat], calibration={"n": n}), old) for n in (20, 500))
    assert (small.scales[0].drifted, large.scales[0].drifted) == ((), ("easy",))
    assert "the new bank has no curve for them: easy" in linking_text(small)
    assert "Not anchors" not in linking_text(link(old, small.new))  # to gain a curve is no reason for doubt


def test_an_excluded_item_has_its_curves_and_its_effect_on_the_pass_mark():
    old = bank_of(ITEMS, cut_scores={"pass": {"total": 6}})
    own = [item | {"id": f"new {item['id']}"} for item in ITEMS]
    new = bank_of([*easier(easier(ITEMS, "A1", 4), "A2", 4), *own])
    linking = link(new, old, exclude=["A1", "A2"])
    text = linking_text(linking)
    before, after = (each.scales[0].standards[0].new_totals[""] for each in (link(new, old), linking))
    assert before < after and f"The total for “pass” moved from {before:g} to {after:g}." in text
    assert f"mean from {link(new, old).scales[0].constants.B:.2f} to 0.00" in text
    assert Path("link.html").read_text("utf-8").count("Its old and new curves") >= 2
    (scale,) = read_json("link.json")["scales"]
    assert scale["with_excluded"]["cut_scores"][0]["new_totals"] == {"": before}
    theta, weights = np.polynomial.hermite_e.hermegauss(60)
    was, now = (1 / (1 + np.exp(-ITEMS[0]["a"] * (theta - ITEMS[0]["b"] + by))) for by in (0, 4))
    gaps = {each["id"]: each["gap"] for each in scale["not_anchors"]}
    assert gaps["A1"] == pytest.approx(np.average((now - was) ** 2, weights=weights) ** 0.5, abs=1e-3)
    assert "is 6 either way" in linking_text(link(bank_of(ITEMS), old, exclude="A1"))


def test_a_renumbered_anchor_shows_both_ids_and_is_excluded_by_its_new_one():
    worded = [item | {"stem": f"What is {number} squared?"} for number, item in enumerate(ITEMS, 1)]
    old, new = (
        bank_of([item | {"id": f"Q{number}"} for number, item in enumerate(items, 1)])
        for items in (worded, easier(worded, "A12")[:1:-1])
    )
    text = linking_text(link(new, old))
    assert "Q1 (was Q12) has drifted" in text and "Q10 (was Q3)" in text
    assert [(row["id"], row["old_id"]) for row in csv_rows("link.csv")][:2] == [("Q1", "Q12"), ("Q2", "Q11")]
    linking = link(new, old, exclude="Q1")
    assert linking.scales[0].constants == pytest.approx((1, 0), abs=1e-6)
    assert "Left out as asked: Q1 (was Q12)." in linking_text(linking)
    with pytest.raises(IccReportError, match="The old bank's Q12 is Q1 now"):
        link(new, old, exclude="Q12")


def test_a_years_report_says_how_it_was_linked_and_keeps_that_in_its_workbook():
    old = bank_of(ITEMS, title="Exam 2025")
    bank = link(bank_of(easier(ITEMS, "A2")), old, "haebara", exclude="A7").bank
    assert (
        "The parameters are linked to the scale of Exam 2025. The link uses the Haebara method and 11 anchors. "
        "Left out of the anchors: A7. Drifted: A2."
    ) in report_text(bank)
    write_report(analyze(bank), "report.json", "report.xlsx")
    record = {"to": "Exam 2025", "method": "haebara", "anchors": 11, "excluded": ["A7"], "drifted": ["A2"]}
    assert read_json("report.json")["scales"][0]["linked"] == record
    write_bank(bank, "linked.yaml")
    for file in ("report.xlsx", "linked.yaml"):
        assert load_bank(file, plugins=BUILT_IN).scales == bank.scales
    assert bank.scales[""].origin == old.origin_of("") and "linked to" not in report_text(old)


def test_a_redacted_report_names_no_worded_id_of_a_link():
    items = [*ITEMS[:11], ITEMS[11] | {"id": "SECRET question"}]
    bank = link(
        bank_of(items, observed={"SECRET question": {"n": 9, "mean": 1}}),
        bank_of(items, title="SECRET bank"),
        exclude="SECRET question",
    ).bank
    files = ["report.html", "report.json", "report.xlsx"]
    write_report(analyze(bank, redact=True), *files)
    assert not any("SECRET" in everything_in(file) for file in files)
    assert "Left out of the anchors: [12]." in report_text(bank, redact=True)


def test_calibrate_advises_exclude_and_then_estimates_that_item_again():
    done("calibrate", YEARS[0], "-o", "old.yaml")
    command = ["calibrate", YEARS[1], "--anchor", "old.yaml", "-o", "new.yaml"]
    assert "calibrate again with --exclude Q18" in done(*command).output
    assert load_bank("new.yaml").scales[""].linked == LinkRecord("old.yaml", "fixed-anchors", 12, (), ("Q18",))
    assert "far from" not in done(*command, "--exclude", "Q18").output
    old, new = load_bank("old.yaml"), load_bank("new.yaml")
    assert new.scales[""].linked == LinkRecord("old.yaml", "fixed-anchors", 11, ("Q18",))
    assert "11 anchors kept an earlier bank’s parameters. Left out of the anchors: Q18." in report_text(new)

    without = bank_of([{"id": item.id, **item.parameters} for item in old.items if item.id != "Q18"])
    early = read_responses(YEARS[1], anchor=old)
    for other in (calibrate(YEARS[1], anchor=without), calibrate(early, anchor=old, exclude="Q18")):
        assert [item.parameters for item in other.items] == [item.parameters for item in new.items]
    for name in ("Q81", "Q01", "Q30"):  # in neither, in the old bank alone, and in the responses alone
        assert f"'{name}' cannot be excluded" in run(*command, "--exclude", name).output
    assert "--exclude needs --anchor" in run("calibrate", YEARS[1], "--exclude", "Q18", "-o", "x.yaml").output


def test_an_excluded_item_may_have_a_new_key():
    table = {name: np.where(marks, "A", "B") for name, marks in sitting(1).items()}
    old = bank_of([item | {"key": "B" if item["id"] == "A3" else "A"} for item in ITEMS])
    Path("key.csv").write_text("id,key\nA3,A\n")
    new = calibrate(Responses(table, key="key.csv"), anchor=old, exclude="A3")
    assert new.items[2].key == "A" and new.items[2].parameters["b"] == pytest.approx(ITEMS[2]["b"], abs=0.4)
    with pytest.raises(IccReportError, match="no anchor left"):
        calibrate(table, anchor=old, exclude=list(table))


def test_another_sitting_of_the_same_size_is_not_the_calibration_sample():
    def is_the_sample(bank, table):
        return analyze(bank, responses=table).scales[0].observed.calibrated

    first, second = sitting(1), sitting(2)
    bank = calibrate(first, plugins=BUILT_IN)
    items = [{"id": item.id, **item.parameters} for item in bank.items]
    without_summaries = bank_of(items, calibration=dict(bank.calibration))  # as 0.2.0 wrote it
    reordered = {name: first[name][::-1].astype(float) for name in reversed(first)}
    for each in (bank, without_summaries):
        assert is_the_sample(each, reordered) and not is_the_sample(each, second)
    assert is_the_sample(bank, {name: first[name] for name in list(first)[1:]})
    assert "estimated from other responses" in report_text(bank, responses=second)
    assert "estimated from other responses" not in report_text(bank, responses=first)

"""What users made with, or for, version 0.2.0 goes on working. See released/README.md."""

import sys
from pathlib import Path

import pytest
from helpers import BUILT_IN, ROOT, csv_rows, done, leaves, read_json, save

from icc_report import analyze, load_bank, write_bank

RELEASED = ROOT / "tests/released/0.2.0"
BANKS, DECISIONS, PLUGINS = RELEASED / "banks", RELEASED / "decisions", RELEASED / "plugins"
REPORTS = {
    "year-1": ["--responses", BANKS / "year-1.csv", "--group", "language"],
    "linked": ["--responses", BANKS / "year-2.csv"],
    "anchored": [],
    "survey": ["--responses", BANKS / "survey.csv"],
    "keys": [],
}


def bank(name):
    return load_bank(BANKS / name, plugins=BUILT_IN)


@pytest.mark.parametrize("name", REPORTS)
def test_a_bank_gives_the_same_numbers(name):
    done("build", BANKS / f"{name}.yaml", *REPORTS[name], "-o", "now.json")
    then, now = leaves(read_json(BANKS / f"{name}.json")), leaves(read_json("now.json"))
    may_change = ("/text", "/advice", "/reason", "/what", "/fingerprint")  # fingerprints have a test of their own
    if name == "year-1":  # its passing total was reported below the cut score
        scale = bank("year-1.yaml").scales[""]
        then["/scales/0/score_table/5/reported"] = scale.reported.of(scale.cut_scores["pass"])
    kept = {path: value for path, value in then.items() if not path.endswith(may_change)}
    assert {path: now.get(path, "gone") for path in kept} == pytest.approx(kept, abs=1e-4)


@pytest.mark.parametrize("name", REPORTS)
def test_a_bank_is_written_again_whole(name):
    write_bank(bank(f"{name}.yaml"), "again.yaml")
    assert load_bank("again.yaml", plugins=BUILT_IN) == bank(f"{name}.yaml")


@pytest.mark.parametrize("name", ["year-1", "survey"])
def test_a_workbook_imports_as_its_bank(name):
    assert bank(f"{name}.xlsx") == bank(f"{name}.yaml")


def test_a_linked_bank_gives_the_same_scores():
    done("score", BANKS / "linked.yaml", "--responses", BANKS / "year-2.csv", "-o", "now.csv")
    then, now = csv_rows(BANKS / "linked-scores.csv"), csv_rows("now.csv")
    for column in ("person", "total", "level"):
        assert [row[column] for row in now] == [row[column] for row in then]
    assert [float(row["theta"]) for row in now] == pytest.approx([float(row["theta"]) for row in then], abs=1e-4)


def test_decisions_stay_current_whatever_the_key():
    analysis = analyze(bank("keys.yaml"), decisions=DECISIONS / "keys.csv")
    assert [result.outcome for result in analysis.everything] == ["accept"] * 9


def test_decisions_on_a_redacted_copy_reach_their_items():
    analysis = analyze(bank("keys.yaml"), decisions=DECISIONS / "keys-redacted.csv")
    for result in analysis.everything:
        assert [(each.note, each.stale) for each in result.decisions] == [(f"About {result.item.id}", False)]


def test_two_reviewers_come_to_the_same_outcomes():
    analysis = analyze(bank("year-1.yaml"), decisions=sorted(DECISIONS.glob("year-1-*.csv")))
    outcomes = {result.item.id: result.outcome for result in analysis.everything if result.decisions}
    assert outcomes == {"Q01": "accept", "Q02": "disputed", "Q03": "reject", "Q04": "accept", "Q05": "none"}


def test_the_example_plugins(monkeypatch):
    monkeypatch.syspath_prepend(PLUGINS)
    try:
        plugins = ["--plugin", "icc_report_lpe", "--plugin", "icc_report_upper_lower"]
        done("plugins", "check", "lpe", *plugins)
        done("build", BANKS / "year-1.yaml", "--responses", BANKS / "year-1.csv", *plugins, "-o", "now.json")
    finally:
        for name in ("icc_report_lpe", "icc_report_upper_lower"):
            sys.modules.pop(name, None)
    report = read_json("now.json")
    assert all(0.2 < item["evidence"]["upper_lower"] < 1 for item in report["items"])
    assert [section["name"] for section in report["sections"]] == ["upper-lower"]


def test_the_manuals_plugins():
    plugins = [word for path in sorted(PLUGINS.glob("manual/*.py")) for word in ("--plugin", path)]
    rows = [f"H{n},{'lost' if n == 0 else 'finished'},{n % 2},{int(n > 9)},{int(n > 19)}" for n in range(30)]
    answers = save("votes.csv", "\n".join(["Handset,State,Q1,Q2,Q3", *rows]))
    done("build", answers, *plugins, "-o", "now.json", "-o", "now.outline", "-o", "now.ids")
    report = read_json("now.json")
    assert (report["data"]["kind"], report["data"]["people"]) == ("Handset export", 29)
    assert [item["evidence"]["zeros"] for item in report["items"]] == pytest.approx([14 / 29, 9 / 29, 19 / 29])
    assert "usefulness" in report["items"][0]["verdicts"]
    assert "Peak information" in Path("now.outline").read_text("utf-8")
    done("build", save("bank.dif", "-1 0.5"), *plugins, "-o", "bank.json")
    assert [item["parameters"] for item in read_json("bank.json")["items"]] == [{"b": -1}, {"b": 0.5}]
    done("plugins", "check", "four-options", *plugins)

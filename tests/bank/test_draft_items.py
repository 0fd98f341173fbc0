"""Drafts and retired items: in the documentation, and out of the test's figures."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import csv_rows, done, everything_in, problems_of, read_json, run, save

from icc_report import load_bank, write_bank

IN_USE = "".join(f"- {{id: Q{n}, a: 1.2, b: {n / 3 - 1.5:.2f}, topic: T{n % 2}}}\n" for n in range(1, 9))
DRAFT = "- {id: D1, status: draft, topic: T1, stem: Name a prime, options: [nine, eleven], key: B}\n"
RETIRED = "- {id: R1, status: retired, a: 2, b: 2.5, topic: T1, stem: Name a square}\n"
TOP = "cut_scores: {pass: 50%}\nitems:\n"


def answers(*more_ids):
    rng = np.random.default_rng(1)
    theta = rng.normal(size=(300, 1))
    marks = rng.random((300, 12)) < 1 / (1 + np.exp(-1.2 * (theta - (np.arange(1, 13) % 9 / 3 - 1.5))))
    ids = [*(f"Q{n}" for n in range(1, 9)), *more_ids]
    rows = [",".join(map(str, row[: len(ids)])) for row in marks.astype(int)]
    return save("answers.csv", "\n".join([",".join(ids), *rows]))


def report_of(text, *options):
    done("build", save("bank.yaml", text), "-o", "r.json", "-o", "r.txt", *options)
    return read_json("r.json"), Path("r.txt").read_text("utf-8")


def test_an_item_without_parameters_is_told_of_drafts():
    assert "status: draft" in problems_of("- {id: Q1, stem: Why?}")[0].message


@pytest.mark.parametrize("with_responses", [False, True])
def test_drafts_and_retired_items_change_no_figure(with_responses):
    options = ["--responses", answers()] if with_responses else []
    before, text_before = report_of(TOP + IN_USE, *options)
    after, text_after = report_of(TOP + DRAFT + IN_USE + RETIRED, *options)
    assert after["scales"] == before["scales"]
    assert after["items"][:-1] == before["items"]
    assert after["data"] == before["data"]
    assert text_after.partition("By topic")[2][:400] == text_before.partition("By topic")[2][:400] != ""
    assert "Name a prime" in text_after and "Name a square" in text_after
    assert [(item["id"], item["status"], item["flags"]) for item in after["unestimated"]] == [("D1", "draft", [])]


@pytest.mark.parametrize("is_answered", [False, True])
def test_a_draft_is_in_no_total_and_is_no_anchor(is_answered):
    save("bank.yaml", TOP + IN_USE + "- {id: D1, status: draft, a: 9, b: 9}")
    done("score", "bank.yaml", "--responses", answers(*["D1"] * is_answered), "-o", "scores.csv")
    assert {row["maximum"] for row in csv_rows("scores.csv")} == {"8"}
    done("calibrate", answers("Q9", *["D1"] * is_answered), "--anchor", "bank.yaml", "-o", "new.yaml")
    new = load_bank("new.yaml")
    assert new.calibration["anchors"] == 8 and "D1" not in [item.id for item in new.items]


def test_a_key_may_hold_drafts():
    save("key.yaml", "".join(f"- {{id: Q{n}}}\n" for n in range(1, 9)) + DRAFT)
    done("calibrate", answers(), "--key", "key.yaml", "-o", "new.yaml")
    assert len(load_bank("new.yaml").everything) == 8


def test_a_draft_fails_no_gate_even_if_a_reviewer_rejects_it():
    save("bank.yaml", "- {id: Q1, a: 1.2, b: 0}\n" + DRAFT.replace("Name a prime", "'$\\oops$'"))
    save("ann.csv", "id,decision\nQ1,accept")
    gate = ["--fail-on", "note,undecided,rejected,revise,bad-formula", "--decisions", "ann.csv", "--format", "json"]
    assert [each["code"] for each in json.loads(done("check", "bank.yaml", *gate).stdout)] == ["bad-formula"]
    save("ann.csv", "id,decision\nQ1,accept\nD1,reject")
    assert "rejected" in [each["code"] for each in json.loads(done("check", "bank.yaml", *gate).stdout)]


@pytest.mark.parametrize("others", ["", IN_USE])
@pytest.mark.parametrize(
    "kind", ["html", "md", "txt", "docx", "csv", "xlsx", pytest.param("pdf", marks=pytest.mark.slow)]
)
def test_a_draft_is_in_every_format(kind, others):
    save("bank.yaml", TOP + others + DRAFT)
    done("build", "bank.yaml", "-o", f"r.{kind}")
    text = everything_in(f"r.{kind}")
    assert "Name a prime" in text and "eleven" in text
    assert kind not in ("pdf", "docx") or text.count("Revise") == others.count("\n") + 1
    done("build", "bank.yaml", "-o", f"r.{kind}", "--redact", "--language", "zh")
    assert "Name a prime" not in everything_in(f"r.{kind}")


def test_drafts_can_be_chosen_and_come_in_a_packet_for_review():
    save("bank.yaml", TOP + IN_USE + DRAFT + RETIRED)
    for options in (["--where", "status=draft"], ["--cards", "review"]):
        done("build", "bank.yaml", "-o", "r.txt", *options)
        assert "Name a prime" in everything_in("r.txt") and "Name a square" not in everything_in("r.txt")
    done("build", "bank.yaml", "-o", "r.html", "--cards", "none")
    assert "Name a prime" not in everything_in("r.html")


def test_a_draft_survives_the_bank_and_the_sheet():
    bank = load_bank(save("bank.yaml", "items:\n" + IN_USE + DRAFT))
    write_bank(bank, "again.yaml")
    done("build", "bank.yaml", "-o", "r.csv")
    assert load_bank("again.yaml").everything == load_bank("r.csv").everything == bank.everything


def test_a_draft_need_not_name_the_only_scale():
    bank = load_bank(save("bank.yaml", TOP + "- {id: Q1, b: 0, scale: maths}\n" + DRAFT))
    assert list(bank.scales) == ["maths"]


@pytest.mark.parametrize("top", ["", "cut_scores: {pass: {total: 5}, merit: 70%, top: 1.5}\nforms: {A: [D1]}\n"])
def test_every_command_takes_a_bank_of_drafts_or_says_why_not(top):
    save("bank.yaml", f"{top}items:\n{DRAFT}".replace("D1", "Q1"))
    save("old.yaml", IN_USE)
    done("check", "bank.yaml", "--fail-on", "note")
    assert "Q1" in done("compare", "old.yaml", "bank.yaml").output
    for command in (
        ["link", "bank.yaml", "--to", "old.yaml", "-o", "x.yaml"],
        ["link", "old.yaml", "--to", "bank.yaml", "-o", "x.yaml"],
        ["score", "bank.yaml", "--responses", answers(), "-o", "s.csv"],
        ["calibrate", answers(), "--anchor", "bank.yaml", "-o", "x.yaml"],
        ["plot", "bank.yaml", "-o", "x.svg"],
        ["plot", "bank.yaml", "Q1", "-o", "x.svg"],
    ):
        assert run(*command).exit_code == 2, command
    done("build", "bank.yaml", "--responses", answers(), "-o", "r.txt")


def test_the_index_filters_by_status_and_a_draft_can_be_decided(visit, browser):
    done("build", save("bank.yaml", TOP + DRAFT + IN_USE + RETIRED), "-o", "r.html")
    page = visit("r.html")
    for status, ids in {"retired": ["item-R1"], "draft": ["item-D1"]}.items():
        page.select_option("[data-name=status]", label=status)
        assert page.eval_on_selector_all(".card", "cards => cards.map(card => card.id)") == ids
        assert page.locator("table.index tbody tr").count() == 1
    page.click("#review-switch")
    page.click("#item-D1 [value=revise]")
    assert page.inner_text(".progress") == "All decided"


@pytest.mark.parametrize("others", ["", IN_USE])
@pytest.mark.parametrize("with_responses", [False, True])
def test_a_scale_of_retired_items_has_no_reliability(others, with_responses):
    old = "".join(f"- {{id: R{n}, status: retired, scale: old, a: 1, b: 0}}\n" for n in (1, 2, 3))
    options = ["--responses", answers("R1", "R2", "R3")] if with_responses else []
    _, text = report_of(others + old, *options, "-o", "r.html")
    opening = text.partition("Index of items")[0]
    assert ("would have a reliability" in opening or "Reliability" in opening) == bool(others)
    assert "2 scales" not in opening and "R1" in text

"""A bank with sittings: the parameters that it takes, and each item's history."""

import csv
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    BUILT_IN,
    FORMATS,
    analysis_of,
    codes,
    done,
    everything_in,
    problems_of,
    read_json,
    run,
    save,
)

from icc_report import analyze, link, load_bank, write_bank, write_report
from icc_report.support import limits

DIFFICULTIES = {f"N{at}": round(-1.4 + 0.4 * at, 1) for at in range(8)}


def sitting(name, origin="first", top="", n=900, **changed):
    """Save a sitting of the eight items. A change of None leaves an item out."""
    items = {key: b for key, b in (DIFFICULTIES | changed).items() if b is not None}
    rows = "".join(f"- {{id: {key}, a: 1.2, b: {b}}}\n" for key, b in items.items())
    means = "".join(f"  {key}: {{n: {n}, mean: {0.5 - b / 5:.2f}}}\n" for key, b in items.items())
    stated = f"origin: {origin}\n" if origin else ""
    save(f"{name}.yaml", f"{stated}{top}\ncalibration: {{n: {n}}}\nitems:\n{rows}observed:\n{means}")


def bank_of(text):
    return load_bank(save("bank.yaml", text), plugins=BUILT_IN)


def difficulties(bank):
    return {item.id: item.parameters["b"] for item in bank.items}


def test_an_item_takes_the_latest_parameters_on_the_banks_scale():
    sitting("2025")
    sitting("2026", N0=None, N1=-0.9, N8=2)
    sitting("2027", origin="other", N1=3, N9=1)
    bank = bank_of("sittings: [2025.yaml, 2026.yaml, 2027.yaml]")
    assert difficulties(bank) == DIFFICULTIES | {"N1": -0.9, "N8": 2}
    assert [(item.id, item.unestimated) for item in bank.unestimated] == [("N9", "unlinked")]


def test_a_bank_that_lists_items_has_only_those_and_keeps_what_it_states():
    sitting("2025", top="reported: {slope: 10, intercept: 50}\npopulation: {mean: 0.2, sd: 1.1}")
    analysis = analysis_of("""
        sittings: 2025.yaml
        items:
        - {id: N1, stem: Why?, status: retired, points: 2}
        - {id: N2}
        - {id: new}
        - {id: N3, status: draft}
    """)
    first = analysis["N1"].item
    assert (first.stem, first.status, first.marks, first.parameters["b"]) == ("Why?", "retired", (0, 2), -1)
    assert [(each.item.id, each.item.unestimated) for each in analysis.unestimated] == [
        ("new", "unused"),
        ("N3", "draft"),
    ]
    (scale,) = analysis.scales
    assert (scale.scale.population.sd, scale.scale.reported.slope, scale.sittings[0].left_out) == (1.1, 10, 5)
    assert analysis.to_review == 0


def test_a_banks_own_parameters_set_its_scale():
    sitting("2025")
    items = "items: [{id: N0, a: 1, b: 0.7}, {id: N1}]\nsittings: [2025.yaml]"
    assert difficulties(bank_of(items)) == {"N0": 0.7}
    assert difficulties(bank_of(f"origin: first\n{items}")) == {"N0": 0.7, "N1": -1}


def test_another_constant_gives_the_same_curves():
    sitting("2025")
    usual, scaled = (analysis_of(f"{top}sittings: [2025.yaml]")["N3"] for top in ("", "D: 1.7\n"))
    assert scaled.item.parameters["a"] == pytest.approx(1.2 / 1.7)
    assert scaled.curves.probabilities == pytest.approx(usual.curves.probabilities)
    assert scaled.history[0].curve == pytest.approx(usual.history[0].curve)


def test_parameters_from_another_key_are_not_taken():
    for name, key, b in (("1", "A", 0.5), ("2", "B", 2)):
        save(f"{name}.yaml", f"origin: x\nitems: [{{id: N0, b: {b}, key: {key}}}, {{id: N1, b: 0}}]")
    listing = "sittings: [1.yaml, 2.yaml]\nitems: [{{id: N0, key: {}}}, {{id: N1}}]"
    assert [difficulties(bank_of(listing.format(key))).get("N0") for key in "ABC"] == [0.5, 2, None]


def test_drift_is_what_a_link_finds():
    sitting("2025")
    sitting("2026", N4=-0.8)
    banks = [load_bank(f"{year}.yaml", plugins=BUILT_IN) for year in (2026, 2025)]
    analysis = analysis_of("sittings: [2025.yaml, 2026.yaml]")
    by_the_link = [anchor.id for anchor in link(*banks).scales[0].anchors if anchor.drifted]
    assert [result.item.id for result in analysis.items if "drift" in codes(result)] == by_the_link == ["N4"]
    assert "from 46% in 2025 to 66%" in analysis["N4"].flags[0].text
    assert run("check", "bank.yaml", "--fail-on", "drift").exit_code == 1


@pytest.mark.parametrize(
    ("listing", "item"), [("[1.yaml, 2.yaml, 3.yaml]", ""), ("[1.yaml, 2.yaml]", ", status: retired")]
)
def test_drift_is_a_note_once_the_item_is_steady_or_retired(listing, item):
    sitting("1")
    sitting("2", N4=-0.8)
    sitting("3", N4=-0.8)
    items = ", ".join(f"{{id: {name}{item * (name == 'N4')}}}" for name in DIFFICULTIES)
    result = analysis_of(f"sittings: {listing}\nitems: [{items}]")["N4"]
    assert [(flag.code, flag.level) for flag in result.flags] == [("drift", "note")]


def test_curves_on_unknown_scales_are_not_compared():
    sitting("1", origin="")
    sitting("2", origin="", N0=-1.3, N4=-0.8)
    analysis = analysis_of("sittings: [1.yaml, 2.yaml]")
    assert [(use.on_scale, use.drifted, use.curve is None) for use in analysis["N4"].history] == [
        (True, False, False),
        (False, False, True),
    ]
    write_report(analysis, "report.html")
    assert "Not known to be on the bank’s scale: 2." in everything_in("report.html")
    assert "Its curve in each sitting" not in everything_in("report.html")


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("language", ["en", "zh-CN"])
def test_every_format_has_the_history(name, language):
    sitting("spring")
    sitting("autumn", N4=-0.8)
    write_report(analysis_of("sittings: [spring.yaml, autumn.yaml]", language=language), name)
    assert everything_in(name).count("autumn") >= (1 if name.endswith((".csv", ".xlsx")) else 8)


def test_json_has_each_use():
    sitting("2025", n=300)
    sitting("2026", N0=None)
    write_report(analysis_of("sittings: [2025.yaml, 2026.yaml]"), "report.json")
    first, second, *_ = read_json("report.json")["items"]
    assert [use["sitting"] for use in first["history"]] == ["2025"]
    assert [{key: use[key] for key in ("sitting", "n", "mean", "parameters")} for use in second["history"]] == [
        {"sitting": "2025", "n": 300, "mean": 0.7, "parameters": {"a": 1.2, "b": -1}},
        {"sitting": "2026", "n": 900, "mean": 0.7, "parameters": {"a": 1.2, "b": -1}},
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_a_redacted_history_has_no_wording(name):
    sitting("1")
    sitting("2", N4=-0.8, top="linked: {to: Secret title, method: haebara, anchors: 7, drifted: [N4]}")
    for file in map(Path, ("1.yaml", "2.yaml")):
        file.write_text(file.read_text().replace("N4", "Secret question"))
    analysis = analysis_of("sittings: [1.yaml, 2.yaml]", redact=True)
    write_report(analysis, name)
    assert codes(analysis["[5]"]) == ["drift"] and "Secret" not in everything_in(name)


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.docx"])
def test_a_sittings_name_stays_text(name):
    sitting("<b>1")
    sitting("a | b", N4=-0.8)
    write_report(analysis_of("sittings: ['<b>1.yaml', 'a | b.yaml']"), name)
    assert b"<b>1" not in Path(name).read_bytes() and "<b>1" in everything_in(name).replace("\\", "")


@pytest.mark.parametrize(
    ("names", "file", "message"),
    [
        ("[none.yaml]", "bank.yaml", "was not found"),
        ("[../1.yaml]", "bank.yaml", "outside the bank's folder"),
        ("[marks.csv]", "bank.yaml", "'icc-report calibrate' makes one"),
        ("['none/*.yaml']", "bank.yaml", "no file matches its sittings"),
        ("[nested.yaml]", "nested.yaml", "cannot have sittings of its own"),
        ("[broken.yaml]", "broken.yaml", "needs"),
    ],
)
def test_a_problem_names_its_file(names, file, message):
    save("marks.csv", "a,b\n1,0")
    save("nested.yaml", "sittings: [bank.yaml]")
    save("broken.yaml", "- {id: N0, a: 1}")
    (problem,) = problems_of(f"sittings: {names}")
    assert (problem.file, problem.line) == (file, 1) and message in problem.message


def test_too_many_sittings_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "SITTINGS", 1)
    sitting("1")
    sitting("2")
    assert "past the limit of 1 sittings" in problems_of("sittings: ['*.yaml']")[0].message


def test_no_output_replaces_a_sitting():
    sitting("1")
    save("bank.yaml", "sittings: [1.yaml]")
    before = Path("1.yaml").read_bytes()
    assert run("link", "1.yaml", "--to", "bank.yaml", "-o", "1.yaml", "--force").exit_code == 2
    assert run("import", "bank.yaml", "-o", "1.yaml", "--force").exit_code == 2
    assert Path("1.yaml").read_bytes() == before


def test_such_a_bank_can_be_written_as_one_file():
    sitting("1")
    bank = bank_of("sittings: [1.yaml]\nitems: [{id: N0}, {id: new}]")
    write_bank(bank, "whole.yaml")
    assert load_bank("whole.yaml", plugins=BUILT_IN) == bank


def test_a_link_takes_the_standard_of_the_latest_sitting_and_the_banks_statuses():
    sitting("1", top="cut_scores: {pass: {total: 4}}")
    sitting("2", top="cut_scores: {pass: {total: 5}}", N0=None, N8=0)
    sitting("new", origin="", N0=None, N8=0, N9=0.5)
    new = load_bank("new.yaml", plugins=BUILT_IN)
    items = "".join(f"- {{id: N{at}{', status: pretest' * (at == 9)}}}\n" for at in range(10))
    for top in ("", "cut_scores: {pass: 50%}\n"):
        linked = link(new, bank_of(f"{top}sittings: [1.yaml, 2.yaml]\nitems:\n{items}")).bank
        assert (linked.scales[""].stated_cuts["pass"].total, linked.items[-1].status) == (5, "pretest")
    fixed = link(new, bank_of("cut_scores: {pass: 1.5}\nsittings: [1.yaml, 2.yaml]")).bank
    assert fixed.scales[""].cut_scores == {"pass": 1.5}


def moodle_term(name, questions, seed, people=150):
    """Write a Responses report of these questions, in this order. Return each one's share of right answers."""
    rng = np.random.default_rng(seed)
    right = rng.logistic(size=(people, len(questions))) < 1.3 * (rng.normal(size=(people, 1)) - np.sin(questions))
    head = [f"{part} {at}" for at in range(1, len(questions) + 1) for part in ("Question", "Response", "Right answer")]
    with open(name, "w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["Last name", "First name", "Status", f"Grade/{len(questions)}.00", *head])
        for person, row in enumerate(right):
            cells = [(f"What is {n} + {n}?", 2 * n + (not ok), 2 * n) for n, ok in zip(questions, row, strict=True)]
            table.writerow([f"P{person}", "A", "Finished", f"{row.sum()}.00", *np.ravel(cells)])
    return {f"What is {n} + {n}?": share for n, share in zip(questions, right.mean(axis=0), strict=True)}


@pytest.mark.parametrize("anchor", [(), ("--anchor", "quiz.yaml")])
def test_three_terms_of_a_quiz_in_other_orders(anchor):
    save("quiz.yaml", "sittings: ['terms/*.yaml']")
    terms = {"1": [*range(1, 11)], "2": [11, 12, *range(10, 2, -1)], "3": [5, 13, 12, 1, 11, 7, 8, 9]}
    shares = {name: moodle_term(f"{name}.csv", questions, int(name)) for name, questions in terms.items()}
    for name in terms:
        done("calibrate", f"{name}.csv", "-o", f"terms/{name}.yaml", *(anchor if name > "1" else ()))
    analysis = analyze(load_bank("quiz.yaml", plugins=BUILT_IN))
    assert (len(analysis.items), len(analysis.unestimated)) == ((13, 0) if anchor else (10, 3))
    for result in analysis.everything:
        expected = {name: own[result.item.stem] for name, own in shares.items() if result.item.stem in own}
        assert {use.sitting: use.mean for use in result.history} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("redact", [False, True])
def test_a_sittings_sample_makes_an_extreme_difficulty_a_note(redact):
    sitting("1", n=80, N0=-4)
    (flag,) = analysis_of("sittings: [1.yaml]", redact=redact)["N0"].flags
    assert (flag.code, flag.level, "−4.00" in flag.text) == ("extreme-difficulty", "note", True)
    assert analyze(load_bank("1.yaml", plugins=BUILT_IN))["N0"].needs_review


def test_a_picture_can_change_between_sittings():
    for name in ("1", "2"):
        save("p.svg", f'<svg xmlns="http://www.w3.org/2000/svg"><text>{name}</text></svg>')
        write_bank(bank_of("- {id: N0, b: 0, image: p.svg}"), f"sittings/{name}.yaml")
    pictures = [load_bank(f"sittings/{name}.yaml", plugins=BUILT_IN).items[0].image.data for name in ("1", "2")]
    assert [b">1<" in pictures[0], b">2<" in pictures[1]] == [True, True]


def test_the_first_sitting_has_no_anchors():
    moodle_term("1.csv", [*range(1, 9)], 1)
    save("bank.yaml", "sittings: ['terms/*.yaml']\nitems: [{id: Q1}]")
    assert "give it as --key" in run("calibrate", "1.csv", "--anchor", "bank.yaml", "-o", "terms/1.yaml").output


def test_a_sitting_cannot_be_its_own_anchor():
    moodle_term("1.csv", [*range(1, 9)], 1)
    save("quiz.yaml", "sittings: ['terms/*.yaml']")
    done("calibrate", "1.csv", "-o", "terms/1.yaml")
    again = ("calibrate", "1.csv", "--anchor", "quiz.yaml", "-o")
    assert "delete it first" in run(*again, "terms/1.yaml").output
    assert "already the bank's sitting 1" in run(*again, "terms/2.yaml").output
    assert "already the bank's sitting 1" in run("link", "terms/1.yaml", "--to", "quiz.yaml", "-o", "l.yaml").output


def test_drift_of_a_fixed_anchor_is_dated_from_its_first_sitting():
    sitting("1")
    for name in "23":
        sitting(name, top="linked: {method: fixed-anchors, anchors: 8, drifted: [N4]}")
    (flag,) = analysis_of("sittings: [1.yaml, 2.yaml, 3.yaml]")["N4"].flags
    assert flag.level == "review" and flag.text.startswith("In 2,")

"""Score tables, cut scores, forms, and people's scores."""

import re
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    BUILT_IN,
    ROOT,
    analysis_of,
    csv_rows,
    done,
    everything_in,
    pdf_text,
    problems_of,
    read_json,
    run,
    save,
)
from scipy.optimize import brentq
from scipy.stats import norm
from simulate import at_least, scores, true_items

from icc_report import (
    IccReportError,
    Responses,
    analyze,
    calibrate,
    load_bank,
    make_bank,
    score,
    write_bank,
    write_report,
)

NODES = np.linspace(-6, 6, 2401)
PRIOR = norm.pdf(NODES) / norm.pdf(NODES).sum()
MIXED = [
    {"id": "A", "model": "3pl", "a": 1.2, "b": -0.5, "c": 0.2, "topic": "Sums"},
    {"id": "B", "model": "2pl", "a": 0.9, "b": 0.6, "marks": [0, 2], "topic": "Sums"},
    {"id": "C", "model": "grm", "a": 1.6, "thresholds": [-1, 0.4], "marks": [1, 1.5, 3], "topic": "Shapes"},
    {"id": "D", "model": "gpcm", "a": 0.8, "steps": [0.3, -0.2, 1]},
]


def categories(item, theta):
    return -np.diff(at_least(item, theta), axis=1, prepend=1, append=0).T


def by_enumeration(items, theta):
    """The chance of each total at each θ, from every pattern."""
    curves, found = [categories(item, theta) for item in items], {}
    for pattern in product(*(range(len(p)) for p in curves)):
        total = sum(item.get("marks", range(9))[k] for item, k in zip(items, pattern, strict=True))
        found[total] = found.get(total, 0) + np.prod([p[k] for p, k in zip(curves, pattern, strict=True)], axis=0)
    return dict(sorted(found.items()))


def bank_of(items, **top):
    return make_bank({"items": items, **top}, plugins=BUILT_IN)


def text_of(analysis):
    write_report(analysis, "report.txt", force=True)
    return Path("report.txt").read_text("utf-8")


def test_the_table_is_in_the_users_marks_and_on_the_reported_scale():
    analysis = analyze(bank_of(MIXED, reported={"name": "T", "slope": 10, "intercept": 50}))
    expected, below = [], 0
    for total, chances in by_enumeration(MIXED, NODES).items():
        share, posterior = chances @ PRIOR, chances * PRIOR / (chances @ PRIOR)
        theta = posterior @ NODES
        expected.append(
            [total, theta, np.sqrt(posterior @ (NODES - theta) ** 2), 50 + 10 * theta, 100 * (below + share / 2)]
        )
        below += share
    assert np.array(analysis.scales[0].score_table) == pytest.approx(np.array(expected), abs=1e-5)
    total, theta, se, reported, percentile = expected[-3]
    assert re.search(rf"\n +{total:g} +{reported:.1f} +{10 * se:.1f} +{percentile:.0f}\n", text_of(analysis))


def test_a_cut_score_may_be_a_theta_a_reported_score_or_a_total():
    cuts = {"low": -0.5, "mid": {"reported": 54}, "top": {"total": 7}, "short": {"total": 2, "form": "x"}}
    bank = bank_of(MIXED, reported={"slope": 10, "intercept": 50}, cut_scores=cuts, forms={"x": ["A", "B"]})

    def theta_at(items, wanted):
        return brentq(lambda x: sum(t * p[0] for t, p in by_enumeration(items, np.array([x])).items()) - wanted, -9, 9)

    thetas = [-0.5, 0.4, theta_at(MIXED, 7), theta_at(MIXED[:2], 2)]
    assert list(bank.scales[""].cut_scores.values()) == pytest.approx(thetas)
    scale = analyze(bank).scales[0]
    assert (scale.passing["top"].total, scale.forms["x"].passing["short"].total) == (7, 2)
    write_bank(bank, "again.yaml")
    write_report(analyze(bank), "again.xlsx")
    for again in (load_bank(name, plugins=BUILT_IN) for name in ("again.yaml", "again.xlsx")):
        assert (again.scales, again.forms) == (bank.scales, bank.forms)


def test_accuracy_and_consistency_are_those_of_two_sittings():
    rng = np.random.default_rng(0)
    items, theta = true_items("3pl", 25, rng), rng.normal(size=300_000)
    analysis = analyze(bank_of(items, cut_scores={"pass": 0.3}))
    total, accuracy, consistency = analysis.scales[0].passing["pass"]
    assert total == np.ceil(sum(at_least(item, np.array([0.3])).sum() for item in items))
    first, second = (scores(items, theta, rng).sum(axis=1) >= total for _ in range(2))
    assert (accuracy, consistency) == pytest.approx(
        ((first == (theta >= 0.3)).mean(), (first == second).mean()), abs=0.003
    )
    assert f"needs a total of {total}. Of 100 people, about {100 * accuracy:.0f} end up on the side where" in text_of(
        analysis
    )


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("cut_scores: {p: {reported: 60}}", "Add reported:"),
        ("cut_scores: {p: {total: 3}}", "the most that can be earned is 2"),
        ("cut_scores: {p: 120%}", "at most 100"),
        ("cut_scores: {p: {total: 1, theta: 0}}", "needs one of"),
        ("cut_scores: {p: {total: 1, form: x}}", "which the bank lacks"),
        ("forms: {x: [Q1, Q3]}", "'Q3', an unknown id"),
        ("forms: {x: [Q1, Q1]}", "twice"),
        ("reported: {slope: 0}", "slope"),
    ],
)
def test_a_faulty_setting_is_named_with_its_line(top, words):
    (problem,) = problems_of(f"items: [{{id: Q1, b: 0, c: 0.2}}, {{id: Q2, b: 1}}]\n{top}")
    assert words in problem.message and problem.line == 2


def test_a_pool_has_no_table_but_its_forms_have():
    items = true_items("2pl", 200, np.random.default_rng(0))
    bank = bank_of(items, forms={"one": list(map(str, range(1, 21))), "two": list(map(str, range(16, 41)))})
    scale = analyze(bank).scales[0]
    assert scale.score_table == () and [len(form.score_table) for form in scale.forms.values()] == [21, 26]
    assert scale.forms["one"].reliability == analyze(bank_of(items[:20])).scales[0].reliability
    assert re.search(r"Items shared with one +– +5\n", text_of(analyze(bank)))
    chosen = analyze(bank, where={"form": "two"}).scales[0]
    assert len(chosen.items) == 25 and chosen.score_table == scale.forms["two"].score_table and not chosen.forms


def test_a_meta_field_called_form_still_selects():
    assert list(analysis_of("[{b: 0, meta: {form: A}}, {b: 1, meta: {form: B}}]", where={"form": "B"})) == ["2"]


def test_booklets_in_the_responses_are_forms():
    rng = np.random.default_rng(0)
    items = true_items("2pl", 30, rng)
    table = scores(items, rng.normal(size=900), rng).astype(float)
    table[np.arange(30) // 10 == np.arange(900)[:, None] % 3] = np.nan
    table[:90:3, -2:] = np.nan  # out of time
    write_report(analyze(bank_of(items), responses=Responses(table, blank="missing")), "report.json")
    (scale,) = read_json("report.json")["scales"]
    found = {
        name: (form["people"], form["items"][0], len(form["score_table"])) for name, form in scale["forms"].items()
    }
    assert found == {"booklet-1": (300, "1", 21), "booklet-2": (300, "1", 21), "booklet-3": (300, "11", 21)}
    assert scale["score_table"] is None


@pytest.mark.slow
def test_a_long_table_is_whole_in_the_pdf():
    analysis = analyze(bank_of(true_items("grm", 45, np.random.default_rng(0))))
    write_report(analysis, "report.pdf")
    printed = re.sub(r"\s+", " ", pdf_text("report.pdf")).replace("−", "-")
    assert [row.total for row in analysis.scales[0].score_table if f"{row.theta:z.2f}" not in printed] == []
    assert all(re.search(rf"\b{total}\b", printed) for total in range(136))


def test_eap_and_wle_by_their_definitions():
    rng = np.random.default_rng(0)
    items = [*true_items("3pl", 6, rng), *(item | {"id": f"G{item['id']}"} for item in true_items("grm", 2, rng))]
    table = scores(items, rng.normal(size=12), rng).astype(float)
    table[0], table[1], table[2, :3] = 0, [1] * 6 + [3] * 2, np.nan
    bank = bank_of(items)
    responses = Responses({item["id"]: column for item, column in zip(items, table.T, strict=True)}, blank="missing")
    for row, eap, wle in zip(table, score(bank, responses), score(bank, responses, "wle"), strict=True):
        given = [(item, int(k)) for item, k in zip(items, row, strict=True) if not np.isnan(k)]
        posterior = np.prod([categories(item, NODES)[k] for item, k in given], axis=0) * PRIOR
        mean = np.average(NODES, weights=posterior)
        sd = np.sqrt(np.average((NODES - mean) ** 2, weights=posterior))
        assert (eap["theta"], eap["se"], eap["total"], eap["answered"]) == pytest.approx(
            (mean, sd, np.nansum(row), len(given)), abs=1e-4
        )
        slope = information = bias = 0
        for item, k in given:
            low, p, high = categories(item, wle["theta"] + np.array([-1e-3, 0, 1e-3])).T
            first, second = (high - low) / 2e-3, (high - 2 * p + low) / 1e-6
            slope, information, bias = (
                slope + first[k] / p[k],
                information + first**2 @ (1 / p),
                bias + first * second @ (1 / p),
            )
        assert (slope + bias / (2 * information), wle["se"]) == pytest.approx((0, information**-0.5), abs=2e-4)


@pytest.mark.parametrize("method", ["eap", "wle"])
def test_two_thousand_items_do_not_underflow(method):
    rng = np.random.default_rng(0)
    items, theta = true_items("2pl", 2000, rng), np.array([-1.5, 0, 2, 0, 0])
    table = scores(items, theta, rng)
    table[3], table[4] = 0, 1
    columns = score(bank_of(items), {item["id"]: table[:, at] for at, item in enumerate(items)}, method).columns
    assert columns["theta"][:3] == pytest.approx(theta[:3], abs=0.25) and (columns["se"][:3] < 0.1).all()
    assert -30 < columns["theta"][3] < -5 and 5 < columns["theta"][4] < 30 and np.isfinite(columns["se"]).all()


BANK = """
reported: {name: T, slope: 10, intercept: 50}
cut_scores: {pass: {total: 2}, merit: 0.7}
items: [{id: Q1, a: 3, b: 0}, {id: Q2, a: 0.5, b: 0}, {id: Q3, a: 0.5, b: 0}]
"""
ANSWERS = "student id,Q1,Q2,Q3\n007,1,0,0\nabsent,,,\n=1+1,0,1,1\n1e3,1,1,1\n010,0,0,0"


def test_the_file_keeps_every_row_and_its_id():
    done("score", save("bank.yaml", BANK), "--responses", save("a.csv", ANSWERS), "-o", "s.csv", "-o", "s.xlsx")
    rows = csv_rows("s.csv")
    assert list(rows[0])[:8] == ["person", "scale", "answered", "total", "theta", "se", "reported", "level"]
    assert [row["person"] for row in rows] == ["007", "absent", "'=1+1", "1e3", "010"]
    assert list(rows[1].values())[:8] == ["absent", "", "0", "", "", "", "", ""]
    assert float(rows[0]["reported"]) < float(rows[2]["reported"])
    # A pass mark that is a total goes by the total, though the first has the higher θ.
    assert float(rows[0]["theta"]) > float(rows[2]["theta"])
    assert [row["level"] for row in rows] == ["below pass", "", "pass", "merit", "below pass"]
    with zipfile.ZipFile("s.xlsx") as book:
        cells = book.read("xl/worksheets/sheet1.xml").decode()
    assert len(re.findall(r'<c r="A\d" (?:s="\d" )?t="s"', cells)) == 6 and ">007<" in everything_in("s.xlsx")


def test_scores_replace_no_input_and_no_file_of_the_users():
    command = ["score", save("bank.yaml", BANK), "--responses", save("a.csv", ANSWERS), "-o"]
    assert [run(*command, name).exit_code for name in ("s.csv", "s.csv", "s.xlsx", "s.xlsx")] == [0] * 4
    for name in ("a.csv", save("mine.csv", "person,mark\n1,2"), "report.html"):
        assert run(*command, name).exit_code == 2
    assert Path("a.csv").read_text() == ANSWERS


def test_each_scale_has_a_row():
    bank = bank_of([{"id": name, "b": 0, "scale": name[0]} for name in ("x1", "x2", "y1", "y2")])
    rows = score(bank, Responses({"x1": [1, 0], "x2": [1, 0], "y1": [0, None], "y2": [1, None]}, blank="missing"))
    assert [(row["person"], row["scale"], row["answered"]) for row in rows] == [
        ("1", "x", 2),
        ("1", "y", 2),
        ("2", "x", 2),
        ("2", "y", 0),
    ]
    assert np.isnan(rows.columns["theta"]).tolist() == [False, False, False, True]


def test_a_regrade_never_counts_the_right_answer_against_anyone():
    answers, quiz = ROOT / "examples/answers.csv", ROOT / "examples/quiz.yaml"
    done("calibrate", answers, "--key", quiz, "--blank", "wrong", "-o", "bank.yaml")
    assert "slope is negative" in done("score", "bank.yaml", "--responses", answers, "-o", "before.csv").stderr
    said = done(
        "score", "bank.yaml", "--responses", answers, "--key", save("key.csv", "id,key\nQ9,B"), "-o", "after.csv"
    )
    assert "Q9 were estimated under another key" in said.stderr
    chosen = np.array([row["Q9"] for row in csv_rows(answers)])
    before, after = (
        np.array([[row["total"], row["theta"]] for row in csv_rows(n)], float) for n in ("before.csv", "after.csv")
    )
    assert (after - before)[:, 0].tolist() == ((chosen == "B").astype(int) - (chosen == "A")).tolist()
    done("score", "bank.yaml", "--responses", answers, "--ignore", "Q9", "-o", "without.csv")
    assert after[:, 1] == pytest.approx([float(row["theta"]) for row in csv_rows("without.csv")], abs=1e-4)


def test_the_same_key_in_another_spelling_is_no_regrade():
    answers, quiz = ROOT / "examples/answers.csv", (ROOT / "examples/quiz.yaml").read_text("utf-8")
    either = save("quiz.yaml", quiz.replace("'20'], key: A", "'20'], key: 'B, C'"))
    bank = calibrate(Responses(answers, key=either, blank="wrong"), plugins=BUILT_IN)
    respelt = Responses(answers, key=save("key.csv", 'id,key\nQ9,"C,B"'))
    assert score(bank, respelt).columns["theta"].tolist() == score(bank, answers).columns["theta"].tolist()


def test_a_keys_pass_mark_and_an_item_that_all_got_right_count_in_a_calibration():
    rng = np.random.default_rng(0)
    table = np.column_stack([scores(true_items("2pl", 8, rng), rng.normal(size=200), rng), np.ones(200, int)])
    answers = save("a.csv", "\n".join(",".join(map(str, row)) for row in [[f"Q{n}" for n in range(9)], *table]))
    key = "{cut_scores: {pass: {total: 6}}, reported: {slope: 10}, forms: {x: [Q0, Q1]}, items: [%s]}"
    key = save("key.yaml", key % ", ".join(f"{{id: Q{n}}}" for n in range(9)))
    done("build", answers, "--key", key, "-o", "report.json", "--save-bank", "bank.yaml")
    done("build", "bank.yaml", "-o", "again.json")
    for name in ("report.json", "again.json"):
        (scale,) = read_json(name)["scales"]
        assert [row["total"] for row in scale["score_table"]] == list(range(1, 10)) and list(scale["forms"]) == ["x"]
        assert {cut: each["total"] for cut, each in scale["cut_scores"].items()} == {"pass": 6}
    done("score", answers, "--key", key)
    assert [row["level"] == "pass" for row in csv_rows("scores.csv")] == (table.sum(axis=1) >= 6).tolist()


def two_booklets(**top):
    rng = np.random.default_rng(0)
    items = true_items("2pl", 20, rng)
    table = scores(items, rng.normal(size=400), rng).astype(float)
    table[:200, 14:], table[200:, :6] = np.nan, np.nan
    forms = {"A": [item["id"] for item in items[:14]], "B": [item["id"] for item in items[6:]]}
    return bank_of(items, forms=forms, **top), table


def test_a_total_on_one_form_passes_people_by_each_forms_published_total():
    bank, table = two_booklets(cut_scores={"pass": {"total": 8, "form": "A"}})
    table[0, 1:] = np.nan
    first, *rows = score(bank, Responses(table, blank="missing"))
    needed = {name: form.passing["pass"].total for name, form in analyze(bank).scales[0].forms.items()}
    assert needed["A"] == 8 and first["level"] == ""
    reached = [row["total"] >= needed["A" if at < 200 else "B"] for at, row in enumerate(rows, 1)]
    assert [row["level"] == "pass" for row in rows] == reached
    assert re.search(r"(?m)^ *7 .*\d\n *8 .* pass$", text_of(analyze(bank, where={"form": "A"})))


def test_a_stray_answer_outside_a_booklet_leaves_its_taker_counted():
    bank, table = two_booklets()
    table[0, 19] = 1
    forms = analyze(bank, responses=Responses(table, blank="missing")).scales[0].forms
    assert {name: form.people for name, form in forms.items()} == {"A": 200, "B": 200}


def test_booklets_do_not_hide_a_meta_field_called_form():
    bank, table = two_booklets()
    items = [replace(item, meta={"form": "paper" if at < 3 else "screen"}) for at, item in enumerate(bank.items)]
    bank = replace(bank, everything=tuple(items), forms={})
    analysis = analyze(bank, responses=Responses(table, blank="missing"), where={"form": "paper"})
    assert list(analysis) == ["1", "2", "3"]


def test_a_report_on_one_form_is_about_those_who_took_it():
    bank, table = two_booklets()
    evidence = analyze(bank, responses=Responses(table, blank="missing"), where={"form": "B"}).scales[0].evidence
    assert (evidence.n, evidence.maximum, evidence.mean) == (200, 14, pytest.approx(table[200:, 6:].sum(axis=1).mean()))


def test_a_total_that_is_typed_as_a_theta_grades_nobody():
    bank, table = two_booklets(cut_scores={"pass": 15})
    with pytest.raises(IccReportError, match=re.escape("{total: 15}")):
        score(bank, Responses(table, blank="missing"))


def test_a_key_that_is_corrected_in_the_file_is_not_passed_over():
    rng = np.random.default_rng(0)
    right = scores(true_items("2pl", 6, rng), rng.normal(size=80), rng)
    rows = [f"P{at}," + ",".join(np.where(row, "A", "B")) for at, row in enumerate(right)]
    for name, first in {"wrong.csv": "B", "fixed.csv": "A"}.items():
        Path(name).write_text("\n".join(["id,Q1,Q2,Q3,Q4,Q5,Q6", f"KEY,{first},A,A,A,A,A", *rows]), "utf-8")
    bank = calibrate("wrong.csv", plugins=BUILT_IN)
    with pytest.raises(IccReportError, match="different keys for Q1"):
        score(bank, "fixed.csv")
    regraded = score(bank, Responses("fixed.csv", key="fixed.csv"))
    assert list(regraded.columns["total"]) == list(right.sum(axis=1))

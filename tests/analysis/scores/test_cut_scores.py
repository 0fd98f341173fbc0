"""Cut scores and levels: plain arithmetic on their own items, and the same standard on any others."""

import logging
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from helpers import BUILT_IN, csv_rows, done, read_json, run, save
from scipy.optimize import brentq
from simulate import at_least, scores, true_items

from icc_report import (
    Responses,
    analyze,
    calibrate,
    link,
    load_bank,
    make_bank,
    score,
    write_bank,
    write_report,
)

REPORTED = {"name": "Score", "slope": 100, "intercept": 500}


def sitting(model="2pl", count=12, people=300, seed=0):
    rng = np.random.default_rng(seed)
    items = [item | {"id": f"Q{item['id']}"} for item in true_items(model, count, rng)]
    return items, scores(items, rng.normal(size=people), rng).astype(float)


def bank_of(items, **top):
    return make_bank({"items": items, **top}, plugins=BUILT_IN)


def saved(bank, name="bank.yaml"):
    write_bank(bank, name, force=True)
    return name


def named(table):
    return {f"Q{at}": own for at, own in enumerate(table.T, 1)}


def as_csv(table, name="answers.csv"):
    header = ",".join(["id", *(f"Q{at + 1}" for at in range(table.shape[1]))])
    rows = (",".join([f"P{at}", *("" if np.isnan(x) else f"{x:g}" for x in row)]) for at, row in enumerate(table))
    return save(name, "\n".join([header, *rows]))


def column(name, rows=None):
    return np.array([row[name] for row in rows or csv_rows("scores.csv")])


def passes(*arguments):
    done("score", *arguments)
    return (column("level") == "pass").tolist()


def refusal(*arguments):
    result = run(*arguments)
    assert result.exit_code == 2
    return result.stderr


def expected_at_the_cut(items, total):
    """Return each item's expected mark for someone whose expected total is `total`."""

    def marks(theta):
        return np.array([at_least(item, np.array([theta])).sum() for item in items])

    return marks(brentq(lambda theta: marks(theta).sum() - total, -9, 9))


@pytest.mark.parametrize("model", ["2pl", "3pl"])
def test_every_total_and_percentage_is_plain_arithmetic(model):
    items, _ = sitting(model)
    items[0]["a"] = -0.4
    table = np.tri(13, 12, -1)
    cuts = {f"t{total}": total for total in range(13)}
    for bank, typed in (
        (bank_of(items), cuts),
        (bank_of(items, cut_scores={name: {"total": total} for name, total in cuts.items()}), {}),
        (bank_of(items, cut_scores={name: f"{100 * total / 12}%" for name, total in cuts.items()}), {}),
    ):
        assert list(score(bank, Responses(named(table), cut_scores=typed)).columns["level"]) == list(cuts)


def test_letter_grades_are_written_down_and_reported():
    _, table = sitting()
    cuts = ["--cut", "A=100%", "--cut", "C=50%", "--cut", "B=9"]
    done("calibrate", as_csv(table), *cuts, "-o", "bank.yaml")
    write_report(analyze(load_bank("bank.yaml", plugins=BUILT_IN)), "bank.xlsx")
    totals = table.sum(axis=1)
    grades = np.select([totals == 12, totals >= 9, totals >= 6], ["A", "B", "C"], "below C").tolist()
    for bank in ("bank.yaml", "bank.xlsx"):
        done("score", bank, "--responses", "answers.csv")
        assert column("level").tolist() == grades
    done("check", "bank.yaml", "--cut", "D=3")
    done("build", "bank.yaml", "--cut", "B=8", "-o", "report.json")
    found = read_json("report.json")["scales"][0]["cut_scores"]
    assert {name: cut["total"] for name, cut in found.items()} == {"A": 12, "B": 8, "C": 6}


@pytest.mark.parametrize(
    ("cuts", "words"),
    [(["pass=50"], "50%"), (["pass=half"], "pass=13"), (["pass=101%"], "up to 100"), (["p=1", "p=2"], "twice")],
)
def test_a_faulty_cut_is_refused(cuts, words):
    assert words in refusal("score", as_csv(sitting()[1]), *(word for cut in cuts for word in ("--cut", cut)))


@pytest.mark.parametrize(
    "rows", [[[1, 1, 1, 1]], [[1, 0, 1, 1], [1, 0, 1, 0]], [[1, 1, 1, 0], [0, 0, 0, 1], [1, 1, 0, 0]]]
)
def test_a_class_too_small_for_curves_has_totals_and_levels(rows):
    table = np.array(rows, float)
    for cut in ("pass=3", "pass=75%"):
        assert passes(as_csv(table), "--cut", cut) == (table.sum(axis=1) >= 3).tolist()
        assert column("total").astype(float).tolist() == table.sum(axis=1).tolist()


def key_with(cut, count=12):
    return save("key.yaml", f"cut_scores: {{pass: {cut}}}\nitems: {[{'id': f'Q{at + 1}'} for at in range(count)]}")


def test_a_bare_number_in_a_key_is_a_question():
    items, table = sitting()
    for subject in ([as_csv(table)], [saved(bank_of(items)), "--responses", "answers.csv"]):
        said = refusal("score", *subject, "--key", key_with(50))
        assert "--cut pass=50\n" in said and "--cut pass=50%" in said
        assert passes(*subject, "--key", "key.yaml", "--cut", "pass=50%") == (table.sum(axis=1) >= 6).tolist()
        assert passes(*subject, "--key", key_with("75%")) == (table.sum(axis=1) >= 9).tolist()


def test_a_regrade_against_a_bank_keeps_the_standard():
    items, table = sitting()
    key = save("rules.csv", "id,status,points\nQ1,dropped,\nQ2,credited,\nQ3,,3\nQ4,dropped,")
    weights = np.array([0, 0, 3, 0, *[1] * 8])
    totals, needed = table @ weights + 1, expected_at_the_cut(items, 7) @ [0, 1, *weights[2:]]
    command = [saved(bank_of(items, cut_scores={"pass": {"total": 7}})), "--responses", as_csv(table), "--key", key]
    assert passes(*command) == (totals >= needed).tolist()
    done("build", *command, "-o", "report.json")
    assert read_json("report.json")["scales"][0]["cut_scores"]["pass"]["total"] == np.ceil(needed)
    assert passes(*command, "--cut", "pass=9") == (totals >= 9).tolist()
    assert passes(*command, "--cut", "pass=75%") == (totals >= 0.75 * 12).tolist()


@pytest.mark.parametrize("name", ["again.yaml", "again.xlsx"])
def test_dropping_items_in_the_bank_itself_keeps_the_standard_once(name):
    items, table = sitting()
    dropped = [item | {"status": "dropped"} if at < 3 else item for at, item in enumerate(items)]
    bank = bank_of(dropped, cut_scores={"pass": {"total": 7}})
    expected = (table[:, 3:].sum(axis=1) >= expected_at_the_cut(items, 7)[3:].sum()).tolist()
    assert passes(saved(bank), "--responses", as_csv(table)) == expected
    done("build", "bank.yaml", "-o", "again.xlsx")
    done("import", "again.xlsx", "-o", "again.yaml")
    assert passes(name, "--responses", as_csv(table)) == expected


def test_crediting_an_item_leaves_the_pass_mark():
    items, table = sitting()
    bank, key = saved(bank_of(items, cut_scores={"pass": {"total": 7}})), save("rules.csv", "id,status\nQ1,credited")
    assert passes(bank, "--responses", as_csv(table), "--key", key) == (table[:, 1:].sum(axis=1) + 1 >= 7).tolist()


def test_ignored_items_keep_the_standard_or_stop():
    items, table = sitting()
    answers, left_out = as_csv(table), ["--ignore", "Q[123]"]
    command = [saved(bank_of(items, cut_scores={"pass": {"total": 7}})), "--responses", answers, *left_out]
    totals = table[:, 3:].sum(axis=1)
    kept = (totals >= expected_at_the_cut(items, 7)[3:].sum()).tolist()
    assert passes(*command) == passes(answers, "--key", "bank.yaml", *left_out) == kept
    assert passes(*command, "--cut", "pass=7") == (totals >= 7).tolist() != kept
    assert "Q1, Q2" in refusal("score", answers, "--key", key_with("{total: 7}"), *left_out)
    drop = save("drop.csv", "id,status\nQ1,dropped\nQ2,dropped\nQ3,dropped")
    assert passes(answers, "--key", "key.yaml", "--key", drop) == kept


def test_a_bank_and_a_file_with_other_items_give_no_levels():
    items, table = sitting()
    cut = {"cut_scores": {"pass": {"total": 7}}}
    fewer = ["score", saved(bank_of(items[2:], **cut), "fewer.yaml"), "--responses", as_csv(table)]
    assert "--ignore Q1 --ignore Q2" in refusal(*fewer)
    assert passes(*fewer[1:], "--ignore", "Q[12]") == (table[:, 2:].sum(axis=1) >= 7).tolist()
    new = {"id": "New", "b": 0}
    assert "New" in refusal("score", saved(bank_of([*items, new], **cut)), "--responses", "answers.csv")
    done("build", "bank.yaml", "--responses", "answers.csv", "-o", "report.json")
    assert read_json("report.json")["scales"][0]["cut_scores"]["pass"]["observed"]["no_level"] == len(table)
    with_pretest = saved(bank_of([*items, new | {"status": "pretest"}], **cut))
    assert passes(with_pretest, "--responses", "answers.csv") == (table.sum(axis=1) >= 7).tolist()


def test_pretest_items_neither_count_nor_set_a_cut():
    items, table = sitting()
    settings = {"cut_scores": {"pass": {"total": 6}, "merit": "80%"}, "reported": REPORTED}
    tried = bank_of([*items[:10], *(item | {"status": "pretest"} for item in items[10:])], **settings)
    assert tried.scales == bank_of(items[:10], **settings).scales
    assert list(score(tried, named(table)).columns["reported"]) == list(
        score(bank_of(items[:10], **settings), named(table[:, :10])).columns["reported"]
    )


def test_blanks_lower_the_pass_mark_only_if_they_were_not_given():
    items, table = sitting()
    table[1:100, :4], table[0, 5:] = np.nan, np.nan
    command = [saved(bank_of(items, cut_scores={"pass": {"total": 7}})), "--responses", as_csv(table)]
    totals = np.nansum(table, axis=1)
    assert "--blank wrong" in refusal("score", *command)
    assert passes(*command, "--blank", "wrong") == (totals >= 7).tolist()
    lowered = (totals >= ~np.isnan(table) @ expected_at_the_cut(items, 7) - 1e-6).tolist()[1:]
    assert passes(*command, "--blank", "missing")[1:] == lowered
    assert (column("level")[0], column("status")[0]) == ("", "incomplete")
    as_csv(np.nan_to_num(table, nan=-9))
    assert passes(*command, "--missing", "-9")[1:] == lowered


def two_forms(cuts):
    items, table = sitting(count=22, people=400)
    for item in items[12:]:
        item["b"] += 1
    table[:200, 12:20], table[200:, :8] = np.nan, np.nan
    ids = [item["id"] for item in items]
    return bank_of(items, forms={"A": ids[:12], "B": ids[8:20]}, reported=REPORTED, cut_scores=cuts), table


@pytest.mark.parametrize(
    "cuts",
    [
        {"pass": {"total": 7, "form": "A"}},
        {"pass": "50%", "top": "100%"},
        {"low": "10%", "pass": {"total": 6, "form": "B"}, "merit": {"reported": 640}, "top": 2.5},
    ],
)
@pytest.mark.parametrize("method", ["eap", "wle", "total"])
def test_reported_scores_agree_with_levels_and_with_the_table_on_every_form(cuts, method):
    bank, table = two_forms(cuts)
    table[:20, 2] = np.nan
    rows = list(score(bank, Responses(named(table), blank="missing"), method))
    shown, level = np.round(column("reported", rows)), column("level", rows)
    reached = [shown[level == name] for name in (f"below {next(iter(cuts))}", *cuts) if name in level]
    assert all(lower.max() < upper.min() for lower, upper in pairwise(reached))
    assert column("total", rows).tolist() == np.nansum(table[:, :20], axis=1).tolist()
    forms = analyze(bank).scales[0].forms
    for row in rows[20:]:
        (printed,) = (each for each in forms[row["form"]].score_table if each.total == row["total"])
        assert row["reported"] == pytest.approx(printed.reported)
        assert method != "total" or (row["theta"], row["se"]) == pytest.approx((printed.theta, printed.se))


def test_a_persons_result_is_the_same_alone():
    bank, table = two_forms({"pass": {"total": 7, "form": "A"}})
    table[0, :3], table[1, :8] = np.nan, np.nan
    together = list(score(bank, Responses(named(table), blank="missing")))
    for at in (0, 1, 2, 399):
        (alone,) = score(bank, Responses(named(table[[at]]), blank="missing", lowest=0))
        for name in ("total", "maximum", "theta", "reported", "level", "form", "status"):
            assert alone[name] == pytest.approx(together[at][name], abs=1e-4, nan_ok=True)


def test_a_typed_total_must_name_its_form():
    bank, table = two_forms({})
    assert "form: A" in refusal("score", saved(bank), "--responses", as_csv(table), "--cut", "pass=7")


def test_a_calibration_writes_down_the_booklets():
    _, table = sitting(count=20, people=600)
    table[:200, 8:], table[200:400, :6], table[200:400, 14:], table[400:, :12] = (np.nan,) * 4
    options = ["--blank", "missing", "--cut", "pass=50%"]
    done("calibrate", as_csv(table), *options, "-o", "bank.yaml")
    expected = (np.nansum(table, axis=1) >= 4).tolist()
    assert passes("bank.yaml", "--responses", "answers.csv") == passes("answers.csv", *options) == expected


def test_the_method_total_works_where_the_totals_are_too_many_to_list():
    items, table = sitting(count=30)
    weights = np.linspace(0.9, 1.19, 30).round(2)
    weighted = bank_of([item | {"marks": [0, float(weight)]} for item, weight in zip(items, weights, strict=True)])
    found = score(weighted, named(table * weights), "total").columns["theta"]
    assert found == pytest.approx(score(bank_of(items), named(table), "total").columns["theta"], abs=0.3)


@pytest.mark.parametrize("cut", [{"reported": 540}, {"total": 7}, 0.4])
def test_a_calibrated_bank_as_the_key_keeps_its_scale_and_its_standard(cut):
    _, table = sitting(people=600)
    own = calibrate(as_csv(table), plugins=BUILT_IN)
    moved = [{"id": item.id, "a": item.parameters["a"], "b": item.parameters["b"] + 0.5} for item in own.items]
    saved(bank_of(moved, population={"mean": 0.5}, reported=REPORTED, cut_scores={"pass": cut}))
    with_the_bank, reported = passes("bank.yaml", "--responses", "answers.csv"), column("reported").astype(float)
    assert passes("answers.csv", "--key", "bank.yaml") == with_the_bank
    assert column("reported").astype(float) == pytest.approx(reported, abs=0.1)


def test_reversing_an_item_of_a_bank_is_a_changed_key():
    _, table = sitting()
    done("calibrate", as_csv(table), "-o", "bank.yaml")
    done("score", "bank.yaml", "--responses", "answers.csv", "--ignore", "Q1")
    theta, total = column("theta").astype(float), column("total").astype(float)
    assert "Q1 were estimated" in done("score", "bank.yaml", "--responses", "answers.csv", "--reverse", "Q1").stderr
    assert column("theta").astype(float) == pytest.approx(theta, abs=1e-4)
    assert column("total").astype(float).tolist() == (total + 1 - table[:, 0]).tolist()


def test_a_link_keeps_the_pass_mark_of_the_same_test_and_moves_that_of_a_harder_one():
    rng = np.random.default_rng(1)
    items = true_items("2pl", 24, rng)

    def calibrated(items, **options):
        table = scores(items, rng.normal(size=800), rng)
        columns = {item["id"]: own for item, own in zip(items, table.T, strict=True)}
        return calibrate(Responses(columns, **options), plugins=BUILT_IN)

    def passing(new, old):
        return analyze(load_bank(saved(link(new, old).bank), plugins=BUILT_IN)).scales[0].passing["pass"].total

    olds = [calibrated(items, cut_scores={"pass": cut}) for cut in (13, 12.5, "52%")]
    resits = [calibrated(items) for _ in range(6)]
    assert {passing(new, old) for new in resits for old in olds} == {13}
    for shift in (-0.8, 0.8):
        other = [*items[:12], *(item | {"id": f"N{item['id']}", "b": item["b"] + shift} for item in items[12:])]
        theta = brentq(lambda at: sum(at_least(item, np.array([at])).sum() for item in items) - 13, -9, 9)
        worth = sum(at_least(item, np.array([theta])).sum() for item in other)
        assert passing(calibrated(other), olds[0]) == pytest.approx(worth, abs=0.8) != 13


def test_a_link_finds_the_form_of_a_pass_mark_under_another_name():
    old, _ = two_forms({"pass": {"total": 7, "form": "A"}})
    new = replace(two_forms({})[0], forms={"first": old.forms["A"]})
    stated = link(new, old).bank.scales[""].stated_cuts["pass"]
    assert (stated.total, stated.form) == (7, "first")


def test_answers_to_other_questions_are_said_not_to_fit(caplog):
    items, table = sitting(count=20)
    abler = scores(items, np.linspace(0, 2.5, 300), np.random.default_rng(0))
    for answers, is_foreign in ((table, False), (abler, False), (sitting(count=20, seed=1)[1], True)):
        caplog.clear()
        with caplog.at_level(logging.WARNING, "icc_report"):
            score(bank_of(items), named(answers))
        assert ("do not fit the bank" in caplog.text) == is_foreign

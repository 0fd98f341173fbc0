"""What a report counts: statuses, people at each level, the forms that they took, and a regrade's effects."""

import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml
from helpers import csv_rows, done, everything_in, read_json, save
from simulate import logistic, options, scores, true_items

ITEMS = [{**item, "id": f"Q{item['id']}"} for item in true_items("2pl", 24, np.random.default_rng(5))]
IDS = [item["id"] for item in ITEMS]
FORMS = {"A": IDS[:12], "B": IDS[8:20]}


def bank(count=12, statuses=None, name="bank.yaml", each=None, **top):
    items = [{**item, **(each or {})} for item in ITEMS[:count]]
    for item in items:
        if item["id"] in (statuses or {}):
            item["status"] = statuses[item["id"]]
    return save(name, yaml.safe_dump({**top, "items": items}))


def sitting(people=300, count=12):
    rng = np.random.default_rng(1)
    return scores(ITEMS[:count], rng.normal(size=people), rng)


def answers(cells, **columns):
    with open("answers.csv", "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", *columns, *IDS[: len(cells[0])]])
        for at, row in enumerate(cells):
            writer.writerow([f"pupil{at:04}", *(column[at] for column in columns.values()), *row])


def on_forms(forms=FORMS, people=400, also=()):
    """Return marks, with blanks outside each person's form and `also`. The forms take turns."""
    cells = sitting(people, 24).astype(object)
    for at, own in enumerate(forms.values()):
        cells[at :: len(forms), [name not in (*own, *also) for name in IDS]] = ""
    return cells


def report(*more, file="bank.yaml"):
    done("build", file, "--responses", "answers.csv", "-o", "r.json", "-o", "r.md", "--force", *more)
    return read_json("r.json")


def scored(*more, file="bank.yaml"):
    done("score", file, "--responses", "answers.csv", "-o", "s.csv", "--force", *more)
    return csv_rows("s.csv")


def text():
    return Path("r.md").read_text("utf-8")


def alpha(marks):
    count = marks.shape[1]
    return count / (count - 1) * (1 - marks.var(axis=0).sum() / marks.sum(axis=1).var())


def information(ids, theta):
    chances = [(item["a"], logistic(item["a"] * (theta - item["b"]))) for item in ITEMS if item["id"] in ids]
    return sum(a**2 * p * (1 - p) for a, p in chances)


STATUSES = {"Q9": "credited", "Q10": "dropped", "Q11": "retired", "Q12": "pretest"}


def test_only_the_items_that_count_make_up_a_scale():
    marks = sitting()
    answers(marks)
    bank(statuses=STATUSES)
    found = report()
    (scale,), counted = found["scales"], marks[:, :8]
    evidence = scale["evidence"]
    assert (evidence["maximum"], scale["maximum_score"]) == (9, 9)
    assert evidence["mean"] == pytest.approx(counted.sum(axis=1).mean() + 1)
    assert evidence["alpha"] == pytest.approx(alpha(counted))
    assert scale["information"][3] == pytest.approx(information(IDS[:8], 0), rel=1e-4)
    assert scale["expected_score"][3] == pytest.approx(1 + sum(logistic(-each["a"] * each["b"]) for each in ITEMS[:8]))
    assert [row["total"] for row in scale["score_table"]] == list(range(1, 10))
    for at, item in enumerate(found["items"]):
        rest = counted.sum(axis=1) - (marks[:, at] if at < 8 else 0)
        assert item["evidence"]["item_rest"] == pytest.approx(np.corrcoef(marks[:, at], rest)[0, 1])
        assert (item["evidence"]["alpha_without"] is None) == (at >= 8)
        assert item["evidence"]["s_x2"]
    assert "pretest, so it does not count" in text()
    assert "credited, so everyone gets its full marks" in text()
    assert "fit their curves too poorly" not in text()

    bank(8, name="short.yaml")
    (short,) = report(file="short.yaml")["scales"]
    assert scale["reliability"] == pytest.approx(short["reliability"])
    for name in ("reliability", "theta_mean", "theta_sd"):
        assert evidence[name] == pytest.approx(short["evidence"][name])


def test_a_pretest_item_that_half_were_given_leaves_the_totals_whole_and_has_its_dif():
    cells = sitting(400).astype(object)
    cells[::2, 11] = ""
    answers(cells, sex=["f", "f", "m", "m"] * 100)
    bank(statuses={"Q12": "pretest"})
    found = report("--group", "sex", "--blank", "missing")
    assert found["scales"][0]["evidence"]["complete"] == 400
    (dif,) = found["items"][11]["dif"]
    assert (dif["n_reference"], dif["n_focal"]) == (100, 100)


def test_a_report_on_pretest_items_alone():
    answers(sitting())
    bank(statuses={"Q11": "pretest", "Q12": "pretest"}, cut_scores={"pass": 0})
    assert len(report("--where", "id=Q11", "--where", "id=Q12", "-o", "r.html")["items"]) == 2


def test_a_card_marks_both_options_of_a_key_that_needs_both():
    bank(2, each={"options": dict(zip("ABC", ["two", "four", "five"], strict=True)), "key": "A+C"})
    done("build", "bank.yaml", "-o", "r.md")
    assert [word for word in ("two", "four", "five") if f"{word} ✓" in text()] == ["two", "five"]
    assert "all are needed" in text()


CUTS = {"merit": {"total": 9}, "pass": {"total": 6}}


def test_observed_counts_come_first_and_equal_the_scores():
    marks = sitting()
    answers([*marks, [""] * 12], room=["north", "south", "south"] * 100 + ["north"])
    bank(cut_scores=CUTS)
    cuts = report("--group", "room", "-o", "r.xlsx")["scales"][0]["cut_scores"]
    totals, levels = marks.sum(axis=1), Counter(row["level"] for row in scored("--ignore", "room"))
    passed = cuts["pass"]["observed"]
    assert (passed["n"], passed["passed"]) == (300, (totals >= 6).sum()) == (300, levels["pass"] + levels["merit"])
    assert cuts["merit"]["observed"]["passed"] == (totals >= 9).sum() == levels["merit"]
    by_room = {each["name"]: each["passed"] for each in passed["by_group"][0]["shown"]}
    assert by_room["north"] == (totals[::3] >= 6).sum() == passed["passed"] - by_room["south"]
    assert text().index(f"Of the 300 people who sat, {passed['passed']} (") < text().index("reliability")
    assert text().index("Observed at or above") < text().index("Predicted share")
    assert "1 more row of the file is left out" in text()
    assert "below pass" in everything_in("r.xlsx")
    for more in (["--redact"], ["--where", "id=Q1"]):
        assert report(*more)["scales"][0]["cut_scores"]["pass"]["observed"]["passed"] == passed["passed"]


def test_people_without_a_level_are_counted():
    cells = sitting().astype(object)
    cells[:40, 2:] = ""
    answers(cells)
    bank(cut_scores=CUTS)
    observed = report("--blank", "missing")["scales"][0]["cut_scores"]["pass"]["observed"]
    assert (observed["n"], observed["no_level"], observed["passed"]) == (300, 40, (cells[40:].sum(axis=1) >= 6).sum())
    assert "40 people have no level. With so many people still without a level" in text()


@pytest.mark.parametrize("odd_one", ["attic", ""])
def test_a_small_groups_levels_cannot_be_worked_out(odd_one):
    answers(sitting(), room=["north"] * 150 + ["south"] * 100 + ["west"] * 48 + [odd_one] * 2)
    bank(cut_scores=CUTS)
    (rooms,) = report("--group", "room")["scales"][0]["cut_scores"]["pass"]["observed"]["by_group"]
    assert [each["name"] for each in rooms["shown"]] == ["north", "south"]
    assert rooms["others"]["n"] == 50
    assert "attic" not in text()


def test_precision_and_counts_are_those_of_the_forms_that_people_took():
    answers(on_forms())
    bank(24, forms=FORMS, cut_scores={"pass": 0.2})
    (scale,) = report()["scales"]
    cut, rows = scale["cut_scores"]["pass"], scored()
    mean_information = np.mean([information(ids, 0.2) for ids in FORMS.values()])
    assert cut["standard_error"] == pytest.approx(mean_information**-0.5, rel=1e-4)
    own = {name: form["cut_scores"]["pass"] for name, form in scale["forms"].items()}
    assert cut["accuracy"] == pytest.approx(np.mean([each["accuracy"] for each in own.values()]))
    passed = {"A": sum(row["level"] == "pass" for row in rows[::2]), "B": sum(r["level"] == "pass" for r in rows[1::2])}
    assert {name: each["observed"]["passed"] for name, each in own.items()} == passed

    alone = report("--where", "form=B")
    observed = alone["scales"][0]["cut_scores"]["pass"]["observed"]
    assert (alone["data"]["people"], observed["n"], observed["passed"]) == (200, 200, passed["B"])


def test_items_beside_the_forms_make_no_booklets_and_do_not_count():
    cells = on_forms(also=IDS[22:])
    answers(cells)
    bank(24, forms=FORMS, cut_scores={"pass": {"total": 6, "form": "A"}})
    (scale,) = report()["scales"]
    assert {name: form["people"] for name, form in scale["forms"].items()} == {"A": 200, "B": 200}
    assert scale["forms"]["A"]["cut_scores"]["pass"]["observed"]["passed"] == (cells[::2, :12].sum(axis=1) >= 6).sum()
    assert "2 items are in no form that people took" in text()
    assert "booklet" not in text()


def test_someone_who_is_in_no_form_is_counted():
    cells = on_forms()
    cells[0] = ["", "", "", "", "", 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, *[""] * 9]
    answers(cells[:, :20])
    bank(20)
    forms = report("--blank", "missing")["scales"][0]["forms"]
    assert sum(form["people"] for form in forms.values()) == 399
    assert "1 person is in none of these forms." in text()


def regraded():
    """Return the marks before and after a regrade that accepts B for Q1, credits Q2 and drops Q3."""
    before = sitting()
    chosen = options(before, np.random.default_rng(2))
    answers(chosen)
    save("regrade.csv", 'id,key,status\nQ1,"A, B",\nQ2,,credited\nQ3,,dropped\n')
    after = before.copy()
    after[:, 0], after[:, 1], after[:, 2] = np.isin(chosen[:, 0], ["A", "B"]), 1, 0
    return before, after


def moves(old_rows, new_rows):
    rank = ["below pass", "pass", "merit"].index
    steps = [rank(new["level"]) - rank(old["level"]) for old, new in zip(old_rows, new_rows, strict=True)]
    return sum(step > 0 for step in steps), sum(step < 0 for step in steps)


def test_a_regrade_says_what_changed():
    before, after = regraded()
    bank(each={"key": "A"}, cut_scores=CUTS)
    assert "regrade" not in report()["scales"][0]
    found = report("--key", "regrade.csv")["scales"][0]["regrade"]
    assert [tuple(change.values()) for change in found["changes"]] == [
        ("Q1", "key", "A", "A, B"),
        ("Q2", "status", "scored", "credited"),
        ("Q3", "status", "scored", "dropped"),
    ]
    assert (found["before"]["mean"], found["after"]["mean"]) == pytest.approx((before.sum() / 300, after.sum() / 300))
    assert (found["before"]["maximum"], found["after"]["maximum"]) == (12, 11)
    assert found["before"]["reliability"] == pytest.approx(alpha(before))
    assert found["after"]["reliability"] == pytest.approx(alpha(np.delete(after, [1, 2], axis=1)))
    assert (found["moved_up"], found["moved_down"]) == moves(scored(), scored("--key", "regrade.csv"))
    assert found["moved_up"]
    assert "## The regrade" in text()
    assert found["before"]["cut_totals"] == {"pass": 6, "merit": 9}
    assert "pupil" not in text()


def test_a_redacted_regrade_shows_no_key():
    regraded()
    bank(each={"key": "A"}, cut_scores=CUTS)
    found = report("--key", "regrade.csv", "--redact", "-o", "r.xlsx", "-o", "r.html")["scales"][0]["regrade"]
    assert found["changes"][0] == {"item": "Q1", "rule": "key", "before": None, "after": None}
    assert not any("A, B" in everything_in(name) for name in ("r.json", "r.md", "r.xlsx", "r.html"))


def test_a_banks_own_statuses_are_held_against_none():
    answers(sitting())
    bank(statuses=STATUSES, cut_scores=CUTS | {"merit": {"total": 8}})
    bank(statuses={"Q11": "retired", "Q12": "pretest"}, name="old.yaml", cut_scores=CUTS | {"merit": {"total": 8}})
    found = report()["scales"][0]["regrade"]
    assert [change["item"] for change in found["changes"]] == ["Q9", "Q10"]
    assert (found["moved_up"], found["moved_down"]) == moves(scored(file="old.yaml"), scored())


@pytest.mark.parametrize("cut", ["pass=7", "pass=60%"])
def test_a_regrade_without_a_bank(cut):
    before, after = regraded()
    save("key.csv", "id,key\n" + "".join(f"{name},A\n" for name in IDS[:12]))
    done("build", "answers.csv", "--key", "key.csv", "--key", "regrade.csv", "--cut", cut, "-o", "r.json")
    found = read_json("r.json")["scales"][0]["regrade"]
    passed_before, passed = before.sum(axis=1) >= (7.2 if "%" in cut else 7), after.sum(axis=1) >= 7
    assert found["moved_up"] == (passed & ~passed_before).sum()
    assert found["moved_down"] == (passed_before & ~passed).sum()

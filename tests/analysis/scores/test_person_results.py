"""People's results against a separate, naive marker, which knows nothing of the package."""

import math
import random

from helpers import BUILT_IN, csv_rows, done, save
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from icc_report import make_bank, write_bank

QUICK = settings(max_examples=25, deadline=None, derandomize=True, phases=[Phase.generate])
STATUSES = ["scored"] * 7 + ["credited", "dropped", "pretest"]


def exam(seed):
    """Return random rules, with one form or two, and people's answers to their form."""
    rng = random.Random(seed)
    items = [
        {
            "id": f"Q{number}",
            "a": rng.uniform(0.6, 2),
            "b": rng.uniform(-1.5, 1.5),
            "key": rng.sample("ABCD", rng.choice([1, 1, 1, 2])),
            "points": rng.choice([1, 1, 1, 2, 0.5]),
            "status": rng.choice(STATUSES) if number % 2 else "scored",
        }
        for number in range(1, 21)
    ]
    forms = rng.choice([{"": items}, {"X": items[:12], "Y": items[8:]}])
    people = []
    for number in range(30):
        form, ability = rng.choice(list(forms)), rng.gauss()
        answers = {}
        for item in forms[form]:
            is_right = rng.random() < 1 / (1 + math.exp(item["b"] - ability))
            answers[item["id"]] = item["key"][0] if is_right else rng.choice(["A", "B", "c", "D", "d", ""])
        people.append((f"P{number}", form, answers if number % 10 != 9 else {}))
    return items, forms, people


def naive(items, answers):
    """Return a person's total and the most that they could earn."""
    total = maximum = 0
    for item in items:
        if item["status"] in ("scored", "credited"):
            maximum += item["points"]
            if item["status"] == "credited" or answers[item["id"]].upper() in item["key"]:
                total += item["points"]
    return total, maximum


def rows_of(items, forms, people):
    """Return the rows that the command writes, with a pass mark of 55% on the first form."""
    bank = {"items": items, "reported": {"slope": 100, "intercept": 500}, "responses": {"blank": "wrong"}}
    first, own = next(iter(forms.items()))
    cut = math.ceil(0.55 * naive(own, dict.fromkeys((item["id"] for item in own), ""))[1])
    bank["cut_scores"] = {"pass": {"total": cut, "form": first} if first else {"total": cut}}
    bank["cut_scores"]["pass"]["without"] = [item["id"] for item in items if item["status"] == "dropped"]
    if first:
        bank["forms"] = {name: [item["id"] for item in own] for name, own in forms.items()}
    write_bank(make_bank(bank, plugins=BUILT_IN), "bank.yaml", force=True)
    lines = [["id", *(item["id"] for item in items)]]
    lines += [[name, *(answers.get(item["id"], "") for item in items)] for name, _, answers in people]
    path = save("answers.csv", "\n".join(map(",".join, lines)))
    done("score", "bank.yaml", "--responses", path, "-o", "scores.csv", "--force")
    return csv_rows("scores.csv"), cut


@QUICK
@given(st.integers(0, 10_000))
def test_every_row_has_the_naive_total_and_no_one_who_fails_shows_more(seed):
    items, forms, people = exam(seed)
    rows, cut = rows_of(items, forms, people)
    assert [row["person"] for row in rows] == [name for name, _, _ in people]
    for row, (_, form, answers) in zip(rows, people, strict=True):
        if not answers:
            assert (row["status"], row["total"], row["level"]) == ("absent", "", "")
            continue
        total, maximum = naive(forms[form], answers)
        assert (float(row["total"]), float(row["maximum"]), row["form"]) == (total, maximum, form)
        if form == next(iter(forms)):
            assert row["level"] == ("pass" if total >= cut else "below pass")
    passing, failing = (
        [float(row["reported"]) for row in rows if row["level"] == level] for level in ("pass", "below pass")
    )
    assert max(failing, default=-math.inf) < min(passing, default=math.inf)


@QUICK
@given(st.integers(0, 10_000))
def test_a_persons_row_is_the_same_alone_in_any_subset_and_in_any_order(seed):
    items, forms, people = exam(seed)
    rng, together = random.Random(seed), {row["person"]: row for row in rows_of(items, forms, people)[0]}
    present = [person for person in people if person[2]]
    for some in ([rng.choice(present)], rng.sample(present, 3), rng.sample(people, 15), people[::-1]):
        assert rows_of(items, forms, some)[0] == [together[name] for name, _, _ in some]

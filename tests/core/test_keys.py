"""Scoring, comparing, linking and reviewers' decisions agree on whether two keys are the same."""

import pytest
from helpers import BUILT_IN, save

from icc_report import analyze, compare, link, make_bank, read_responses
from icc_report.analysis.review.fingerprint import fingerprint

OTHERS = [{"id": f"Q{n}", "a": 1 + n / 10, "b": n / 2 - 2} for n in range(2, 7)]
ANSWERS = ["a", "B", "C", "0.5", "1.5", "5.1", "1", "5", "Paris, France", "France, Paris", "None"]
PAIRS = [
    ("b", "B", True),
    ("A, C", "c,a", True),
    ("0.5", "0.50", True),
    ("0.5", ",5", True),
    ("Paris,  France", "paris, france", True),
    ("1, 5", "5, 1", True),
    ("None", "none", True),
    ("b", "C", False),
    ("A, C", "A", False),
    ("1,5", "5,1", False),
    ("1,5", "1, 5", False),
    ("Paris, France", "France, Paris", False),
]


def bank_with(key, **content):
    return make_bank([{"id": "Q1", "a": 1, "b": 0, "key": key, **content}, *OTHERS], plugins=BUILT_IN)


def is_changed(old, new):
    return any(change.rekeyed for change in compare(analyze(old), analyze(new)).changed)


def is_edited(old, new):
    return "key" in link(new, old).scales[0].anchors[0].edited


def is_stale(old, new):
    decisions = save("ann.csv", f"id,decision,fingerprint\nQ1,accept,{fingerprint(analyze(old)['Q1'], False)}")
    return analyze(new, decisions=decisions)["Q1"].decisions[0].stale


def marks(bank):
    answers = {"Q1": ANSWERS, **{item["id"]: [n % 2 for n in range(len(ANSWERS))] for item in OTHERS}}
    return read_responses(answers, bank).items["Q1"].marks().tolist()


@pytest.mark.parametrize(("old_key", "new_key", "is_same"), PAIRS)
def test_two_keys_are_the_same_if_they_give_the_same_marks(old_key, new_key, is_same):
    old, new = bank_with(old_key), bank_with(new_key)
    assert (marks(old) == marks(new)) == is_same
    assert [is_changed(old, new), is_edited(old, new), is_stale(old, new)] == [not is_same] * 3


def test_letter_case_counts_where_it_tells_options_apart():
    options = {"AA": "dominant", "Aa": "mixed", "aa": "recessive"}
    old, new = bank_with("AA", options=options), bank_with("Aa", options=options)
    assert is_changed(old, new) and is_edited(old, new) and is_stale(old, new)

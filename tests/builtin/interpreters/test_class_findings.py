"""Test the findings that a lecturer acts on, and their advice. benchmarks/findings.py measures their error rates."""

from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, codes, save

from icc_report import (
    Model,
    Parameter,
    Registry,
    Responses,
    analyze,
    calibrate,
    hookimpl,
    make_bank,
    read_responses,
    write_report,
)

PLANTED = {"Q1": "second-answer", "Q2": "at-chance", "Q3": "below-chance"}
WORDS = {"A": "Mitosis", "B": "Fission", "C": "Budding", "D": "Meiosis"}


def right_or_wrong(slopes, people=600):
    rng = np.random.default_rng(0)
    logits = np.array(slopes) * (rng.normal(size=(people, 1)) - np.linspace(-1, 1, len(slopes)))
    return rng.random(logits.shape) < 1 / (1 + np.exp(-logits))


def a_class(people=84):
    """Return answers whose key is A. On the first three items, the answers go by the people's rank."""
    knows = right_or_wrong([1.4] * 20, people)
    chosen = np.where(knows, "A", np.random.default_rng(1).choice(list("BCD"), knows.shape))
    rising = np.argsort(knows[:, 3:].sum(axis=1), kind="stable")
    chosen[rising, 0] = [*np.resize(list("ABCD"), people // 2), *np.resize(list("AB"), people // 2)]
    chosen[rising, 1] = np.resize(list("ABCDDCBA"), people)
    chosen[rising, 2] = np.resize(list("BCDABCDBCD"), people)
    return chosen


def analysed(chosen, key="A", rows="", kind=None, **options):
    columns = {f"Q{at}": column for at, column in enumerate(chosen.T, 1)}
    keys = [save("key.csv", "id,key\n" + "".join(f"{name},{key}\n" for name in columns))]
    if rows:
        keys.append(save("regrade.csv", "id,key,status\n" + rows))
    data = read_responses(Responses(columns, key=keys, kind=kind), plugins=BUILT_IN)
    return analyze(calibrate(data), responses=data, **options)


def causes(analysis):
    return {each.item.id: each.findings[0].flag.code for each in analysis.everything if each.needs_review}


def text_of(analysis):
    write_report(analysis, "report.txt", force=True)
    return Path("report.txt").read_text("utf-8")


@pytest.mark.parametrize("people", [84, 2000])
def test_each_fault_is_one_finding_that_names_its_regrade(people):
    analysis = analysed(a_class(people))
    assert causes(analysis) == PLANTED
    second, guessed, below = (each.findings[0] for each in analysis.items[:3])
    assert "low-discrimination" in [flag.code for flag in guessed[1]]
    assert "regrade with the key “A, B”" in second.flag.advice
    assert all("“credited” or “dropped”" in each.flag.advice for each in (guessed, below))
    assert "25% are right where guessing gives 25%" in guessed.flag.text
    assert "do not support this" not in analysis.items[0].verdicts["discrimination"].text


def test_a_wrong_key_that_tempts_average_people_is_a_miskey_and_no_second_answer():
    chosen = a_class(2000)
    rising = np.argsort((chosen[:, 3:] == "A").sum(axis=1), kind="stable")
    chosen[rising, 0] = [*np.resize(list("AAABBBBBBCCCCCCDDDDD"), 1000), *np.resize(list("AAAABBBBBBBBBBCCCDDD"), 1000)]
    assert causes(analysed(chosen))["Q1"] == "possible-miskey"


def test_the_advised_regrade_leaves_nothing_to_review():
    analysis = analysed(a_class(), rows='Q1,"A, B",\nQ2,,credited\nQ3,,dropped\n')
    assert causes(analysis) == {} and "second-answer" not in codes(analysis.items[0])


@pytest.mark.parametrize(
    ("status", "level"), [("credited", "note"), ("dropped", "note"), ("retired", "note"), ("pretest", "review")]
)
def test_a_status_that_mends_a_finding_makes_it_a_note(status, level):
    chosen = a_class()
    chosen[:, 3] = "B"  # so that it has no curve
    analysis = analysed(chosen, rows=f"Q3,,{status}\nQ4,,{status}\n")
    for result, code in zip(analysis.everything[2:4], ("below-chance", "possible-miskey"), strict=True):
        (flag,) = (flag for flag in result.flags if flag.code == code)
        assert flag.level == level and result.needs_review == (level == "review")
        assert ("no longer count" in flag.advice) == (level == "note")


def test_a_second_answer_in_words_is_named_but_not_in_a_redacted_copy():
    chosen = np.vectorize(WORDS.get)(a_class())
    advice = analysed(chosen, "Mitosis").items[0].flags[0].advice
    assert "option Fission" in advice and "a row in the key for each right answer" in advice
    redacted = analysed(chosen, "Mitosis", redact=True)
    text = text_of(redacted)
    assert causes(redacted) == PLANTED and not any(word in text for word in WORDS.values())


def test_too_few_other_items_cannot_show_who_is_strong():
    assert not any(set(PLANTED.values()) & set(codes(each)) for each in analysed(a_class()[:, :6]).everything)


def test_typed_answers_have_no_chance_level():
    chosen = np.vectorize(WORDS.get)(a_class()).astype(object)
    typed = np.flatnonzero(chosen[:, 2] == "Meiosis")
    chosen[typed, 2] = [f"Answer {at}" for at in typed]
    assert "below-chance" not in codes(analysed(chosen, "Mitosis").items[2])


def test_a_hard_item_that_the_strongest_get_right_is_not_at_chance():
    chosen = a_class()
    chosen[np.argsort((chosen[:, 3:] == "A").sum(axis=1))[-8:], 1:3] = "A"
    assert causes(analysed(chosen)).keys() == {"Q1"}


def test_a_yes_or_no_survey_is_told_to_reverse_an_item():
    endorsed = right_or_wrong([1.5] * 9 + [-1.5])
    analysis = analysed(np.where(endorsed, "Yes", "No"), "Yes", kind="survey")
    text = text_of(analysis)
    assert causes(analysis) == {"Q10": "negative-discrimination"} and "needs reverse scoring" in text
    assert "miskey" not in text and "examinee" not in text


def test_falling_curves_in_a_test_point_to_the_keys():
    data = read_responses(right_or_wrong([1.3] * 6 + [-1.3] * 4).astype(int), plugins=BUILT_IN)
    analysis = analyze(calibrate(data), responses=data)
    text, evidence = text_of(analysis), analysis.scales[0].evidence
    assert evidence.alpha < 0 and "reliability of −" not in text and "Reverse the scoring" not in text
    assert "Check the keys of 7, 8, 9 and 10" in text and "The total scores cannot be relied on" in text
    assert f"the items whose curves fall, and have a reliability of {evidence.reliability:.2f}" in text


def unfolding(theta, b):
    return 0.9 * np.exp(-((theta - b) ** 2) / 2)


class Unfolding:
    @hookimpl
    def icc_models(self):
        return [Model("unfolding", [Parameter("b", location=True)], unfolding)]


def test_an_unfolding_model_is_not_judged_by_totals():
    rng, places = np.random.default_rng(0), np.linspace(-2, 2, 10)
    table = (rng.random((600, 10)) < unfolding(rng.normal(size=(600, 1)), places)).astype(int)
    items = [{"model": "unfolding", "b": b} for b in places.tolist()]
    analysis = analyze(make_bank(items, plugins=Registry([Unfolding()], installed=False)), responses=table)
    evidence = analysis.scales[0].evidence
    assert not any(result.flags for result in analysis.items) and evidence.alpha is None
    assert evidence.reliability > 0.7 and f"a reliability of {evidence.reliability:.2f}" in text_of(analysis)

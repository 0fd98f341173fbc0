"""Test the labels, sentences and flags that the built-in interpreters give from parameters alone."""

import pytest
from helpers import analysis_of, codes, item_of, problems_of


@pytest.mark.parametrize(
    ("name", "template", "labels"),
    [
        (
            "discrimination",
            "{{a: {}, b: 0}}",
            {-0.01: "negative", -0.004: "none", 0.344: "very low", 0.346: "low", 0.64: "low", 0.65: "moderate"}
            | {1.34: "moderate", 1.35: "high", 1.694: "high", 1.696: "very high"},
        ),
        (
            "difficulty",
            "{{b: {}}}",
            {-2.01: "very easy", -2: "easy", -0.51: "easy", -0.5: "medium", 0.504: "medium", 0.51: "hard"}
            | {2: "hard", 2.01: "very hard"},
        ),
        (
            "guessing",
            "{{b: 0, c: {}}}",
            {0: "none", 0.14: "low", 0.15: "moderate", 0.25: "moderate", 0.26: "high", 0.354: "high"}
            | {0.36: "unacceptable"},
        ),
    ],
)
def test_labels_follow_the_printed_number(name, template, labels):
    assert {value: item_of(template.format(value)).verdicts[name].label for value in labels} == labels


@pytest.mark.parametrize(
    ("item", "flags"),
    [
        ("{a: -0.75, b: 0}", ["negative-discrimination"]),
        ("{a: 0, b: 9}", ["low-discrimination"]),
        ("{a: 0.017, b: 53.6}", ["low-discrimination", "extreme-difficulty"]),
        ("{a: 0.8, b: 0, se: {a: 0.5}}", ["uncertain-discrimination"]),
        ("{a: 2.8, b: -3}", []),
        ("{a: 2.81, b: -3.01}", ["extreme-difficulty", "extreme-discrimination"]),
        ("{a: 1, steps: [1, -1]}", ["reversed-steps"]),
        ("{a: 1, steps: [-37.6, -1.7, -1.5]}", ["extreme-step"]),
        ("{a: 1, thresholds: [-1, 0, 6.01]}", ["extreme-step"]),
        ("{a: 1, thresholds: [-6, 0, 6]}", []),
        ("{b: 0, c: 0.5, options: 2}", []),
        ("{b: 0, c: 0.4, options: 5}", ["high-guessing"]),
    ],
)
def test_flags(item, flags):
    assert codes(item_of(item)) == flags


def test_a_falling_item_has_no_difficulty_label():
    assert item_of("{a: -0.75, b: 0}").verdicts["difficulty"].label == "undefined"


def test_guessing_at_chance():
    assert item_of("{b: 0, c: 0.5, options: [yes, no]}").verdicts["guessing"].label == "at chance"


def test_sentences_say_where_an_item_works_and_what_c_means():
    result = item_of("{b: -1, c: 0.12}")
    assert result.item.parameters["a"] == 1
    assert "76% for an average examinee, and 56% at θ = −1.00" in result.verdicts["difficulty"].text
    assert "weakest examinees get it right 12% of the time" in result.verdicts["guessing"].text


def test_an_interval_names_the_labels_that_it_reaches():
    text = item_of("{a: 0.75, b: 0, se: {a: 0.1}}", "D: 2").verdicts["discrimination"].text
    assert "1.11 (moderate) to 1.89 (very high)" in text


def test_a_bank_sets_its_own_cut_offs():
    result = item_of("{a: 0.7, b: 2.6}", "cutoffs: {discrimination: {moderate: 0.8}, difficulty: {extreme: 2.5}}")
    assert (result.verdicts["discrimination"].label, codes(result)) == ("low", ["extreme-difficulty"])
    (problem,) = problems_of("{cutoffs: {discrimination: {moderate: 2}}, items: [{b: 0}]}")
    assert "Make them rise" in problem.message


def test_a_survey_may_have_steep_items():
    assert codes(item_of("{a: 4, thresholds: [0, 1]}", "kind: survey")) == []


def test_flagged_items_come_worst_first():
    analysis = analysis_of("[{id: note, a: 3, b: 0}, {id: guess, b: 0, c: 0.5}, {b: 0}, {id: falls, a: -1, b: 0}]")
    assert [result.item.id for result in analysis.flagged] == ["falls", "guess", "note"]

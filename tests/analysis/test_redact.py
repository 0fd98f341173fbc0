"""A redacted report holds only what is listed as public."""

import dataclasses

import pytest
from helpers import BUILT_IN, FORMATS, everything_in, snapshot

from icc_report import Item, analyze, make_bank, write_report

QUESTIONS = [
    *("I.often.feel.hopeless", "Q5_I_often_feel_hopeless", "I felt worthless", "Define photosynthesis."),
    *("最近，我常失眠，也很焦虑", "我感到绝望", "よく眠れないことがあります", "Мне грустно 1", "insecurity"),
    *("Q5_I_FEEL_SAD", "IFeelHopeless1", "Q7_hopeless", "Simplify 6/8", "12 + 7", "Factor 12"),
]
CODES = [
    "ALG-02",
    "Item.32",
    "MP52082",
    "分数-4",
    "007",
    "Q1a",
    "Question 12",
    "PM155Q02D",
    "G8_ALG_02",
    "第3题",
    "1.10",
]


def redacted(*ids):
    return analyze(make_bank([{"id": name, "a": -1, "b": 0} for name in ids], plugins=BUILT_IN), redact=True)


def test_an_id_that_is_plainly_a_code_stays():
    assert [result.item.id for result in redacted(*CODES).items] == CODES


@pytest.mark.parametrize("question", QUESTIONS)
def test_any_other_id_becomes_its_position(question):
    assert [result.item.id for result in redacted("Q1", question).items] == ["Q1", "[2]"]


@pytest.mark.slow
def test_no_format_and_no_file_name_keeps_a_question():
    write_report(redacted(*QUESTIONS), *FORMATS)
    found = " ".join([*map(everything_in, FORMATS), *map(str, snapshot())]).lower()
    assert [word for word in ("hopeless", "worthless", "photosynthesis", "失眠", "绝望", "眠れ") if word in found] == []


def test_a_position_in_brackets_is_not_taken_for_another_item():
    analysis = analyze(make_bank([{"id": "[2]", "b": 0}, {"id": "Is it good?", "b": 1}], plugins=BUILT_IN), redact=True)
    assert [(result.item.id, result.item.parameters["b"]) for result in analysis.items] == [("[1]", 0), ("[2]", 1)]


def test_a_field_that_is_added_later_is_secret():
    @dataclasses.dataclass(frozen=True, slots=True)
    class Later(Item):
        rationale: str = ""

    bank = make_bank([{"b": 0}], plugins=BUILT_IN)
    later = Later("Q1", "rasch", {"b": 0.0}, rationale="SECRET")
    assert "SECRET" not in repr(analyze(dataclasses.replace(bank, everything=(later,)), redact=True).items)

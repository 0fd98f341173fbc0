"""Reading banks as people type them."""

import re
from pathlib import Path

import pytest
from helpers import BUILT_IN, IDS, ROOT, SAMPLE, item_of, problems_of, save
from hypothesis import example, given
from hypothesis import strategies as st

from icc_report import BankError, load_bank
from icc_report.support.files import decode


def bank_of(text):
    return load_bank(save("bank.yaml", text), plugins=BUILT_IN)


def test_ids_stay_as_typed_and_default_to_the_position():
    bank = bank_of("".join(f"- {{id: {name}, b: 0}}\n" for name in IDS) + "- {b: 1}")
    assert [item.id for item in bank.items] == [*IDS, "8"]


@pytest.mark.parametrize(
    ("typed", "value"), [("-.5", -0.5), ("1e-3", 0.001), ('"0.5"', 0.5), ("−1.2", -1.2), ("0,5", 0.5)]
)
def test_numbers_as_people_type_them(typed, value):
    assert item_of(f"b: {typed}").item.parameters == {"b": value}


@pytest.mark.parametrize(
    ("item", "model"),
    [
        ("{b: 0}", "rasch"),
        ("{' A ': 1, Difficulty: 0}", "2pl"),
        ("{b: 0, guessing: 0.1}", "3pl"),
        ("{a: 1, b: 0, c: null}", "2pl"),
        ("{b: 0, u: 0.9}", "4pl"),
        ("{thresholds: [-1,0,1]}", "grm"),
        ("{steps: [-1,1]}", "pcm"),
        ("{a: 1, c: 0, steps: [0, 1]}", "gpcm"),
        ("{model: ' 1PL ', a: 1, b: 0, c: 0}", "rasch"),
    ],
)
def test_the_model_follows_from_the_keys(item, model):
    assert item_of(item).item.model == model


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("{a: 1, thresholds: [1, -1]}", "probability would be negative"),
        ("{a: -1, thresholds: [-1, 1]}", "must fall"),
        ("{a: 1, b: 0, c: 20}", "write 0.20"),
        ("{a: 1, b: 0, c: 1}", "below 1"),
        ("{a: 1, b: 0, c: 0.6, u: 0.4}", "u is 0.4 and c is 0.6"),
        ("{a: 5.742, d: -2.248}", "b = -d/a"),
        ("{b: 0,5}", "decimal comma"),
        ("{steps: [-0,8, 0,4]}", "decimal comma"),
        ("{steps: [-1,5,0,5]}", "decimal comma"),
        ("{b: 0, guesing: 0.2}", "Did you mean 'guessing'?"),
        ("{b: 0, difficulty: 1}", "given twice"),
        ("{b: .nan}", "not a finite number"),
        ("{b: 1e999}", "b is inf"),
        ("{b: 0, c: }", "c is empty"),
        ("{model: rasch, a: 1.4, b: 0}", "fixes it at 1"),
        ("{model: 3pl, a: 1, b: 0}", "Add c"),
        ("{model: grm, a: 1, b: 0, thresholds: [0, 1]}", "not a parameter of the grm model"),
        ("{model: 5pl, b: 0}", "Known models: rasch, 2pl"),
        ("{b: 0, se: {a: 0.1}}", "does not estimate"),
        ("{steps: [0, 1], se: {steps: [0.1]}}", "1 values for 2 steps"),
        ("{b: 0, options: [x, y], key: E}", "must be an option's label: A, B"),
        ("{b: 0, options: [1,000, 2,000]}", "comma splits a number"),
        ("{b: 0, stem: Yes, please}", "single quotes"),
        ('{b: 0, stem: "$\\frac12$"}', "backslash in single quotes"),
        ('{b: 0, stem: "$2 \\times 3$"}', "backslash in single quotes"),
        ("b: 0\n  stem: See item #3", "starts a comment"),
        ("{b: 0, image: missing.png}", "was not found"),
        ("{b: 0, accept: {high-guesing: Fine.}}", "Did you mean 'high-guessing'?"),
        ("{}", "empty"),
    ],
)
def test_a_mistake_gets_one_problem_with_its_remedy(item, words):
    (problem,) = problems_of(f"- {item}")
    assert words in problem.message
    assert problem.item == "1" and problem.line


def test_all_problems_come_together_with_their_lines():
    problems = problems_of("""
        titel: Mistakes
        items:
          - id: Q1
            b: 0
            b: 1
          - id: Q1
            b: easy
    """)
    assert [(problem.line, problem.item) for problem in problems] == [(1, None), (5, "Q1"), (6, "Q1"), (7, "Q1")]
    assert str(problems[1]) == "bank.yaml:5: item Q1: 'b' is given twice, first on line 4. Keep one."
    assert "taken by the item on line 3" in problems[2].message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("title: Nothing", "no items"),
        ("{format: 2, novelty: 1, items: []}", "Upgrade"),
        ("{D: 0, items: [{b: 0}]}", "D is 0"),
        ("{language: tlh, items: [{b: 0}]}", "zh-CN"),
        ("{cut_scores: {Pass: 0}, items: [{b: 0, scale: A}, {b: 0, scale: B}]}", "several scales"),
        ("{scales: {Reading: {D: 1.7}}, items: [{b: 0, scale: Readng}]}", "Did you mean 'Reading'?"),
        ("{scales: {Reading: {D: 1.7}}, items: [{b: 0, scale: Maths}]}", "No item has scale: Reading"),
        ("items:\n\t- b: 0", "ordinary spaces"),
        ("items:\n- b: 0\n\u3000c: 0.2", "ordinary spaces"),
        ("- b: 0\n  stem: Solve: x", "single quotes"),
        ("- b: 0\n  stem: !important", "single quotes"),
        ("- b: 0\n---\n- b: 1", "second YAML document"),
    ],
)
def test_a_mistake_in_the_whole_file(text, words):
    (problem,) = problems_of(text)
    assert words in problem.message


def test_items_join_the_only_declared_scale():
    bank = bank_of("{scales: {Maths: {D: 1.7}}, items: [{b: 0}, {b: 1, scale: Maths}]}")
    assert [item.scale for item in bank.items] == ["Maths", "Maths"]


def test_anchors_and_merge_keys():
    bank = bank_of("- &first {id: one, a: 2, b: 0}\n- {<<: *first, id: two, b: 1}")
    assert bank.items[1].parameters == {"a": 2, "b": 1}


@pytest.mark.parametrize(
    ("encoding", "stem"),
    [
        ("utf-8-sig", "分数 é"),
        ("utf-16", "分数 é"),
        ("gbk", "下列哪个分数最大？"),
        ("cp1252", "Quelle est la réponse à ce problème ?"),
    ],
)
def test_encodings_and_line_ends(encoding, stem):
    Path("bank.yaml").write_bytes(f"items:\r\n- b: 0\r\n  stem: {stem}\r\n".encode(encoding))
    assert load_bank("bank.yaml", plugins=BUILT_IN).items[0].stem == stem


@pytest.mark.slow
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=30))
@example("θ ≤ ½ × √π ± ∞ → ∑∫")
@example("é")
def test_utf8_is_never_taken_for_another_encoding(stem):
    text = f"- b: 0\n  stem: {stem}\n"
    assert decode(text.encode(), Path("bank.yaml")) == text


def test_the_packaged_sample_is_the_one_in_the_repository_and_shows_every_model():
    assert (ROOT / "templates/sample_items.yaml").read_bytes() == SAMPLE.read_bytes()
    assert {item.model for item in load_bank(SAMPLE, plugins=BUILT_IN).items} == set(BUILT_IN.models)


def test_problems_on_one_line_come_in_the_files_order():
    with pytest.raises(BankError) as raised:
        bank_of("scales: {s: {}, t: {}, u: {}, v: {}, w: {}, x: {}, y: {}}\nitems: [{b: 0, scale: s}]")
    assert re.findall(r"scale: (\w)", str(raised.value)) == list("tuvwxy")

"""A bank that is written as YAML and read again is unchanged."""

from pathlib import Path

import pytest
from helpers import AWKWARD, BUILT_IN, IDS, SAMPLE, save
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from icc_report import BankError, load_bank, make_bank, write_bank

TRAPS = [
    "null",
    "~",
    "<<",
    "a #1",
    "1,5",
    " x ",
    "\u3000x",
    "$a\nu$ \n",
    "$\tau$",
    "x\u2028y",
    "\ufeff",
    "😀",
    "*a",
    "? ",
]
letters = st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n\t", exclude_characters="\ufffe\uffff")
text = st.sampled_from([*IDS, *AWKWARD, *TRAPS]) | st.text(letters, max_size=12) | st.text("a1 \n:#,-'\"\\$[]{}")
number = st.floats(-1e6, 1e6)
rising = st.lists(number, min_size=1, max_size=4).map(sorted)
parameters = (
    st.fixed_dictionaries({"b": number}, optional={"a": number, "c": st.floats(0, 0.5), "u": st.floats(0.6, 1)})
    | st.fixed_dictionaries({"steps": st.lists(number, min_size=1, max_size=4)}, optional={"a": number})
    | st.fixed_dictionaries({"thresholds": rising, "a": st.floats(0, 9), "se": st.just({"a": 1e-7})})
)
names = text.filter(str.strip)
content = st.fixed_dictionaries(
    {"id": text},
    optional={
        "stem": text,
        "topic": text,
        "scale": st.sampled_from(["Maths 1", "NO", "分数"]),
        "options": st.lists(text, max_size=3) | st.integers(2, 9) | st.dictionaries(text, text, max_size=2),
        "meta": st.dictionaries(text, st.recursive(text, lambda inner: st.lists(inner, max_size=2)), max_size=2),
        "accept": st.fixed_dictionaries({"high-guessing": names}),
    },
)
banks = st.fixed_dictionaries(
    {"items": st.lists(st.builds(dict.__or__, content, parameters), min_size=1, max_size=4)},
    optional={
        "title": text,
        "D": st.floats(0.1, 9),
        "markdown": st.booleans(),
        "language": st.just("zh-CN"),
        "population": st.fixed_dictionaries({"mean": number}),
        "cutoffs": st.just({"difficulty": {"hard": 1}}),
        "calibration": st.just({"log_likelihood": -5.5, "converged": True, "n": 30}),
    },
)


@pytest.mark.slow
@settings(max_examples=250, suppress_health_check=list(HealthCheck))
@example({"items": [{"id": trap, "b": 0, "stem": trap, "key": trap, "meta": {trap: trap}} for trap in TRAPS]})
@example({"items": [{"id": trap, "b": 0, "topic": trap} for trap in TRAPS]})
@example({"items": [{"b": 0, "scale": "A"}, {"b": 0}], "scales": {"A": {"D": 2, "cut_scores": {"7": 1}}, "": {}}})
@given(banks)
def test_any_valid_bank_reads_back_equal(data):
    try:
        bank = make_bank(data, plugins=BUILT_IN)
    except BankError:
        assume(False)
    write_bank(bank, "bank.yaml")
    assert load_bank("bank.yaml", plugins=BUILT_IN) == bank


def test_the_sample_reads_back_equal():
    write_bank(bank := load_bank(SAMPLE, plugins=BUILT_IN), "copy.yaml")
    assert load_bank("copy.yaml", plugins=BUILT_IN) == bank


def test_pictures_follow_the_bank_to_its_folder():
    save("figures/a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    write_bank(
        bank := load_bank(save("bank.yaml", "- {b: 0, image: figures/a.svg}"), plugins=BUILT_IN), "new/bank.yaml"
    )
    assert load_bank("new/bank.yaml", plugins=BUILT_IN) == bank and Path("new/figures/a.svg").exists()

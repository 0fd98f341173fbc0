"""A card's parts come in the same order in every format."""

from pathlib import Path

import docx
import pytest
from helpers import ROOT, done, save
from reading import read

BANK = """
    items:
      - id: Q1
        topic: Primes
        stem: Which is prime?
        options: [four, five, six, eight]
        key: B
        meta: {source: Book}
        a: 0.2
        b: 0
        c: 0.6
        accept: {high-guessing: It is a warm-up.}
"""
FORMATS = ["html", "md", "txt", "docx"]


def text_of(path):
    if path.suffix == ".docx":
        return " ".join(paragraph.text for paragraph in docx.Document(path).element.xpath("//w:p"))
    return path.read_text("utf-8") if path.suffix == ".txt" else read(path).text


def assert_in_order(suffix, phrases):
    text = " ".join(text_of(Path(f"report.{suffix}")).split())
    card = text[text.rindex(phrases[0]) :]
    assert sorted(phrases, key=card.index) == phrases


@pytest.mark.parametrize("suffix", FORMATS)
def test_findings_come_before_the_figures_and_accepted_flags_after_them(suffix):
    save("d.csv", "id,decision,note,reviewer\nQ1,revise,Add an option.,Bo")
    done("build", save("bank.yaml", BANK), "--decisions", "d.csv", "-o", f"report.{suffix}")
    question = ["Which is prime?", "four", "five", "✓ key", "source: Book"]
    figures = ["a = 0.200", "Discrimination 0.20", "Guessing 0.60", "Expected correct"]
    assert_in_order(suffix, [*question, "Low discrimination", *figures, "It is a warm-up.", "Add an option."])


@pytest.mark.slow
def test_responses_come_before_the_parameters_and_the_options_shares_last():
    outputs = [word for suffix in FORMATS for word in ("-o", f"report.{suffix}")] + ["--cards", "full"]
    done("build", ROOT / "examples/answers.csv", "--key", ROOT / "examples/quiz.yaml", "--blank", "wrong", *outputs)
    for suffix in FORMATS:
        assert_in_order(suffix, ["What is 10% of 250?", "Responses", "a = ", "Discrimination", "Correlation with rest"])

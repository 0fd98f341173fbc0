"""Test the lists for someone who looks for wrong keys, or for the items that are still undecided."""

import numpy as np
import pytest
from helpers import csv_rows, done, everything_in, save


def answers():
    """Save 150 answers each to 12 items whose right answer is A. Q0 has the key B, and all get Q11 right."""
    random = np.random.default_rng(1)
    is_right = random.logistic(size=(150, 12)) < random.normal(0.5, 2, size=(150, 1))
    chosen = np.where(is_right, "A", random.choice(list("BCD"), is_right.shape)).astype(object)
    chosen[:, 11] = "A"
    chosen[:7, 1], chosen[7, 2] = "[invalid]", "no idea"
    rows = [f"m{p},Q{i},{answer},{'A' if i else 'B'}" for (p, i), answer in np.ndenumerate(chosen)]
    return save("long.csv", "\n".join(["model,question_id,prediction,gold", *rows]))


def test_answers_are_accounted_for_and_the_table_starts_as_a_worklist():
    said = done("build", answers(), "-o", "out.csv").stderr
    assert "Answers that are not among the options, counted as wrong: 8." in said
    assert "Without parameters (same-score): 1 (Q11)." in said
    assert "cannot hold" not in said
    assert list(csv_rows("out.csv")[0].items())[:5] == [
        ("id", "Q0"), ("finding_rank", "1"), ("finding_level", "review"), ("current_key", "B"), ("suggested_key", "A")
    ]  # fmt: skip
    done("build", "long.csv", "--redact", "-o", "public.csv")
    assert not {"current_key", "suggested_key"} & csv_rows("public.csv")[0].keys()


@pytest.mark.parametrize(("language", "words"), [("en", "until the key is settled"), ("zh", "在答案确定之前")])
def test_only_a_miskeyed_card_puts_its_discrimination_in_doubt(language, words):
    rising = [f"- {{id: Q{at}, a: 1.5, b: 0, key: {'A' if at else 'B'}}}" for at in range(12)]
    bank = save("bank.yaml", "\n".join(["items:", *rising]))
    done("build", bank, "--responses", answers(), "--language", language, "-o", "out.txt")
    assert " ".join(everything_in("out.txt").split()).count(words) == 1


def test_a_transposed_table_gives_topics_and_large_totals_are_whole():
    marks = np.random.default_rng(1).integers(0, 2, (12, 30)) * 500
    head = ",".join(["question_id", "subject", *(f"model-{at}" for at in range(30))])
    rows = [
        ",".join([f"{['anatomy', 'high_school_law'][at > 5]}_{at}", ["algebra", "law"][at % 2], *map(str, row)])
        for at, row in enumerate(marks)
    ]
    said = done("build", save("wide.csv", "\n".join([head, *rows])), "--transpose", "-o", "t.csv", "-o", "t.txt").stderr
    assert "set aside" not in said
    first = csv_rows("t.csv")[0]
    assert (first["id"], first["topic"], first.get("stem")) == ("anatomy_0", "algebra", None)
    text = everything_in("t.txt")
    assert "Mean, of 6,000" in text
    assert f"{marks.sum(axis=0).mean():,.0f}" in text.replace(".", "x").split()


def test_open_items_are_counted_named_and_given_cards():
    bank = save("bank.yaml", "items: [{id: Q1, b: 0}, {id: Q2, b: 0.5}, {id: Q3, b: 1}]")
    decided = save("all.csv", "id,decision,reviewer\nQ1,accept,Ann\nQ2,accept,Ann\nQ2,reject,Bo")
    build = ["build", bank, "--decisions", decided]
    said = done(*build, "-o", "all.txt").stderr
    assert "Decisions: 1 accepted, 0 to revise, 0 rejected, 1 disputed, 1 undecided." in said
    assert "Undecided: Q3" in everything_in("all.txt")
    done(*build, "--where", "decision=disputed", "--where", "decision=none", "-o", "open.html")
    assert [f'id="item-Q{at}"' in everything_in("open.html") for at in (1, 2, 3)] == [False, True, True]

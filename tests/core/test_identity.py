"""Which item is which: in two banks, and in a bank and next term's export."""

import random
from dataclasses import replace

import exports
import pytest
from helpers import csv_rows, done, leaves, read_json, run, save
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from icc_report import IccReportError, Responses, calibrate, load_bank, read_responses, write_bank
from icc_report.core.identity import match_items
from icc_report.core.items import Item

LONG = "Which organelle of a plant cell turns the energy of light into sugar?"


def matched(old, new):
    return {name: (each.old.id, *each.edited) for name, each in match_items(old, new).items()}


def lettered(*texts):
    return dict(zip("ABCD", texts, strict=False))


@pytest.mark.parametrize(
    ("before", "after", "key"),
    [
        ("What is 2+3?", "what is 2 + 3", "5"),
        ("I feel nervous in crowds.", "I feel nervuos in crowds", ""),
        ("Name a well-known gas.", "Name a well known gas.", ""),
        ("Solve 2x = 8.", "Solve $2x = 8$.", "4"),
        (LONG, LONG.replace("turns", "converts"), "Chloroplast"),
        (LONG, LONG + " Choose one.", "Chloroplast"),
        ("植物细胞中进行光合作用的细胞器是什么？", "植物细胞里进行光合作用的细胞器是什么", "叶绿体"),
    ],
)
def test_a_small_edit_is_matched_and_reported(before, after, key):
    assert matched([Item("Q1", stem=before, key=key)], [Item("Q2", stem=after, key=key)]) == {"Q2": ("Q1", "stem")}


@pytest.mark.parametrize(
    ("before", "after", "keys"),
    [
        ("What is 2+3?", "What is 2+4?", ("", "")),
        ("What is 2+2?", "What is 2*2?", ("4", "4")),
        ("What is 5-3?", "What is 53?", ("", "")),
        (f"Case 101. {LONG}", f"Case 102. {LONG}", ("Chloroplast", "Chloroplast")),
        (LONG, LONG.replace("turns", "never turns"), ("Chloroplast", "Nucleus")),
        (
            "Of all the animals in this list, whales are mammals.",
            "Of all the animals in this list, dogs are mammals.",
            ("True", "True"),
        ),
        ("Draw an alkane.", "Draw an alkene.", ("", "")),
        ("My day was typical.", "My day was atypical.", ("", "")),
        ("Cross Aa with Aa.", "Cross AA with aa.", ("A quarter", "None")),
    ],
)
def test_questions_that_differ_in_a_number_or_a_word_are_not_merged(before, after, keys):
    assert not matched([Item("Q1", stem=before, key=keys[0])], [Item("Q1", stem=after, key=keys[1])])


def test_a_chosen_id_is_the_identity():
    old = [Item("sum", stem="What is 2+3?"), Item("cell", stem=LONG)]
    assert matched(old, [Item("sum", stem="Add up."), Item("plant", stem=LONG)]) == {"sum": ("sum", "stem")}


def test_options_tell_like_stems_apart_in_any_order_and_a_key_is_what_it_names():
    def asking(name, key, *options):
        return Item(name, stem="Which is largest?", options=lettered(*options), key=key)

    old = [asking("Q1", "A", "Sun", "Earth", "Moon"), asking("Q2", "A", "Whale", "Cat", "Ant")]
    new = [asking("Q1", "C", "Ant", "Cat", "Whale"), asking("Q2", "A", "Moon", "Sun", "Earth")]
    assert matched(old, [*new, asking("Q3", "A", "Asia", "Europe")]) == {"Q1": ("Q2",), "Q2": ("Q1", "key")}
    assert not matched(old[:1], new[:1])


def test_a_position_counts_only_until_questions_are_known_to_have_moved():
    old = [Item("Q1", stem=LONG), Item("Q2"), Item("Q3")]
    assert list(matched(old, old)) == ["Q1", "Q2", "Q3"]
    assert matched(old, [Item("Q1"), Item("Q2"), Item("Q3", stem=LONG)]) == {"Q3": ("Q1",)}


# Every fourth question has one and the same stem, and the others differ in a number alone.
QUIZ = exports.quiz(16, people=60, weights=(1,))
POOL = [
    replace(each, stem="Which of these is right?" if at % 4 == 0 else each.stem, key=f"{each.key} {at}")
    for at, each in enumerate(QUIZ.questions)
]


def term(name, places, tool="moodle", stems=()):
    """Write the export of a quiz with these questions of the pool. Everyone answers a question as they always do."""
    attempts = [
        replace(
            each,
            answers=[each.answers[at] and f"{each.answers[at]} {at}" for at in places],
            marks=[each.marks[at] for at in places],
        )
        for each in QUIZ.first
    ]
    questions = [replace(POOL[at], stem=dict(stems).get(at, POOL[at].stem)) for at in places]
    if tool == "moodle":
        orders = [random.Random(f"{name}{at}").sample(exports.WORDS, 4) for at in places]
        listed = [
            "\n: " + "\n; ".join(f"{word} {at}" for word in each) for at, each in zip(places, orders, strict=True)
        ]
        questions = [replace(each, stem=each.stem + options) for each, options in zip(questions, listed, strict=True)]
    write = {"moodle": exports.moodle_responses, "canvas": exports.canvas}[tool]
    exports.as_csv(name.removesuffix(".csv"), write(exports.Truth(questions, attempts)))
    return name


def marks_of(at):
    return [each.marks[at] for each in QUIZ.first]


def first_bank(tool="moodle"):
    write_bank(calibrate(term("first.csv", range(10), tool)), "first.yaml")
    return load_bank("first.yaml")


@pytest.mark.parametrize("tool", ["moodle", "canvas"])
def test_marks_on_shared_questions_survive_reordering_adding_and_removing(tool):
    bank = first_bank(tool)

    @settings(phases=[Phase.generate], derandomize=True, max_examples=20, deadline=None)
    @given(st.permutations(range(16)), st.integers(9, 16))
    def check(order, count):
        places = order[:count]
        file = term("next.csv", places, tool)
        shared = {f"Q{at + 1}": marks_of(at) for at in places if at < 10}
        data = read_responses(file, bank)
        assert {name: each.marks().tolist() for name, each in data.items.items()} == shared
        for data in (read_responses(file, anchor=bank), read_responses(Responses(file, key="first.yaml"))):
            assert [each.marks().tolist() for each in data.items.values()] == list(map(marks_of, places))
            assert [name for name in data.items if name in {item.id for item in bank.items}] == list(shared)

    check()


SECOND = [12, 7, 4, 11, 9, 0, 5, 10, 2, 13]


def test_next_terms_quiz_is_scored_on_the_questions_that_it_shares():
    first_bank()
    said = done("score", "first.yaml", "--responses", term("second.csv", SECOND), "-o", "scores.csv")
    totals = [sum(each.marks[at] for at in SECOND if at < 10) for each in QUIZ.first]
    assert [float(row["total"]) for row in csv_rows("scores.csv") if row["status"] == "scored"] == totals
    assert "New questions, which the bank lacks, set aside: 4 (Q1, Q4, Q8, Q10)" in said.output


def test_two_terms_banks_are_linked_and_compared_by_the_questions_that_they_share():
    first_bank()
    done("calibrate", term("second.csv", SECOND), "-o", "second.yaml")
    assert "Anchors: 6." in done("link", "second.yaml", "--to", "first.yaml", "-o", "linked.yaml").output
    assert "Added: 4. Removed: 4." in run("compare", "first.yaml", "second.yaml").output


def test_a_reordered_export_gives_the_same_items_in_the_report():
    first_bank()
    done("build", "first.yaml", "--responses", "first.csv", "-o", "first.json")
    done("build", "first.yaml", "--responses", term("second.csv", range(9, -1, -1)), "-o", "second.json")
    assert dict(leaves(read_json("second.json")["items"])) == pytest.approx(
        dict(leaves(read_json("first.json")["items"]))
    )


def test_an_edited_question_keeps_its_item_and_is_named():
    bank = first_bank()
    data = read_responses(term("second.csv", SECOND, stems={7: "Which wrod is number 8"}), bank)
    assert data.items["Q8"].marks().tolist() == marks_of(7)
    assert [note.names for note in data.record.notes if "wording differs" in note.what] == [("Q8",)]


def test_a_question_that_was_rewritten_in_its_place_is_asked_about():
    bank = first_bank()
    file = term("second.csv", range(10), stems={1: "Pick the second tree."})
    asked = run("score", "first.yaml", "--responses", file, "-o", "scores.csv")
    assert asked.exit_code == 2
    assert all(words in asked.output for words in ("Pick the second tree.", "--match id", "--match wording"))
    assert read_responses(Responses(file, match="id"), bank).items["Q2"].marks().tolist() == marks_of(1)
    assert "Q2" not in read_responses(Responses(file, match="wording"), bank).items


def test_a_chosen_id_with_the_stem_of_another_item_is_asked_about():
    save(
        "bank.yaml", "- {id: sun, b: 0, stem: How hot is the sun now}\n- {id: sea, b: 1, stem: How deep is the sea now}"
    )
    save("key.csv", "id,stem,status\nsun,How deep is the sea now,dropped\n")
    table = {"sun": [0, 1, 1], "sea": [1, 0, 1]}
    with pytest.raises(IccReportError, match="--match wording"):
        read_responses(Responses(table, key="key.csv"), load_bank("bank.yaml"))
    for choice, dropped in (("id", "sun"), ("wording", "sea")):
        data = read_responses(Responses(table, key="key.csv", match=choice), load_bank("bank.yaml"))
        assert [item.id for item in data.content.everything if not item.counts] == [dropped]


def test_another_quiz_is_not_marked_by_position():
    first_bank()
    asked = run("score", "first.yaml", "--responses", term("other.csv", range(10, 16)), "-o", "scores.csv")
    assert asked.exit_code == 2 and "This is another test" in asked.output

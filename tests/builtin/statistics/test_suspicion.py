"""A long test's report finds and ranks the wrong keys that were planted in it, and leaves chance findings as notes."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import csv_rows, done, everything_in, read_json, run, save

from icc_report import Responses, analyze, calibrate, read_responses, write_report
from icc_report.core import results

MODELS, ITEMS, EVERY = 40, 400, 20
WRONG = {f"Q{at}" for at in range(0, ITEMS, EVERY)}
WORDS = np.array(["amber", "birch", "cedar", "daisy"])


@cache
def simulated(models=MODELS):
    """Return the answers, the right ones and the labels. Everyone knows Q0 to Q99, and nobody knows Q101."""
    rng = np.random.default_rng(2)
    difficulties = np.where(np.arange(ITEMS) < 100, -30, rng.normal(0, 1.2, ITEMS))
    knows = rng.logistic(size=(models, ITEMS)) < 1.3 * (rng.normal(size=(models, 1)) - difficulties)
    truth = rng.integers(4, size=ITEMS)
    answers = np.where(knows, truth, rng.integers(4, size=knows.shape))
    answers[:, 101] = (truth[101] + 1 + np.arange(models) % 3) % 4
    labels = (truth + (np.arange(ITEMS) % EVERY == 0)) % 4
    return WORDS[answers], WORDS[truth], WORDS[labels]


def long_table(header="model,subject,question_id,prediction,gold", models=MODELS):
    answers, _truth, labels = simulated(models)
    rows = [
        f"m{model},{'law' if at % 2 else 'art'},Q{at},{answer},{labels[at]}"
        for model, own in enumerate(answers)
        for at, answer in enumerate(own)
    ]
    return save("answers.csv", "\n".join([header, *rows]))


def analysis_of(responses, **options):
    data = read_responses(responses)
    return analyze(calibrate(data), responses=data, **options)


def to_review(analysis):
    return {result.item.id: result.flags[0] for result in analysis.all_flagged if result.needs_review}


def test_wrong_labels_lead_the_findings_with_the_right_answer():
    analysis, truth = analysis_of(Responses(long_table())), simulated()[1]
    found = to_review(analysis)
    assert set(list(found)[:15]) <= WRONG and len(found.keys() - WRONG) <= 3
    named = {name: flag.suggested_key for name, flag in found.items() if name in WRONG}
    assert len(named) >= 16 and named == {name: truth[int(name[1:])] for name in named}
    assert {"Q0", "Q20", "Q40", "Q60", "Q80"} <= named.keys()  # which nobody got right
    odds = [each.observed.suspicion.log_odds for each in analysis.all_flagged if each.item.id in named]
    assert odds == sorted(odds, reverse=True)


def test_with_twelve_models_few_sound_items_are_put_up():
    found = to_review(analysis_of(Responses(long_table(models=12))))
    assert len(found.keys() & WRONG) >= 8 and len(found.keys() - WRONG) <= 4


def test_scores_alone_give_suspects_without_a_key():
    answers, _truth, labels = simulated()
    scores = {f"Q{at}": (column == labels[at]).astype(int) for at, column in enumerate(answers.T)}
    analysis = analysis_of(Responses(scores))
    found = to_review(analysis)
    assert len(found.keys() & WRONG) >= 14 and len(found.keys() - WRONG) <= 5
    assert not any(flag.suggested_key for flag in found.values())
    write_report(analysis, "report.txt", cards="none")
    assert "Suggested key" not in Path("report.txt").read_text("utf-8")


def test_a_question_that_everyone_misses_in_their_own_way_leads_the_notes():
    analysis = analysis_of(Responses(long_table()))
    flag = next(
        each.flags[0]
        for each in analysis.all_flagged
        if each.flags[0].code != "possible-miskey" and not each.needs_review
    )
    assert flag.title == "Nobody got it right" and [
        each.item.id for each in analysis.all_flagged if flag in each.flags
    ] == ["Q101"]


def test_a_selection_changes_no_finding():
    whole, part = (analysis_of(Responses(long_table()), where=where) for where in ({}, {"topic": "art"}))
    assert to_review(part) == {name: flag for name, flag in to_review(whole).items() if int(name[1:]) % 2 == 0}


def test_the_tables_and_the_terminal_rank_the_suspects():
    printed = done(
        "build", long_table(), "-o", "out.csv", "-o", "out.json", "-o", "out.txt", "--cards", "review"
    ).output
    rows = sorted((row for row in csv_rows("out.csv") if row["finding_rank"]), key=lambda row: int(row["finding_rank"]))
    first, truth = rows[0], simulated()[1]
    assert (first["finding_level"], first["suggested_key"]) == ("review", truth[int(first["id"][1:])])
    assert [row["finding_level"] for row in rows] == sorted((row["finding_level"] for row in rows), reverse=True)
    assert all(len(row["flags"].split()) == len(row["flag_levels"].split()) for row in rows)
    data = read_json("out.json")
    (entry,) = (each for each in [*data["items"], *data["unestimated"]] if each["finding_rank"] == 1)
    assert (entry["id"], entry["flags"][0]["suggested_key"]) == (first["id"], first["suggested_key"])
    miskeys = sum(row["finding_level"] == "review" and row["flags"].startswith("possible-miskey") for row in rows)
    for text in (printed, Path("out.txt").read_text("utf-8"), run("check", "answers.csv").output):
        words = " ".join(text.split())
        assert f"Finding To review Notes Possible miskey {miskeys} " in words
        assert f"Probability {first['id']} art {first['key']} {first['suggested_key']} " in words


def test_a_key_of_corrections_mends_the_suspects():
    truth = simulated()[1]
    save("mended.csv", "id,key\n" + "\n".join(f"{name},{truth[int(name[1:])]}" for name in WRONG))
    analysis = analysis_of(Responses(long_table(), key="mended.csv"))
    assert len(analysis.everything) == ITEMS and analysis.to_review <= 2


def test_a_redacted_copy_ranks_the_suspects_and_names_no_answer():
    outputs = ["out.html", "out.md", "out.json", "out.csv", "out.xlsx", "out.docx"]
    printed = done("build", long_table(), "--redact", "--cards", "review", *(f"-o{name}" for name in outputs)).output
    for text in [printed, *map(everything_in, outputs)]:
        assert [word for word in WORDS if word in text] == []
    assert next(row["id"] for row in csv_rows("out.csv") if row["finding_rank"] == "1") in WRONG


def test_a_test_of_thousands_has_cards_only_for_the_first_to_review(monkeypatch):
    monkeypatch.setattr(results, "LARGE_TEST", 300)
    monkeypatch.setattr("icc_report.documents.cards.deck.MOST_CARDS", 5)
    analysis = analysis_of(Responses(long_table()))
    for cards, count in {None: 5, "review": analysis.to_review, "all": ITEMS}.items():
        write_report(analysis, "out.html", cards=cards)
        html = Path("out.html").read_text("utf-8")
        assert html.count('id="item-Q') == count
        assert (f"have only {count} of its 400 items" in html) == (cards != "all")


GIVEN = {"m1": "ABCD", "m2": "ABDA", "m3": "BBCD", "m4": "ACCD", "m5": "ABAB"}
KEYS = "ABCD"


def small(header, **columns):
    """Save a long table. A column has the given answer, unless `columns` says what its header holds."""
    lines = [header]
    for model, answers in GIVEN.items():
        for at, (given, key) in enumerate(zip(answers, KEYS, strict=True)):
            cells = {"model": model, "item": f"q{at}", "given": given, "key": key, "score": str(given == key)}
            cells |= {"topic": ["art", "law"][at // 2], "number": str(at % 2), "text": f"It is {given}", "other": "A"}
            lines.append(",".join(cells[columns.get(name, name)] for name in header.split(",")))
    return save("small.csv", "\n".join(lines))


def read_as(responses):
    data = read_responses(responses)
    items = data.content.everything
    assert sum(data.items[item.id].marks() for item in items).tolist() == [4, 2, 3, 3, 2]
    return [(item.id, item.topic, item.key) for item in items]


@pytest.mark.parametrize(
    "columns",
    [
        {"prediction": "given", "gold": "key"},
        {"prediction": "given", "answer": "key"},
        {"answer": "key", "response": "given"},
        {"answer": "given", "target": "key"},
        {"answer": "given", "label": "key", "correct": "score"},
        {"pred": "given", "correct": "key"},
        {"model_answer": "given", "correct_answer": "key", "is_correct": "score"},
    ],
)
def test_the_cells_show_which_column_is_the_key(columns):
    table = small(
        ",".join(["subject", "model", "question_id", *columns]), subject="topic", question_id="item", **columns
    )
    assert read_as(table) == [("q0", "art", "A"), ("q1", "art", "B"), ("q2", "law", "C"), ("q3", "law", "D")]


def test_gold_answers_beside_scores_are_not_taken_for_the_answers_given():
    data = read_responses(Responses(small("model,item,answer,correct", answer="key", correct="score"), cells="scores"))
    assert [each.choices for each in data.items.values()] == [None] * 4


def test_each_task_may_number_its_own_questions():
    table = small("model,task,doc_id,pred,target", task="topic", doc_id="number", pred="given", target="key")
    assert [name for name, _topic, _key in read_as(table)] == ["art/0", "art/1", "law/0", "law/1"]


@pytest.mark.parametrize(
    ("columns", "question"),
    [
        ({"response": "text", "prediction": "given", "gold": "key"}, "the answer that was given"),
        ({"prediction": "given", "label": "other", "target": "key"}, "the right answer"),
    ],
)
def test_two_columns_for_one_role_are_asked_about(columns, question):
    table = small(",".join(["model", "item", *columns]), **columns)
    result = run("inspect", table)
    assert result.exit_code == 2 and question in result.output
    right = "--map answer=prediction --map key=" + list(columns)[-1]
    assert right in result.output
    assert "mean total of 2.80" in done("inspect", table, *right.split()).output


def test_json_lines_read_as_the_same_table():
    table = small("model,item,prediction,gold,correct", prediction="given", gold="key", correct="score")
    records = [{**row, "correct": row["correct"] == "True"} for row in csv_rows(table)]
    lines = save("small.jsonl", "\n".join(map(json.dumps, records)))
    assert read_as(lines) == read_as(table)
    save("small.jsonl", "\n".join([*map(json.dumps, records), "{"]))
    assert "small.jsonl:21: Each line must be JSON" in run("inspect", lines).output


def test_a_slip_in_one_row_changes_no_topic():
    table = long_table(models=12)
    table.write_text(table.read_text("utf-8").replace("m0,art,Q0,", "m0,Art.,Q0,"), "utf-8")
    assert [item.topic for item in read_responses(table).content.everything] == ["art", "law"] * (ITEMS // 2)


def test_typed_numbers_are_answers_though_none_is_common():
    items, offsets = np.arange(300), np.array([0, 0, 0, 7, 9])
    given = 100 + 20 * items + offsets[(items + np.arange(5)[:, None]) % 5]
    table = {"model": np.repeat(list("vwxyz"), 300), "doc_id": np.tile(items, 5)}
    data = read_responses(Responses({**table, "prediction": given.ravel(), "target": np.tile(100 + 20 * items, 5)}))
    assert {each.marks().sum() for each in data.items.values()} == {3}


def test_predictions_that_are_written_unlike_their_targets_are_refused():
    table = small("model,item,prediction,target", prediction="given", target="number")
    assert "Nobody chose most of the keys" in run("inspect", table).output


def test_correcting_the_clearest_labels_does_not_hide_the_others():
    rng = np.random.default_rng(5)
    knows = rng.logistic(size=(30, 3000)) < 1.3 * (rng.normal(size=(30, 1)) - rng.normal(0, 1.2, 3000))
    answers = WORDS[np.where(knows, 0, rng.integers(4, size=knows.shape))]

    def miskeys(wrong):
        keys = [WORDS[int(at in wrong)] for at in range(3000)]
        rows = [["model", *(f"Q{at}" for at in range(3000))], ["KEY", *keys]]
        rows += [[f"m{model}", *own] for model, own in enumerate(answers)]
        analysis = analysis_of(Responses(save("answers.csv", "\n".join(map(",".join, rows)))))
        flags = ((int(result.item.id[1:]), flag) for result in analysis.all_flagged for flag in result.flags)
        return {at: flag.level for at, flag in flags if flag.code == "possible-miskey" and at in wrong}

    wrong = set(range(0, 3000, 40))
    named = [at for at, level in miskeys(wrong).items() if level == "review"]
    corrected, left = set(named[:-8]), set(named[-8:])
    assert len(left & miskeys(wrong - corrected).keys()) >= 7

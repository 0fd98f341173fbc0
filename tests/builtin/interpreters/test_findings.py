"""Test what the report concludes from responses. benchmarks/findings.py measures how often it is wrong."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, analysis_of, codes, done, run, save
from simulate import at_least, options, scores, true_items

from icc_report import Responses, analyze, calibrate, make_bank, read_responses, write_report


def columns(table, prefix="Q"):
    return {f"{prefix}{at}": column for at, column in enumerate(table.T, 1)}


def by_default(table, **given):
    data = read_responses(Responses(columns(table), **given), plugins=BUILT_IN)
    return analyze(calibrate(data), responses=data)


def against(items, table, **given):
    return analyze(make_bank(items, plugins=BUILT_IN), responses=Responses(table, **given))


def text_of(analysis):
    write_report(analysis, "report.txt", force=True)
    return Path("report.txt").read_text("utf-8")


def opening_of(analysis):
    return re.split(r"\n-{5,}\n", text_of(analysis))[0]


def to_review(analysis):
    return [result.item.id for result in analysis.everything if result.needs_review]


def quiz(people, count=10, model="2pl", seed=0):
    rng = np.random.default_rng(seed)
    items = true_items(model, count, rng)
    return items, scores(items, rng.normal(size=people), rng), rng


@pytest.mark.parametrize("model", ["2pl", "3pl", "grm"])
def test_a_true_curve_passes_through_the_drawn_intervals(model):
    covers, means_cover = [], []
    for seed in range(8):
        items, table, _ = quiz(3000, 5, model, seed)
        for item, result in zip(items, against(items, table).items, strict=True):
            for point in result.evidence.points:
                reaches = at_least(item, np.array([point.theta]))[0]
                chances = -np.diff([1, *reaches, 0])
                covers += list((point.low <= chances) & (chances <= point.high))
                means_cover.append(point.mean_low <= reaches.mean() <= point.mean_high)
    assert 0.92 <= np.mean(covers) <= 0.98 and 0.92 <= np.mean(means_cover) <= 0.98


def test_right_or_wrong_points_are_the_shares_as_counted():
    items, table, _ = quiz(500)
    points = against(items, table).items[0].evidence.points
    assert sum(point.n * point.observed[1] for point in points) == pytest.approx(table[:, 0].sum())


def test_one_wrong_key_does_not_make_the_others_misfit():
    rng = np.random.default_rng(0)
    items = [{"id": str(n), "model": "3pl", "a": 1.5, "b": (n - 5.5) / 3, "c": 0.2, "key": "A"} for n in range(1, 11)]
    table = options(scores(items, rng.normal(size=3000), rng), rng)
    analysis = against([items[0] | {"key": "B"}, *items[1:]], table)
    assert to_review(analysis) == ["1"]
    assert [result.evidence.trusted for result in analysis.items] == [False] + [True] * 9
    assert min(result.evidence.s_x2.p for result in analysis.items[1:]) > 0.001
    assert "judging the other items: 1\n" in text_of(analysis)


def test_a_bank_that_is_wrong_throughout_has_no_item_to_blame():
    items, table, _ = quiz(3000)
    analysis = against([item | {"b": -3 * item["b"]} for item in items], table)
    assert all(result.evidence.trusted for result in analysis.items) and len(to_review(analysis)) > 5


def test_the_default_model_has_no_cliff_and_ends_in_plain_maximum_likelihood():
    _, table, _ = quiz(500, 20, "3pl")

    def slopes(people, *model):
        return np.array([item.parameters["a"] for item in calibrate(table[:people], model, plugins=BUILT_IN).items])

    assert slopes(499) == pytest.approx(slopes(500), abs=0.04)
    assert slopes(500) == pytest.approx(slopes(500, "2pl"), abs=1e-4)


def test_a_small_classes_slopes_are_nearer_the_truth_than_plain_estimates():
    errors = Counter()
    for seed in range(6):
        items, table, _ = quiz(80, 15, seed=seed)
        for name, bank in (("shrunk", calibrate(table)), ("plain", calibrate(table, "2pl", priors=True))):
            errors[name] += sum((own.parameters["a"] - true["a"]) ** 2 for own, true in zip(bank.items, items))  # noqa: B905
    assert errors["shrunk"] < 0.8 * errors["plain"]


def test_an_item_that_tells_nothing_still_gets_a_bank():
    """Its slope is exactly 0, so its position would be infinite."""
    _, table, _ = quiz(300, 6)
    table = np.column_stack([np.tile(table, (4, 1)), np.repeat([1, 1, 1, 0], 300)])
    assert "low-discrimination" in codes(by_default(table).items[-1])


def test_a_favourite_option_is_named_before_it_is_proven():
    items, table, rng = quiz(80, 20)
    chosen = options(table, rng)
    by_total = np.argsort(table[:, 1:].sum(axis=1), kind="stable")
    chosen[by_total, 0] = [*"CDCDBACD", *"BBBABCBD" * 9]
    result = against([item | {"key": "A"} for item in items], chosen).items[0]
    (finding,) = result.findings
    assert (finding.flag.code, finding.flag.level) == ("rival-option", "review")
    assert "More chose option B (58%) than the key (13%)" in finding.flag.text


def test_a_popular_distractor_of_a_sound_hard_item_is_no_rival():
    rng = np.random.default_rng(0)
    items = [{"id": "1", "model": "2pl", "a": 1.5, "b": 1.5}, *true_items("2pl", 15, rng)[1:]]
    theta = rng.normal(size=20_000)
    chosen = options(scores(items, theta, rng), rng)
    chosen[(chosen[:, 0] != "A") & (theta + rng.normal(size=len(theta)) > -0.65), 0] = "B"
    result = against([item | {"key": "A"} for item in items], chosen).items[0]
    favourite = max(result.evidence.options, key=lambda option: option.n)
    assert favourite.label == "B" and favourite.rest > 0 and not result.flags


def test_a_miskey_is_one_finding_and_json_keeps_every_flag():
    _, table, rng = quiz(400)
    rows = [",".join(row) for row in [list(columns(table)), *options(table, rng)]]
    answers = save("answers.csv", "\n".join(rows))
    key = save("key.csv", "id,key\nQ1,B\n" + "\n".join(f"Q{n},A" for n in range(2, 11)))
    done("build", answers, "--key", key, "-o", "report.txt", "-o", "report.json")
    text = Path("report.txt").read_text("utf-8")
    card = text.partition("\nQ1\n")[2].partition("\nQ2\n")[0]
    assert card.count("· review") == 1 and "Negative discrimination: " in card and "reverse scoring" not in text
    assert "1 item needs review: Q1 (Possible miskey). Check whether option A is right." in text
    flags = json.loads(Path("report.json").read_bytes())["items"][0]["flags"]
    assert [flag["code"] for flag in flags][:3] == ["possible-miskey", "negative-discrimination", "weak-item-rest"]
    assert run("check", answers, "--key", key, "--fail-on", "weak-item-rest").exit_code == 1


def test_a_very_easy_classroom_item_is_a_note_and_one_that_all_miss_is_not():
    _, table, _ = quiz(100, 12)
    by_total = np.argsort(table.sum(axis=1))
    table[:, 0], table[:, 1] = 1, 0
    table[by_total[[20, 40]], 0], table[by_total[80], 1] = 0, 1
    easy, hard = by_default(table).items[:2]
    assert (easy.findings[0].flag.title, easy.needs_review) == ("Nearly everyone got it right", False)
    assert (hard.findings[0].flag.title, hard.needs_review) == ("Nearly everyone got it wrong", True)


@pytest.mark.parametrize(("people", "level", "words"), [(40, "note", "may be chance"), (2000, "review", ").")])
def test_a_weak_correlation_is_not_excused_by_a_curve_that_predicts_more(people, level, words):
    items, table, _ = quiz(people)
    table[np.argsort(table[:, 1:].sum(axis=1), kind="stable"), 0] = np.resize([0, 1, 1, 0], people)
    (flag,) = (flag for flag in against(items, table).items[0].flags if flag.code == "weak-item-rest")
    assert flag.level == level and words in flag.text and "predicts" not in flag.text


@pytest.mark.parametrize(("people", "count", "turned"), [(300, 5, [0, 1]), (60, 6, [1, 3, 5]), (4000, 6, [1, 3, 5])])
def test_opposed_items_are_named_as_sets(people, count, turned):
    rng = np.random.default_rng(1)
    table = scores([item | {"a": 2} for item in true_items("grm", count, rng)], rng.normal(size=people), rng)
    table[:, turned] = 3 - table[:, turned]
    analysis = by_default(table + 1, kind="survey")
    fewer = [f"Q{at + 1}" for at in turned]
    more = [name for name in analysis if name not in fewer]
    assert to_review(analysis) == fewer
    sets = [" and ".join([", ".join(ids[:-1]), ids[-1]]) for ids in (fewer, more)]
    attention = text_of(analysis).partition("The scale\n")[0]
    assert (
        attention.count(f"{sets[0]} go in the opposite direction to {sets[1]}") == 1
        and "needs reverse scoring" not in attention
    )


def test_a_redacted_copy_does_not_name_opposed_items_by_their_wording():
    rng = np.random.default_rng(1)
    table = scores([item | {"a": 2} for item in true_items("grm", 5, rng)], rng.normal(size=300), rng)
    table[:, :2] = 3 - table[:, :2]
    data = read_responses(
        Responses(dict(zip(["hopeless", "sad.often", "calm", "glad", "rested"], table.T, strict=True)))
    )
    write_report(analyze(calibrate(data), responses=data, redact=True), "report.json")
    written = Path("report.json").read_text("utf-8")
    assert '"fewer": ["[1]", "[2]"]' in written and not re.search("hopeless|sad|calm|glad|rested", written)


def test_an_item_without_a_column_is_not_passed_as_sound():
    items, table, _ = quiz(200, 8)
    items = [item | {"id": f"Q{item['id']}"} for item in items]
    named = {name.replace("Q3", "Frage 3"): column for name, column in columns(table).items() if name != "Q5"}
    analysis = against(items, named)
    assert to_review(analysis) == ["Q3", "Q5"] and codes(analysis["Q3"]) == ["no-responses"]
    assert "may be “Frage 3”" in analysis["Q3"].flags[0].text and "may be" not in analysis["Q5"].flags[0].text
    assert "2 items have no column" in opening_of(analysis)


def test_a_pools_unused_items_are_only_notes():
    items, table, _ = quiz(200, 30)
    analysis = against(items, columns(table[:, :8], prefix=""))
    assert not to_review(analysis) and codes(analysis["30"]) == ["no-responses"]


def test_the_headline_is_the_reliability_of_the_booklets_that_people_took():
    rng = np.random.default_rng(0)
    items, theta = true_items("2pl", 60, rng), rng.normal(size=3000)
    table = scores(items, theta, rng).astype(float)
    table[np.arange(60) // 20 != np.arange(3000)[:, None] % 3] = np.nan
    analysis = against(items, table)
    headline = float(re.search(r"reliability of (0\.\d\d)", opening_of(analysis))[1])
    alone = [analyze(make_bank(items[at : at + 20])).scales[0].reliability for at in (0, 20, 40)]
    assert headline == pytest.approx(np.mean(alone), abs=0.02) and analysis.scales[0].reliability > headline + 0.08
    assert text_of(analysis).count("fit by group χ²") == 60


def test_a_few_incomplete_rows_leave_the_test_of_fit():
    items, table, _ = quiz(1000)
    whole = against(items, table[15:]).items[0].evidence.s_x2
    table = table.astype(float)
    table[:15, 3] = np.nan
    assert against(items, table).items[0].evidence.s_x2 == pytest.approx(whole, rel=0.02)


@pytest.mark.parametrize(
    ("count", "words"),
    [(3, "too low"), (8, "comparing groups, but not"), (16, "classroom"), (30, "grading"), (70, "important decisions")],
)
def test_the_opening_says_what_the_reliability_is_good_enough_for(count, words):
    opening = opening_of(analysis_of("- {a: 1, b: 0}\n" * count))
    assert words in opening and "%" not in opening


@pytest.mark.parametrize(("b", "words"), [(-1.5, "strongest examinees least"), (1.5, "weakest examinees least")])
def test_the_opening_says_where_the_test_is_weak(b, words):
    assert words in opening_of(analysis_of(f"- {{a: 1.5, b: {b}}}\n" * 10))


def test_a_rasch_report_has_one_unit_and_says_once_what_all_items_share():
    _, table, _ = quiz(300, 20)
    data = read_responses(table)
    bank = calibrate(data, "rasch")
    text, item = text_of(analyze(bank, responses=data)), bank.items[0]
    b, se = item.parameters["b"], item.se["b"]
    assert abs(bank.scales[""].population.sd - 1) > 0.1
    first = text.partition("Difficulty " + f"{b:.2f} ·".replace("-", "−"))[2].partition("\n")[0]
    assert [float(number.replace("−", "-")) for number in re.findall(r"−?\d\.\d\d", first)] == pytest.approx(
        [b, b - 1.96 * se, b + 1.96 * se], abs=0.006
    )
    sentences = Counter(re.findall(r"[A-Z][^.\n:]{25,}\.(?=\s)", text))
    assert text.count("Rasch, with D = 1;") == 1  # the table of parameters must stand alone in a paper
    assert max(sentences.values()) <= 2 and text.count("Rasch") - 1 <= 4 and "n = 300" not in text.replace("\xa0", " ")
    assert not re.search(r"mean of 0\.00|Parameters alone|RMSD.=.0\.000|Raised when.*\n.*  0\n", text)


def test_a_key_may_ask_for_an_items_model():
    _, table, _ = quiz(600, 6, "3pl")
    key = save(
        "key.yaml", "- {id: Q1, model: 3pl}\n- {id: Q2, b: 1}\n" + "".join(f"- {{id: Q{n}}}\n" for n in (3, 4, 5))
    )
    for named, rest in (((), "2pl"), ("rasch", "rasch")):
        bank = calibrate(Responses(columns(table), key=key), named)
        assert [item.model for item in bank.items] == ["3pl", *[rest] * 4]


def test_a_key_cannot_set_the_population():
    answers = save("answers.csv", "Q1,Q2\n0,0\n0,1\n1,1\n1,0\n1,1")
    key = save("key.yaml", "{population: {mean: 500, sd: 100}, items: [{id: Q1}, {id: Q2}]}")
    result = run("calibrate", answers, "--key", key)
    assert result.exit_code == 2 and "The key has a population" in result.stderr


def test_a_low_slope_over_many_marks_is_not_called_useless():
    result = analysis_of("- {a: 0.3, steps: [-1, -0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8]}").items[0]
    assert not result.flags and "steps separate people better" in result.verdicts["discrimination"].text

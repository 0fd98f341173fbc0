"""Calibrating on an old bank's scale."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, CLOGLOG, ROOT, done, run, save
from simulate import options, scores, true_items

from icc_report import IccReportError, Registry, Responses, calibrate, load_bank, make_bank, read_responses, write_bank
from icc_report.core.scales import Reported, StatedCut

POSITIONS = ("b", "steps", "thresholds")


def cohort(models=("2pl",), people=1000, count=12, mean=0.5, sd=1.2, seed=0):
    """True items on the standard scale with D = 1, and each one's scores."""
    rng = np.random.default_rng(seed)
    drawn = [true_items(models[at % len(models)], 1, rng)[0] for at in range(count)]
    items = [item | {"id": f"Q{number}"} for number, item in enumerate(drawn, 1)]
    return items, answers_to(items, rng.normal(mean, sd, people), rng)


def answers_to(items, theta, rng):
    return dict(zip((item["id"] for item in items), scores(items, theta, rng).T, strict=True))


def moved(item, origin, unit, D):
    slope = {"a": item["a"] / unit / D} if "a" in item else {}
    return item | slope | {name: (origin + unit * np.array(item[name])).tolist() for name in POSITIONS if name in item}


def bank_of(items, plugins=BUILT_IN, **settings):
    return make_bank({**settings, "items": items}, plugins=plugins)


def by_id(bank):
    return {item.id: item for item in bank.items}


def notes(bank):
    return " ".join(bank.notes)


def refusal(responses, old, *models):
    with pytest.raises(IccReportError) as caught:
        calibrate(responses, models, anchor=old)
    return str(caught.value)


def standardized_misses(bank, truth):
    """Each estimate's distance from the truth, in its standard errors."""
    found = by_id(bank)
    return np.concatenate(
        [
            np.ravel((np.array(value) - item[name]) / found[item["id"]].se[name])
            for item in truth
            for name, value in found[item["id"]].parameters.items()
        ]
    )


@pytest.mark.parametrize(
    ("models", "origin", "unit", "sd", "D"),
    [
        (["2pl"], 0, 1, 1, 1),
        (["3pl", "gpcm", "gpcm"], 0, 1, 1, 1.7),
        (["rasch"], 0, 1, 1.4, 1),
        (["rasch", "pcm"], -1, 1 / 1.7, 1.4, 1.7),
        (["2pl", "grm"], 500, 100, 100, 1.7),
    ],
)
def test_an_abler_cohort_and_new_items_land_on_the_old_scale(models, origin, unit, sd, D):
    items, table = cohort(models, 6000, 24, mean=0.5 * sd / unit, sd=1.1 * sd / unit)
    truth = [moved(item, origin, unit, D) for item in items]
    old = bank_of(truth[:12], D=D, population={"mean": origin, "sd": sd})
    bank = calibrate(table, anchor=old)
    (scale,) = bank.scales.values()
    assert scale.D == D
    assert ((scale.population.mean - origin) / sd, scale.population.sd / sd) == pytest.approx((0.5, 1.1), abs=0.05)
    assert [item.model for item in bank.items] == [item["model"] for item in truth]
    assert bank.items[:12] == old.items
    misses = standardized_misses(bank, truth[12:])
    assert abs(misses).max() < 3.5 and 0.5 < np.sqrt(np.mean(misses**2)) < 1.5
    assert "far from" not in notes(bank) and "fewer than" not in notes(bank)


@pytest.mark.slow
def test_the_errors_cover_the_truth_and_allow_for_the_estimated_population():
    """With two anchors, much of a new item's error is that of the mean and SD."""
    items, _ = cohort(count=12, seed=3)
    items = [item | {"b": item["b"] / 2} for item in items]
    old, rng = bank_of(items[:2]), np.random.default_rng(1)
    tables = (answers_to(items, rng.normal(0.5, 1.2, 1000), rng) for _ in range(80))
    misses = np.array([standardized_misses(calibrate(table, anchor=old), items[2:]) for table in tables])
    assert 0.93 < (abs(misses) < 1.96).mean() < 0.975


def test_the_command_on_the_examples():
    first, second = (ROOT / "examples" / f"year-{year}.csv" for year in (1, 2))
    done("calibrate", first, "-o", "old.yaml")
    said = done("calibrate", second, "--anchor", "old.yaml", "-o", "new.yaml").output
    assert "distort the scale: Q18. To estimate them as new items" in said
    old, new = load_bank("old.yaml"), load_bank("new.yaml")
    assert [item.id for item in new.items] == [f"Q{number}" for number in range(13, 37)]
    assert new.items[:12] == old.items[12:] and new.items[0].se
    assert (new.calibration["anchors"], new.calibration["parameters"]) == (12, 12 * 2 + 2)
    done("build", "new.yaml", "--responses", second, "-o", "report.json")


def test_the_old_bank_is_never_overwritten():
    items, table = cohort()
    write_bank(bank_of(items[:6]), "answers.yaml")
    before = Path("answers.yaml").read_bytes()
    save("answers.csv", "\n".join(",".join(map(str, row)) for row in [table, *zip(*table.values(), strict=True)]))
    for force in ([], ["--force"]):
        assert "answers.yaml is an input" in run("calibrate", "answers.csv", "--anchor", "answers.yaml", *force).output
    with pytest.raises(IccReportError, match="is an input"):
        write_bank(calibrate(table, anchor=load_bank("answers.yaml")), "answers.yaml")
    assert Path("answers.yaml").read_bytes() == before


def test_the_new_bank_has_the_old_scales_settings():
    items, table = cohort()
    old = bank_of(items[:6], kind="survey", cut_scores={"Pass": 0.25}, markdown=True, title="Last year")
    scale = replace(old.scales[""], reported=Reported("T", 10, 50), stated_cuts={"Pass": StatedCut(total=4)})
    bank = calibrate(table, anchor=replace(old, scales={"": scale}))
    new = bank.scales[""]
    assert (new.kind, new.reported, new.cut_scores) == (
        "survey",
        scale.reported,
        pytest.approx({"Pass": 0.25}, abs=1e-5),
    )
    assert bank.markdown and not bank.title


def test_a_flat_item_on_a_scale_with_a_large_unit_can_be_read_back():
    items, table = cohort(people=200)
    table = {name: np.tile(column, 4) for name, column in table.items()} | {"Q13": np.repeat([0, 1, 1, 1], 200)}
    old = bank_of([moved(item, 500, 100, 1) for item in items[:6]], population={"mean": 500, "sd": 100})
    bank = calibrate(table, anchor=old)
    write_bank(bank, "new.yaml")
    assert load_bank("new.yaml").items == bank.items


def test_with_only_anchors_only_the_population_is_estimated():
    items, table = cohort(people=4000)
    old = bank_of(items)
    bank = calibrate(table, anchor=old)
    assert bank.items == old.items and bank.calibration["parameters"] == 2
    assert (bank.scales[""].population.mean, bank.scales[""].population.sd) == pytest.approx((0.5, 1.2), abs=0.06)


def test_one_new_item_is_not_alone_and_few_anchors_are_noted():
    items, table = cohort(count=5)
    bank = calibrate(table, anchor=bank_of(items[:4]))
    assert by_id(bank)["Q5"].se and "fewer than 5 anchors with answers: 4" in notes(bank)
    assert "fewer than" not in notes(calibrate(table, anchor=bank_of(items)))


def test_an_anchor_keeps_its_parameters_whatever_scores_occur():
    items, table = cohort(["2pl", "gpcm"])
    table |= {"Q1": table["Q1"] * 0 + 1, "Q2": table["Q2"].clip(max=2), "Q3": [""] * 1000, "Q11": table["Q1"] * 0}
    old = bank_of(items[:8])
    bank = calibrate(Responses(table, blank="missing"), anchor=old)
    assert bank.items[:8] == old.items
    assert [item.id for item in bank.unestimated] == ["Q11"]


def test_an_item_that_the_old_bank_could_not_estimate_is_new():
    items, table = cohort()
    bank = calibrate(table, anchor=bank_of([*items[:6], {"id": "Q7", "unestimated": "same-score", "stem": "Why?"}]))
    assert by_id(bank)["Q7"].se and by_id(bank)["Q7"].stem == "Why?" and bank.calibration["anchors"] == 6


def test_the_models_of_new_items():
    items, table = cohort(["rasch"], people=200)
    table["Q12"] = table["Q12"] + table.pop("Q11")
    old = bank_of([items[0] | {"model": "2pl", "a": 1}, *items[1:6]])
    assert [item.model for item in calibrate(table, anchor=old).items[-2:]] == ["rasch", "gpcm"]
    assert [item.model for item in calibrate(table, ["2pl", "pcm"], anchor=old).items[-2:]] == ["2pl", "pcm"]
    del table["Q12"]
    assert "shrunk" not in calibrate(table, anchor=old).calibration
    old = bank_of([item | {"model": "4pl", "a": 1, "c": 0, "u": 1} for item in items[:6]])
    assert calibrate(table, anchor=old).items[-1].model == "2pl"


def test_a_model_without_locations_cannot_be_moved():
    items, table = cohort()
    old = bank_of(items[:6], Registry([save("cloglog.py", CLOGLOG)], installed=False), population={"sd": 1.5})
    assert "The model cloglog cannot be moved" in refusal(table, old, "cloglog")


def test_anchors_are_read_by_the_old_banks_reversal_marks_and_ids():
    items, table = cohort(["grm"])
    plain = calibrate(Responses(table, kind="survey"), anchor=bank_of(items[:6]))
    old = bank_of([items[0] | {"reverse": True}, items[1] | {"marks": [0, 2, 4, 6]}, *items[2:6]], kind="survey")
    table |= {"Q1": 3 - table["Q1"], "Q2": 2 * table["Q2"]}
    table["Q2"][np.flatnonzero(table["Q2"] == 2)[:50]] = 3
    bank = calibrate({name.replace("Q3", "q03"): column for name, column in table.items()}, anchor=old)
    assert bank.items[:6] == old.items and bank.items[6:] == plain.items[6:]
    assert "count in the next lower one, in: Q2." in notes(bank)


def test_anchors_may_start_at_1_beside_new_items_that_start_at_0():
    items, table = cohort(["grm"])
    plain = calibrate(table, anchor=bank_of(items[:6]))
    table |= {item["id"]: table[item["id"]] + 1 for item in items[:6]}
    bank = calibrate(table, anchor=bank_of(items[:6]))
    assert bank.items[0].marks == (1, 2, 3, 4) and bank.items[6:] == plain.items[6:]


def test_an_anchor_needs_no_evidence_that_it_is_an_item():
    items, table = cohort()
    table["bonus"] = table.pop("Q1")
    assert "bonus" in by_id(calibrate(table, anchor=bank_of([items[0] | {"id": "bonus"}, *items[1:6]])))


@pytest.fixture
def quiz():
    """Chosen options, an old bank with the keys of Q1 to Q6, and the rows of a key for the rest."""
    items, table = cohort()
    rng = np.random.default_rng(0)
    old = bank_of([item | {"key": "A"} for item in items[:6]])
    rows = "id,key\n" + "".join(f"{item['id']},A\n" for item in items[6:])
    return {name: options(column, rng) for name, column in table.items()}, old, rows


def test_the_key_gives_the_new_items_keys(quiz):
    chosen, old, rows = quiz
    scored = calibrate({name: (column == "A") + 0 for name, column in chosen.items()}, anchor=old)
    for key in (rows, rows + "q1,a\n"):
        bank = calibrate(Responses(chosen, key=save("key.csv", key)), anchor=old)
        assert [item.parameters for item in bank.items] == [item.parameters for item in scored.items]


def test_another_key_for_an_anchor(quiz):
    chosen, old, rows = quiz
    message = refusal(Responses(chosen, key=save("key.csv", rows + "Q2,B\n")), old)
    assert "gives the anchor Q2 the key 'B', but the old bank has 'A'" in message
    lines = [["id", *chosen], ["KEY", "B", *"A" * 11]]
    lines += [[f"P{at}", *row] for at, row in enumerate(zip(*chosen.values(), strict=True))]
    bank = calibrate(save("answers.csv", "\n".join(map(",".join, lines))), anchor=old)
    assert re.search(r"the file has another key[^:]*: 1 \(Q1\)", notes(bank)) and bank.items[0].key == "A"


def asking(number):
    return f"What is {number} and {number}?"


def test_another_stem_for_an_anchor_is_noted():
    items, table = cohort()
    old = bank_of([item | {"stem": asking(item["id"])} for item in items[:6]])
    stems = {name: asking("more" if name == "Q2" else name) for name in table}
    table = {f"{name}. {stems[name]}": column for name, column in table.items()}
    bank = calibrate(Responses(table, match="id"), anchor=old)
    assert re.search(r"wording differs[^:]*: 1 \(Q2\)", notes(bank)) and bank.items[:6] == old.items


def test_a_new_question_in_an_old_ones_position_gets_an_id_of_its_own():
    items, table = cohort(count=7)
    old = bank_of([item | {"stem": asking(item["id"])} for item in items[:6]])
    bank = calibrate(Responses({asking(name): table[name] for name in reversed(table)}, items="*"), anchor=old)
    assert [item.id for item in bank.items] == ["Q1_new", "Q6", "Q5", "Q4", "Q3", "Q2", "Q1"]


def test_data_that_do_not_suit_an_anchor():
    items, table = cohort(["2pl", "gpcm"])
    message = refusal(table | {"Q1": table["Q2"]}, bank_of(items[:6]))
    assert "item Q1 has '2', but its model has the scores 0 to 1" in message


def test_anchors_that_cannot_place_the_people():
    items, table = cohort()
    message = refusal({name: table[name] * 0 + 1 for name in table}, bank_of(items))
    assert "the anchors do not show these people's mean and SD" in message
    assert "Q1 is its scale's only anchor" in refusal({"Q1": table["Q1"]}, bank_of(items))


def test_the_anchors_say_which_way_the_scale_runs():
    items, table = cohort()
    table |= {item["id"]: 1 - table[item["id"]] for item in items[4:]}
    bank = calibrate(table, anchor=bank_of(items[:4]))
    assert all(item.parameters["a"] < -0.5 for item in bank.items[4:])
    assert bank.scales[""].population.sd == pytest.approx(1.2, abs=0.15)


def test_when_most_anchors_are_far_off_the_worst_are_still_named():
    items, table = cohort(count=6)
    old = bank_of([item | {"b": item["b"] + 1.5 * (-1) ** at} for at, item in enumerate(items)])
    assert "far from their curves" in notes(calibrate(table, anchor=old))


def test_scales():
    items, table = cohort()
    one = bank_of([item | {"scale": "Maths"} for item in items[:6]])
    assert {item.scale for item in calibrate(table, anchor=one).items} == {"Maths"}

    two = bank_of([item | {"scale": "AB"[at % 2]} for at, item in enumerate(items[:10])], scales={"B": {"D": 1.1}})
    assert "The unnamed scale has no anchor" in refusal(table, two)
    bank = calibrate(Responses(table, key=save("key.csv", "id,scale\nQ11,A\nQ12,B")), anchor=two)
    assert [(scale.name, scale.D) for scale in bank.scales.values()] == [("A", 1), ("B", 1.1)]
    assert (bank.calibration["anchors"], bank.calibration["parameters"]) == (10, 8)

    key = save("key.csv", "id,scale\nQ11,A\nQ12,Reading")
    assert "The scale 'Reading' has no anchor" in refusal(Responses(table, key=key), two)
    key = save("key.csv", "id,scale\nQ1,B")
    assert "the anchor Q1 the scale 'B', but the old bank has it on 'A'" in refusal(Responses(table, key=key), two)
    assert "The scale 'Maths' has no anchor: no column" in refusal({f"N{name}": table[name] for name in table}, one)


def test_a_key_cannot_set_the_population():
    items, table = cohort()
    key = save("key.yaml", "population: {mean: 1}\nitems: [{id: Q7}]")
    assert "The key has a population" in refusal(Responses(table, key=key), bank_of(items[:6]))


def test_responses_that_were_read_already():
    items, table = cohort()
    old = bank_of(items[:6])
    assert calibrate(read_responses(table, anchor=old), anchor=old) == calibrate(table, anchor=old)
    assert "read without the anchors" in refusal(read_responses(table, plugins=BUILT_IN), old)
    with pytest.raises(IccReportError, match="only one of the two"):
        read_responses(table, old, anchor=old)

from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, CLOGLOG, run, save
from simulate import at_least, options, scores, true_items

from icc_report import IccReportError, Registry, Responses, analyze, calibrate, load_bank, write_bank

# Bock and Lieberman (1970), LSAT section 7: how many gave each pattern from 00000 to 11111.
LSAT7_COUNTS = [
    12,
    19,
    1,
    7,
    3,
    19,
    3,
    17,
    10,
    5,
    3,
    7,
    7,
    23,
    8,
    28,
    7,
    39,
    11,
    34,
    14,
    51,
    15,
    90,
    6,
    25,
    7,
    35,
    18,
    136,
    32,
    308,
]
LSAT7 = np.repeat([[int(bit) for bit in f"{pattern:05b}"] for pattern in range(32)], LSAT7_COUNTS, axis=0)


def simulated(model, people, count, seed=0):
    rng = np.random.default_rng(seed)
    items = true_items(model, count, rng)
    return items, scores(items, rng.normal(0, 1.3 if model in ("rasch", "pcm") else 1, people), rng)


def test_lsat7_agrees_with_mirt():
    bank = calibrate(LSAT7, "2pl", plugins=BUILT_IN)
    analysis = analyze(bank, responses=LSAT7)
    # R's mirt 1.46.1
    assert bank.calibration["log_likelihood"] == pytest.approx(-2658.80511, abs=1e-3)
    assert [item.parameters["a"] for item in bank.items] == pytest.approx(
        [0.98755, 1.08084, 1.70748, 0.76499, 0.73567], abs=1e-3
    )
    assert [item.se["a"] for item in bank.items] == pytest.approx(
        [0.17719, 0.16876, 0.32108, 0.13412, 0.15113], rel=2e-3
    )
    assert analysis.scales[0].evidence.alpha == pytest.approx(0.453408735)
    evidence = analysis["2"].evidence
    assert (evidence.mean, evidence.item_rest) == pytest.approx((0.658, 0.246673577))
    assert evidence.s_x2[:2] == pytest.approx((14.4534521, 2), abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["rasch", "2pl", "3pl", "grm", "gpcm", "pcm", "cloglog"])
def test_intervals_cover_the_truth_in_complete_and_booklet_designs(model):
    registry = Registry([save("cloglog.py", CLOGLOG)], installed=False)
    z = []
    for seed in range(16):
        items, table = simulated(model, 2000, 20, seed)
        table = table.astype(float)
        if seed % 2:
            table[:1000, :5] = table[1000:, 15:] = np.nan
        bank = calibrate(table, model, plugins=registry)
        assert bank.scales[""].population.sd == pytest.approx(1.3 if model in ("rasch", "pcm") else 1, abs=0.12)
        for true, item in zip(items, bank.items, strict=True):
            z += [np.ravel(np.subtract(v, true[name]) / item.se[name]) for name, v in item.parameters.items()]
    assert 0.92 <= np.mean(abs(np.concatenate(z)) < 1.96) <= 0.98


@pytest.mark.slow
def test_a_large_table_reaches_the_likelihood_of_its_estimates():
    _, table = simulated("2pl", 8000, 30)
    bank = calibrate(table, "2pl", plugins=BUILT_IN)
    nodes, weights = np.polynomial.hermite_e.hermegauss(150)
    p = np.hstack([at_least({"model": "2pl", **item.parameters}, nodes) for item in bank.items]).clip(1e-15, 1 - 1e-15)
    each = np.exp(table @ np.log(p.T) + (1 - table) @ np.log(1 - p.T)) @ weights / weights.sum()
    assert bank.calibration["log_likelihood"] == pytest.approx(np.log(each).sum(), abs=0.05)


@pytest.mark.slow
def test_a_sparse_table_and_a_rare_score_converge():
    rng = np.random.default_rng(0)
    items = [{"model": "gpcm", "a": 1, "steps": [-8, 0]}, *true_items("gpcm", 120, rng)]
    table = scores(items, rng.normal(size=20_000), rng).astype(float)
    table[:, 1:][rng.random((20_000, 120)) > 0.1] = np.nan
    first = calibrate(table, "gpcm", plugins=BUILT_IN).items[0]
    assert first.parameters["steps"][0] == pytest.approx(-8, abs=3 * first.se["steps"][0])


@pytest.mark.slow
@pytest.mark.parametrize("model", ["2pl", "3pl"])
def test_a_miskeyed_item_calibrates_and_is_ranked_first(model):
    _, table = simulated("2pl", 600, 20)
    key = save("key.csv", "id,key\n" + "".join(f"{number},{'AB'[number == 7]}\n" for number in range(1, 21)))
    answers = Responses(options(table, np.random.default_rng(1)), key=key)
    first = analyze(calibrate(answers, model, plugins=BUILT_IN), responses=answers).flagged[0]
    assert (first.item.id, first.flags[0].code) == ("7", "possible-miskey") and "option A" in first.flags[0].text
    assert first.item.parameters["a"] < 0


@pytest.mark.slow
@pytest.mark.parametrize(("people", "is_shrunk"), [(30, True), (600, False)])
def test_the_default_models_draw_a_small_samples_slopes_together(people, is_shrunk):
    bank = calibrate(np.hstack([simulated("2pl", people, 8)[1], simulated("gpcm", people, 8)[1]]), plugins=BUILT_IN)
    assert {item.model for item in bank.items} == {"2pl", "gpcm"}
    notes = " ".join(bank.notes)
    assert f"with {people} people" in notes and ("drawn towards their common value" in notes) == is_shrunk


def test_constant_items_and_empty_categories_are_named_and_survive_the_round_trip():
    _, table = simulated("gpcm", 300, 6)
    table[:, 0], table[:, 1], table[:, 2] = 2, table[:, 1].clip(1), np.where(table[:, 2] == 2, 3, table[:, 2])
    write_bank(calibrate(table, "gpcm", plugins=BUILT_IN), "bank.yaml")
    assert "{id: '1', unestimated: same-score" in Path("bank.yaml").read_text()
    analysis = analyze(load_bank("bank.yaml", plugins=BUILT_IN), responses=table)
    assert [result.item.marks for result in analysis.items[:3]] == [(1, 2, 3), (0, 1, 3), ()]
    assert analysis["2"].evidence.mean == pytest.approx(table[:, 1].mean())
    assert [(result.item.id, result.evidence.mean) for result in analysis.unestimated] == [("1", 2)]
    assert max(result.evidence.rmsd for result in analysis.items) < 0.05


@pytest.mark.slow
def test_a_fit_that_does_not_converge_writes_no_bank():
    _, table = simulated("2pl", 60, 6)
    np.savetxt("t.csv", np.hstack([table, table[:, :1]]), "%d", ",", header="a,b,c,d,e,f,z", comments="")
    result = run("calibrate", "t.csv", "--model", "2pl", "-o", "bank.yaml")
    assert (
        result.exit_code == 2
        and "z" in result.stderr.partition("estimates of")[2].split(" did")[0]
        and "--priors" in result.stderr
    )
    assert not Path("bank.yaml").exists()
    assert run("calibrate", "t.csv", "--model", "2pl", "--priors", "-o", "bank.yaml").exit_code == 0


def test_each_scale_of_a_key_is_calibrated_apart():
    key = save("key.yaml", "".join(f"- {{scale: {'XY'[n > 4]}, stem: Stem {n}}}\n" for n in range(10)))
    bank = calibrate(Responses(np.hstack([LSAT7, LSAT7[::-1]]), key=key), "2pl", plugins=BUILT_IN)
    assert bank.calibration["log_likelihood"] == pytest.approx(2 * -2658.80511, abs=1e-2)
    assert (bank.items[9].scale, bank.items[9].stem) == ("Y", "Stem 9")


def test_one_item_is_too_few():
    with pytest.raises(IccReportError, match="at least two items"):
        calibrate(LSAT7[:, :1], plugins=BUILT_IN)


def gradebook(*last_rows, first="Name"):
    rows = [f"P{at},{','.join(map(str, row))},{row.sum()}" for at, row in enumerate(LSAT7[::9])]
    return save("book.csv", "\n".join([f"{first},Q1,Q2,Q3,Q4,Q5,Punkte", *rows, *last_rows]))


def test_a_gradebooks_totals_are_neither_items_nor_people():
    bank = calibrate(gradebook("Out of,2,2,2,2,2,10", "Number correct,80,70,60,50,40,"), plugins=BUILT_IN)
    assert bank.items[0].model == "2pl" and (len(bank.items), bank.calibration["n"]) == (5, 112)
    assert "book.csv:114: This row has the highest mark" in run("calibrate", gradebook("Möglich,2,2,2,2,2,10")).stderr
    assert "--transpose" in run("calibrate", gradebook(first="Question")).stderr


def test_a_scanners_file_is_its_own_key():
    rows = [f"P{at}," + ",".join(row) for at, row in enumerate(options(LSAT7, np.random.default_rng(0)))]
    sheets = save("scan.csv", "\n".join(["Name,Q1,Q2,Q3,Q4,Q5", "KEY,A,A,A,A,A", *rows]))
    bank = calibrate(Responses(sheets, key=sheets), "2pl", plugins=BUILT_IN)
    assert bank.calibration["log_likelihood"] == pytest.approx(-2658.80511, abs=1e-3)

"""Booklets that share nobody, and booklets that were given to groups of different ability."""

import logging
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, done, imported, problems_of, run, save
from simulate import scores, true_items

from icc_report import IccReportError, analyze, calibrate, link, load_bank, make_bank, score, write_bank
from icc_report.irt.estimation.estimator import Estimator, UnconvergedError

TARGETED, RANDOM = [(-0.8, 0.6), (0.8, 0.6)], [(0, 1), (0, 1)]  # means and SDs, which together are 0 and 1


def in_booklets(groups, model="2pl", people=600, shared=4, seed=0):
    """Return the true items and the scores. Each group takes 12 items, of which the next group takes `shared`."""
    rng = np.random.default_rng(seed)
    step = 12 - shared
    items = true_items(model, 12 + step * (len(groups) - 1), rng)
    if model == "2pl":
        items = [item | {"a": 1.4, "b": b} for item, b in zip(items, np.linspace(-1.4, 1.4, len(items)), strict=True)]
    table = np.full((people * len(groups), len(items)), np.nan)
    for at, (mean, sd) in enumerate(groups):
        own = slice(at * step, at * step + 12)
        table[at * people : (at + 1) * people, own] = scores(items[own], rng.normal(mean, sd, people), rng)
    return items, table


def saved(table, name="answers.csv"):
    header = ",".join(f"Q{number}" for number in range(1, table.shape[1] + 1))
    rows = (",".join("" if np.isnan(cell) else f"{cell:.0f}" for cell in row) for row in table)
    return save(name, "\n".join([header, *rows]))


def fitted(table, *model, **options):
    return calibrate(table, *model, plugins=BUILT_IN, **options)


def bank_of(items):
    return make_bank(items, plugins=BUILT_IN)


def slopes(bank):
    return np.array([item.parameters["a"] for item in bank.items])


def populations(bank):
    return np.array([[each["mean"], each["sd"]] for each in bank.calibration["booklets"]])


@pytest.fixture
def fits(monkeypatch):
    """Return a list that gains an entry for each fit."""
    made, fit = [], Estimator.fit
    monkeypatch.setattr(Estimator, "fit", lambda estimator: made.append(estimator) or fit(estimator))
    return made


def test_sets_that_share_no_person_are_refused_and_each_way_out_works():
    items, table = in_booklets(RANDOM, people=200, shared=0)
    answers = saved(table)
    refusal = run("calibrate", answers, "-o", "bank.yaml")
    assert refusal.exit_code != 0
    said = " ".join(refusal.stderr.split())
    assert all(words in said for words in ("2 sets", "(Q1, Q2,", "(Q13, Q14,", "--codebook", "--items", "--anchor"))

    save("codebook.csv", "id,scale\n" + "".join(f"Q{at + 1},{'AB'[at // 12]}\n" for at in range(24)))
    done("calibrate", answers, "--codebook", "codebook.csv", "-o", "two.yaml")
    assert list(load_bank("two.yaml").scales) == ["A", "B"]
    done("calibrate", answers, "--items", "Q?", "-o", "one.yaml")
    assert len(load_bank("one.yaml").items) == 9
    write_bank(bank_of([item | {"id": f"Q{item['id']}"} for item in items[::2]]), "old.yaml")
    done("calibrate", answers, "--anchor", "old.yaml", "-o", "anchored.yaml")
    assert len(load_bank("anchored.yaml").items) == 24


def test_a_set_without_an_anchor_is_refused():
    items, table = in_booklets(RANDOM, people=100, shared=0)
    with pytest.raises(IccReportError, match=r"share no person with an anchor.*: \(13, 14,"):
        fitted(table, anchor=bank_of(items[:6]))


def test_an_item_without_parameters_connects_nothing():
    _, table = in_booklets(RANDOM, people=100, shared=0)
    with pytest.raises(IccReportError, match="2 sets that share no person"):
        fitted(np.column_stack([table, np.ones(len(table))]))


def test_a_bank_is_not_said_to_measure_one_thing_by_sets_that_share_no_person():
    items, table = in_booklets(RANDOM, shared=0)
    write_bank(bank_of([item | {"id": f"Q{item['id']}"} for item in items]), "bank.yaml")
    done("build", "bank.yaml", "--responses", saved(table), "-o", "out.md")
    text = Path("out.md").read_text("utf-8")
    assert "cannot show whether the items measure one thing" in text
    assert "seem to measure one thing" not in text


def test_targeted_booklets_agree_with_mirt():
    bank = fitted(in_booklets(TARGETED)[1], "2pl")
    (first_mean, first_sd), (mean, sd) = populations(bank)
    # multipleGroup of R's mirt 1.46.1, whose first group has mean 0 and SD 1
    assert bank.calibration["log_likelihood"] == pytest.approx(-8815.74191, abs=1e-3)
    assert bank.calibration["parameters"] == 42
    assert [(mean - first_mean) / first_sd, sd / first_sd] == pytest.approx([2.42829, 1.05621], abs=1e-3)
    assert slopes(bank)[[0, 9, 19]] * first_sd == pytest.approx([1.00922, 0.95542, 0.74564], abs=1e-3)


def test_targeted_booklets_with_anchors_agree_with_mirt():
    items, table = in_booklets(TARGETED)
    bank = fitted(table, "2pl", anchor=bank_of(items[1::4]))
    new = [bank.items[at] for at in (0, 10, 19)]
    # multipleGroup of R's mirt 1.46.1, with Oakes's standard errors
    assert bank.calibration["log_likelihood"] == pytest.approx(-8824.49249, abs=1e-3)
    assert bank.calibration["parameters"] == 34
    assert populations(bank).ravel() == pytest.approx([-0.76832, 0.63392, 0.83603, 0.64696], abs=1e-3)
    assert [item.se["a"] for item in new] == pytest.approx([0.26914, 0.11187, 0.23565], rel=0.005)
    assert [item.se["b"] for item in new] == pytest.approx([0.10643, 0.05446, 0.13788], rel=0.005)


@pytest.mark.parametrize("groups", [TARGETED, [(0, 0.6), (0, 1.28)], [(-1, 0.58), (0, 0.58), (1, 0.58)]])
@pytest.mark.parametrize("model", ["2pl", "grm"])
def test_the_true_slopes_and_groups_are_recovered(model, groups):
    items, table = in_booklets(groups, model, people=1000)
    bank = fitted(table, model)
    assert np.median(slopes(bank) / [item["a"] for item in items]) == pytest.approx(1, abs=0.07)
    assert populations(bank) == pytest.approx(np.array(groups), abs=0.1)


@pytest.mark.parametrize("model", ["2pl", "rasch"])
def test_the_banks_population_is_all_groups_together(model):
    bank = fitted(in_booklets(TARGETED, model)[1][300:], model)
    population, (means, sds) = bank.scales[""].population, populations(bank).T
    assert [each["n"] for each in bank.calibration["booklets"]] == [300, 600]
    assert [population.mean, np.average(means, weights=[1, 2])] == pytest.approx([0, 0], abs=1e-4)
    assert np.average(means**2 + sds**2, weights=[1, 2]) == pytest.approx(population.sd**2, abs=1e-4)
    assert (population.sd == 1) == (model == "2pl")


def test_random_booklets_are_fitted_once_with_one_population(fits):
    bank = fitted(in_booklets(RANDOM)[1])
    assert ("booklets" in bank.calibration, bank.calibration["parameters"], len(fits)) == (False, 40, 1)


def test_a_difference_that_does_not_lower_bic_leaves_one_population(fits):
    bank = fitted(in_booklets([(-0.1, 1), (0.1, 1)], shared=10)[1])
    assert ("booklets" in bank.calibration, len(fits)) == (False, 2)


def test_booklets_that_were_chosen_by_earlier_answers_keep_one_population():
    rng = np.random.default_rng(0)
    table = scores(true_items("2pl", 20, rng), rng.normal(size=1000), rng).astype(float)
    did_well = table[:, :8].sum(axis=1) > 4
    table[did_well, 8:14] = table[~did_well, 14:] = np.nan
    bank = fitted(table)
    assert len(analyze(bank, responses=table).scales[0].forms) == 2
    assert "booklets" not in bank.calibration


def test_a_test_that_stops_after_wrong_answers_keeps_one_population():
    rng = np.random.default_rng(0)
    table = scores(true_items("2pl", 18, rng), rng.normal(size=1500), rng).astype(float)
    for end in (3, 8, 13):
        table[table[:, end - 3 : end].sum(axis=1) < 1, end:] = np.nan
    bank = fitted(table)
    assert len(analyze(bank, responses=table).scales[0].forms) >= 3
    assert "booklets" not in bank.calibration


def test_people_in_no_booklet_count_in_the_fit_and_in_no_group():
    _, table = in_booklets(TARGETED)
    rng = np.random.default_rng(1)
    table[::10][rng.random(table[::10].shape).argsort(axis=1) < 14] = np.nan
    bank = fitted(table)
    assert bank.calibration["n"] > 1190
    assert [each["n"] for each in bank.calibration["booklets"]] == [540, 540]
    assert np.median(slopes(bank)) == pytest.approx(1.4, abs=0.15)


def test_a_group_without_any_spread_still_gets_a_fit():
    bank = fitted(in_booklets([(-1, 0.8), (0, 0), (1, 0.8)], people=100)[1])
    assert populations(bank)[1, 1] == pytest.approx(0.25, abs=0.03)


def test_if_the_groups_cannot_be_fitted_one_population_is_assumed_and_that_is_said(monkeypatch, caplog):
    fit = Estimator.fit

    def failing(estimator):
        if estimator.population.columns:
            raise UnconvergedError([])
        return fit(estimator)

    monkeypatch.setattr(Estimator, "fit", failing)
    monkeypatch.setattr(logging.getLogger("icc_report"), "propagate", True)
    assert "booklets" not in fitted(in_booklets(TARGETED)[1]).calibration
    assert "One population is assumed" in caplog.text


def test_anchors_place_groups_whose_booklets_share_no_item():
    items, table = in_booklets(TARGETED, shared=0)
    assert populations(fitted(table, anchor=bank_of(items[::2]))) == pytest.approx(np.array(TARGETED), abs=0.1)


@pytest.mark.parametrize("is_calibrated", [True, False])
def test_the_evidence_finds_nothing_wrong_with_sound_items(is_calibrated):
    items, table = in_booklets(TARGETED, people=3000)
    analysis = analyze(fitted(table) if is_calibrated else bank_of(items), responses=table)
    evidence = analysis.scales[0].observed
    assert [flag.code for result in analysis.items for flag in result.flags] == []
    assert max(result.observed.rmsd for result in analysis.items) < 0.025
    assert (evidence.dimensions.sides, len(evidence.dependent_pairs)) == ((), 0)
    assert evidence.srmsr < 0.025


def test_a_second_dimension_still_shows():
    items, table = in_booklets(TARGETED, people=1500)
    table[:, ::2] = in_booklets(TARGETED, people=1500, seed=1)[1][:, ::2]
    sides = analyze(bank_of(items), responses=table).scales[0].observed.dimensions.sides
    assert [len({int(name) % 2 for name in side}) for side in sides] == [1, 1]


def test_a_persons_theta_does_not_depend_on_their_booklets_mean():
    _, table = in_booklets(TARGETED)
    bank = fitted(table)
    plain = bank_of([{"id": item.id, **item.parameters} for item in bank.items])
    assert [row["theta"] for row in score(bank, table)] == [row["theta"] for row in score(plain, table)]


def test_the_notes_and_the_report_give_the_groups():
    answers = saved(in_booklets(TARGETED)[1])
    said = " ".join(done("calibrate", answers, "-o", "bank.yaml").stderr.split())
    mean, sd = populations(load_bank("bank.yaml"))[1]
    assert f"booklet-2 (mean {mean:.2f}, SD {sd:.2f})" in said
    for language, words in {
        "en": f"booklet-2 (600 people, mean {mean:.2f}, SD {sd:.2f})",
        "zh-CN": f"booklet-2（600 人，均值 {mean:.2f}，标准差 {sd:.2f}）",
    }.items():
        done("build", "bank.yaml", "--responses", answers, "--language", language, "-o", f"{language}.md")
        assert words in Path(f"{language}.md").read_text("utf-8")


def test_each_scale_has_its_own_groups_which_survive_yaml_and_the_workbook():
    first, second = in_booklets(TARGETED)[1], in_booklets([(0.5, 0.87), (-0.5, 0.87)], seed=1)[1]
    save("codebook.csv", "id,scale\n" + "".join(f"Q{at + 1},{['A.1', '代数'][at // 20]}\n" for at in range(40)))
    done("calibrate", saved(np.hstack([first, second])), "--codebook", "codebook.csv", "-o", "bank.yaml")
    bank = load_bank("bank.yaml", plugins=BUILT_IN)
    assert [each["scale"] for each in bank.calibration["booklets"]] == ["A.1", "A.1", "代数", "代数"]
    assert populations(bank)[:, 0] == pytest.approx([-0.8, 0.8, 0.5, -0.5], abs=0.1)
    done("build", "bank.yaml", "-o", "bank.xlsx")
    assert imported("bank.xlsx", "").calibration == bank.calibration


def test_a_booklet_without_its_numbers_is_a_problem_of_the_bank():
    assert "booklets must be a list" in str(problems_of("calibration: {booklets: [{name: easy}]}\nitems: [{b: 0}]"))


def test_linking_moves_the_groups_to_the_old_scale():
    new = fitted(in_booklets(TARGETED)[1])
    moved = [{"id": item.id, "a": item.parameters["a"] / 2, "b": 2 * item.parameters["b"] + 1} for item in new.items]
    linked = link(new, bank_of(moved)).bank
    assert populations(linked) == pytest.approx(2 * populations(new) + [1, 0], abs=1e-3)

"""Calibration of very many items, and of a class whose items' priors could outweigh it."""

import numpy as np
import pytest
from helpers import BUILT_IN, CLOGLOG, save
from simulate import at_least, scores, true_items

from icc_report import Registry, analyze, calibrate, load_bank, make_bank, write_bank, write_report
from icc_report.analysis.calibration import calibrate as calibration
from icc_report.irt.estimation.booklets import Booklets
from icc_report.irt.estimation.interpolation import cubic_weights
from icc_report.irt.estimation.latent_distribution import estimate_distribution


def simulated(model, people, count, seed=1, mean=0, sd=1):
    """The people have exactly this mean and SD, so that estimates can be held against the true items."""
    rng = np.random.default_rng(seed)
    items, theta = true_items(model, count, rng), rng.normal(size=people)
    return items, scores(items, mean + sd * (theta - theta.mean()) / theta.std(), rng)


def values(bank, name, of="parameters"):
    return np.array([getattr(item, of)[name] for item in bank.items])


def true_values(bank, items, name):
    return np.array([items[int(item.id) - 1][name] for item in bank.items])


def slope_ratio(bank, items):
    return np.median(values(bank, "a") / true_values(bank, items, "a"))


def test_interpolation_is_exact_for_a_cubic():
    cubic = np.polynomial.Polynomial([2, -1, 0.5, 0.3])
    assert cubic_weights(7, 5) @ cubic(np.arange(7)) == pytest.approx(cubic(np.linspace(0, 6, 31)))


@pytest.mark.parametrize(("model", "people"), [("2pl", 150), ((), 40), ((), 12)])
def test_slopes_of_a_very_long_test_are_unbiased(model, people):
    items, table = simulated("2pl", people, 2100)
    bank = calibrate(table, model, plugins=BUILT_IN)
    assert bank.calibration["large"]
    assert slope_ratio(bank, items) == pytest.approx(1, abs=0.05)
    assert np.median(values(bank, "b") - true_values(bank, items, "b")) == pytest.approx(0, abs=0.03)


@pytest.mark.parametrize(("people", "count"), [(85, 40), (30, 100), (60, 400)])
def test_the_default_priors_do_not_flatten_a_small_groups_slopes(people, count):
    samples = [simulated("2pl", people, count, seed) for seed in range(4)]
    ratios = [slope_ratio(calibrate(table, plugins=BUILT_IN), items) for items, table in samples]
    assert np.mean(ratios) == pytest.approx(1, abs=0.05)


def test_the_log_likelihood_of_a_very_long_test_is_that_of_a_fine_grid():
    _, table = simulated("2pl", 80, 1200)
    bank = calibrate(table, "2pl", plugins=BUILT_IN)
    table, nodes = table[:, [int(item.id) - 1 for item in bank.items]], np.linspace(-6, 6, 1201)
    logits = values(bank, "a") * (nodes[:, None] - values(bank, "b"))
    log_joint = table @ logits.T - np.logaddexp(0, logits).sum(axis=1) - nodes**2 / 2
    expected = (np.logaddexp.reduce(log_joint, axis=1) + np.log(0.01 / np.sqrt(2 * np.pi))).sum()
    assert bank.calibration["log_likelihood"] == pytest.approx(expected, abs=0.5)


@pytest.mark.parametrize(
    ("model", "count", "name", "given"),
    [("2pl", 300, "b", 1), ("rasch", 300, "b", 1), ("grm", 100, "thresholds", 1), ("2pl", 200, "a", 0.3)],
)
def test_the_approximate_errors_agree_with_the_exact_ones(monkeypatch, model, count, name, given):
    _, table = simulated(model, round(300 / given), count)
    table = np.where(np.random.default_rng(2).random(table.shape) < given, table, np.nan)
    exact = calibrate(table, model, plugins=BUILT_IN)
    monkeypatch.setattr(calibration, "is_large", lambda columns: True)
    approximate = calibrate(table, model, plugins=BUILT_IN)
    assert (approximate.calibration["large"], "large" in exact.calibration) == (True, False)
    assert values(approximate, name) == pytest.approx(values(exact, name), abs=0.003)
    assert values(approximate, name, "se") == pytest.approx(values(exact, name, "se"), rel=0.05)


def test_an_item_that_parts_the_people_perfectly_gets_a_finite_slope():
    _, table = simulated("2pl", 60, 600)
    table[:, 0] = table.sum(axis=1) > np.median(table.sum(axis=1))
    assert 6 < calibrate(table, "2pl", plugins=BUILT_IN).items[0].parameters["a"] < 12


@pytest.mark.parametrize("model", ["2pl", "rasch"])
def test_a_few_anchors_place_very_many_new_items(model):
    items, table = simulated(model, 200, 900, mean=0.7, sd=1.3)
    bank = calibrate(table, anchor=make_bank(items[:60], plugins=BUILT_IN), plugins=BUILT_IN)
    population = bank.scales[""].population
    assert (population.mean, population.sd) == pytest.approx((0.7, 1.3), abs=0.08)
    assert np.median(values(bank, "b") - true_values(bank, items, "b")) == pytest.approx(0, abs=0.08)


def test_a_plugins_model_is_calibrated_on_a_very_long_test():
    items, table = simulated("cloglog", 200, 600)
    bank = calibrate(table, "cloglog", plugins=Registry([save("cloglog.py", CLOGLOG)], installed=False))
    assert slope_ratio(bank, items) == pytest.approx(1, abs=0.05)


def test_the_bank_and_its_report_say_that_the_errors_are_approximate(tmp_path):
    _, table = simulated("2pl", 40, 520)
    write_bank(calibrate(table, plugins=BUILT_IN), "bank.yaml")
    write_report(analyze(load_bank("bank.yaml", plugins=BUILT_IN), responses=table), "report.txt")
    assert "errors are approximated item by item" in " ".join((tmp_path / "report.txt").read_text("utf-8").split())


@pytest.mark.parametrize(("people", "count"), [(60, 300), (12, 120)])
def test_few_people_make_hardly_any_sound_item_seem_far_from_its_curve(people, count):
    items, table = simulated("2pl", people, count)
    table[:, 0] = 1 - table[:, 0]

    def curves_at(theta):
        return [np.vstack([1 - p.T, p.T]) for p in (at_least(item, theta) for item in items)]

    booklets = Booklets([], np.zeros((0, count), bool), np.zeros(people, np.int8), people)
    first, *others = estimate_distribution(list(table.T), curves_at, booklets).trusted
    assert np.mean(others) > 0.98 and (people < 60 or not first)

"""The shortcuts for large tables, each against the plain computation on the same answers."""

import numpy as np
import pytest
from helpers import BUILT_IN
from simulate import scores, true_items

from icc_report import calibrate, make_bank, score
from icc_report.irt.estimation import estimator, missing_information, posterior

PEOPLE, ITEMS, GIVEN = 2500, 40, 7


def pool(model, design):
    rng = np.random.default_rng(1)
    items = true_items(model, ITEMS, rng)
    table = scores(items, rng.normal(size=PEOPLE), rng).astype(float)
    if design == "booklets":
        positions = (np.arange(ITEMS) + 4 * rng.integers(ITEMS // 4, size=(PEOPLE, 1))) % ITEMS
    else:
        positions = rng.random((PEOPLE, ITEMS)).argsort(axis=1)
    given = positions < GIVEN
    given[:, 0] = True  # an item that everyone has needs no indicator for 0
    given[:3] = True
    return items, np.where(given, table, np.nan)


def numbers(bank, field):
    return np.hstack([value for item in bank.items for value in getattr(item, field).values()])


def as_if_large(monkeypatch):
    """Force the shortcuts for large tables, and return a set that collects the names of those that are used."""
    monkeypatch.setattr(posterior, "MANY_CELLS", 0)
    monkeypatch.setattr(posterior, "BLOCK_CELLS", 50_000)
    monkeypatch.setattr(missing_information, "FEW_PAIRS", 0.1)
    monkeypatch.setattr(estimator, "MANY_VALUES", 0)
    taken = set()

    def watch(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments: taken.add(name) or original(*arguments))

    watch(posterior, "_sparse")
    watch(missing_information, "_by_booklet")
    watch(estimator, "_quick_inverse")
    return taken


def assert_alike(found, plain, tolerance):
    assert found.calibration["log_likelihood"] == pytest.approx(plain.calibration["log_likelihood"], abs=1e-3)
    assert numbers(found, "parameters") == pytest.approx(numbers(plain, "parameters"), abs=tolerance)
    assert numbers(found, "se") == pytest.approx(numbers(plain, "se"), abs=tolerance)


@pytest.mark.parametrize(
    ("model", "design", "anchors", "single_precision"),
    [
        ("2pl", "random", 0, False),
        ("2pl", "booklets", 0, True),
        ("3pl", "booklets", 0, False),
        ("grm", "random", 0, False),
        ("rasch", "random", 0, False),
        ("2pl", "random", 12, False),
    ],
)
def test_a_sparse_calibration_is_the_dense_one(monkeypatch, model, design, anchors, single_precision):
    items, table = pool(model, design)
    anchor = make_bank(items[:anchors], plugins=BUILT_IN) if anchors else None
    # The sum person by person is exact, so the dense one must not stop its series early.
    monkeypatch.setattr(missing_information, "NEGLIGIBLE", 0)
    monkeypatch.setattr(missing_information, "MOST_TERMS", 40)
    dense = calibrate(table, model, anchor=anchor, plugins=BUILT_IN)
    taken = as_if_large(monkeypatch)
    if single_precision:
        monkeypatch.setattr(posterior, "MANY_PATTERNS", 0)
    sparse = calibrate(table, model, anchor=anchor, plugins=BUILT_IN)
    assert taken == {"_sparse", "_by_booklet", "_quick_inverse"}
    assert_alike(sparse, dense, 2e-4 if single_precision else 2e-5)


@pytest.mark.parametrize("method", ["eap", "wle"])
def test_sparse_scores_are_the_dense_ones(monkeypatch, method):
    items, table = pool("grm", "random")
    bank = make_bank(items, plugins=BUILT_IN)
    dense = score(bank, table, method).columns
    taken = as_if_large(monkeypatch)
    sparse = score(bank, table, method).columns
    assert taken == {"_sparse"}
    assert sparse["theta"] == pytest.approx(dense["theta"], abs=1e-8)
    assert sparse["se"] == pytest.approx(dense["se"], abs=1e-8)


@pytest.mark.parametrize("smallest", [-1, 1e-5])
def test_a_quick_inverse_hides_no_value_that_is_undetermined(smallest):
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    assert estimator._quick_inverse(turn * [smallest, 1, 2, 3] @ turn.T) is None


def test_the_nodes_that_a_block_leaves_out_add_nothing(monkeypatch):
    rng = np.random.default_rng(2)
    table = scores(true_items("grm", 30, rng), rng.normal(size=3000), rng)
    table[:, :4] = 3 - table[:, :4]  # so that totals put people only roughly in order
    monkeypatch.setattr(posterior, "BLOCK_CELLS", 0)
    found = calibrate(table, "grm", plugins=BUILT_IN)
    monkeypatch.setattr(posterior, "UNLIKELY_LOG", -np.inf)
    assert_alike(found, calibrate(table, "grm", plugins=BUILT_IN), 2e-5)

"""The API follows Python's conventions."""

import copy
import pickle

import pytest
from helpers import BUILT_IN, CLOGLOG, SAMPLE, analysis_of, offering, save

from icc_report import PluginError, analyze, load_bank, make_bank


def test_an_analysis_is_a_collection_of_ids():
    analysis = analysis_of("[{id: Q1, b: 0}, {id: Q2, b: 1}]")
    assert ("Q1" in analysis, "Q3" in analysis, list(analysis), len(analysis)) == (True, False, ["Q1", "Q2"], 2)


@pytest.mark.parametrize("wanted", [7, [7, "7"], range(7, 8)])
def test_where_takes_numbers(wanted):
    assert [result.item.id for result in analysis_of("[{b: 0}, {id: 7, b: 1}]", where={"id": wanted}).items] == ["7"]


def test_a_bank_and_its_analysis_can_be_pickled_with_their_plugins(monkeypatch, tmp_path):
    bank = make_bank([{"model": "cloglog", "a": 1, "b": 0, "meta": {"x": ["y"]}}], plugins=[save("c.py", CLOGLOG)])
    pickled = pickle.dumps((bank, analyze(bank)))
    monkeypatch.chdir(tmp_path.parent)
    again, analysis = pickle.loads(pickled)
    assert again == bank == copy.deepcopy(bank)
    assert analyze(again)["1"].verdicts == analysis["1"].verdicts


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        "r.item.parameters.update(b=9)",
        "r.item.options.clear()",
        "r.item.meta.setdefault('a', 'b')",
        "r.scale.cut_scores.pop('Pass')",
        "r.cutoffs['difficulty'].limits.update(extreme=0)",
    ],
)
def test_an_interpreter_cannot_change_the_bank(change):
    plugin = save("own.py", offering("icc_interpreters", f"Interpreter('x', lambda r: ({change}, None)[1])"))
    bank = load_bank(SAMPLE, plugins=[plugin])
    with pytest.raises(PluginError, match="cannot be changed"):
        analyze(bank)
    assert bank.items == load_bank(SAMPLE, plugins=BUILT_IN).items


def test_where_takes_values_that_can_be_gone_through_only_once():
    analysis = analyze(make_bank([{"b": 0}, {"b": 1}], plugins=BUILT_IN), where={"id": iter(["2"])})
    assert (list(analysis), analysis.where) == (["2"], ("id = 2",))

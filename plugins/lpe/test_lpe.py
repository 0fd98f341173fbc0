import math

import pytest

import icc_report_lpe as plugin
from icc_report import analyze, check_model, make_bank, write_report


def test_the_model_is_sound():
    assert check_model(plugin.MODEL) == []


def test_the_difficulty_is_where_half_succeed():
    (result,) = analyze(make_bank([{"model": "lpe", "a": 1.5, "b": 0.2, "xi": 3}], plugins=[plugin])).items
    each_step = 0.5 ** (1 / 3)
    assert result.traits.difficulty.value == pytest.approx(0.2 + math.log(each_step / (1 - each_step)) / 1.5)


def test_its_title_is_translated(tmp_path):
    bank = make_bank([{"model": "lpe", "a": 1, "b": 0}], plugins=[plugin])
    write_report(analyze(bank, language="zh-CN"), tmp_path / "report.html")
    assert "正指数模型" in (tmp_path / "report.html").read_text("utf-8")

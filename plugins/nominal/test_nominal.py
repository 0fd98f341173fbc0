import pytest

import icc_report_nominal as plugin
from icc_report import analyze, check_model, make_bank


def test_the_model_is_sound():
    assert check_model(plugin.MODEL) == []


def test_evenly_spaced_slopes_give_the_partial_credit_model():
    items = [{"model": "nominal", "slopes": [0, 1.7, 3.4], "intercepts": [0, 1.7, 0]}, {"a": 1.7, "steps": [-1, 1]}]
    nominal, gpcm = analyze(make_bank(items, plugins=[plugin])).items
    assert nominal.curves.probabilities == pytest.approx(gpcm.curves.probabilities)
    assert nominal.curves.information == pytest.approx(gpcm.curves.information, abs=1e-6)
    assert nominal.curves.expected_percent is None

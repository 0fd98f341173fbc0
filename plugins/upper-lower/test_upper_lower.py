import icc_report_upper_lower as plugin
from icc_report import analyze, make_bank


def test_the_index_is_the_gap_between_the_top_and_bottom_groups():
    answers = {"1": [0, 0, 1, 1], "2": [0, 1, 1, 1], "3": [1, 0, 0, 1], "4": [0, 1, 1, 1]}
    analysis = analyze(make_bank([{"b": 0}] * 4, plugins=[plugin]), responses=answers)
    assert [result.evidence.upper_lower for result in analysis.items] == [1, 1, 0, 1]
    assert "low-upper-lower" in [flag.code for flag in analysis["3"].flags]

"""Figures, labels and flags share one rounding: halves go away from zero, on the number as it is written."""

from decimal import ROUND_HALF_UP, Decimal

from helpers import codes, done, item_of, save
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from icc_report import Cutoffs
from icc_report.core.printing import compact
from icc_report.support.language import MINUS, decimal, percent, rounded


@settings(phases=[Phase.generate], derandomize=True, max_examples=300)
@given(st.integers(-(10**7), 10**7), st.sampled_from([4, 5, 6]), st.integers(0, 4))
def test_rounding_is_that_of_decimal_arithmetic(kept, last, digits):
    written = Decimal(10 * kept + last).scaleb(-digits - 1)
    expected = written.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
    assert rounded(float(written), digits) == float(expected)
    assert decimal(float(written), digits) == f"{expected:z}".replace("-", MINUS)


def test_a_share_has_the_same_digits_as_a_decimal_and_as_a_percentage():
    for hundredths in range(99):
        share = (hundredths + 0.5) / 100
        assert decimal(share) == compact(share) == f"0.{hundredths + 1:02}"
        assert percent(share) == f"{hundredths + 1}%"


def test_a_card_prints_one_guessing_floor(tmp_path):
    save("bank.yaml", "items: [{id: Q1, a: 1, b: 0, c: 0.235}]")
    done("build", "bank.yaml", "-o", "report.md")
    text = (tmp_path / "report.md").read_text()
    assert "24%" in text
    assert "0.24" in text
    assert "0.23" not in text.replace("0.235", "")


def test_labels_and_flags_follow_the_printed_number():
    assert Cutoffs({"low": 0, "high": 0.24}).label(0.235) == "high"
    assert codes(item_of("{id: Q1, a: 1, b: 3.005}")) == codes(item_of("{id: Q1, a: 1, b: 3.01}"))
    assert codes(item_of("{id: Q1, a: 1, b: 3.005}")) != codes(item_of("{id: Q1, a: 1, b: 3.004}"))

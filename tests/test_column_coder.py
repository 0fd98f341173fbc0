from hypothesis import given
from hypothesis import strategies as st

from icc_report.support.cells import Places
from icc_report.support.column_coder import ColumnCoder

CELLS = st.text("01NAé学 \0", max_size=3) | st.text("01A", max_size=3)


def assert_as_by_a_dict(chunks):
    width = len(chunks[0][0])
    coder, plain = ColumnCoder(width), [Places() for _ in range(width)]
    for rows in chunks:
        wanted = [places.of(cells).tolist() for places, cells in zip(plain, zip(*rows, strict=True), strict=True)]
        assert [codes.tolist() for codes in coder.codes(rows)] == wanted
    assert [list(places) for places in coder.places] == [list(places) for places in plain]


@given(st.lists(st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=1, max_size=3), min_size=1))
def test_cells_have_the_places_that_a_dict_gives(chunks):
    assert_as_by_a_dict(chunks * 2)


def test_more_short_texts_than_a_byte_can_number():
    texts = [first + second for first in "abcdefghijklmnopqrst" for second in "abcdefghijklmnopqrst"]
    assert_as_by_a_dict([[[text, text[0]]] for text in texts * 2])

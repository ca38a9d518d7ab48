import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.reference.cells import integers, names


def parse(*cells):
    return integers(pa.chunked_array([cells], pa.string())).to_pylist()


@given(st.integers(1, 10**12), st.sampled_from(",.' \u00a0"))
def test_an_id_survives_every_number_format(number, mark):
    grouped = f"{number:,}".replace(",", mark)
    assert parse(str(number), f"{number}.0", f"{number},00", grouped) == [number] * 4


@pytest.mark.parametrize("cell", ["", "-", "NaN", "12.5", "-3", "12|13", "9" * 30, "１２"])
def test_other_text_is_no_id(cell):
    assert parse(cell) == [None]


@pytest.mark.parametrize(
    "cell",
    [
        "5-Sep",
        "Sep-05",
        "2005-09-01",
        "2005-09-01 00:00:00",
        "9/5/2021",
        "05.09.21",
        "01. Mrz",
        "38596",
        "2.31E+19",
    ],
)
def test_a_symbol_that_became_a_date_or_number_is_no_name(cell):
    assert names(cell) == []


@pytest.mark.parametrize("cell", ["SEPT5", "MARCH1", "Oct-4", "DEC-205", "14-3-3", "4-1BB", "nan"])
def test_a_real_name_that_looks_like_one_stays(cell):
    assert names(cell) == [cell]

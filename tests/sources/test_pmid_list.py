import pytest

from miner.errors import InputError
from miner.sources import pmid_list
from tests.sources.reading import read


@pytest.mark.parametrize(
    "content",
    [
        "31000001\n2000\n",
        "31000001\n\n 2000 \n31000001",
        "PMID\n31000001.0\n2000.0\n",
        "# my papers\n31000001 # the first\n2000\n",
        "31000001, 2000",
        '"31000001";\n"2000";\n',
        "PMID: 31000001\npmid:2000\n",
        "https://pubmed.ncbi.nlm.nih.gov/31000001/\n2000\n",
        'PMID,Title,Publication Year\n"31000001","A, ""b""\nc","2020"\n"2000","D","2021"\n',
        "My search\n\nYear;pmid\n2020;31000001\n;\n2021;2000\n",
        "Title\tPMID\nA\t31,000,001\nTitle\tPMID\nB\t2 000\n",
    ],
)
def test_lists_and_tables_give_each_pmid_once_in_order(content):
    reading = read(content)
    assert (reading.pmids, reading.rows, reading.problems) == ([31000001, 2000], [], [])


@pytest.mark.parametrize(
    "content", ["11\nPapers of 2020\n33\n", "11\nPMC22\n33\n", "PMID,Year\n,2020\n11,1\n33,1\n"]
)
def test_a_line_without_a_pmid_is_named_and_its_numbers_are_not_taken(content):
    reading = read(content)
    assert (reading.pmids, reading.skipped) == ([11, 33], {"no usable PMID": 1})
    assert "line 2" in reading.problems[0]


def test_in_a_cell_separators_can_only_be_thousands():
    assert read("PMID;Year\n200.045;1977\n").pmids == [200045]


def test_a_number_that_may_have_thousands_separators_is_not_guessed_at():
    reading = read("11\n31,000,001\n")
    assert reading.pmids == [11]
    assert "line 2: '31,000,001': one PMID or several?" in reading.problems[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("PMID,Title\n", "holds no PMID"), ("PMID,Title\n3.1E+07,A\n", "line 2: '3.1E")],
)
def test_a_table_without_any_pmid_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_an_open_quote_cannot_swallow_rows():
    with pytest.raises(InputError, match="bad CSV at line 3"):
        read('PMID,Title\n1,"Open\n2,Lost\n')


def test_a_long_list_comes_in_parts(monkeypatch):
    monkeypatch.setattr(pmid_list, "LIST_LENGTH", 10)
    reading = read("\n".join(map(str, range(1, 26))))
    assert (reading.pmids, reading.chunks) == (list(range(1, 26)), 3)

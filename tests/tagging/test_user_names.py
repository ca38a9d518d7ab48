import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.errors import InputError
from miner.tables import GENES
from miner.tagging import user_names
from miner.tagging.user_names import read_names
from tests.tagging.invented import ID, ROWS, TABLE


@pytest.fixture
def names(tmp_path):
    def write_and_read(content, genes=TABLE):
        path = tmp_path / "names.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_names(path, genes)

    return write_and_read


@pytest.mark.parametrize(
    "content",
    [
        "β-cat,CTNNB1\nSET,block\n",
        f"β-cat,{ID['CTNNB1']}\nSET,block",
        "\ufeffName;Gene\r\nβ-cat;ctnnb1\r\n;\r\nSET;BLOCK\r\n",
        "# Ours, from May\n\nβ-cat\tCTNNB1\t\n  SET \t Block\n",
        'Our names,\n"name","gene"\n"β-cat", "CTNNB1"\nSET,block\nSET,block\n',
    ],
)
def test_a_file_gives_the_same_names_however_it_was_saved(names, content):
    assert names(content) == ({"β-cat": ID["CTNNB1"]}, ["SET"])


def test_a_quoted_name_may_hold_separators(names):
    assert names('"2,3-dioxygenase; long",MDM2')[0] == {"2,3-dioxygenase; long": ID["MDM2"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("SET,block\nSET", "line 2: expected a name"),
        ("a,b,MDM2", "line 1: expected a name"),
        ("Zorb,NOSUCH", "line 1: 'NOSUCH' is not the current symbol"),
        ("Zorb,7", "line 1: '7' is not the current symbol"),
        ("--,MDM2", "line 1: a name needs a letter"),
        ("x" * 201 + ",MDM2", "at most 200 characters"),
        ("Zorb-1,MDM2\nZORB1,block", "line 2: an earlier line"),
        ("Zorb,MDM2".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(names, content, cause):
    with pytest.raises(InputError, match=rf"names\.csv: .*{cause}"):
        names(content)


def test_a_symbol_of_two_genes_is_refused(names):
    genes = pa.Table.from_pylist([*ROWS, {"gene": 7, "symbol": "MDM2"}], GENES)
    with pytest.raises(InputError, match="several genes"):
        names("Zorb,MDM2", genes)


def test_a_missing_or_huge_file_is_refused(names, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="No such file"):
        read_names(tmp_path / "none.csv", TABLE)
    monkeypatch.setattr(user_names, "MOST_BYTES", 4)
    with pytest.raises(InputError, match="larger than"):
        names("SET,block")


@given(st.lists(st.sampled_from([*'\n\r\t,;"#\0 -α', "MDM2", "block", "name", "gene"])))
def test_any_text_gives_names_or_a_clear_error(tmp_path_factory, parts):
    path = tmp_path_factory.mktemp("names") / "names.csv"
    path.write_text("".join(parts), "utf-8")
    try:
        added, blocked = read_names(path, TABLE)
    except InputError as error:
        added, blocked = {}, [str(error)]
    assert set(added.values()) <= {ID["MDM2"]}
    assert all(text and "\n" not in text for text in [*added, *blocked])

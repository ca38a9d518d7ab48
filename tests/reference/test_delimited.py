import csv
import gzip
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.errors import InputError
from miner.reference import delimited
from miner.reference.biogrid import biogrid_file, read_biogrid
from miner.reference.organisms import find_organism
from tests.biogrid import Gene, Pair, as_text, biogrid_rows, write_zip
from tests.file_server import WEB_PAGE

ALPHA = Gene(6416, "ALPHA", ["p38, long; form", "NaN", "κ-chain"])
ROWS = biogrid_rows([Pair(ALPHA, 100200300, 9006895), Pair(7, ALPHA, 12, genetic=True), (7, 8)])
TEXT = as_text(ROWS)


def read(path):
    file = biogrid_file(path)
    content = read_biogrid(file, find_organism("human"))
    rows = content.evidence.select(["gene_a", "gene_b", "taxon_a", "taxon_b", "genetic", "pmid"])
    return sorted(map(str, rows.to_pylist())), content.names, file.skipped


def read_bytes(folder, content):
    (folder / "table").write_bytes(content)
    return read(folder / "table")


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_numbers(spell):
    return [[spell(int(cell)) if cell.isdigit() else cell for cell in row] for row in ROWS]


SAVED_FORMS = {
    "commas": saved(ROWS),
    "semicolons": saved(ROWS, delimiter=";"),
    "all quoted": saved(ROWS, quoting=csv.QUOTE_ALL),
    "quoted between tabs": saved(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "line breaks in cells": saved([[*ROWS[0], "Note"], *([*row, "a\nb"] for row in ROWS[1:])]),
    "BOM and CRLF": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "title rows": 'My "export, 2026\n\n' + saved(ROWS),
    "upper case": as_text([[title.upper() for title in ROWS[0]], *ROWS[1:]]).replace(
        "genetic", "GENETIC"
    ),
    "titles from R": as_text([[title.replace(" ", ".") for title in ROWS[0]], *ROWS[1:]]),
    "reversed columns": as_text(row[::-1] for row in ROWS),
    "empty rows": saved([ROWS[0], [], [""] * 37, *ROWS[1:], [" "], ["", ""]]),
    "padded cells": as_text([f" {cell} " for cell in row] for row in ROWS),
    "no last line break": TEXT.rstrip("\n"),
    "separator after each row": as_text([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "unused cells left off": as_text([ROWS[0], *(row[:20] for row in ROWS[1:])]),
    "ids as floats": as_text(with_numbers(lambda number: f"{number}.0")),
    "ids with thousands": saved(with_numbers(lambda number: f"{number:,}")),
    "a stray quote": TEXT.replace("Low Throughput", '"Low Throughput', 1),
}


@pytest.mark.parametrize("block", [10, 1 << 20])
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_users_save_it_reads_as_the_clean_one(tmp_path, monkeypatch, form, block):
    clean = read_bytes(tmp_path, TEXT.encode())
    assert clean[1][6416] == ["ALPHA", *ALPHA.synonyms]
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", block)
    assert read_bytes(tmp_path, SAVED_FORMS[form].encode()) == clean


def test_a_byte_that_is_no_utf8_costs_no_row(tmp_path):
    rows, _, skipped = read_bytes(tmp_path, TEXT.encode().replace(b"NaN", b"N\xe4N"))
    assert (len(rows), skipped) == (3, {})


def zipped(members):
    return write_zip(io.BytesIO(), members).getvalue()


def encrypted():
    archive = bytearray(zipped({"b.txt": TEXT}))
    archive[archive.index(zipfile.stringCentralDir) + 8] |= 1
    return bytes(archive)


BAD_FILES = {
    "empty": (b"", "not a BioGRID file"),
    "web page": (WEB_PAGE, "not a BioGRID file"),
    "workbook": (zipped({"xl/workbook.xml": "<workbook/>"}), "not a BioGRID file"),
    "UTF-16": (TEXT.encode("utf-16"), "UTF-8"),
    "no header": (as_text(ROWS[1:]).encode(), "no header"),
    "lost column": (as_text(row[:16] for row in ROWS).encode(), "lacks 'Organism ID Interactor B'"),
    "header alone": (as_text(ROWS[:1]).encode(), "no rows"),
    "cut text": (TEXT.encode()[:-20], "cut off"),
    "cut gzip": (gzip.compress(TEXT.encode())[:-20], "cut off"),
    "cut zip": (zipped({"b.txt": TEXT})[:-40], "cut off"),
    "damaged name": (zipped({"é": TEXT}).replace("é".encode(), b"\xff\xff"), "damaged"),
    "password": (encrypted(), "password"),
    "open quote": ((saved(ROWS) + '1,"2\n').encode(), "never ends"),
    "rounded id": (TEXT.replace("100200300", "1.002E+08").encode(), r"1\.002E\+08 may have lost"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, kind):
    content, cause = BAD_FILES[kind]
    with pytest.raises(InputError, match=f"table: .*{cause}"):
        read_bytes(tmp_path, content)


def test_an_endless_row_is_refused(tmp_path):
    with pytest.raises(InputError, match="a row has over"):
        read_bytes(tmp_path, gzip.compress(TEXT.encode() + b"x" * (13 << 20), 1))


@pytest.mark.parametrize("limit", ["delimited.MAX_UNPACKED_BYTES", "biogrid.MAX_ROWS"])
def test_a_file_past_a_limit_of_size_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"miner.reference.{limit}", 2)
    with pytest.raises(InputError, match=r"(unpacks to|has) over"):
        read_bytes(tmp_path, gzip.compress(TEXT.encode()))


_WHOLE = [
    TEXT.encode(),
    saved(ROWS).encode(),
    gzip.compress(TEXT.encode(), mtime=0),
    zipped({"b": TEXT}),
]
_junk = st.binary(max_size=6) | st.sampled_from([b"\t", b"\n", b'"', b",", b"9" * 30])


@given(st.sampled_from(_WHOLE), st.floats(0, 1), st.integers(0, 40), _junk)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(
    tmp_path_factory, whole, at, lost, junk
):
    start = int(at * len(whole))
    try:
        rows, _, _ = read_bytes(
            tmp_path_factory.mktemp("fuzz"), whole[:start] + junk + whole[start + lost :]
        )
    except InputError as error:
        outcome = "table" in str(error) and "\n" not in str(error)
    else:
        outcome = 1 <= len(rows) <= 4
    assert outcome

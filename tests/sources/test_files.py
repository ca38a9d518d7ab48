import gzip
import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miner.errors import InputError
from miner.sources import files
from tests.pubmed import article, article_set, book
from tests.sources.reading import read, read_file

SAMPLES = {
    "xml": article_set(article(1, "A<sup>b</sup> &amp; β"), book(2), deleted=[3]),
    "jsonl": b'{"pmid": 1, "title": "T <i>x</i>", "year": 2020}\n{"pmid": "2", "abstract": "A"}\n',
    "medline": b"PMID- 1\nLR  - 20240102\nTI  - T\n      U\n\nPMID- 2\nROF - J. PMID: 1\n",
    "pubtator": b"1|t|ABC1\n1|a|B\n1\t0\t4\tABC1\tGene\t11;12\n\n2|t|T\n2|a|\n",
    "list": b"1\n2\n",
    "csv": b'PMID,Title\n"1","T"\n"2","U"\n',
}
SAVED_AS = {
    "gzip": gzip.compress,
    "gzip in two parts": lambda content: gzip.compress(content[:1]) + gzip.compress(content[1:]),
    "bom": lambda content: b"\xef\xbb\xbf" + content,
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "cr": lambda content: content.replace(b"\n", b"\r"),
    "blank lines around": lambda content: b"\n\n" + content + b"\n \n",
    "no last newline": bytes.rstrip,
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("kind", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(kind, saved_as):
    clean = read(SAMPLES[kind])
    assert (clean.pmids[:2], clean.problems) == ([1, 2], [])
    assert read(SAVED_AS[saved_as](SAMPLES[kind])) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (gzip.compress(b" \n"), "empty"),
        (gzip.compress(SAMPLES["xml"])[:-20], "cut off"),
        (gzip.compress(SAMPLES["jsonl"])[:-3], "cut off"),
        (gzip.compress(SAMPLES["list"])[:-8] + bytes(8), "damaged gzip"),
        (gzip.compress(b"")[:10] + b"\xff" * 50, "damaged gzip"),
        (SAMPLES["xml"][:-10], "cut off"),
        (b"<!DOCTYPE html>\n<html><body>Not found</body></html>", "its root is <html>"),
        (b"<eSearchResult><IdList><Id>1</Id></IdList></eSearchResult>", "<eSearchResult>"),
        (article_set("<ERROR>Backend failed</ERROR>"), "no record can be read.*Backend failed"),
        (b"#BioGRID Interaction ID\tPubmed ID\n" + b"1\tTwo-hybrid\t2\n" * 3, "not PubMed XML, "),
        (b"Notes\nof a meeting\nin the year\n2020\nwhich went\non and on\n", "not PubMed XML, "),
        (bytes(range(256)) * 9, "not PubMed XML, "),
        ("1\n2\n".encode("utf-16"), "in UTF-8"),
        (b'[\n{"pmid": 1, "title": "T"}\n]', "a JSON array"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_or_cut_off_file_gets_one_line_that_names_it(content, cause):
    with pytest.raises(InputError, match=rf"^\S+input: .*{cause}") as refusal:
        read(content)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("action", [files.expand, read_file])
def test_a_missing_path_is_named(tmp_path, action):
    with pytest.raises(InputError, match=r"absent\.xml: No such file"):
        action(tmp_path / "absent.xml")


def test_a_folder_gives_its_inputs_in_order_and_tells_what_it_left_out(tmp_path, caplog):
    inputs = ["a/z.txt", "b.xml.gz", "c"]
    for name in [*reversed(inputs), "b.xml.gz.md5", "README.txt", "x.dtd", ".DS_Store", ".git/x"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with caplog.at_level(logging.INFO):
        assert files.expand(tmp_path) == [tmp_path / name for name in inputs]
    assert "left out 5" in caplog.text
    assert files.expand(tmp_path / "README.txt") == [tmp_path / "README.txt"]


def test_a_linked_folder_is_entered_once(tmp_path):
    for name in ("inputs", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere/a.xml").touch()
    (tmp_path / "inputs/link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "inputs/loop").symlink_to(tmp_path / "inputs")
    assert files.expand(tmp_path / "inputs") == [tmp_path / "inputs/link/a.xml"]


def test_a_folder_without_inputs_is_refused(tmp_path):
    (tmp_path / "README").touch()
    with pytest.raises(InputError, match="no input files"):
        files.expand(tmp_path)


SYNTAX = b'< > & " \\ | , <!-- <? <![CDATA[ ]]> <sup> </PubmedArticle> &#0; \\ud800 \xff \x00'
SPLINTERS = st.binary(max_size=3) | st.sampled_from(
    [*SYNTAX.split(), b"\n", b"\t", b"9" * 25, b"9" * 5000, "²".encode()]
)
EDITS = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 20), SPLINTERS), max_size=4)


@pytest.mark.parametrize("kind", [*SAMPLES, "gzip"])
@settings(max_examples=150)
@given(edits=EDITS)
def test_any_mutation_gives_sound_rows_or_an_input_error(kind, edits):
    content = bytearray(SAMPLES.get(kind) or gzip.compress(SAMPLES["xml"], mtime=0))
    for place, length, splinter in edits:
        start = place * len(content) // 1000
        content[start : start + length] = splinter
    try:
        reading = read(bytes(content))
    except InputError:
        return
    assert all(pmid > 0 for pmid in reading.pmids)
    assert all(None not in (row["title"], row["abstract"], row["retracts"]) for row in reading.rows)
    assert all(len(problem.encode()) < 1000 for problem in reading.problems)

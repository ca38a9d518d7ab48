import pytest

from miner.sources import lines
from tests.pubmed import article, article_set
from tests.sources.reading import only_row, read

RECORD = """PMID- 7
OWN - NLM
LR  - 20240102
DP  - 2023 Apr
TI  - An invented title that is long enough\x20
      to wrap.
LID - S0000 [pii]
LID - 10.1/x [doi]
AB  - BACKGROUND AND PURPOSE: ABC1 binds
      DEF2. RESULTS: It does (p<0.05).
CI  - Copyright nobody.
PT  - Journal Article
JT  - Journal of Invented Results
CON - J Invent Res. 2020;1:1. PMID: 5

"""


def test_a_record_equals_the_same_paper_in_xml():
    title = "An invented title that is long enough to wrap."
    sections = {"BACKGROUND AND PURPOSE": "ABC1 binds DEF2.", "RESULTS": "It does (p&lt;0.05)."}
    assert only_row(RECORD) == only_row(article_set(article(7, title, sections, doi="10.1/x")))


def test_a_retraction_shows_as_a_type_a_link_or_a_notice():
    reading = read(
        "PMID- 1\nPT  - Retracted Publication\n\n"
        "PMID- 2\nRIN - J Invent Res. 2021;2:2. PMID: 3\n\n"
        "PMID- 3\nROF - J Invent Res. 2020;1:1. PMID: 1\nROF - J Invent Res. PMID:\n      2\n"
    )
    assert reading.column("retracted") == [True, True, False]
    assert reading.column("retracts") == [[], [], [1, 2]]


@pytest.mark.parametrize("tag", ["TI - ", "TI\xa0\xa0-\xa0", "TI  – "])
def test_a_tag_survives_a_word_processor(tag):
    assert only_row(RECORD.replace("TI  - ", tag)) == only_row(RECORD)


def test_a_whole_book_takes_the_books_title():
    assert only_row("PMID- 1\nBTI - The Invented Book\n")["title"] == "The Invented Book"


def test_only_an_english_other_abstract_stands_in():
    german = "PMID- 1\nOAB - Publisher: Deutsch.\nOABL- ger\n"
    assert only_row(german)["abstract"] == ""
    assert only_row(f"{german}OAB - Publisher: English.\nOABL- eng\n")["abstract"] == "English."


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b"PMID- none\nTI  - T\n", "no usable PMID"),
        (b"TI  - Its PMID line is lost.\nAB  - Not the first paper's.\n", "no usable PMID"),
        (b"PMID- 8\nTI  - caf\xe9\n", "not UTF-8"),
    ],
)
def test_a_bad_record_is_named_and_costs_only_itself(bad, reason):
    reading = read(RECORD.encode() + bad + RECORD.encode())
    assert (reading.rows, reading.skipped) == ([only_row(RECORD)] * 2, {reason: 1})
    assert reading.problems[0].endswith(f"line 16: {reason}")


@pytest.mark.parametrize("size", [1, 100, 1000])
def test_rows_do_not_depend_on_the_cuts(monkeypatch, size):
    monkeypatch.setattr(lines, "CHUNK_CHARACTERS", size)
    reading = read("My search\n\n" + RECORD * 9)
    assert (reading.rows, reading.problems) == ([only_row(RECORD)] * 9, [])
    assert reading.chunks > 2

import pytest

from miner.sources import lines, pubtator
from miner.sources.pubtator import Mention, Relation
from tests.sources.reading import only_row, read

TEXT = "7|t|ABC1  binds.\n7|a|β|DEF2 <i>too</i>.\n"
DOCUMENT = (
    f"{TEXT}7\t15\t19\tDEF2\tGene\t22\n7\t0\t4\tABC1\tGene\t11\n"
    "7\t6\t11\tbinds\tChemical\t33\n7\tPPI\t11\t22\n\n"
)


def spans(row):
    return [tuple(mention.values()) for mention in row["given_mentions"]]


def test_gene_mentions_are_given_in_order_and_the_text_is_unaltered():
    row = only_row(DOCUMENT)
    assert (row["title"], row["abstract"]) == ("ABC1  binds.", "β|DEF2 <i>too</i>.")
    assert spans(row) == [(0, 4, 11), (15, 19, 22)]


@pytest.mark.parametrize(
    ("written", "genes"),
    [
        ("\t123;456", [123, 456]),
        ("\t456,123,456", [123, 456]),
        ("\t123(Tax:9606)", [123]),
        ("\tNCBIGene:123", [123]),
        ("\t-", []),
        ("\tNone", []),
        ("\tHGNC:5", []),
        ("", []),
    ],
)
def test_a_mention_is_given_once_for_each_entrez_id(written, genes):
    row = only_row(f"{TEXT}7\t0\t4\tABC1\tGene{written}\n")
    assert spans(row) == [(0, 4, gene) for gene in genes]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("7\t1\t5\tABC1\tGene\t11", "mention whose offsets do not match the text"),
        ("7\t0\t999\tABC1\tGene\t11", "mention whose offsets do not match the text"),
        ("7\t4\t4\t\tGene\t11", "mention whose offsets do not match the text"),
        ("7\t0\tfour\tABC1\tGene\t11", "unreadable annotation"),
        ("8\t0\t4\tABC1\tGene\t11", "unreadable annotation"),
        ("7 0 4 ABC1 Gene 11", "unreadable annotation"),
    ],
)
def test_a_bad_annotation_is_counted_and_the_paper_kept(row, reason):
    reading = read(f"{TEXT}{row}\n7\t15\t19\tDEF2\tGene\t22\n")
    assert (spans(reading.rows[0]), reading.skipped) == ([(15, 19, 22)], {reason: 1})


def test_spaces_after_a_title_count_only_if_the_offsets_count_them():
    assert only_row(DOCUMENT.replace("binds.", "binds.  ")) == only_row(DOCUMENT)
    assert only_row("7|t|T. \n7|a|ABC1\n7\t4\t8\tABC1\tGene\t11\n")["title"] == "T. "


def test_an_id_that_is_no_pmid_is_parsed_but_not_mined():
    content = "7_50|t|Part.\n7_50|a|\n\n" + DOCUMENT
    paragraph, paper = pubtator.parse(content.splitlines(keepends=True))
    assert (paragraph.id, paragraph.text) == ("7_50", "Part. ")
    assert paper.mentions[2] == Mention(6, 11, "binds", "Chemical", "33")
    assert paper.relations == [Relation("PPI", "11", "22")]
    reading = read(content)
    assert (reading.pmids, reading.skipped) == ([7], {"no usable PMID": 1})


@pytest.mark.parametrize("size", [1, 50, 300])
def test_rows_do_not_depend_on_the_cuts_or_on_blank_lines(monkeypatch, size):
    monkeypatch.setattr(lines, "CHUNK_CHARACTERS", size)
    reading = read(DOCUMENT.replace("\n\n", "\n") * 9)
    assert (reading.rows, reading.problems) == ([only_row(DOCUMENT)] * 9, [])
    assert reading.chunks > 2

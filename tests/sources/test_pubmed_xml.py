import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.errors import InputError
from miner.sources import blocks, pubmed_xml, xml_record, xml_skim
from miner.sources.records import MAX_PROBLEMS, MAX_RECORD
from tests.pubmed import PROLOGUE, article, article_set, book, links
from tests.sources.reading import only_row, read


def row_of(record):
    return only_row(article_set(record))


def other_abstract(words, attributes='Type="Publisher"'):
    return f"<OtherAbstract {attributes}><AbstractText>{words}</AbstractText></OtherAbstract>"


def between_good_records(record):
    return read(article_set(article(1), record, article(3)))


def test_an_article_gives_every_column():
    record = article(7, "A title.", "Some text.", version=2, doi="10.1/x", journal="J &amp; K")
    assert row_of(record) == {
        "pmid": 7,
        "version": 2,
        "revised": date(2024, 1, 2),
        "title": "A title.",
        "abstract": "Some text.",
        "year": 2023,
        "journal": "J & K",
        "doi": "10.1/x",
        "publication_types": ["Journal Article"],
        "retracted": False,
        "retracts": [],
        "deleted": False,
        "given_mentions": None,
    }


def test_missing_text_is_empty_and_a_missing_or_impossible_date_is_null():
    row = row_of(article(1, "", None, revised=None))
    assert (row["title"], row["abstract"], row["revised"]) == ("", "", None)
    assert row_of(article(1, revised="2023-02-30"))["revised"] is None


def test_text_goes_on_past_inline_tags():
    row = row_of(article(1, "<i>A<b>b</b></i> c", "p22<sup>phox</sup> and SOD1<sup>G93A</sup> do."))
    assert (row["title"], row["abstract"]) == ("Ab c", "p22phox and SOD1(G93A) do.")


def test_all_sections_are_read_without_their_labels():
    sections = {"BACKGROUND": "One.", "METHODS": "", "RESULTS": "Two."}
    assert row_of(article(1, abstract=sections))["abstract"] == "One. Two."


@pytest.mark.parametrize("tag", ["DeleteCitation", "DeleteDocument"])
def test_deletions_are_rows(tag):
    content = article_set(article(1), deleted=[2, "x", 3]).replace(b"DeleteCitation", tag.encode())
    reading = read(content)
    assert reading.pmids == [1, 2, 3]
    assert reading.column("deleted") == [False, True, True]
    assert reading.skipped == {"no usable PMID": 1}


def test_ids_of_cited_papers_are_not_the_papers_own():
    cited = (
        "<ReferenceList><Reference><Citation>Other</Citation><ArticleIdList>"
        '<ArticleId IdType="doi">10.9/cited</ArticleId><ArticleId IdType="pubmed">9</ArticleId>'
        "</ArticleIdList></Reference></ReferenceList>"
    )
    row = row_of(article(1, in_citation=links("CommentOn", [8]), in_data=cited))
    assert (row["pmid"], row["doi"], row["retracts"]) == (1, None, [])


@pytest.mark.parametrize(("valid", "doi"), [("Y", "10.1/x"), ("N", None)])
def test_a_valid_location_stands_in_for_a_missing_doi(valid, doi):
    location = f'</Pagination><ELocationID EIdType="doi" ValidYN="{valid}">10.1/x</ELocationID>'
    assert row_of(article(1).replace("</Pagination>", location))["doi"] == doi


def test_books_and_chapters_are_read():
    reading = read(article_set(book(1, "A chapter."), article(2), book(3, None)))
    assert reading.column("title") == ["A chapter.", "An invented title.", "The Invented Book"]
    assert (reading.rows[0]["abstract"], reading.rows[0]["year"]) == ("An invented summary.", 2020)


def test_an_english_other_abstract_stands_in_and_translations_never_do():
    german = other_abstract("Deutsch.", 'Type="Publisher" Language="ger"')
    lay = other_abstract("Simple.", 'Type="plain-language-summary" Language="eng"')
    others = german + lay + other_abstract("English.")
    assert row_of(article(1, abstract=None, in_citation=others))["abstract"] == "English."
    assert row_of(article(1, abstract=None, in_citation=german))["abstract"] == ""
    assert row_of(article(1, abstract="Own.", in_citation=others))["abstract"] == "Own."


def test_a_vernacular_title_stands_in_for_an_empty_one():
    vernacular = "<VernacularTitle>Un titre.</VernacularTitle></Article>"
    assert row_of(article(1, "").replace("</Article>", vernacular))["title"] == "Un titre."


def test_the_year_comes_from_a_free_form_date():
    free_form = "<MedlineDate>Winter 1998-1999</MedlineDate>"
    assert row_of(article(1).replace("<Year>2023</Year>", free_form))["year"] == 1998


def test_all_versions_of_a_pmid_come_in_file_order():
    reading = read(article_set(article(5, version=2), article(5, version=1), article(5, version=3)))
    assert reading.column("version") == [2, 1, 3]


def test_a_retraction_shows_as_a_type_a_link_or_a_notice():
    linked = article(2, in_citation=links("RetractionIn", [3]))
    reading = read(article_set(article(1, retracted=True), linked, article(3, retracts=[1, 2])))
    assert reading.column("retracted") == [True, True, False]
    assert reading.column("retracts") == [[], [], [1, 2]]


def test_an_unknown_kind_of_record_is_counted():
    reading = between_good_records("<FutureRecord><PMID>2</PMID></FutureRecord>")
    assert (reading.pmids, reading.skipped) == ([1, 3], {"not a PubMed record": 1})


def test_no_dtd_is_loaded_and_no_entity_expanded(tmp_path):
    (tmp_path / "own.txt").write_text("private")
    (tmp_path / "own.dtd").write_text('<!ENTITY fromdtd "loaded">')
    doctype = (
        f'<!DOCTYPE PubmedArticleSet SYSTEM "{(tmp_path / "own.dtd").as_uri()}" ['
        f'<!ENTITY inner "expanded"><!ENTITY outer SYSTEM "{(tmp_path / "own.txt").as_uri()}">]>'
    )
    records = [article(2, abstract=f"&{name};") for name in ("fromdtd", "inner", "outer")]
    reading = read(article_set(article(1), *records).replace(PROLOGUE.encode(), doctype.encode()))
    assert (reading.pmids, reading.skipped) == ([1], {"malformed XML": 3})


@pytest.mark.parametrize(
    "record",
    [
        article(2, abstract="<i>never closed"),
        article(2, abstract="<i>crossed<b></i></b>"),
        article(2, title="R & D"),
        article(2, abstract="p < 0.05"),
        article(2, abstract="a stray <!-- here"),
        article(2, abstract="a stray <![CDATA[ here"),
        article(2).removesuffix("</PubmedArticle>"),
        article(2).partition("<AuthorList")[0],
    ],
)
def test_a_malformed_record_is_named_and_costs_only_itself(record):
    reading = read(article_set(article(1), record, article(3), "<!-- end -->"))
    assert (reading.pmids, reading.skipped) == ([1, 3], {"malformed XML": 1})
    assert reading.problems[0].endswith("PMID 2: malformed XML")


def test_bytes_that_are_not_utf8_cost_only_their_record():
    reading = read(article_set(article(1), article(2, "BAD")).replace(b"BAD", b"\xe9"))
    assert (reading.pmids, reading.skipped) == ([1], {"malformed XML": 1})


@pytest.mark.parametrize("pmid", ["", "0", "-4", "PMC12", "9" * 30])
def test_a_record_without_a_usable_pmid_is_counted(pmid):
    reading = between_good_records(article(pmid, retracts=[8]))
    assert (reading.pmids, reading.skipped) == ([1, 3], {"no usable PMID": 1})


def test_all_bad_records_are_counted_and_only_the_first_are_named():
    reading = read(article_set(article(1), *[article("x")] * 50))
    assert (reading.skipped.total(), len(reading.problems)) == (50, MAX_PROBLEMS)


def test_nesting_is_limited():
    def nested(depth):
        return between_good_records(article(2, "<i>" * depth + "deep" + "</i>" * depth))

    assert nested(240).rows[1]["title"] == "deep"
    assert nested(100_000).skipped == {"XML nested too deeply": 1}


def test_record_size_is_limited():
    assert len(between_good_records(article(2, abstract="x" * (MAX_RECORD - 2000))).rows) == 3
    reading = between_good_records(article(2, abstract="x" * MAX_RECORD))
    assert (reading.pmids, reading.skipped) == ([1, 3], {"larger than 16 MB": 1})


def test_a_record_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_UNBROKEN", 1 << 20)
    with pytest.raises(InputError, match="no record ends within 1 MB"):
        between_good_records(article(2, abstract="x" * (2 << 20)))


@pytest.mark.parametrize(
    "content",
    [
        article_set(),
        b"<PubmedArticleSet/>",
        b"<PubmedArticleSet><DeleteCitation/></PubmedArticleSet>",
    ],
)
def test_an_empty_set_is_fine(content):
    reading = read(content)
    assert (reading.rows, reading.problems) == ([], [])


def test_replies_joined_into_one_file_are_all_read():
    reading = read(article_set(article(1)) + article_set() + article_set(article(2)))
    assert (reading.pmids, reading.problems) == ([1, 2], [])


def test_a_reply_is_refused_wherever_it_is_cut_off():
    whole = article_set(article(1), deleted=[2]).rstrip()
    assert pubmed_xml.read_reply(whole, "reply").documents.num_rows == 2
    for length in range(len(whole)):
        with pytest.raises(InputError, match=r"^reply: (cut off|not PubMed XML)"):
            pubmed_xml.read_reply(whole[:length], "reply")


def test_a_reply_of_one_bad_record_is_no_error():
    assert pubmed_xml.read_reply(article_set(article("x")), "reply").skipped.total() == 1


def test_another_declared_encoding_is_refused():
    with pytest.raises(InputError, match="ISO-8859-1; save it as UTF-8"):
        read(article_set(article(1)).replace(b"utf-8", b"ISO-8859-1"))


def test_a_large_file_is_cut_into_chunks(monkeypatch):
    monkeypatch.setattr(pubmed_xml, "BLOCK_BYTES", 3000)
    monkeypatch.setattr(pubmed_xml, "CHUNK_BYTES", 10_000)
    reading = read(article_set(*map(article, range(1, 101))))
    assert reading.pmids == list(range(1, 101))
    assert 8 <= reading.chunks <= 13


def test_the_usual_layout_takes_the_short_cut():
    markup = article(1, "A<sub>2</sub>", {"AIM": "x &lt; y", "RESULTS": "z"}, doi="10.1/x").encode()
    record, end = xml_skim.read(markup, 0)
    assert end == len(markup)
    assert record.abstract == xml_record.read(markup)[0].abstract == "x < y z"


WORDS = st.sampled_from(
    [
        "p22",
        "phox",
        "SOD1",
        "2",
        "+",
        "β",
        " ",
        "\n",
        "\xa0",
        "?",
        "!",
        "'",
        "&amp;",
        "&lt;",
        "&#946;",
    ]
)
MARKUP = st.recursive(
    st.lists(WORDS, max_size=4).map("".join),
    lambda inner: (
        st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["i", "sup", "sub", "mml:math"]), inner)
        | st.lists(inner, max_size=3).map("".join)
    ),
    max_leaves=6,
)
ARTICLES = st.builds(
    article,
    st.integers(1, 10**8),
    MARKUP.map("T{}".format) | MARKUP,
    st.none() | MARKUP | st.dictionaries(st.sampled_from(["AIM", "A > B"]), MARKUP),
    version=st.integers(1, 3),
    revised=st.none() | st.dates(date(1990, 1, 1)),
    retracted=st.booleans(),
    doi=st.sampled_from([None, "10.1/a&lt;b"]),
    in_citation=st.sampled_from(
        ["", "", links("CommentIn", [4]), links("RetractionOf", [4]), other_abstract("Other.")]
    ),
)
RECORDS = st.lists(
    ARTICLES | ARTICLES | st.builds(book, st.integers(1, 99)), min_size=1, max_size=4
)
QUOTED = "</PubmedArticle><PubmedArticle><Abstract> </PubmedArticleSet>"
DECOY = "<Future><PMID>9</PMID><Abstract><AbstractText>No.</AbstractText></Abstract></Future>"
# Each rewrites XML into other XML that means the same.
RESPELLINGS = [
    (r"\n *<(?=[A-Z]|/(?!AbstractText|ArticleTitle)[A-Z])", "<"),
    (r"\n", "\r\n\t"),
    (r"<(PubmedArticle|Abstract|Journal|PublicationTypeList)>", r'<\1 note="a > b" x:y="z">'),
    (r"(</?(?:Pubmed\w+|Abstract\w*|sup))>", r"\1\n>"),
    (r'(Version|IdType|RefType)="(\w+)"', r"\1 = '\2'"),
    (r'"RetractionOf"', '"&#82;etractionOf"'),
    (r"(?=</?(?:PubmedArticle|AbstractText|AuthorList|PMID)\b)", f"<!-- {QUOTED} <?x -->"),
    (r"(?=</?(?:PubmedArticle|ArticleTitle)\b)", f"<?note {QUOTED} <!-- ?>"),
    (r"Doe", f"<![CDATA[{QUOTED}]]>"),
    (r"&amp;", "<![CDATA[&]]>"),
    (r"&lt;", "<![CDATA[<]]>"),
    (r"SOD1", "S&#x4f;D1"),
    (r"<(\w+)></\1>", r"<\1/>"),
    (r"(?=<(?:Pagination|Language|MedlineJournalInfo|PublicationStatus)>)", DECOY),
]


@given(RECORDS)
def test_the_short_cut_gives_the_rows_of_a_full_parse(records):
    content = article_set(*records)
    quick = read(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml_skim, "read", lambda block, start: None)
        assert quick.rows == read(content).rows
    assert len(quick.rows) == len(records)


@given(RECORDS, st.sampled_from(RESPELLINGS), st.integers(50, 3000), st.integers(0, 2))
def test_odd_but_legal_xml_gives_the_same_rows_wherever_it_is_cut(records, rule, block, count):
    plain = article_set(*records, deleted=[6])
    odd = PROLOGUE + re.sub(*rule, plain.decode().removeprefix(PROLOGUE), count=count)
    expected = read(plain).rows
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pubmed_xml, "BLOCK_BYTES", block)
        patch.setattr(pubmed_xml, "CHUNK_BYTES", block)
        reading = read(odd)
    assert (reading.rows, reading.problems) == (expected, [])

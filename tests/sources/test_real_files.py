"""Real PubMed files, checked against readings that share no code with the product's."""

import csv
import gzip
import json
import re

import pytest
from Bio import Medline
from lxml import etree

from miner.errors import InputError
from miner.sources import files, xml_skim
from tests.sources.reading import read_file


def letters(text):
    """Without the spacing and the marks that set a superscript off."""
    return re.sub(r"[\s\u200b\u2060\ufeff\xad()^]+", "", text)


def text_at(element, *paths):
    found = ("".join("".join(e.itertext()) for e in element.xpath(path)) for path in paths)
    return next(filter(None, map(letters, found)), "")


def full_parse(path):
    tags = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as stream:
        for _, record in etree.iterparse(stream, tag=tags, load_dtd=False, no_network=True):
            for pmid in record.findall("PMID"):
                yield int(pmid.text), int(pmid.get("Version")), "", "", True
            if (pmid := record.find("*/PMID")) is not None:
                titles = ("ArticleTitle", "VernacularTitle")
                book_titles = ("BookDocument/ArticleTitle", "*/Book/BookTitle")
                title = text_at(record, *(f"*/Article/{tag}" for tag in titles), *book_titles)
                abstract = text_at(
                    record,
                    "*/Article/Abstract/AbstractText | BookDocument/Abstract/AbstractText",
                    "*/OtherAbstract[not(@Language) or @Language='eng'][1]/AbstractText",
                )
                yield int(pmid.text), int(pmid.get("Version")), title, abstract, False
            record.clear()


def assert_equals_full_parse(reading, path):
    ours = [
        (r["pmid"], r["version"], letters(r["title"]), letters(r["abstract"]), r["deleted"])
        for r in reading.rows
    ]
    assert not reading.problems, path
    for got, expected in zip(ours, full_parse(path), strict=True):
        assert got == expected, path


def test_the_reference_file_loses_nothing(data):
    path = data / "pubmed/pubmed21n1298.xml.gz"
    reading = read_file(path)
    papers = [row for row in reading.rows if not row["deleted"]]
    assert len(papers) == 20_788
    assert len({row["pmid"] for row in papers}) == 20_783
    assert sum(bool(row["abstract"]) for row in papers) == 18_445
    assert len(reading.rows) - len(papers) == 20
    assert_equals_full_parse(reading, path)
    text = " ".join(reading.column("abstract"))
    assert all(name in text for name in ("p22phox", "SOD1(G93A)", "Ca2+", "CO2"))


def test_the_short_cut_changes_no_column_of_real_records(data, monkeypatch):
    paths = [data / "pubmed/pubmed21n1298.xml.gz", *data.glob("pubmed/edge/*.xml*")]
    quick = [chunk.read() for path in paths for chunk in files.cut(path)]
    monkeypatch.setattr(xml_skim, "read", lambda block, start: None)
    assert quick == [chunk.read() for path in paths for chunk in files.cut(path)]


def test_odd_records_and_efetch_replies_equal_a_full_parse(data):
    paths = [*data.glob("pubmed/edge/*.xml*"), *data.glob("pubmed/eutils/efetch*.xml")]
    assert len(paths) > 20
    for path in paths:
        assert_equals_full_parse(read_file(path), path)


def test_real_retractions_and_dates_are_found(data):
    edge = data / "pubmed/edge"
    assert all(read_file(edge / "retracted.xml").column("retracted"))
    notices = etree.parse(edge / "retraction_notices.xml")
    assert read_file(edge / "retraction_notices.xml").column("retracts") == [
        list(map(int, notice.xpath(".//*[@RefType='RetractionOf']/PMID/text()")))
        for notice in notices.iterfind("PubmedArticle")
    ]
    assert all(read_file(edge / "medline_date.xml").column("year"))


def test_other_entrez_replies_and_biogrid_files_are_refused(data):
    replies = set(data.glob("pubmed/eutils/*")) - set(data.glob("pubmed/eutils/efetch*.xml"))
    for path in [*replies, *data.glob("biogrid/*/*"), *data.glob("biogrid/*.zip")]:
        with pytest.raises(InputError, match=re.escape(path.name)):
            read_file(path)


@pytest.mark.parametrize("name", ["pubmed-balloongui-set.nbib", "medline_old_style.txt"])
def test_medline_exports_equal_biopythons_reading_less_the_labels(data, name):
    path = data / "pubmed/exports" / name
    with path.open(encoding="utf-8") as stream:
        expected = list(Medline.parse(stream))
    for row, record in zip(read_file(path).rows, expected, strict=True):
        assert (row["pmid"], row["publication_types"]) == (int(record["PMID"]), record["PT"])
        assert row["title"].split() == record["TI"].split()
        words = record.get("AB", "").replace("\u200b", "").split()
        kept = row["abstract"].split()
        assert [word for word in kept if not word.isupper()] == [
            word for word in words if not word.isupper()
        ]
        assert not re.search(r"(?:METHODS|RESULTS|CONCLUSIONS?):", row["abstract"])


def test_pubmeds_csv_and_pmid_list_give_their_pmids(data):
    table = data / "pubmed/exports/csv-intelligen-set.first200.csv"
    with table.open(encoding="utf-8-sig", newline="") as stream:
        assert read_file(table).pmids == [int(row["PMID"]) for row in csv.DictReader(stream)]
    listing = data / "pubmed/exports/pmid-intelligen-set.txt"
    assert read_file(listing).pmids == list(map(int, listing.read_text().split()))


def test_json_lines_give_every_paper(data):
    path = data / "pubmed/abstracts/gene_review_papers.jsonl.gz"
    with gzip.open(path) as stream:
        assert read_file(path).pmids == [int(json.loads(line)["pmid"]) for line in stream]


def test_regulatome_gives_every_paper_and_mention(data):
    path = data / "corpora/regulatome/dev.pubtator.gz"
    reading = read_file(path)
    assert (len(reading.rows), reading.problems) == (220, [])
    mentions = gzip.decompress(path.read_bytes()).count(b"\tGene\t")
    assert sum(map(len, reading.column("given_mentions"))) == mentions

"""One PubMed XML record, read by a full parse. Paths follow NLM's pubmed_250101.dtd."""

from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from miner.sources import text
from miner.sources.records import (
    RETRACTED_TYPE,
    BadRecordError,
    Record,
    Skip,
    find_date,
    find_pmid,
    find_year,
    require_pmid,
)

Element: TypeAlias = etree._Element

_MAX_VERSION = 2**15 - 1


def parse(markup: bytes) -> Element:
    """Parse one element. libxml2 refuses nesting deeper than 256."""
    # `recover` lets a prefix such as mml: pass when only the DTD or the root declares it.
    # Every breach of well-formedness is still logged as fatal.
    parser = etree.XMLParser(recover=True, resolve_entities=False, load_dtd=False, no_network=True)
    try:
        element = etree.fromstring(markup, parser)
    except etree.XMLSyntaxError:
        element = None
    fatal = parser.error_log.filter_from_fatals()
    if fatal and "depth" in fatal[0].message:
        raise BadRecordError("XML nested too deeply")
    if fatal or element is None:
        raise BadRecordError("malformed XML")
    return element


def read(markup: bytes) -> list[Record | Skip]:
    """The one row of an article or book, or a row for each PMID of a list of deletions."""
    element = parse(markup)
    if element.tag == "PubmedArticle":
        return [_article(element)]
    if element.tag == "PubmedBookArticle":
        return [_book(element)]
    return [_deletion(pmid) for pmid in element.iterfind("PMID")]


def _deletion(pmid: Element) -> Record | Skip:
    try:
        return Record(*_identity(pmid), deleted=True)
    except BadRecordError as error:
        return Skip(str(error), f"deletion of {pmid.text!r}")


def _article(record: Element) -> Record:
    citation = _child(record, "MedlineCitation")
    article = _child(citation, "Article")
    types = _texts(article.iterfind("PublicationTypeList/PublicationType"))
    links = "CommentsCorrectionsList/CommentsCorrections"
    retracts = _texts(citation.iterfind(f"{links}[@RefType='RetractionOf']/PMID"))
    has_notice = citation.find(f"{links}[@RefType='RetractionIn']") is not None
    return _dated(citation)._replace(
        title=_first(article, "ArticleTitle") or _first(article, "VernacularTitle") or "",
        abstract=_abstract(_child(article, "Abstract")) or _other_abstract(citation),
        year=_year(_child(article, "Journal/JournalIssue/PubDate")),
        journal=_first(article, "Journal/Title"),
        doi=_own_doi(record, "PubmedData") or _location_doi(article),
        publication_types=types,
        retracted=has_notice or RETRACTED_TYPE in types,
        retracts=list(filter(None, map(find_pmid, retracts))),
    )


def _book(record: Element) -> Record:
    document = _child(record, "BookDocument")
    book_title = _first(document, "Book/BookTitle")
    types = _texts(document.iterfind("PublicationType"))
    return _dated(document)._replace(
        title=_first(document, "ArticleTitle") or book_title or "",
        abstract=_abstract(_child(document, "Abstract")),
        year=_year(_child(document, "Book/PubDate")),
        journal=book_title,
        doi=_own_doi(record, "BookDocument") or _own_doi(record, "PubmedBookData"),
        publication_types=types,
        retracted=RETRACTED_TYPE in types,
    )


def _dated(citation: Element) -> Record:
    parts = (citation.findtext(f"DateRevised/{part}", "") for part in ("Year", "Month", "Day"))
    return Record(*_identity(_child(citation, "PMID")), find_date(*parts))


def _identity(pmid: Element) -> tuple[int, int]:
    version = find_pmid(pmid.get("Version", "")) or 1
    return require_pmid(pmid.text or ""), min(version, _MAX_VERSION)


def _abstract(abstract: Element) -> str:
    return " ".join(_texts(abstract.iterfind("AbstractText")))


def _other_abstract(citation: Element) -> str:
    """The first English OtherAbstract, with a summary for lay readers as the last resort."""
    english = [
        other
        for other in citation.iterfind("OtherAbstract")
        if other.get("Language", "eng").lower() in {"eng", "en"}
    ]
    english.sort(key=lambda other: other.get("Type") == "plain-language-summary")
    return next(filter(None, map(_abstract, english)), "")


def _year(published: Element) -> int | None:
    return find_year(_first(published, "Year") or _first(published, "MedlineDate") or "")


def _own_doi(record: Element, section: str) -> str | None:
    return _first(record, f"{section}/ArticleIdList/ArticleId[@IdType='doi']")


def _location_doi(article: Element) -> str | None:
    locations = article.iterfind("ELocationID[@EIdType='doi']")
    return next(iter(_texts(doi for doi in locations if doi.get("ValidYN") != "N")), None)


def _child(parent: Element, path: str) -> Element:
    """The element at `path`, or an empty one."""
    child = parent.find(path)
    return etree.Element("absent") if child is None else child


def _first(parent: Element, path: str) -> str | None:
    return text_of(_child(parent, path)) or None


def _texts(elements: Iterator[Element]) -> list[str]:
    return list(filter(None, map(text_of, elements)))


def text_of(element: Element) -> str:
    if len(element):
        return text.from_xml(etree.tostring(element, encoding="unicode", with_tail=False))
    return text.single_spaced(element.text or "")

"""A short cut through PubmedArticle records that are laid out as NLM lays them out.

Authors, MeSH terms and references are most of a record, and building their elements is most of
the cost of a parse. This matches the few wanted elements together with their neighbours, which
proves their place in the tree, and jumps over the rest. At anything it does not expect, it
declines, and `xml_record` reads the record. Where it answers, the two give the same row.
"""

import re
from functools import lru_cache

from miner.sources import text, xml_record
from miner.sources.records import (
    MAX_RECORD,
    RETRACTED_TYPE,
    Record,
    find_date,
    find_year,
)


def _layout(pattern: str) -> re.Pattern[bytes]:
    """Compile a pattern in which a gap is any white space, `~` any attributes, `…` any text."""
    pattern = re.sub(r"\s+", r"\\s*+", pattern)
    return re.compile(pattern.replace("~", r'(?: \w++="[^"]*+")*+').replace("…", "[^<]*+").encode())


_INLINE = r"…(?:</?(?:i|b|u|sub|sup)>…)*+"
_HEAD = _layout(
    rf"""
    <PubmedArticle> <MedlineCitation~> <PMID\sVersion="([1-9]\d?)">([1-9]\d{{0,11}})</PMID>
    (?:<DateCompleted> <Year>…</Year> <Month>…</Month> <Day>…</Day> </DateCompleted> )?
    (?:<DateRevised> <Year>(\d+)</Year> <Month>(\d+)</Month> <Day>(\d+)</Day> </DateRevised> )?
    <Article~> <Journal> (?:<ISSN~>…</ISSN> )?
    <JournalIssue~> (?:<Volume>…</Volume> )?(?:<Issue>…</Issue> )?
    <PubDate> <(?:Year|MedlineDate)>([^<&]*+)</(?:Year|MedlineDate)>
    (?:<(?:Month|Day|Season)>…</(?:Month|Day|Season)> )*+</PubDate> </JournalIssue>
    <Title>(…)</Title> (?:<ISOAbbreviation>…</ISOAbbreviation> )?</Journal>
    <ArticleTitle>({_INLINE})</ArticleTitle>
    (?:<Pagination> (?:<StartPage>…</StartPage> )?(?:<EndPage>…</EndPage> )?
    (?:<MedlinePgn>…</MedlinePgn> |<MedlinePgn/> )?</Pagination> )?
    ((?:<ELocationID~>…</ELocationID> )*+)(<Abstract>)?"""
)
_SECTION = _layout(rf" <AbstractText~(?:/>|>({_INLINE})</AbstractText>)")
_ABSTRACT_END = _layout(r" (?:<CopyrightInformation>…</CopyrightInformation> )?</Abstract>")
_TYPES = _layout(
    rf"""<PublicationTypeList>((?: <PublicationType~>…</PublicationType>)*+) </PublicationTypeList>
    (?:<VernacularTitle>{_INLINE}</VernacularTitle> )?
    (?:<ArticleDate~> <Year>…</Year> <Month>…</Month> <Day>…</Day> </ArticleDate> )*+</Article>"""
)
_TYPE = _layout(r"<PublicationType~>(…)")
_IDS = _layout(
    r"""</PublicationStatus> <ArticleIdList>
    (?:<ArticleId\sIdType="(?!doi)\w+">…</ArticleId> )*+
    (?:<ArticleId\sIdType="doi">(…)</ArticleId>|</ArticleIdList>)"""
)
_LONGEST_CACHED = 4096
_END = b"</PubmedArticle>"
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)")
_BALANCED = re.compile(rb"[^<]*+(?:<(\w+)>[^<]++</\1>[^<]*+)*")


def read(block: bytes, start: int) -> tuple[Record, int] | None:
    """The record at `start` and its end, or None. The block has no comments and no CDATA."""
    head = _HEAD.match(block, start)
    if not head:
        return None
    # Either tag will stop this search, so a record that lacks its end cannot swallow the next.
    end = block.find(b"PubmedArticle", head.end()) - len(b"</")
    if end < 0 or not block.startswith(_END, end) or end - start > MAX_RECORD - len(_END):
        return None
    try:
        record = _record(block, head, end)
    except ValueError:
        # A landmark is missing, or the text is not well-formed UTF-8 XML.
        return None
    return record and (record, end + len(_END))


def _record(block: bytes, head: re.Match[bytes], end: int) -> Record | None:
    version, pmid, year, month, day, published, journal, title, locations, opened = head.groups()
    abstract, position = _abstract(block, head.end()) if opened else ("", head.end())
    if not abstract and block.find(b"Abstract", position, end) >= 0:
        return None
    types = _TYPES.match(block, block.index(b"<PublicationTypeList>", position, end), end)
    ids = types and _IDS.match(block, block.index(b"</PublicationStatus>", types.end(), end), end)
    if not types or not ids or _may_link_retraction(block, types.end(), ids.start()):
        return None
    if len(published) + len(journal) + len(types[1]) > _LONGEST_CACHED:
        return None
    title, doi = _text(title), _text(ids[1]) if ids[1] else ""
    if not title or (not doi and locations and (b"doi" in locations or b"&" in locations)):
        return None
    kinds = _publication_types(types[1])
    return Record(
        int(pmid),
        int(version),
        _date(year, month, day) if year else None,
        title,
        abstract,
        _year(published),
        _journal(journal) or None,
        doi or None,
        kinds,
        RETRACTED_TYPE in kinds,
    )


def _abstract(block: bytes, position: int) -> tuple[str, int]:
    """The text and its end; no text if the abstract holds anything unusual."""
    start, sections = position, []
    while section := _SECTION.match(block, position):
        if markup := section[1]:
            sections.append(markup)
        position = section.end()
    if not _ABSTRACT_END.match(block, position):
        return "", start
    return _text(b" ".join(sections)), position


def _may_link_retraction(block: bytes, start: int, end: int) -> bool:
    links = block.find(b"<CommentsCorrectionsList", start, end)
    return links >= 0 and (b"Retraction" in block[links:end] or b"&#" in block[links:end])


def _text(markup: bytes) -> str:
    content = markup.decode()
    if ("<" in content and not _BALANCED.fullmatch(markup)) or (
        "&" in content and _BARE_AMPERSAND.search(markup)
    ):
        return xml_record.text_of(xml_record.parse(b"<text>%b</text>" % markup))
    return text.from_xml(content)


# These recur from record to record.
_journal = lru_cache(4096)(_text)
_date = lru_cache(4096)(find_date)


@lru_cache(4096)
def _year(published: bytes) -> int | None:
    return find_year(published.decode())


@lru_cache(4096)
def _publication_types(markup: bytes) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, _TYPE.findall(markup))))


def forget() -> None:
    """Empty the caches, so that no chunk's cost depends on what was read before it."""
    for cached in (_journal, _date, _year, _publication_types):
        cached.cache_clear()

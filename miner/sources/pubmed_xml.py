"""PubMed XML: NLM's bulk files and EFetch's replies, split into records.

Records are parsed one by one, so a bad one costs only itself, and no parser ever sees a DOCTYPE.
"""

import heapq
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import IO
from xml.sax.saxutils import escape

from miner.errors import InputError
from miner.sources import xml_record, xml_skim
from miner.sources.batch import Batch
from miner.sources.blocks import whole_records
from miner.sources.records import (
    MAX_RECORD,
    BadRecordError,
    Record,
    Skip,
    check_size,
    gather,
    require_records,
)

# About 2,900 records of a daily update file.
CHUNK_BYTES = 32 << 20
# A chunk is held as blocks, which are small enough to be copied within the processor's cache.
BLOCK_BYTES = 1 << 18
_OPENING_BYTES = 1 << 16

_ROOT_NAME = rb"Pubmed(?:Book)?ArticleSet"
_TAG_END = rb"""(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*+)?/?>"""
_QUOTED = b"'[^']*'" + b'|"[^"]*"'
_DOCTYPE = rb"""<!DOCTYPE(?:[^<>\["']|%b)*+(?:\[(?:[^\]"']|%b)*+\]\s*)?>""" % (_QUOTED, _QUOTED)
_BOM = rb"\xef\xbb\xbf"
_OPENING = re.compile(rb"(?:%b)?\s*(?:%b\s*)?<([\w:.-]{1,60})" % (_BOM, _DOCTYPE))
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w-]{1,40})""")
_CLOSING = re.compile(rb"</%b\s*>|<%b(?:\s[^<>]*)?/>" % (_ROOT_NAME, _ROOT_NAME))
# Root tags may recur, since users join EFetch's replies with `cat`.
_FRAME = re.compile(rb"(?:\s+|</?%b%b|%b|%b)*+" % (_ROOT_NAME, _TAG_END, _DOCTYPE, _BOM))
_RECORD_TAG = re.compile(
    rb"<(/?)(?:Pubmed(?:Book)?Article|Delete(?:Citation|Document))%b" % _TAG_END
)
_UP_TO_LAST_RECORD = re.compile(rb".*</Pubmed(?:Book)?Article\s*>", re.DOTALL)
_PMID = re.compile(rb"<PMID[^<>]*>\s*([0-9]{1,12})\s*<")

_ASIDE = re.compile(rb"<(?:!--|!\[CDATA\[|\?(?=[A-Za-z_:\x80-\xff]))")
_CDATA = b"<![CDATA["
_ASIDE_ENDS = {b"<!--": b"-->", _CDATA: b"]]>", b"<?": b"?>"}


@dataclass(frozen=True)
class XmlChunk:
    """Consecutive records of one file."""

    blocks: list[bytes]
    origin: str
    opens_file: bool

    def read(self) -> Batch:
        batch = _read_blocks(self.blocks, self.origin)
        if self.opens_file:
            require_records(batch, self.origin)
        return batch


def cut(stream: IO[bytes], origin: str) -> Iterator[XmlChunk]:
    """Cut a PubmedArticleSet into chunks; there is always at least one."""
    blocks: list[bytes] = []
    size, opens_file = 0, True
    for block in _checked_blocks(stream, origin):
        if size >= CHUNK_BYTES:
            yield XmlChunk(blocks, origin, opens_file)
            blocks, size, opens_file = [], 0, False
        blocks.append(block)
        size += len(block)
    yield XmlChunk(blocks, origin, opens_file)


def read_reply(body: bytes, origin: str) -> Batch:
    """Read a whole PubmedArticleSet that is in memory."""
    return _read_blocks(list(_checked_blocks(BytesIO(body), origin)), origin)


def _checked_blocks(stream: IO[bytes], origin: str) -> Iterator[bytes]:
    _check_opening(stream.read(_OPENING_BYTES), origin)
    stream.seek(0)
    block = b""
    for block in whole_records(stream.read, BLOCK_BYTES, _last_boundary, origin):
        yield block
    ending = _without_asides(block).rstrip()
    if not _CLOSING.fullmatch(ending, max(0, ending.rfind(b"<"))):
        raise InputError(origin, "cut off: it does not end with </PubmedArticleSet>")


def _check_opening(block: bytes, origin: str) -> None:
    root = _OPENING.match(_without_asides(block))
    if not root:
        raise InputError(origin, "not PubMed XML: it does not open with <PubmedArticleSet>")
    if not re.fullmatch(_ROOT_NAME, root[1]):
        found = root[1].decode()
        raise InputError(origin, f"not PubMed XML: its root is <{found}>, not <PubmedArticleSet>")
    declared = _ENCODING.match(block)
    if declared and declared[1].lower() not in {b"utf-8", b"utf8", b"us-ascii", b"ascii"}:
        raise InputError(origin, f"encoded as {declared[1].decode()}; save it as UTF-8")


def _last_boundary(block: bytes) -> int:
    """The end of the last record, leaving aside end tags that a comment or CDATA merely quotes."""
    gaps, position = [], 0
    for start, end in _asides(block):
        if end is not None:
            gaps.append((position, start))
            position = end
        elif len(block) - start <= MAX_RECORD:
            # The next block may close it.
            gaps.append((position, start))
            break
    else:
        gaps.append((position, len(block)))
    matches = (_UP_TO_LAST_RECORD.match(block, *gap) for gap in reversed(gaps))
    return next((match.end() for match in matches if match), 0)


def _asides(block: bytes) -> Iterator[tuple[int, int | None]]:
    """The spans of comments, CDATA and processing instructions; no end for one left open."""
    position, next_closers = 0, dict.fromkeys(_ASIDE_ENDS.values(), 0)
    for mark in heapq.merge(_positions(block, b"!"), _positions(block, b"?")):
        if mark <= position or not (opening := _ASIDE.match(block, mark - 1)):
            continue
        closer = _ASIDE_ENDS[opening[0]]
        # Each search is remembered, or a run of stray openings would take quadratic time.
        if 0 <= next_closers[closer] < opening.end():
            next_closers[closer] = block.find(closer, opening.end())
        end = next_closers[closer]
        if end < 0:
            yield opening.start(), None
        # A comment cannot hold `--`, so a stray `<!--` does not reach to a later comment's end.
        elif closer != b"-->" or block.find(b"--", opening.end()) == end:
            position = end + len(closer)
            yield opening.start(), position


def _positions(block: bytes, byte: bytes) -> Iterator[int]:
    # A search for one rare byte is memchr, many times faster than a search for `<!`.
    position = -1
    while (position := block.find(byte, position + 1)) >= 0:
        yield position


def _without_asides(block: bytes) -> bytes:
    """The same XML with only elements and text, so that every `<` starts a tag."""
    parts, position = [], 0
    for start, end in _asides(block):
        if end is not None:
            parts.append(block[position:start])
            if block.startswith(_CDATA, start):
                quoted = block[start + len(_CDATA) : end - len(_ASIDE_ENDS[_CDATA])]
                parts.append(escape(quoted.decode("latin-1")).encode("latin-1"))
            position = end
    return b"".join([*parts, block[position:]])


def _read_blocks(blocks: list[bytes], origin: str) -> Batch:
    xml_skim.forget()
    return gather((item for block in blocks for item in _records(_without_asides(block))), origin)


def _records(block: bytes) -> Iterator[Record | Skip]:
    position = 0
    while position < len(block):
        if skimmed := xml_skim.read(block, position):
            record, position = skimmed
            yield record
            continue
        end = _next_boundary(block, position)
        frame = _FRAME.match(block, position, end)
        if frame and frame.end() < end:
            yield from _parsed(block[frame.end() : end])
        position = end


def _next_boundary(block: bytes, start: int) -> int:
    """After the next end tag of a record, or before the next start tag if that comes first."""
    opening = _RECORD_TAG.match(block, start)
    if opening and opening[0].endswith(b"/>"):
        return opening.end()
    tag = _RECORD_TAG.search(block, start + 1)
    if tag is None:
        return len(block)
    return tag.end() if tag[1] else tag.start()


def _parsed(markup: bytes) -> list[Record | Skip]:
    try:
        check_size(len(markup))
        if not _RECORD_TAG.match(markup):
            raise BadRecordError("not a PubMed record")
        return xml_record.read(markup)
    except BadRecordError as error:
        return [Skip(str(error), _place(markup))]


def _place(markup: bytes) -> str:
    if pmid := _PMID.search(markup):
        return f"PMID {pmid[1].decode()}"
    return repr(b" ".join(markup[:300].split()).decode(errors="replace"))

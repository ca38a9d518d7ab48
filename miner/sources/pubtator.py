"""PubTator: `id|t|title` and `id|a|abstract`, then a row for each mention and relation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from miner.sources.lines import NumberedLines, check_utf8
from miner.sources.records import BadRecordError, Record, Skip, check_size, require_pmid

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)", re.DOTALL)
_TITLE_LINE = re.compile(r"^[^\s|]+\|t\|", re.MULTILINE)
_UP_TO_LAST_TITLE = re.compile(r".*\n(?=[^\s|]+\|t\|)", re.DOTALL)
_OFFSET = re.compile(r"[0-9]{1,9}")
# GNormPlus may add the species, as in 123(Tax:9606).
_ENTREZ_ID = re.compile(r"\s*(?:(?:NCBI)?Gene(?:ID)?:)?([1-9][0-9]{0,11})(?:\(.*\))?\s*", re.I)


class Mention(NamedTuple):
    """Offsets count characters in `title + " " + abstract`; `id` is as written, or empty."""

    start: int
    end: int
    text: str
    type: str
    id: str

    @property
    def genes(self) -> list[int]:
        """Its distinct Entrez ids: several for a name such as `ERK1/2`, none for `-`."""
        matches = map(_ENTREZ_ID.fullmatch, re.split(r"[;,|]", self.id))
        return list(dict.fromkeys(int(match[1]) for match in matches if match))


class Relation(NamedTuple):
    type: str
    first: str
    second: str


@dataclass
class Annotated:
    """A document as written. `line` is its first line, and `bad_lines` could not be understood."""

    id: str
    line: int
    title: str = ""
    abstract: str = ""
    mentions: list[Mention] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    bad_lines: list[int] = field(default_factory=list)

    @property
    def text(self) -> str:
        return f"{self.title} {self.abstract}"


def parse(lines: Iterable[str]) -> Iterator[Annotated]:
    """Every document of a PubTator file, with any id and with mentions of every type."""
    return _documents((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1))


def recognises(head: str) -> bool:
    return bool(_TITLE_LINE.search(head))


def last_boundary(block: str) -> int:
    match = _UP_TO_LAST_TITLE.match(block)
    return match.end() if match else 0


def read(lines: NumberedLines) -> Iterator[Record | Skip]:
    for document in _documents(lines):
        try:
            yield from _for_mining(document)
        except BadRecordError as error:
            yield Skip(str(error), f"line {document.line}")


def _documents(lines: NumberedLines) -> Iterator[Annotated]:
    document = None
    for number, line in lines:
        passage = _PASSAGE.match(line.lstrip("\ufeff"))
        if passage and (document is None or passage[2] == "t" or passage[1] != document.id):
            if document:
                yield document
            document = Annotated(passage[1], number)
        if document is None or not line.strip():
            continue
        if passage is None:
            _annotate(document, line.split("\t"), number)
        elif passage[2] == "t":
            document.title = passage[3]
        elif document.abstract:
            document.bad_lines.append(number)
        else:
            document.abstract = passage[3]
    if document:
        yield document


def _annotate(document: Annotated, cells: list[str], number: int) -> None:
    if len(cells) < 4 or cells[0].strip() != document.id:
        document.bad_lines.append(number)
    elif not cells[1][:1].isdigit():
        document.relations.append(Relation(*map(str.strip, cells[1:4])))
    elif len(cells) > 4 and _OFFSET.fullmatch(cells[1]) and _OFFSET.fullmatch(cells[2]):
        kind, identifier = cells[4].strip(), "".join(cells[5:6]).strip()
        document.mentions.append(Mention(int(cells[1]), int(cells[2]), cells[3], kind, identifier))
    else:
        document.bad_lines.append(number)


def _for_mining(document: Annotated) -> Iterator[Record | Skip]:
    document = max(document, _trimmed(document), key=_mentions_in_place)
    pmid, text = require_pmid(document.id), document.text
    check_size(len(text))
    check_utf8(text)
    given = set[tuple[int, int, int]]()
    for mention in document.mentions:
        if mention.type.lower() != "gene":
            continue
        if _is_in_place(mention, text):
            given.update((mention.start, mention.end, gene) for gene in mention.genes)
        else:
            place = f"PMID {pmid}: {mention.text!r} at {mention.start}"
            yield Skip("mention whose offsets do not match the text", place)
    for number in document.bad_lines:
        yield Skip("unreadable annotation", f"line {number}")
    yield Record(
        pmid, title=document.title, abstract=document.abstract, given_mentions=sorted(given)
    )


def _trimmed(document: Annotated) -> Annotated:
    """Spaces after a title may be part of the text or an editor's. Only the offsets can tell."""
    return replace(document, title=document.title.rstrip())


def _mentions_in_place(document: Annotated) -> int:
    text = document.text
    return sum(_is_in_place(mention, text) for mention in document.mentions)


def _is_in_place(mention: Mention, text: str) -> bool:
    fits = 0 < len(mention.text) == mention.end - mention.start
    return fits and text[mention.start : mention.end].lower() == mention.text.lower()

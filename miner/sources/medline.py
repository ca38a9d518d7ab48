"""MEDLINE text, which PubMed's Save button writes as .txt or .nbib."""

import re
from collections import defaultdict
from collections.abc import Iterator

from miner.sources import text
from miner.sources.lines import NumberedLines, check_utf8
from miner.sources.records import (
    RETRACTED_TYPE,
    BadRecordError,
    Record,
    Skip,
    check_size,
    find_date,
    find_year,
    require_pmid,
)

Fields = defaultdict[str, list[str]]

_START = "PMID-"
_FIRST_FIELDS = re.compile(r"^PMID-.*\n\s*[A-Z]{2,4}\s*-", re.MULTILINE)
_FIELD = re.compile(r"([A-Z]{2,4})\s*[-–—](?:\s+|$|(?<=PMID-))(.*)")
_LINKED_PMID = re.compile(r"PMID: ?([1-9][0-9]{0,11})\b")
_DOI_MARK = "[doi]"


def recognises(head: str) -> bool:
    return bool(_FIRST_FIELDS.search(head))


def last_boundary(block: str) -> int:
    return block.rfind(f"\n{_START}") + 1


def read(lines: NumberedLines) -> Iterator[Record | Skip]:
    for number, group in _groups(lines):
        try:
            check_size(sum(map(len, group)))
            yield _record(_fields(group))
        except BadRecordError as error:
            yield Skip(str(error), f"line {number}")


def _groups(lines: NumberedLines) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number and lines. A second title is of a record with no PMID."""
    start, group, titled = 0, list[str](), False
    for number, raw in lines:
        line = raw.lstrip("\ufeff")
        field = _FIELD.match(line)
        is_title = field is not None and field[1] == "TI"
        if line.startswith(_START) or (is_title and titled) or (field and not group):
            if group:
                yield start, group
            start, group, titled = number, [line], is_title
        elif group:
            group.append(line)
            titled |= is_title
    if group:
        yield start, group


def _fields(lines: list[str]) -> Fields:
    wrapped: list[tuple[str, list[str]]] = []
    for line in lines:
        if field := _FIELD.match(line):
            wrapped.append((field[1], [field[2]]))
        elif wrapped:
            wrapped[-1][1].append(line)
    fields: Fields = defaultdict(list)
    for tag, parts in wrapped:
        fields[tag].append(" ".join(map(str.strip, parts)).strip())
    return fields


def _record(fields: Fields) -> Record:
    revised = _first(fields["LR"])
    types = [_prose(kind) for kind in fields["PT"]]
    dois = [value for value in fields["AID"] + fields["LID"] if value.endswith(_DOI_MARK)]
    return Record(
        require_pmid(_first(fields["PMID"])),
        revised=find_date(revised[:4], revised[4:6], revised[6:8]),
        title=_first(fields["TI"] + fields["BTI"] + fields["TT"]),
        abstract=text.without_labels(_prose(" ".join(fields["AB"])) or _other_abstract(fields)),
        year=find_year(_first(fields["DP"])),
        journal=_first(fields["JT"] + fields["BTI"]) or None,
        doi=_first(dois).removesuffix(_DOI_MARK).strip() or None,
        publication_types=types,
        retracted=bool(fields["RIN"]) or RETRACTED_TYPE in types,
        retracts=[int(pmid) for link in fields["ROF"] for pmid in _LINKED_PMID.findall(link)],
    )


def _other_abstract(fields: Fields) -> str:
    languages = fields["OABL"] or ["eng"] * len(fields["OAB"])
    pairs = zip(fields["OAB"], languages, strict=False)
    english = _first([abstract for abstract, language in pairs if language == "eng"])
    return english.removeprefix("Publisher: ")


def _first(values: list[str]) -> str:
    return next(filter(None, map(_prose, values)), "")


def _prose(value: str) -> str:
    check_utf8(value)
    return text.from_export(value)

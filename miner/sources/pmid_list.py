"""Files that name papers but hold no text: a list of PMIDs, or a table such as PubMed's CSV."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO

from miner.errors import InputError
from miner.sources.blocks import whole_records
from miner.sources.records import Skip, Skips, find_pmid, nothing_readable

LIST_LENGTH = 100_000
_BLOCK_CHARACTERS = 1 << 20
_ROWS_ABOVE_HEADER = 20

_DELIMITERS = ",\t;|"
# BioGRID's TAB2 has a "Pubmed ID" column, so in a table only PMID itself will do.
_COLUMN_NAMES = frozenset({"pmid", "pmids"})
_LIST_HEADING = re.compile(r"\W*(?:pmids?|pubmed[ _]?ids?|uids?|ids?)\W*", re.IGNORECASE)
_PREFIX = re.compile(
    r"pmids?\s*:?|https?://(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"""[^\s,;|"'\ufeff]+""")
_GROUPED = re.compile(r"[0-9]{1,3}([,.' \xa0\u202f])[0-9]{3}(?:\1[0-9]{3})?")


@dataclass(frozen=True)
class PmidList:
    """Papers to fetch through Entrez, each once and in file order, and what was left out."""

    pmids: list[int]
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    column: int


def recognises(head: str) -> bool:
    lines = head.split("\n")
    if _find_header(lines):
        return True
    # Prose has the odd line that is only a number, and a list has the odd title or note.
    is_pmids = [_pmids_in(line) is not None for line in lines if not _is_filler(line)]
    return any(is_pmids) and 2 * sum(is_pmids) >= len(is_pmids) - 2


def cut(stream: IO[str], origin: str) -> Iterator[PmidList]:
    """Read the file as lists of at most LIST_LENGTH entries."""
    entries = _entries(_lines(stream, origin), origin)
    found = False
    while part := list(itertools.islice(entries, LIST_LENGTH)):
        skips, pmids = Skips(origin), {}
        for entry in part:
            if isinstance(entry, Skip):
                skips.add(entry)
            else:
                pmids[entry] = found = True
        if not found:
            raise nothing_readable(skips.problems, origin)
        yield PmidList(list(pmids), skips.counts, skips.problems)
    if not found:
        raise InputError(origin, "it holds no PMID")


def _lines(stream: IO[str], origin: str) -> Iterator[str]:
    blocks = whole_records(stream.read, _BLOCK_CHARACTERS, lambda b: b.rfind("\n") + 1, origin)
    for block in blocks:
        yield from block.removesuffix("\n").split("\n")


def _entries(lines: Iterator[str], origin: str) -> Iterator[int | Skip]:
    top = list(itertools.islice(lines, _ROWS_ABOVE_HEADER))
    if header := _find_header(top):
        return _table_entries(itertools.chain(top[header.line :], lines), header, origin)
    return _list_entries(itertools.chain(top, lines))


def _find_header(lines: list[str]) -> _Header | None:
    for number, line in enumerate(lines[:_ROWS_ABOVE_HEADER], 1):
        for delimiter in _DELIMITERS:
            names = [name.strip(" \"'#").lower() for name in line.split(delimiter)]
            if len(names) > 1 and (named := _COLUMN_NAMES.intersection(names)):
                return _Header(number, delimiter, names.index(min(named)))
    return None


def _table_entries(lines: Iterable[str], header: _Header, origin: str) -> Iterator[int | Skip]:
    # Strict, because a quote that is left open would swallow the rows after it.
    trimmed = (line.rstrip() for line in lines)
    rows = csv.reader(trimmed, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            cell = "".join(row[header.column : header.column + 1]).strip(" '")
            if grouped := _GROUPED.fullmatch(cell):
                cell = cell.replace(grouped[1], "")
            if pmid := find_pmid(cell):
                yield pmid
            elif "".join(row).strip() and cell.lstrip("\ufeff").lower() not in _COLUMN_NAMES:
                yield Skip("no usable PMID", f"line {header.line + rows.line_num}: {cell!r}")
    except csv.Error as error:
        raise InputError(
            origin, f"bad CSV at line {header.line + rows.line_num}: {error}"
        ) from error


def _list_entries(lines: Iterable[str]) -> Iterator[int | Skip]:
    for number, line in enumerate(lines, 1):
        if _is_filler(line):
            continue
        if _GROUPED.fullmatch(line.strip(' "')):
            yield Skip("one PMID or several? Remove the separators", f"line {number}: {line!r}")
        elif pmids := _pmids_in(line):
            yield from pmids
        else:
            yield Skip("no usable PMID", f"line {number}: {line!r}")


def _is_filler(line: str) -> bool:
    return not _TOKEN.search(line.partition("#")[0]) or bool(_LIST_HEADING.fullmatch(line))


def _pmids_in(line: str) -> list[int] | None:
    """The line's PMIDs, or None if it holds anything else, since then a number may be a year."""
    tokens = _TOKEN.findall(_PREFIX.sub(" ", line.partition("#")[0]))
    pmids = [pmid for token in tokens if (pmid := find_pmid(token.rstrip("/")))]
    return pmids if len(pmids) == len(tokens) else None

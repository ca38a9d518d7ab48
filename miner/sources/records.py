"""One paper as any reader gives it, and the gathering of papers into a batch."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

import pyarrow as pa

from miner import tables
from miner.errors import InputError
from miner.sources.batch import Batch

# Thirty times the largest record of pubmed21n1298.xml.gz.
MAX_RECORD = 16 << 20
MAX_PROBLEMS = 20
_MAX_PROBLEM_LENGTH = 200

RETRACTED_TYPE = "Retracted Publication"

# Spreadsheets and pandas write whole numbers as 123.0.
_PMID = re.compile(r"\s*+(?:PMID[\s:]*+)?0*([1-9][0-9]{0,11})(?:\.0+)?\s*", re.IGNORECASE)
_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")


class Record(NamedTuple):
    """A row of `tables.DOCUMENTS`."""

    pmid: int
    version: int = 1
    revised: date | None = None
    title: str = ""
    abstract: str = ""
    year: int | None = None
    journal: str | None = None
    doi: str | None = None
    publication_types: Sequence[str] = ()
    retracted: bool = False
    retracts: Sequence[int] = ()
    deleted: bool = False
    given_mentions: Sequence[tuple[int, int, int]] | None = None


class Skip(NamedTuple):
    """Something left out: a reason to count it under, and where to find it."""

    reason: str
    place: str


class BadRecordError(ValueError):
    """One record cannot be read. The message is the reason that it is counted under."""


class Skips:
    """Counts everything left out, and names the first few."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.counts: Counter[str] = Counter()
        self.problems: list[str] = []

    def add(self, skip: Skip) -> None:
        self.counts[skip.reason] += 1
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(
                f"{self.origin}: {skip.place[:_MAX_PROBLEM_LENGTH]}: {skip.reason}"
            )


def gather(items: Iterable[Record | Skip], origin: str) -> Batch:
    """Make one batch of what a reader gave."""
    records, skips = [], Skips(origin)
    for item in items:
        if isinstance(item, Skip):
            skips.add(item)
        else:
            records.append(item)
    columns = list(zip(*records, strict=True)) or [()] * len(Record._fields)
    documents = pa.table(dict(zip(Record._fields, columns, strict=True)), schema=tables.DOCUMENTS)
    return Batch(documents, skips.counts, skips.problems)


def require_records(batch: Batch, origin: str) -> None:
    """Refuse a file that opens with nothing but bad records: it is some other kind of file."""
    if batch.problems and not batch.documents.num_rows:
        raise nothing_readable(batch.problems, origin)


def nothing_readable(problems: list[str], origin: str) -> InputError:
    return InputError(origin, f"no record can be read ({problems[0].removeprefix(f'{origin}: ')})")


def check_size(length: int) -> None:
    if length > MAX_RECORD:
        raise BadRecordError(f"larger than {MAX_RECORD >> 20} MB")


def find_pmid(text: str) -> int | None:
    match = _PMID.fullmatch(text)
    return int(match[1]) if match else None


def require_pmid(text: str) -> int:
    if pmid := find_pmid(text):
        return pmid
    raise BadRecordError("no usable PMID")


def find_year(text: str) -> int | None:
    """The first year in a date such as `1998 Dec-1999 Jan` or `Winter 2020`."""
    match = _YEAR.search(text)
    return int(match[0]) if match else None


def find_date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except (ValueError, OverflowError):
        return None

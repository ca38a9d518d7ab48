"""JSON Lines: one object a line, with `pmid`, `title` and `abstract`."""

from collections.abc import Iterator

import orjson

from miner.sources import text
from miner.sources.lines import NumberedLines, check_utf8
from miner.sources.records import BadRecordError, Record, Skip, check_size, find_year, require_pmid


def recognises(head: str) -> bool:
    return any(line.lstrip().startswith("{") for line in head.lstrip().split("\n", 10)[:10])


def last_boundary(block: str) -> int:
    return block.rfind("\n") + 1


def read(lines: NumberedLines) -> Iterator[Record | Skip]:
    for number, line in lines:
        # Files that were joined with `cat` have a byte order mark at each seam.
        if line := line.lstrip("\ufeff").strip():
            try:
                yield _record(_fields(line))
            except BadRecordError as error:
                yield Skip(str(error), f"line {number}")


def _fields(line: str) -> dict[str, object]:
    check_size(len(line))
    try:
        fields = orjson.loads(line)
    except orjson.JSONDecodeError:
        check_utf8(line)
        fields = None
    if not isinstance(fields, dict):
        raise BadRecordError("not a JSON object")
    return {name.strip().lower(): value for name, value in fields.items()}


def _record(fields: dict[str, object]) -> Record:
    pmid = require_pmid(_scalar(fields.get("pmid")))
    if "title" not in fields and "abstract" not in fields:
        raise BadRecordError("no title or abstract field")
    return Record(
        pmid,
        title=_prose(fields.get("title")),
        abstract=text.without_labels(_prose(fields.get("abstract"))),
        year=find_year(_scalar(fields.get("year"))),
        journal=text.from_export(_scalar(fields.get("journal"))) or None,
        doi=_scalar(fields.get("doi")).strip() or None,
    )


def _scalar(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def _prose(value: object) -> str:
    """A string, null, or a list of sections."""
    sections = value if isinstance(value, list) else [value]
    if any(isinstance(section, list | dict | bool) for section in sections):
        raise BadRecordError("title or abstract is not text")
    return text.from_export(" ".join(map(_scalar, sections)))

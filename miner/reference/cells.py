"""Ids and names out of table cells, which may have passed through a spreadsheet."""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

# 9606, or as a spreadsheet may show it: 9606.0, 9,606 or 9.606.
_WHOLE_NUMBER = r"^(?P<found>\d{1,15}|\d{1,3}(?:[,.'’\pZ]\d{3}){1,4})(?:[.,]0{1,2})?$"
_MONTH = "(Jan|Feb|Mar|Mär|Mrz|Apr|May|Mai|Jun|Jul|Aug|Sept?|Oct|Okt|Nov|Dec|Dez)"
# What becomes of SEPT5 or 2310009E13. The real names Oct-4, DEC-205 and 14-3-3 do not match.
_MANGLED = re.compile(
    rf"""
    \d\d?[-./\ ]+(?i:{_MONTH})\.?([-/\ ]+\d{{2,4}})?
    | {_MONTH}[-\ ]\d\d
    | (\d{{4}}[-/]\d\d?[-/]\d\d? | \d\d?[/.]\d\d?[/.]\d{{2,4}})([T\ ][\d:]+)?
    | \d{{5}}(\.0)?
    | \d[.,]\d+E\+\d+
    """,
    re.VERBOSE,
)


def extract(cells: pa.ChunkedArray, pattern: str) -> pa.Array:
    """The group `found` of the first match in each cell, or null."""
    return _for_distinct(cells, lambda distinct: _found(distinct, pattern))


def integers(cells: pa.ChunkedArray) -> pa.Array:
    """The whole number in each cell, or null."""

    def convert(distinct: pa.Array) -> pa.Array:
        digits = pc.replace_substring_regex(_found(distinct, _WHOLE_NUMBER), r"\D", "")
        return digits.cast(pa.int64())

    return _for_distinct(cells, convert)


def names(cell: str) -> list[str]:
    """The names in a `|` list. A cell that a spreadsheet turned into a date holds none."""
    if cell == "-" or _MANGLED.fullmatch(cell):
        return []
    return [name for part in cell.split("|") if (name := " ".join(part.split())) not in ("", "-")]


def _found(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.struct_field(pc.extract_regex(cells, pattern), "found")


def _for_distinct(cells: pa.ChunkedArray, convert: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Convert each distinct value once: ids repeat, and hashing is far cheaper than a pattern."""
    distinct = pc.unique(cells)
    return convert(distinct).take(pc.index_in(cells, distinct))

"""Rows on stdout: a table for people, or CSV or JSON for programs."""

import csv
import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

Format = Literal["table", "csv", "json"]

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_WIDEST_PADDING = 40


def printable(text: str) -> str:
    """On one line, with nothing in it that a terminal would take as a command."""
    return _CONTROLS.sub(" ", text)


def print_rows(rows: "DuckDBPyRelation", form: Format) -> None:
    {"table": _print_table, "csv": _print_csv, "json": _print_json}[form](rows)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Wrapped to fit a terminal; in a pipe, one line for each row."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    if sys.stdout.isatty():
        _draw(lines)
        return
    widths = [min(_WIDEST_PADDING, max(map(len, column))) for column in zip(*lines, strict=True)]
    for line in lines:
        sys.stdout.write("  ".join(map(str.ljust, line, widths)).rstrip() + "\n")


def _draw(lines: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in lines[0]:
        table.add_column(name, overflow="fold")
    for line in lines[1:]:
        table.add_row(*line)
    Console(markup=False, emoji=False, highlight=False).print(table)


def _print_table(rows: "DuckDBPyRelation") -> None:
    print_table(rows.columns, [["NULL" if c is None else c for c in row] for row in _as_text(rows)])


def _print_csv(rows: "DuckDBPyRelation") -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_text = [kind == "VARCHAR" for kind in rows.types]
    lines = _as_text(rows)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(rows.columns)
    writer.writerows(
        [
            f"'{cell}" if text and cell and cell.startswith(_FORMULA_STARTS) else cell
            for cell, text in zip(line, is_text, strict=True)
        ]
        for line in lines
    )


def _print_json(rows: "DuckDBPyRelation") -> None:
    objects = _stream(rows.set_alias("_rows").project("to_json(_rows)"))
    sys.stdout.write("[")
    for index, (text,) in enumerate(objects):
        if "NaN" in text or "Infinity" in text:  # JSON has neither.
            text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
        sys.stdout.write(",\n" * bool(index) + text)
    sys.stdout.write("]\n")


def _as_text(rows: "DuckDBPyRelation") -> Iterator[tuple[str | None, ...]]:
    return _stream(rows.project("COLUMNS(*)::VARCHAR"))


def _stream(rows: "DuckDBPyRelation") -> Iterator[tuple]:
    """The query starts at once, so that one which fails has printed nothing."""
    found = rows.iter_rows()
    return chain(list(islice(found, 1)), found)

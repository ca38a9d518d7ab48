"""Rows on stdout: a table for people, or CSV or JSON for programs."""

import csv
import json
import re
import shutil
import sys
import textwrap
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
    else:
        _align(lines)


def _draw(lines: list[list[str]]) -> None:
    """As it is if it fits; else with its last column under each row; else a row at a time."""
    header, room = lines[0], shutil.get_terminal_size().columns
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    if sum(widths) + 2 * len(widths) <= room:
        _align(lines)
        return
    if sum(widths[:-1]) + 2 * len(widths) <= room:
        for short, line in zip(_aligned([line[:-1] for line in lines]), lines, strict=True):
            wrapped = textwrap.fill(line[-1], room, initial_indent="    ", subsequent_indent="    ")
            sys.stdout.write(f"{short}\n" if line is header else f"{short}\n{wrapped}\n")
        return
    for line in lines[1:]:
        _align([*map(list, zip(header, line, strict=True)), ["", ""]])


def _align(lines: list[list[str]]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in _aligned(lines))


def _aligned(lines: list[list[str]]) -> list[str]:
    widths = [min(_WIDEST_PADDING, max(map(len, column))) for column in zip(*lines, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]


def _print_table(rows: "DuckDBPyRelation") -> None:
    print_table(rows.columns, [["NULL" if c is None else c for c in row] for row in _as_text(rows)])


def _print_csv(rows: "DuckDBPyRelation") -> None:
    is_text = [kind == "VARCHAR" for kind in rows.types]
    lines = _as_text(rows)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(rows.columns)
    writer.writerows(
        [_inert(cell) if text and cell else cell for cell, text in zip(line, is_text, strict=True)]
        for line in lines
    )


def _inert(text: str) -> str:
    """Text that a spreadsheet will neither run as a formula nor split into rows."""
    quoted = f"'{text}" if text.startswith(_FORMULA_STARTS) else text
    return re.sub(r"\r\n?", "\n", quoted)


def _print_json(rows: "DuckDBPyRelation") -> None:
    objects = _stream(rows.project("to_json(struct_pack(*COLUMNS(*)))"))
    sys.stdout.write("[")
    for index, (text,) in enumerate(objects):
        if "NaN" in text or "Infinity" in text:  # JSON has neither.
            text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
        sys.stdout.write(f",\n{text}" if index else text)
    sys.stdout.write("]\n")


def _as_text(rows: "DuckDBPyRelation") -> Iterator[tuple[str | None, ...]]:
    return _stream(rows.project("COLUMNS(*)::VARCHAR"))


def _stream(rows: "DuckDBPyRelation") -> Iterator[tuple]:
    """The query starts at once, so that one which fails has printed nothing."""
    found = rows.iter_rows()
    return chain(list(islice(found, 1)), found)

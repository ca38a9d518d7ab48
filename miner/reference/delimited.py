"""Named columns of a large table, streamed from a zip, gzip or plain file."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from isal import igzip
from isal.igzip_lib import IsalError

from miner.errors import InputError
from miner.reference.cells import integers

MAX_TITLE_LINES = 100
MAX_ROW_CHARACTERS = 4 << 20
MAX_UNPACKED_BYTES = 50 << 30
_MAX_HEADER_CHARACTERS = 16 << 10
_BLOCK_CHARACTERS = 8 << 20
_SEPARATORS = "\t,;"
_DAMAGE = (
    EOFError,
    igzip.BadGzipFile,
    cast(type[Exception], IsalError),  # isal's stub makes this class an instance.
    zipfile.BadZipFile,
    zlib.error,
    RuntimeError,  # A zip with a password, or with an unknown compression method.
    UnicodeDecodeError,  # A damaged name in a zip.
)


@dataclass(frozen=True)
class Layout:
    """A table format: for each column that is read, the titles that it may have."""

    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # For formats that may lack a header: what a row looks like, and the header that it implies.
    bare_row: str | None = None
    implied_header: Sequence[str] = ()

    def locate(self, titles: Sequence[str]) -> dict[str, int]:
        """The position of each column that these titles name."""
        positions = {_plain(title): position for position, title in enumerate(titles)}
        return {
            column: positions[_plain(title)]
            for column, spellings in {**self.required, **self.optional}.items()
            for title in spellings
            if _plain(title) in positions
        }


@dataclass(frozen=True)
class _Header:
    layout: Layout
    separator: str
    width: int
    positions: dict[str, int]
    first_row: str = ""


class DelimitedFile:
    """A file of tables in one of `layouts`. `kind` names the format in messages."""

    def __init__(self, path: Path, kind: str, layouts: Sequence[Layout]) -> None:
        self.path = path
        self.kind = kind
        self.skipped: Counter[str] = Counter()
        self.members: list[str] = []
        self._layouts = layouts
        self._missing: list[str] = []
        self._unpacked = 0

    def blocks(self) -> Iterator[tuple[Layout, pa.Table]]:
        """Yield the rows a block at a time, every cell as text. An absent column is empty."""
        try:
            for name, stream in _members(self.path):
                with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace") as text:
                    yield from self._read_member(name, text)
        except _DAMAGE as error:
            raise InputError(self.path, f"the archive is cut off or damaged ({error})") from error
        except OSError as error:
            raise InputError(self.path, error.strerror or error) from error
        except (pa.ArrowInvalid, csv.Error) as error:
            raise InputError(self.path, f"not a readable table ({error})") from error
        if not self.members:
            raise InputError(self.path, f"not a {self.kind} file: {self._header_fault()}")

    def skip(self, reason: str, rows: int = 1) -> None:
        """Count rows that are left out."""
        if rows:
            self.skipped[f"{self.kind}: {reason}"] += rows

    def keep(self, rows: pa.Table, wanted: pa.ChunkedArray, reason: str) -> pa.Table:
        """The wanted rows. The others are counted under `reason`."""
        kept = rows.filter(wanted)
        self.skip(reason, len(rows) - len(kept))
        return kept

    def ids(self, cells: pa.ChunkedArray) -> pa.Array:
        """The id in each cell, or null. Refuses ids that a spreadsheet may have rounded."""
        ids = integers(cells)
        unread = cells.filter(ids.is_null())
        if rounded := unread.filter(pc.match_substring_regex(unread, r"^[\d.,]+[eE]\+?\d+$")):
            advice = "save the column as plain numbers, or use the original file"
            raise InputError(self.path, f"the id {rounded[0]} may have lost digits: {advice}")
        return ids

    def _read_member(self, name: str, text: IO[str]) -> Iterator[tuple[Layout, pa.Table]]:
        header = self._find_header(text)
        if header is None:
            self.skip("archive member that is no such table")
            return
        self.members.append(name)
        start = header.first_row
        while block := start + self._read_block(text, header.separator):
            start = ""
            self._refuse_cut_row(block, header)
            yield header.layout, self._parse(block, header)

    def _find_header(self, text: IO[str]) -> _Header | None:
        for _ in range(MAX_TITLE_LINES + 1):
            line = text.readline(_MAX_HEADER_CHARACTERS)
            for layout in self._layouts:
                if header := self._as_header(line, layout):
                    return header
        return None

    def _as_header(self, line: str, layout: Layout) -> _Header | None:
        if layout.bare_row and re.match(layout.bare_row, line):
            positions = layout.locate(layout.implied_header)
            return _Header(layout, "\t", line.count("\t") + 1, positions, first_row=line)
        for separator in _SEPARATORS:
            titles = _cells(line, separator)
            positions = layout.locate(titles)
            missing = [names[0] for key, names in layout.required.items() if key not in positions]
            if not missing:
                return _Header(layout, separator, len(titles), positions)
            if len(missing) <= len(layout.required) / 2:
                self._missing = missing
        return None

    def _header_fault(self) -> str:
        if self._missing:
            return f"the header lacks {', '.join(map(repr, self._missing))}"
        title = next(iter(self._layouts[0].required.values()))[0]
        return f"no header with {title!r} (expected UTF-8 text split by tabs, commas or semicolons)"

    def _read_block(self, text: IO[str], separator: str) -> str:
        """Whole rows: up to the end of a line that is not inside a quoted cell."""
        pieces = [text.read(_BLOCK_CHARACTERS)]
        quoted = separator != "\t"
        quotes = pieces[0].count('"') if quoted else 0
        room = MAX_ROW_CHARACTERS
        while line := text.readline(room):
            pieces.append(line)
            quotes += line.count('"') if quoted else 0
            room -= len(line)
            if not room:
                raise InputError(self.path, f"a row has over {MAX_ROW_CHARACTERS:,} characters")
            if quotes % 2 == 0:
                break
        if quotes % 2:
            raise InputError(self.path, "a quoted cell never ends: the file is cut off or damaged")
        self._unpacked += sum(map(len, pieces))
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise InputError(self.path, f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB")
        return "".join(pieces)

    def _refuse_cut_row(self, block: str, header: _Header) -> None:
        unfinished = block[block.rfind("\n") + 1 :]
        if 1 < len(_cells(unfinished, header.separator)) < header.width:
            raise InputError(self.path, "the file is cut off in its last row")

    def _parse(self, block: str, header: _Header) -> pa.Table:
        ragged: list[list[str]] = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            ragged.append(_cells(row.text, header.separator))
            return "skip"

        names = {position: column for column, position in header.positions.items()}
        columns = [*header.layout.required, *header.layout.optional]
        content = block.encode()
        rows = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                column_names=[names.get(i, str(i)) for i in range(header.width)],
                use_threads=False,
                block_size=len(content) + 1,
            ),
            # BioGRID and NCBI quote nothing, so a quote between tabs must not swallow later rows.
            pyarrow.csv.ParseOptions(
                delimiter=header.separator,
                quote_char=header.separator != "\t" and '"',
                newlines_in_values=header.separator != "\t",
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=columns,
                include_missing_columns=True,
                column_types=dict.fromkeys(columns, pa.string()),
                check_utf8=False,
            ),
        )
        return _trimmed(pa.concat_tables([rows, self._salvage(ragged, header, rows.schema)]))

    def _salvage(self, ragged: list[list[str]], header: _Header, schema: pa.Schema) -> pa.Table:
        """Rows that differ from the header only by unused cells or separators at their end."""
        needed = max(header.positions.values()) + 1
        rows = []
        for cells in ragged:
            if len(cells) >= needed and not "".join(cells[header.width :]).strip():
                rows.append({column: cells[i] for column, i in header.positions.items()})
            elif "".join(cells).strip():
                self.skip("wrong number of columns")
        return pa.Table.from_pylist(rows, schema)


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with path.open("rb") as file:
        magic = file.peek()[:2]
        if magic == b"PK":
            with zipfile.ZipFile(file) as archive:
                for member in archive.infolist():
                    if not member.is_dir():
                        yield Path(member.filename).name, archive.open(member)
        else:
            yield path.name, igzip.open(file) if magic == b"\x1f\x8b" else file


def _plain(title: str) -> str:
    return re.sub(r'[\s"#()._-]', "", title.lower())


def _cells(line: str, separator: str) -> list[str]:
    if separator == "\t":
        return line.split("\t")
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _trimmed(rows: pa.Table) -> pa.Table:
    """Cells without the spaces and quotes that spreadsheets put round them, and no empty rows."""
    cells = [pc.ascii_trim(column.fill_null(""), ' "') for column in rows.columns]
    filled = pc.greater(pc.max_element_wise(*map(pc.binary_length, cells)), 0)
    return pa.table(cells, names=rows.column_names).filter(filled)

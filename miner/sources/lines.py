"""What the line-based kinds of file share: cutting into chunks, and a bad record's fate."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from miner.sources.batch import Batch
from miner.sources.blocks import whole_records
from miner.sources.records import BadRecordError, Record, Skip, gather, require_records

# About 2,500 abstracts as JSON Lines.
CHUNK_CHARACTERS = 4 << 20

NumberedLines = Iterable[tuple[int, str]]
Reader = Callable[[NumberedLines], Iterator[Record | Skip]]


@dataclass(frozen=True)
class TextChunk:
    """Consecutive records of one file."""

    reader: Reader
    text: str
    first_line: int
    origin: str

    def read(self) -> Batch:
        # Not splitlines(), which also splits at separators that an abstract may hold.
        lines = enumerate(self.text.split("\n"), self.first_line)
        batch = gather(self.reader(lines), self.origin)
        if self.first_line == 1:
            require_records(batch, self.origin)
        return batch


def cut(
    stream: IO[str], reader: Reader, last_boundary: Callable[[str], int], origin: str
) -> Iterator[TextChunk]:
    line = 1
    for block in whole_records(stream.read, CHUNK_CHARACTERS, last_boundary, origin):
        yield TextChunk(reader, block, line, origin)
        line += block.count("\n")


def check_utf8(text: str) -> None:
    """Refuse text in which the decoder has marked bytes that are not UTF-8."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadRecordError("not UTF-8") from None

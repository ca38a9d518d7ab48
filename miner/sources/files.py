"""Users' files and folders: which files there are, and what kind each one is."""

import gzip
import io
import logging
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from isal import igzip, isal_zlib

from miner.errors import InputError
from miner.sources import jsonl, lines, medline, pmid_list, pubmed_xml, pubtator
from miner.sources.batch import Chunk
from miner.sources.pmid_list import PmidList

log = logging.getLogger(__name__)

_GZIP_MAGIC = b"\x1f\x8b"
_HEAD_BYTES = 1 << 16
_SIDE_FILE = re.compile(
    r"(?:readme|licen[cs]e|md5sums?|sha\d+sums?)(?:[._-].*)?|thumbs\.db|desktop\.ini|~\$.*|.*~"
    r"|.*\.(?:md5|sha\d+|dtd|xsd|md|html?|pdf|log|part|crdownload)",
    re.IGNORECASE,
)
_KINDS = "PubMed XML, MEDLINE text, JSON Lines, PubTator, a PMID list or PubMed's CSV"


def expand(path: Path) -> list[Path]:
    """A file itself, or the input files anywhere under a folder, in order of their paths."""
    try:
        if not path.is_dir():
            path.stat()
            return [path]
        found = sorted(_files_under(path, set()))
    except OSError as error:
        raise InputError(error.filename or path, error.strerror) from error
    inputs = [file for file in found if not (_is_hidden(file) or _SIDE_FILE.fullmatch(file.name))]
    if not inputs:
        raise InputError(path, "the folder holds no input files")
    if left_out := len(found) - len(inputs):
        log.info("%s: left out %d hidden or side files (checksums, README)", path, left_out)
    return inputs


def cut(path: Path) -> Generator[Chunk | PmidList, None, None]:
    """Stream a file as chunks of whole records. Its content decides its kind, not its name."""
    if path.exists() and not path.is_file():
        raise InputError(path, "not a regular file; save a pipe's output to a file first")
    try:
        with _open(path) as stream:
            yield from _cut_stream(stream, str(path))
    except EOFError as error:
        raise InputError(path, "cut off: the gzip data ends early") from error
    except (gzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise InputError(path, f"damaged gzip data ({error})") from error
    except OSError as error:
        raise InputError(path, error.strerror or error) from error


def _files_under(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Follow links, but enter no folder twice. A hidden folder is given as it is, not entered."""
    visited.add(folder.resolve())
    for entry in sorted(folder.iterdir()):
        if _is_hidden(entry) or not entry.is_dir():
            yield entry
        elif entry.resolve() not in visited:
            yield from _files_under(entry, visited)


def _is_hidden(entry: Path) -> bool:
    return entry.name.startswith((".", "__MACOSX"))


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as raw:
        if raw.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
            with igzip.open(raw) as unzipped:
                yield cast(IO[bytes], unzipped)
        else:
            yield raw


def _cut_stream(stream: IO[bytes], origin: str) -> Iterator[Chunk | PmidList]:
    head = _decoded(io.BytesIO(stream.read(_HEAD_BYTES))).read()
    stream.seek(0)
    if not head.strip():
        raise InputError(origin, "the file is empty")
    if head.lstrip().startswith("<"):
        return pubmed_xml.cut(stream, origin)
    if re.match(r"\s*\[\s*\{", head):
        raise InputError(origin, "a JSON array, not JSON Lines; convert it with jq -c '.[]'")
    for kind in (medline, jsonl, pubtator):
        if kind.recognises(head):
            return lines.cut(_decoded(stream), kind.read, kind.last_boundary, origin)
    if pmid_list.recognises(head):
        return pmid_list.cut(_decoded(stream), origin)
    raise InputError(origin, f"not {_KINDS}, in UTF-8")


def _decoded(stream: IO[bytes]) -> IO[str]:
    # Bytes that are not UTF-8 stay marked, so that only the record that holds them is refused.
    return io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")

"""Users' files and folders: which files there are, and what kind each one is."""

import codecs
import io
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NoReturn, cast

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
        found = sorted(_visible_files(path))
    except OSError as error:
        raise InputError(error.filename or path, error.strerror) from error
    inputs = [file for file in found if not _is_side_file(file)]
    if not inputs:
        raise InputError(path, "the folder holds no input files")
    if left_out := len(found) - len(inputs):
        log.info("%s: left out %d hidden or side files (checksums, README)", path, left_out)
    return inputs


def cut(path: Path) -> Iterator[Chunk | PmidList]:
    """Stream a file as chunks of whole records. Its content decides its kind, not its name."""
    try:
        with _open(path) as stream:
            yield from _cut_stream(stream, str(path))
    except EOFError as error:
        raise InputError(path, "cut off: the gzip data ends early") from error
    except (igzip.BadGzipFile, isal_zlib.error) as error:
        raise InputError(path, f"damaged gzip data ({error})") from error
    except OSError as error:
        raise InputError(path, error.strerror or error) from error


def _visible_files(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> NoReturn:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        yield from (Path(parent, name) for name in names)


def _is_side_file(file: Path) -> bool:
    return file.name.startswith(".") or bool(_SIDE_FILE.fullmatch(file.name))


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as raw:
        if raw.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC):
            with igzip.open(raw) as unzipped:
                yield cast(IO[bytes], unzipped)
        else:
            yield raw


def _cut_stream(stream: IO[bytes], origin: str) -> Iterator[Chunk | PmidList]:
    head = codecs.decode(stream.read(_HEAD_BYTES), "utf-8-sig", "replace")
    stream.seek(0)
    if not head.strip():
        raise InputError(origin, "the file is empty")
    if head.lstrip().startswith("<"):
        return pubmed_xml.cut(stream, origin)
    # Bytes that are not UTF-8 stay marked, so that only the record that holds them is refused.
    decoded = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
    for kind in (medline, pubtator, jsonl):
        if kind.recognises(head):
            return lines.cut(decoded, kind.read, kind.last_boundary, origin)
    if pmid_list.recognises(head):
        return pmid_list.cut(decoded, origin)
    raise InputError(origin, f"not {_KINDS}")

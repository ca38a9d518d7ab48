"""The folder for what can be fetched or computed again, and the digests that key it."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from miner.atomic import atomic_path

UNUSED_DAYS = 90
# A smaller file is hashed in milliseconds, and could be rewritten within one tick of its clock.
_REMEMBER_FROM_BYTES = 8 << 20


def cache_dir() -> Path:
    """$MINER_CACHE, or the platform's place for caches. It may not exist yet."""
    folder = os.environ.get("MINER_CACHE") or platformdirs.user_cache_dir("ppi-miner")
    return Path(folder).expanduser().absolute()


def text_digest(text: str) -> str:
    """A short digest that can name a cache entry."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:32]


def file_digest(path: Path) -> str:
    """The SHA-256 of a file, in hex. A large file is read again only once it has changed."""
    stat = path.stat()
    if stat.st_size < _REMEMBER_FROM_BYTES:
        return _sha256(path)
    stamp = f"{path.resolve()} {stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    note = cache_dir() / "digests" / text_digest(stamp)
    with suppress(FileNotFoundError):
        os.utime(note)
        return note.read_text()
    digest = _sha256(path)
    with atomic_path(note) as draft:
        draft.write_text(digest)
    return digest


def remove_unused(*shelves: str) -> None:
    """Delete old digests, and the entries of these subfolders that were not touched for long."""
    oldest = time.time() - UNUSED_DAYS * 86_400
    for shelf in ("digests", *shelves):
        for entry in cache_dir().glob(f"{shelf}/*"):
            with suppress(FileNotFoundError):
                if entry.stat().st_mtime >= oldest:
                    continue
                if entry.is_dir():
                    shutil.rmtree(entry)
                else:
                    entry.unlink()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

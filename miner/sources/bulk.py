"""NLM's bulk site: the yearly baseline, the daily updates and the list of deleted PMIDs."""

import gzip
import hashlib
import re
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from miner.download import BadReplyError, fetch_file, fetch_page
from miner.errors import UsageError

DEFAULT_URL = "https://ftp.ncbi.nlm.nih.gov/pubmed/"
# Room for about seven million PMIDs.
MAX_DELETED_BYTES = 64 << 20

Kind = Literal["baseline", "updates"]

_FOLDERS = {"baseline": "baseline", "updates": "updatefiles"}
_FILES_A_YEAR = 100_000
_NLM_NAME = re.compile(r"(?:pubmed|medline)([0-9]{2})n([0-9]{4,5})\.xml(?:\.gz)?", re.IGNORECASE)
_LINK = re.compile(r"""href\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
# The titles that Apache, nginx and Python's http.server give a folder.
_LISTING_TITLE = re.compile(r"Index of |Directory listing for ")


def nlm_rank(name: str) -> int | None:
    """Where a file stands in NLM's order: 202601335 for pubmed26n1335.xml.gz. None for others."""
    match = _NLM_NAME.fullmatch(name)
    return (2000 + int(match[1])) * _FILES_A_YEAR + int(match[2]) if match else None


def year_of(rank: int) -> int:
    return rank // _FILES_A_YEAR


@dataclass(frozen=True)
class Bulk:
    """NLM's site or a mirror of it. What cannot be had, even after retries, is a ServiceError."""

    base_url: str = DEFAULT_URL

    def names(self, kind: Kind) -> list[str]:
        """The files on offer, in NLM's order.

        Of two baselines only the newer is listed, since it replaces the older. Last year's
        updates stay in: whoever follows the updates alone gets their records nowhere else.
        """
        ranks = fetch_page(self._url(_FOLDERS[kind], ""), _listed_ranks)
        names = sorted(ranks, key=ranks.__getitem__)
        if kind == "baseline" and names:
            year = year_of(ranks[names[-1]])
            return [name for name in names if year_of(ranks[name]) == year]
        return names

    def download(self, kind: Kind, name: str, folder: Path) -> Path:
        """Put a file into `folder`, once it matches the checksum that NLM publishes beside it."""
        if nlm_rank(name) is None:
            raise UsageError(f"{name!r} is not the name of one of NLM's bulk files")
        url = self._url(_FOLDERS[kind], name)

        def check(draft: Path) -> None:
            with draft.open("rb") as file:
                found = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
            # Fetched anew on every try, as it may have been the checksum that arrived wrong.
            if found.hexdigest() != fetch_page(f"{url}.md5", _published_md5):
                raise BadReplyError("it does not match its MD5 checksum")

        fetch_file(url, folder / name, check)
        return folder / name

    def deleted(self, validator: str | None) -> tuple[np.ndarray, str | None] | None:
        """All deleted PMIDs, sorted, and the next validator; None if unchanged since this one."""
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder) / "deleted.pmids.gz"
            fetched = fetch_file(self._url(copy.name), copy, _read_pmids, validator, quick=True)
            return (_read_pmids(copy), fetched.validator) if fetched.changed else None

    def _url(self, *parts: str) -> str:
        return "/".join((self.base_url.rstrip("/"), *parts))


def _listed_ranks(page: str) -> dict[str, int]:
    """Only the last part of a link is kept, so a listing cannot lead out of its folder."""
    names = (link.rpartition("/")[2] for link in _LINK.findall(page))
    ranks = {name: rank for name in names if name.endswith(".gz") and (rank := nlm_rank(name))}
    # The updates folder can be empty just after a new baseline, but then it still is a listing.
    if not ranks and not _LISTING_TITLE.search(page):
        raise BadReplyError("the reply is no directory listing")
    return ranks


def _published_md5(text: str) -> str:
    """NLM writes `MD5(NAME)= DIGEST`; a mirror may use md5sum's `DIGEST  NAME`."""
    match = re.match(r"\s*(?:MD5 ?\([^)]*\) ?= *)?([0-9a-fA-F]{32})(?!\S)", text)
    if not match:
        raise BadReplyError("the reply is no MD5 checksum")
    return match[1].lower()


def _read_pmids(path: Path) -> np.ndarray:
    if not path.stat().st_size:
        raise BadReplyError("the reply is empty")
    try:
        with gzip.open(path) as file:
            text = file.read(MAX_DELETED_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise BadReplyError(f"the reply is no whole gzip file ({error})") from error
    if len(text) > MAX_DELETED_BYTES:
        raise BadReplyError(f"it unpacks to over {MAX_DELETED_BYTES >> 20} MB", final=True)
    if re.search(rb"[^0-9\s]|[0-9]{19}", text):
        raise BadReplyError("the reply is no list of PMIDs")
    return np.unique(np.array(text.split(), dtype=np.int64))

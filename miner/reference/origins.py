"""Where the three reference files come from, and the cached copies of those that are URLs."""

import json
import logging
import os
import re
import time
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from miner.atomic import DRAFT_SUFFIX, atomic_path
from miner.cache import cache_dir, text_digest
from miner.errors import InputError, ServiceError, UsageError
from miner.reference.organisms import Organism

log = logging.getLogger(__name__)

Role = Literal["biogrid", "genes", "orthologs"]

DOWNLOADS = "downloads"
CHECK_EVERY_SECONDS = 7 * 86_400
_BIOGRID = "https://downloads.thebiogrid.org/Download/BioGRID/Latest-Release"
_NCBI_GENE = "https://ftp.ncbi.nlm.nih.gov/gene/DATA"


class Origins(NamedTuple):
    """An absolute path or a URL for each file that is used."""

    biogrid: str
    genes: str | None
    orthologs: str | None


def resolve_origins(
    organism: Organism, biogrid: str | None, genes: str | None, orthologs: str | None
) -> Origins:
    """Fill in the defaults. Whoever brings a local BioGRID file gets no download unasked."""
    biogrid = biogrid or os.environ.get("MINER_BIOGRID_URL")
    biogrid = biogrid or f"{_BIOGRID}/BIOGRID-ALL-LATEST.tab3.zip"
    if orthologs and not organism.relatives:
        log.warning("--orthologs is not used: it applies to human, mouse and rat only")
    if is_url(biogrid):
        genes = genes or os.environ.get("MINER_GENES_URL") or _gene_info_url(organism)
        orthologs = orthologs or os.environ.get("MINER_ORTHOLOGS_URL")
        orthologs = orthologs or f"{_NCBI_GENE}/gene_orthologs.gz"
    return Origins(
        _absolute(biogrid),
        _absolute(genes) if genes else None,
        _absolute(orthologs) if orthologs and organism.relatives else None,
    )


def local_copy(origin: str, role: Role, stale: list[str]) -> Path:
    """The file itself, or its cached download. Falling back on an old copy is noted in `stale`."""
    if not is_url(origin):
        return _existing(Path(origin))
    folder = cache_dir() / DOWNLOADS / text_digest(f"{role} {origin}")
    copy, receipt = folder / _file_name(origin), folder / ".receipt.json"
    last = json.loads(receipt.read_text()) if copy.exists() and receipt.exists() else {}
    if not 0 <= time.time() - last.get("checked", 0) < CHECK_EVERY_SECONDS:
        try:
            validator = _download(origin, role, copy, last.get("validator"))
        except ServiceError as error:
            if not copy.exists():
                raise ServiceError(f"{error}; try later, or give a file with --{role}") from error
            day = time.strftime("%Y-%m-%d", time.localtime(copy.stat().st_mtime))
            stale.append(f"{error}; using the copy of {day}")
        else:
            with atomic_path(receipt) as draft:
                draft.write_text(json.dumps({"checked": time.time(), "validator": validator}))
    os.utime(folder)
    return copy


def _download(url: str, role: Role, copy: Path, validator: str | None) -> str | None:
    # Imported here, so that a run with nothing to download pays for neither HTTP nor Arrow.
    from miner.download import fetch_file

    for abandoned in copy.parent.glob(f".*{DRAFT_SUFFIX}"):
        abandoned.unlink()
    log.info("Checking for a newer %s" if validator else "Downloading %s", url)
    return fetch_file(url, copy, lambda draft: _read_through(draft, role), validator).validator


def _read_through(path: Path, role: Role) -> None:
    """Raise InputError unless the file is whole, of the right kind and has rows."""
    from miner.reference.biogrid import biogrid_file
    from miner.reference.genes import gene_info_file
    from miner.reference.orthologs import orthologs_file

    opener = {"biogrid": biogrid_file, "genes": gene_info_file, "orthologs": orthologs_file}[role]
    if not sum(len(rows) for _, rows in opener(path).blocks()):
        raise InputError(path, "the table has no rows")


def _gene_info_url(organism: Organism) -> str:
    if not (organism.gene_info_group and organism.species):
        raise UsageError(
            f"there is no default gene_info for {organism.name}: give one with --genes"
        )
    species = organism.species.replace(" ", "_")
    return f"{_NCBI_GENE}/GENE_INFO/{organism.gene_info_group}/{species}.gene_info.gz"


def is_url(origin: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+]+://", origin) is not None


def _absolute(origin: str) -> str:
    return origin if is_url(origin) else str(Path(origin).expanduser().absolute())


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(path, "not a regular file" if path.exists() else "no such file")
    if not os.access(path, os.R_OK):
        raise InputError(path, "permission denied")
    return path


def _file_name(url: str) -> str:
    """The URL's last part, which can tell the release, made safe as the name of a file."""
    name = unquote(re.split("[?#]", url)[0]).rsplit("/", 1)[-1]
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name)[-100:].lstrip(".") or "download"

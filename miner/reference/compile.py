"""The reference data of a run: fetched if need be, compiled once, and then found in the cache."""

import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from miner.atomic import atomic_path
from miner.cache import cache_dir, file_digest, remove_unused, text_digest
from miner.errors import InputError
from miner.reference.organisms import Organism
from miner.reference.origins import DOWNLOADS, local_copy, resolve_origins

log = logging.getLogger(__name__)

# Raise this with any change to what the same files compile to.
COMPILER_VERSION = 2
_COMPILED = "reference"
_GENES, _KNOWN_PAIRS, _MANIFEST = "genes.parquet", "known_pairs.parquet", "manifest.json"


@dataclass(frozen=True)
class Reference:
    """Compiled reference data. The two files lie in the cache: copy what must outlast it."""

    genes: Path
    known_pairs: Path
    biogrid_release: str
    genes_release: str | None
    genes_digest: str | None
    known_digest: str
    skipped: dict[str, int]
    stale: list[str]
    biogrid_origin: str
    genes_origin: str | None
    orthologs_origin: str | None


def load_reference(
    organism: Organism,
    biogrid: str | None,
    genes: str | None,
    orthologs: str | None,
    *,
    allow_subset: bool = False,
) -> Reference:
    """The organism's genes and known pairs, from paths, URLs or the default downloads."""
    origins = resolve_origins(organism, biogrid, genes, orthologs)
    stale: list[str] = []
    cache_dir().mkdir(parents=True, exist_ok=True)
    # One lock for all steps: no other run may replace a download between its digest and its use.
    with FileLock(cache_dir() / "reference.lock"):
        folder, manifest = _compiled(
            organism,
            local_copy(origins.biogrid, "biogrid", stale),
            local_copy(origins.genes, "genes", stale) if origins.genes else None,
            local_copy(origins.orthologs, "orthologs", stale) if origins.orthologs else None,
        )
    if subset := manifest.pop("subset"):
        danger = f"only a part of BioGRID ({subset}), so known pairs would look new"
        if not allow_subset:
            advice = "use the ALL or ORGANISM download, or pass --allow-biogrid-subset"
            raise InputError(origins.biogrid, f"{danger}; {advice}")
        log.warning("%s: %s", origins.biogrid, danger)
    return Reference(
        genes=folder / _GENES,
        known_pairs=folder / _KNOWN_PAIRS,
        stale=stale,
        biogrid_origin=origins.biogrid,
        genes_origin=origins.genes,
        orthologs_origin=origins.orthologs,
        **manifest,
    )


def _compiled(
    organism: Organism, biogrid: Path, genes: Path | None, orthologs: Path | None
) -> tuple[Path, dict[str, Any]]:
    # Names are part of the key, as they tell the release and mark a subset.
    inputs = [path and (path.name, file_digest(path)) for path in (biogrid, genes, orthologs)]
    key = text_digest(json.dumps([COMPILER_VERSION, organism.taxa, inputs]))
    folder = cache_dir() / _COMPILED / key
    if not all((folder / name).exists() for name in (_GENES, _KNOWN_PAIRS, _MANIFEST)):
        _compile(folder, organism, biogrid, genes, orthologs)
        remove_unused(_COMPILED, DOWNLOADS)
    os.utime(folder)
    return folder, json.loads((folder / _MANIFEST).read_text())


def _compile(
    folder: Path, organism: Organism, biogrid: Path, genes: Path | None, orthologs: Path | None
) -> None:
    # Imported here, so that finding a compilation needs neither Arrow nor DuckDB.
    from miner.reference.build import build

    log.info("Compiling %s; later runs reuse the result", biogrid.name)
    built = build(organism, biogrid, genes, orthologs)
    built.write(folder / _GENES, folder / _KNOWN_PAIRS)
    manifest = {
        "biogrid_release": built.biogrid_release,
        "genes_release": built.genes_release,
        "genes_digest": genes and file_digest(genes),
        "known_digest": file_digest(folder / _KNOWN_PAIRS),
        "skipped": built.skipped,
        "subset": built.subset,
    }
    with atomic_path(folder / _MANIFEST) as draft:
        draft.write_text(json.dumps(manifest))

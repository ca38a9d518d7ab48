"""The reference data of a job. What the store already holds stands in for files that are gone."""

import logging
from pathlib import Path

from miner.cache import file_digest
from miner.engine.job import Job
from miner.errors import InputError
from miner.reference.compile import Reference, load_reference
from miner.reference.organisms import Organism
from miner.reference.origins import is_url
from miner.store.writer import Writer

log = logging.getLogger(__name__)

_ROLES = ("biogrid", "genes", "orthologs")


def find_reference(job: Job, organism: Organism, writer: Writer) -> Reference:
    origins = {role: getattr(job, role) for role in _ROLES}
    gone = [
        role
        for role, origin in origins.items()
        if role in job.kept and not is_url(origin) and not Path(origin).exists()
    ]
    if "genes" in gone:
        origins["genes"] = None  # The store keeps its dictionary.
    if needed := [role for role in gone if role != "genes"]:
        is_new = any(origins[role] and role not in job.kept for role in _ROLES)
        if is_new or job.command != "refresh":
            cause = f"the store was made with this --{needed[0]}, and it is gone; give it again"
            raise InputError(origins[needed[0]], cause)
        log.info("%s is gone, so the store keeps its known pairs", origins[needed[0]])
        return _stored(job, writer)
    return load_reference(organism, *origins.values(), allow_subset=job.allow_biogrid_subset)


def _stored(job: Job, writer: Writer) -> Reference:
    manifest, known_pairs = writer.manifest, writer.root / writer.manifest.tables["known_pairs"]
    return Reference(
        genes=writer.root / manifest.recipe.genes,
        known_pairs=known_pairs,
        biogrid_release=str(manifest.biogrid_release),
        genes_release=manifest.recipe.genes_release,
        genes_digest=manifest.recipe.genes_digest,
        known_digest=file_digest(known_pairs),
        skipped={},
        stale=[],
        biogrid_origin=str(job.biogrid),
        genes_origin=job.genes,
        orthologs_origin=job.orthologs,
    )

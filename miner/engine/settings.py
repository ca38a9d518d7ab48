"""A job, from the options that were given and the settings that its store remembers."""

from pathlib import Path
from typing import Any

from miner.engine.job import Command, Job
from miner.errors import InputError
from miner.reference.origins import is_url
from miner.store.manifest import MANIFEST_FILE, load_manifest

_FILES = ("names", "words", "model")
# Forgetting one of these would make a plain nightly run undo a user's work, or show known pairs as
# new. The gate and the reranker of a run are always the defaults unless it says otherwise.
_KEPT_BY_RUN = (*_FILES, "encoder", "organism", "prior", "orthologs")
_KEPT_BY_REFRESH = (*_KEPT_BY_RUN, "gate", "rerank", "biogrid", "genes", "allow_biogrid_subset")
_NEVER_FORGOTTEN = ("organism", "orthologs", "biogrid", "genes", "allow_biogrid_subset")


def make_job(command: Command, given: dict[str, Any], forget: bool = False) -> Job:
    """With `forget`, settings that are not given take their defaults; reference data stays."""
    store, is_refresh = given["store"], command == "refresh"
    stored = load_manifest(store).settings if is_refresh or (store / MANIFEST_FILE).exists() else {}
    if is_refresh and not stored:
        raise InputError(store, "the store is empty, so there is nothing to refresh")
    kept = {
        name: stored[name]
        for name in (_KEPT_BY_REFRESH if is_refresh else _KEPT_BY_RUN)
        if stored.get(name) is not None
        and name not in given
        and (name in _NEVER_FORGOTTEN or not forget)
    }
    if "model" in given:
        kept.pop("encoder", None)
    if "biogrid" in given:
        kept.pop("allow_biogrid_subset", None)
    for name in kept.keys() & _FILES:
        kept[name] = Path(kept[name])
        if not kept[name].exists():
            cause = f"the store was made with this --{name}, and it is gone"
            raise InputError(kept[name], f"{cause}; give it again, or drop it with --defaults")

    # New genes outdate every mention, and NCBI's file changes daily, so they must be asked for.
    is_plain = given.keys() <= {"store", "workers", "ray_address", "device"}
    asks_for_genes = "genes" in given and (is_refresh or not is_url(given["genes"]))
    return Job(
        command=command,
        renews_genes=asks_for_genes or (is_refresh and is_plain),
        kept=tuple(kept),
        **kept | given,
    )

"""Removes the files that no commit needs any more."""

import os
import shutil
import time
from pathlib import Path

from miner.atomic import DRAFT_SUFFIX
from miner.store.manifest import (
    MINED_LAYERS,
    NO_SHARD,
    TABLES_FOLDER,
    Manifest,
    layer_folder,
    shard_file,
)

DOWNLOADS_FOLDER = "downloads"
FOLDERS = (TABLES_FOLDER, DOWNLOADS_FOLDER, "documents", *MINED_LAYERS)
# For this long a reader's old commit stays readable, and an unfinished run's files wait for it.
GRACE_SECONDS = 2 * 86_400


def remove_drafts(root: Path) -> None:
    """Clear what a killed run was in the middle of writing."""
    shutil.rmtree(root / DOWNLOADS_FOLDER, ignore_errors=True)
    for pattern in ("", *(f"{folder}/**/" for folder in FOLDERS)):
        for draft in root.glob(f"{pattern}.*{DRAFT_SUFFIX}*"):
            draft.unlink(missing_ok=True)


def retire(root: Path, outgoing: Manifest) -> None:
    """Start the grace period of all that a commit about to be replaced may be the last to use."""
    for name in _entries(outgoing):
        os.utime(root / name)


def sweep(root: Path, manifest: Manifest) -> None:
    used = {root / name for name in _entries(manifest)}
    entries = (entry for name in (TABLES_FOLDER, *MINED_LAYERS) for entry in root.glob(f"{name}/*"))
    unused = [entry for entry in entries if entry not in used]
    files = {shard_file(NO_SHARD), *(shard_file(shard.id) for shard in manifest.shards)}
    for layer in ("documents", *MINED_LAYERS):
        folder = root / layer_folder(layer, manifest.recipe)
        unused += [file for file in folder.iterdir() if file.name not in files]
    for entry in unused:
        if time.time() - entry.stat().st_mtime > GRACE_SECONDS:
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _entries(manifest: Manifest) -> list[str]:
    recipe = manifest.recipe
    folders = (layer_folder(layer, recipe) for layer in MINED_LAYERS)
    return [recipe.genes, recipe.dictionary, *manifest.tables.values(), *folders]

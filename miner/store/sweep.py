"""Removes the files that no commit needs any more."""

import os
import re
import shutil
import time
from contextlib import suppress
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

DOWNLOADS_FOLDER = ".downloads"
FOLDERS = (TABLES_FOLDER, DOWNLOADS_FOLDER, "documents", *MINED_LAYERS)
# For this long a reader's old commit stays readable, and an unfinished run's files wait for it.
GRACE_SECONDS = 2 * 86_400
# Only these are the store's to delete, whatever else a user has put beside them.
_OWN_NAME = re.compile(r"none|[0-9a-f]{16}(\.parquet)?|[a-z_]+-(none|[0-9a-f]{16,32})\.parquet")


def remove_drafts(root: Path) -> None:
    """Clear what a killed run was in the middle of writing."""
    shutil.rmtree(root / DOWNLOADS_FOLDER, ignore_errors=True)
    for pattern in ("", *(f"{folder}/**/" for folder in FOLDERS)):
        for draft in root.glob(f"{pattern}.*{DRAFT_SUFFIX}*"):
            draft.unlink(missing_ok=True)


def retire(root: Path, outgoing: Manifest) -> None:
    """Start the grace period of all that a commit about to be replaced may be the last to use."""
    for name in _entries(outgoing):
        with suppress(FileNotFoundError):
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
        if _OWN_NAME.fullmatch(entry.name) and time.time() - entry.stat().st_mtime > GRACE_SECONDS:
            remove = shutil.rmtree if entry.is_dir() else os.unlink
            remove(entry)


def _entries(manifest: Manifest) -> list[str]:
    recipe = manifest.recipe
    folders = (layer_folder(layer, recipe) for layer in MINED_LAYERS)
    return [recipe.genes, recipe.dictionary, *manifest.tables.values(), *folders]

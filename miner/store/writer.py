"""The one process that may change a store."""

import copy
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from miner import tables
from miner.atomic import atomic_path
from miner.errors import InputError, MinerError
from miner.store.currency import update_currency
from miner.store.layers import Layers
from miner.store.manifest import (
    MANIFEST_FILE,
    MINED_LAYERS,
    TABLES_FOLDER,
    Manifest,
    Recipe,
    load_manifest,
)
from miner.store.sweep import FOLDERS, remove_drafts, retire
from miner.store.views import CATALOG_FILE, publish

_LOCK_FILE = "writer.lock"
_CREATING_FILE = "creating"


class Writer:
    """Change `manifest` freely; readers see none of it until `commit`."""

    def __init__(self, root: Path, manifest: Manifest) -> None:
        self.root = root
        self.manifest = manifest
        self.committed = copy.deepcopy(manifest)
        self._shards_judged = len(manifest.shards)

    def adopt(self, source: Path, name: str) -> str:
        """Copy a table into the store, under a name that its content decides."""
        file = f"{TABLES_FOLDER}/{name}.parquet"
        if not (self.root / file).exists():
            with atomic_path(self.root / file) as draft:
                shutil.copyfile(source, draft)
        return file

    def update_currency(self) -> None:
        """Bring the hidden and retracted papers up to date with the shards added so far."""
        manifest = self.manifest
        fresh = manifest.shards[self._shards_judged :]
        if fresh or "hidden" not in manifest.tables:
            manifest.tables |= update_currency(self.root, manifest, fresh)
            self._shards_judged = len(manifest.shards)

    def commit(self) -> None:
        manifest = self.manifest
        self.update_currency()
        retire(self.root, self.committed)
        manifest.save(self.root)
        self.committed = copy.deepcopy(manifest)
        publish(self.root, manifest)


@contextmanager
def open_writer(root: Path, demo: bool = False) -> Iterator[Writer]:
    """Lock a store, which is made if need be. The system frees the lock if the process dies."""
    root = root.resolve()
    _check_folder(root)
    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / _LOCK_FILE, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise MinerError(f"{root}: another run is writing to this store; try again later") from None
    try:
        if not (root / MANIFEST_FILE).exists():
            _create(root, demo)
        manifest = load_manifest(root)
        if manifest.demo != demo:
            holds = "the demo's synthetic papers" if manifest.demo else "real papers"
            raise InputError(root, f"this store holds {holds}; give another with --store")
        remove_drafts(root)
        yield Writer(root, manifest)
    finally:
        lock.release()


def is_own(path: Path) -> bool:
    """Whether a path within a store's folder is the store's, and not a user's."""
    return path.parts[0] in (*FOLDERS, MANIFEST_FILE, CATALOG_FILE, _LOCK_FILE)


def _create(root: Path, demo: bool) -> None:
    """Commit a store of no rows, so that it can be queried however its first run ends."""
    (root / _CREATING_FILE).touch()
    blank = {"genes": tables.GENES, "known_pairs": tables.KNOWN_PAIRS}
    files = {name: f"{TABLES_FOLDER}/{name}-none.parquet" for name in blank}
    for name, schema in blank.items():
        with atomic_path(root / files[name]) as draft:
            pq.write_table(schema.empty_table(), draft)
    versions = dict.fromkeys(MINED_LAYERS, "none")
    recipe = Recipe(genes=files["genes"], dictionary=files["genes"], versions=versions)
    Layers(root, recipe).start()
    Writer(root, Manifest(recipe, demo=demo, tables={"known_pairs": files["known_pairs"]})).commit()
    (root / _CREATING_FILE).unlink()


def _check_folder(root: Path) -> None:
    """A new store must not mix with a user's folders, or with what is left of another store."""
    if not root.exists() or any((root / name).exists() for name in (MANIFEST_FILE, _CREATING_FILE)):
        return
    if not root.is_dir():
        raise InputError(root, "not a folder, so it cannot be a store")
    for name in FOLDERS:
        if (root / name).exists():
            raise InputError(root, f"holds {name}/ but no {MANIFEST_FILE}: not a whole store")

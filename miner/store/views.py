"""DuckDB views over one commit of a store."""

import glob
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

import duckdb

from miner.atomic import atomic_path
from miner.errors import UsageError
from miner.store.manifest import (
    DEFAULT_MIN_PROBABILITY,
    MINED_LAYERS,
    NO_SHARD,
    Manifest,
    check_prior,
    layer_folder,
    shard_file,
)

CATALOG_FILE = "store.duckdb"
VIEWS = ("documents", "mentions", "triplets", "evidence", "interactions", "novel", "runs")

_RUN_COLUMNS = {
    "run": "INTEGER",
    "command": "VARCHAR",
    "started": "TIMESTAMP",
    "ended": "TIMESTAMP",
    "outcome": "VARCHAR",
    **dict.fromkeys(("settings", "versions", "counts", "skipped", "seconds"), "JSON"),
    **dict.fromkeys(("problems", "notes", "left"), "VARCHAR[]"),
}
_SHARD_COLUMNS = {
    "shard": "BIGINT",
    "sequence": "INTEGER",
    "origin": "VARCHAR",
    "run": "INTEGER",
    "nlm_rank": "INTEGER",
    "from_entrez": "BOOLEAN",
}


def connect(
    root: Path,
    manifest: Manifest,
    prior: float | None = None,
    min_probability: float | None = None,
) -> duckdb.DuckDBPyConnection:
    """A private database of the views. It takes no lock, and later commits do not change it."""
    if prior is not None:
        check_prior(prior)
    if min_probability is not None and not 0 <= min_probability <= 1:
        raise UsageError(f"the least probability must be from 0 to 1, and is {min_probability}")
    connection = scratch_database()
    for name, value in {"prior": prior, "min_probability": min_probability}.items():
        if value is not None:
            connection.execute(f"SET VARIABLE {name} = {float(value)!r}::DOUBLE")
    return connection.execute(_definitions(root, manifest))


def publish(root: Path, manifest: Manifest) -> None:
    """Write the views to a file for plain DuckDB. Readers of the old file keep their commit."""
    with atomic_path(root / CATALOG_FILE) as draft, scratch_database() as connection:
        connection.execute(
            f"ATTACH {literal(draft)} AS store (STORAGE_VERSION 'v1.2.0'); USE store"
        )
        connection.execute(f"BEGIN; {_definitions(root, manifest)}; COMMIT; CHECKPOINT")


def scratch_database() -> duckdb.DuckDBPyConnection:
    """An in-memory database that spills to the system's temporary folder, not the current one."""
    spill = tempfile.mktemp(prefix="miner-duckdb-")  # DuckDB makes it on demand, and removes it.
    return duckdb.connect(config={"temp_directory": spill})


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def stored_schema(root: Path, manifest: Manifest) -> str:
    """SQL that defines `stored`: the files of this commit as they are, hidden rows and all."""
    files = [shard_file(NO_SHARD), *(shard_file(shard.id) for shard in manifest.shards)]
    shards = [
        asdict(shard) | {"shard": shard.id, "sequence": sequence}
        for sequence, shard in enumerate(manifest.shards)
    ]
    readers = {name: read_table(file) for name, file in manifest.tables.items()}
    for layer in ("documents", *MINED_LAYERS):
        readers[layer] = read_layer(layer_folder(layer, manifest.recipe), "shard_files()")
    return ";".join(
        [
            "CREATE SCHEMA stored",
            _setting("folder", "store", literal(glob.escape(str(root.resolve())))),
            f"CREATE MACRO shard_files() AS string_split({literal(' '.join(files))}, ' ')",
            _rows("stored.shards", shards, _SHARD_COLUMNS),
            *(f"CREATE VIEW stored.{name} AS FROM {reader}" for name, reader in readers.items()),
        ]
    )


def read_table(file: str) -> str:
    """SQL that reads one file of the store."""
    return _read(f"folder() || {literal('/' + file)}")


def read_layer(folder: str, files: str) -> str:
    """SQL that reads from a folder of the store the files that the SQL list `files` names."""
    return _read(f"[folder() || {literal(f'/{folder}/')} || file FOR file IN {files}]")


def _read(paths: str) -> str:
    return f"read_parquet({paths}, hive_partitioning = false)"


def _definitions(root: Path, manifest: Manifest) -> str:
    gate = "-inf" if manifest.recipe.gate is None else repr(manifest.recipe.gate)
    return ";".join(
        [
            stored_schema(root, manifest),
            _setting("prior", "prior", f"'{manifest.prior!r}'::DOUBLE"),
            _setting("min_probability", "min_probability", str(DEFAULT_MIN_PROBABILITY)),
            f"CREATE MACRO gate() AS '{gate}'::DOUBLE",
            _rows("runs", [asdict(run) for run in manifest.runs], _RUN_COLUMNS),
            Path(__file__).with_suffix(".sql").read_text(),
        ]
    )


def _setting(macro: str, variable: str, default: str) -> str:
    return f"CREATE MACRO {macro}() AS coalesce(getvariable('{variable}'), {default})"


def _rows(table: str, rows: list[dict], columns: dict[str, str]) -> str:
    # A file's name need not be valid Unicode, and DuckDB's text must be.
    text = json.dumps(rows, ensure_ascii=False).encode(errors="replace").decode()
    parsed = f"from_json({literal(text)}, {literal(json.dumps([columns]))})"
    return f"CREATE TABLE {table} AS SELECT unnest({parsed}, max_depth := 2)"

"""Generates `schemas/` from the tables and views: `python -m miner.store.schemas FOLDER`."""

import json
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from miner import tables
from miner.store import views
from miner.store.layers import LAYERS, Layers, keyed
from miner.store.manifest import FORMAT_VERSION, MINED_LAYERS, NO_SHARD, Recipe
from miner.store.writer import open_writer


def describe() -> dict[str, str]:
    """The text of each file in `schemas/`, by name."""
    stored = {name: keyed(schema.empty_table(), NO_SHARD).schema for name, schema in LAYERS.items()}
    stored |= {"genes": tables.GENES, "known_pairs": tables.KNOWN_PAIRS}
    files = {
        "layers.json": {name: list(map(_column, schema)) for name, schema in stored.items()},
        "views.json": _views(),
    }
    return {
        name: json.dumps({"format_version": FORMAT_VERSION, **content}, indent=2) + "\n"
        for name, content in files.items()
    }


def _column(field: pa.Field) -> dict[str, str]:
    description = field.metadata[b"description"].decode()
    return {"name": field.name, "type": str(field.type), "description": description}


def _views() -> dict[str, list[dict[str, str]]]:
    """Ask DuckDB about the views of an empty store."""
    with tempfile.TemporaryDirectory() as folder, open_writer(Path(folder)) as writer:
        manifest, versions = writer.manifest, dict.fromkeys(MINED_LAYERS, "none")
        manifest.recipe = Recipe(0, "", "", None, None, {}, "", None, None, versions)
        manifest.prior, manifest.tables["known_pairs"] = 0.5, "known_pairs.parquet"
        pq.write_table(tables.KNOWN_PAIRS.empty_table(), writer.root / "known_pairs.parquet")
        Layers(writer.root, manifest.recipe).start()
        writer.commit()
        with views.connect(writer.root, manifest) as connection:
            return {
                view: [
                    {"name": name, "type": kind}
                    for name, kind, *_ in connection.sql(f"DESCRIBE {view}").fetchall()
                ]
                for view in views.VIEWS
            }


if __name__ == "__main__":
    for name, text in describe().items():
        Path(sys.argv[1], name).write_text(text)

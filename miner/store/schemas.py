"""Generates `schemas/` from the tables and views: `python -m miner.store.schemas FOLDER`."""

import json
import sys
import tempfile
from pathlib import Path

import pyarrow as pa

from miner import tables
from miner.store import views
from miner.store.layers import LAYERS, keyed
from miner.store.manifest import FORMAT_VERSION, NO_SHARD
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
    with (
        tempfile.TemporaryDirectory() as folder,
        open_writer(Path(folder)) as writer,
        views.connect(writer.root, writer.manifest) as connection,
    ):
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

"""A shard's Parquet files: one for its text, and one for each layer mined from it."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from miner import tables
from miner.atomic import atomic_path
from miner.store.manifest import MINED_LAYERS, NO_SHARD, Recipe, Shard, layer_folder, shard_file

LAYERS = {
    "documents": tables.DOCUMENTS,
    "mentions": tables.MENTIONS,
    "triplets": tables.TRIPLETS,
    "evidence": tables.EVIDENCE,
}
_SKIPPED = b"skipped"
_PROSE = ("title", "abstract", "doi")


@dataclass(frozen=True)
class Layers:
    root: Path
    recipe: Recipe

    def path(self, layer: str, shard: int) -> Path:
        return self.root / layer_folder(layer, self.recipe) / shard_file(shard)

    def read(self, layer: str, shard: int) -> pa.Table:
        with pq.ParquetFile(self.path(layer, shard)) as file:
            return file.read(LAYERS[layer].names, use_threads=False)

    def skipped(self, layer: str, shard: int) -> Counter[str]:
        """What was left out when the file was made, which a resumed run must still report."""
        return Counter(json.loads(pq.read_schema(self.path(layer, shard)).metadata[_SKIPPED]))

    def write(
        self, layer: str, shard: int, table: pa.Table, skipped: Mapping[str, int] | None = None
    ) -> None:
        table = keyed(table, shard).replace_schema_metadata({_SKIPPED: json.dumps(skipped or {})})
        repetitive = [name for name in table.column_names if name not in _PROSE]
        with atomic_path(self.path(layer, shard)) as draft:
            pq.write_table(
                table,
                draft,
                compression="zstd",
                use_dictionary=repetitive,
                write_statistics=["pmid"],
            )

    def incomplete(self, shards: list[Shard]) -> list[Shard]:
        """Those that lack a mined layer."""
        folders = (self.root / layer_folder(layer, self.recipe) for layer in MINED_LAYERS)
        whole = set.intersection(*({file.name for file in folder.iterdir()} for folder in folders))
        return [shard for shard in shards if shard_file(shard.id) not in whole]

    def start(self) -> None:
        """Give each layer its file of no rows."""
        for layer, schema in LAYERS.items():
            if not self.path(layer, NO_SHARD).exists():
                self.write(layer, NO_SHARD, schema.empty_table())


def keyed(table: pa.Table, shard: int) -> pa.Table:
    """Add `shard`, and `record` if need be: together they name one copy of a paper."""
    if "record" not in table.column_names:
        table = table.add_column(0, tables.RECORD, pa.array(np.arange(len(table), dtype=np.int32)))
    return table.add_column(0, tables.SHARD, pa.array(np.full(len(table), shard, np.int64)))

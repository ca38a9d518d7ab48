"""The current copies in a store, for deciding what is worth fetching and mining."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.store.layers import Layers
from miner.store.manifest import Manifest
from miner.store.views import scratch_database, stored_schema


class Holdings:
    def __init__(self, layers: Layers, manifest: Manifest) -> None:
        self._layers, self._manifest = layers, manifest

    @cached_property
    def papers(self) -> pa.Table:
        """`pmid`, `revised`, `shard` and `record` of each current copy."""
        with scratch_database() as connection:
            connection.execute(stored_schema(self._layers.root, self._manifest))
            return connection.sql(
                "SELECT pmid, revised, shard, record "
                "FROM stored.documents ANTI JOIN stored.hidden USING (shard, record)"
            ).to_arrow_table()

    def among(self, pmids: np.ndarray) -> np.ndarray:
        """Those of these papers that are held."""
        return pmids[np.isin(pmids, self.papers["pmid"].to_numpy())]

    def changed(self, documents: pa.Table) -> pa.Table:
        """The records that differ from the store's copy, or of which it has none."""
        records = documents.to_pylist()
        dates = {record["pmid"]: record["revised"] for record in records}
        held = self.papers.filter(pc.is_in(self.papers["pmid"], documents["pmid"].combine_chunks()))
        # Only a copy of the same date can be the same, which spares reading nearly all text.
        rows = defaultdict(list)
        for copy in held.to_pylist():
            if copy["revised"] == dates[copy["pmid"]]:
                rows[copy["shard"]].append(copy["record"])
        copies = {
            copy["pmid"]: copy
            for shard, wanted in rows.items()
            for copy in self._layers.read("documents", shard).take(wanted).to_pylist()
        }
        return documents.filter([record != copies.get(record["pmid"]) for record in records])

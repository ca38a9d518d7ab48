"""Which copy of each paper is current, and which papers are retracted.

Both are worked out at each commit, for the papers that it touches, so that a query need only
leave out the hidden copies. The answer depends on the copies, not on how they were committed.
"""

import uuid
from pathlib import Path

from miner.atomic import atomic_path
from miner.store.manifest import NO_SHARD, TABLES_FOLDER, Manifest, Shard, shard_file
from miner.store.views import literal, read_layer, scratch_database, stored_schema

_NO_ROWS = "SELECT shard, record, pmid FROM stored.documents LIMIT 0"

_HIDDEN = """
WITH copies AS MATERIALIZED (
    SELECT shard, record, pmid, version, revised, deleted, sequence, nlm_rank, from_entrez
    FROM stored.documents SEMI JOIN fresh USING (pmid) JOIN stored.shards USING (shard)
),
-- A deletion yields only to a later record from NLM.
standing AS (
    FROM copies AS copy
    ANTI JOIN (FROM copies WHERE deleted) AS deletion
    ON deletion.pmid = copy.pmid AND NOT coalesce(
        copy.nlm_rank > deletion.nlm_rank
        OR (copy.nlm_rank IS NOT NULL AND copy.revised >= deletion.revised)
        OR (copy.from_entrez AND copy.sequence > deletion.sequence),
        false
    )
    WHERE NOT copy.deleted
),
latest AS (
    FROM standing
    QUALIFY 1 = row_number() OVER (
        PARTITION BY pmid
        ORDER BY
            revised IS NOT NULL DESC, version DESC, revised DESC, nlm_rank DESC NULLS LAST,
            sequence DESC, record DESC
    )
)
SELECT shard, record, pmid FROM copies ANTI JOIN latest USING (shard, record)
UNION ALL
FROM stored.hidden ANTI JOIN fresh USING (pmid)
"""

# A paper that is marked as retracted counts as a notice that points at itself.
_RETRACTIONS = """
FROM stored.retractions
UNION
SELECT shard, record, pmid FROM fresh WHERE retracted
UNION
SELECT shard, record, unnest(retracts) FROM fresh
"""


def update_currency(root: Path, manifest: Manifest, fresh: list[Shard]) -> dict[str, str]:
    """Write the `hidden` and `retractions` tables anew, now that `manifest` has `fresh` shards."""
    files = {}
    with scratch_database() as connection:
        connection.execute(stored_schema(root, manifest))
        names = [shard_file(shard) for shard in (NO_SHARD, *(shard.id for shard in fresh))]
        connection.execute(
            "CREATE TABLE fresh AS SELECT shard, record, pmid, retracted, retracts "
            f"FROM {read_layer('documents', str(names))}"
        )
        for name, query in {"hidden": _HIDDEN, "retractions": _RETRACTIONS}.items():
            connection.execute(f"CREATE VIEW IF NOT EXISTS stored.{name} AS {_NO_ROWS}")
            files[name] = f"{TABLES_FOLDER}/{name}-{uuid.uuid4().hex}.parquet"
            with atomic_path(root / files[name]) as draft:
                connection.execute(f"COPY ({query}) TO {literal(draft)} (FORMAT parquet)")
    return files

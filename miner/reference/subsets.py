"""Telling BioGRID's partial downloads from a release. With one, known pairs would look new."""

import re
from collections.abc import Sequence

import duckdb
import pyarrow as pa

from miner.reference.organisms import ORGANISMS, Organism

_NAMED_SUBSETS = {
    "MV": "the multi-validated pairs",
    "GENE": "one gene's interactions",
    "SYSTEM": "one experimental system",
    "PUBLICATION": "one publication",
    "PROJECT": "one project",
    "CORONAVIRUS": "the coronavirus project",
}
_SUBSET_NAME = re.compile(rf"BIOGRID[-_]({'|'.join(_NAMED_SUBSETS)})[-_]", re.IGNORECASE)
# The whole SYSTEM archive is a release, in one member for each of about 30 systems.
_MEMBERS_OF_ALL_SYSTEMS = 25

# Fewer rows than these can look like a subset by chance, or because someone typed them in.
_MIN_ROWS = 50
_MIN_ROWS_OF_ONE_SYSTEM = 200

_PROFILE = """
WITH sides AS (
    SELECT gene_a AS gene FROM evidence
    UNION ALL SELECT gene_b FROM evidence WHERE gene_b IS DISTINCT FROM gene_a
), pairs AS (
    SELECT min(source) <> max(source) AS confirmed
    FROM (SELECT *, hash(gene_a, lower(system), publication) AS source FROM evidence)
    WHERE gene_a <> gene_b
    GROUP BY least(gene_a, gene_b), greatest(gene_a, gene_b)
)
SELECT * FROM
    (SELECT count(DISTINCT lower(system)), min(system) FROM evidence),
    (SELECT coalesce(max(n), 0) FROM (SELECT count(gene) AS n FROM sides GROUP BY gene)),
    (SELECT count(*), count(*) FILTER (confirmed) FROM pairs),
    (SELECT count(*), count(*) FILTER (taxon_a NOT IN ({named}) OR taxon_b NOT IN ({named}))
     FROM evidence WHERE taxon_a IN ({own}) OR taxon_b IN ({own}))
"""


def subset_by_name(file_name: str, members: Sequence[str]) -> str | None:
    """Why BioGRID's own name for the file or its members marks a subset, if it does."""
    for name in (file_name, *members):
        if match := _SUBSET_NAME.search(name):
            kind = match[1].upper()
            if kind != "SYSTEM" or len(members) < _MEMBERS_OF_ALL_SYSTEMS:
                return f"the name {name} stands for {_NAMED_SUBSETS[kind]}"
    return None


def subset_by_content(evidence: pa.Table, organism: Organism) -> str | None:
    """Why these rows cannot be a whole release, if that shows."""
    rows = len(evidence)
    if rows < _MIN_ROWS:
        return None
    named = ", ".join(str(taxon) for known in ORGANISMS for taxon in known.taxa)
    query = _PROFILE.format(named=named, own=", ".join(map(str, organism.taxa)))
    with duckdb.connect() as database:
        database.register("evidence", evidence)
        [(systems, system, hub_rows, pairs, confirmed, own, foreign)] = database.sql(
            query
        ).fetchall()
    if hub_rows >= 0.9 * rows:
        return f"{hub_rows:,} of its {rows:,} rows are about one gene"
    if systems == 1 and system not in ("", "-") and rows >= _MIN_ROWS_OF_ONE_SYSTEM:
        return f"all its rows are of one experimental system, {system}"
    # Most pairs of a release rest on one experiment; no multi-validated pair does.
    if pairs >= _MIN_ROWS and confirmed >= 0.9 * pairs:
        return f"{confirmed:,} of its {pairs:,} pairs are multi-validated"
    # A virus meets mostly its host even in a release, so this holds for the named organisms only.
    if organism in ORGANISMS and own >= _MIN_ROWS and foreign > 0.5 * own:
        return f"{foreign:,} of its {own:,} {organism.name} rows are with a virus or other species"
    return None

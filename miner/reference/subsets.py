"""Telling BioGRID's partial downloads from a release. With one, known pairs would look new."""

import re
from collections.abc import Sequence
from typing import NamedTuple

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
# Not all, because rows without an Entrez id and users' edits blur the picture.
_NEARLY_ALL = 0.9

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
    (SELECT count(DISTINCT lower(system)) AS systems, min(system) AS system FROM evidence),
    (SELECT max(n) AS hub_rows FROM (SELECT count(gene) AS n FROM sides GROUP BY gene)),
    (SELECT count(*) AS pairs, count(*) FILTER (confirmed) AS confirmed_pairs FROM pairs),
    (SELECT
        count(*) AS own_rows,
        count(*) FILTER (taxon_a IN ({own}) AND taxon_b IN ({own})) AS inner_rows,
        count(*) FILTER (taxon_a NOT IN ({named}) OR taxon_b NOT IN ({named})) AS foreign_rows
     FROM evidence WHERE taxon_a IN ({own}) OR taxon_b IN ({own}))
"""


class _Profile(NamedTuple):
    systems: int
    system: str
    hub_rows: int
    pairs: int
    confirmed_pairs: int
    own_rows: int
    inner_rows: int
    foreign_rows: int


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
    seen = _profile(evidence, organism)
    if seen.hub_rows >= _NEARLY_ALL * rows:
        return f"{seen.hub_rows:,} of its {rows:,} rows are about one gene"
    if seen.systems == 1 and seen.system not in ("", "-") and rows >= _MIN_ROWS_OF_ONE_SYSTEM:
        return f"all its rows are of one experimental system, {seen.system}"
    # Most pairs of a release rest on one experiment; no multi-validated pair does.
    if seen.pairs >= _MIN_ROWS and seen.confirmed_pairs >= _NEARLY_ALL * seen.pairs:
        return f"{seen.confirmed_pairs:,} of its {seen.pairs:,} pairs are multi-validated"
    # A virus meets mostly its host even in a release, so the rest is for named organisms only.
    if organism not in ORGANISMS:
        return None
    if not seen.inner_rows:
        return f"no row has two {organism.name} genes, as in the file of another organism"
    # In the coronavirus file of release 3.5.185, that is 518 of 559 human rows.
    if seen.own_rows >= _MIN_ROWS and seen.foreign_rows > seen.own_rows / 2:
        return f"most of its {organism.name} rows are with a virus or another rare species"
    return None


def _profile(evidence: pa.Table, organism: Organism) -> _Profile:
    named = ", ".join(str(taxon) for known in ORGANISMS for taxon in known.taxa)
    query = _PROFILE.format(named=named, own=", ".join(map(str, organism.taxa)))
    with duckdb.connect() as database:
        database.register("evidence", evidence)
        return _Profile(**pa.table(database.sql(query)).to_pylist()[0])

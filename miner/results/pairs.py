"""The ranked list of pairs."""

from datetime import UTC, date, datetime, time

import duckdb

from miner.errors import UsageError
from miner.store.manifest import Manifest
from miner.store.views import literal, read_table

STATUSES = ("novel", "genetic_only", "known_ortholog", "known_new_paper", "curated")
_COLUMNS = (
    "symbol_a, symbol_b, probability, papers, status, pmid, sentence, gene_a, gene_b, first_seen"
)


def ranked_pairs(
    connection: duckdb.DuckDBPyConnection,
    statuses: list[str],
    genes: list[int],
    since: date | int | None,
) -> duckdb.DuckDBPyRelation:
    """Pairs that reach the least probability. `since` is a local day, or the number of a run."""
    conditions = ["probability >= min_probability()", f"status IN {_checked(statuses)}"]
    if genes:
        conditions.append(f"(gene_a IN {genes} OR gene_b IN {genes})")
    if isinstance(since, date):
        midnight = (
            datetime.combine(max(since, date(2000, 1, 1)), time())
            .astimezone(UTC)
            .replace(tzinfo=None)
        )
        conditions.append(f"first_seen >= TIMESTAMP '{midnight}'")
    elif since is not None:
        conditions.append(f"first_run >= {since}")
    return connection.sql(
        f"SELECT {_COLUMNS} FROM interactions WHERE {' AND '.join(conditions)} "
        "ORDER BY probability DESC, gene_a, gene_b"
    )


def find_genes(connection: duckdb.DuckDBPyConnection, manifest: Manifest, name: str) -> list[int]:
    """The genes with this Entrez id or symbol, or else with this synonym, in any letter case."""
    genes, wanted = read_table(manifest.recipe.genes), f"upper({literal(name.strip())})"
    for query in (
        f"SELECT gene FROM {genes} WHERE {wanted} IN (upper(symbol), gene::VARCHAR)",
        f"SELECT gene FROM {genes} WHERE {wanted} IN [upper(other) FOR other IN synonyms]",
        f"SELECT DISTINCT gene FROM mentions WHERE {wanted} IN (upper(mention), gene::VARCHAR)",
    ):
        if found := connection.sql(query).fetchall():
            return [gene for (gene,) in found]
    raise UsageError(f"no gene is known by the name {name!r}")


def _checked(statuses: list[str]) -> list[str]:
    wanted = [status.lower() for status in statuses]
    if unknown := set(wanted) - {*STATUSES, "all"}:
        raise UsageError(
            f"unknown status {min(unknown)!r}: give all, or any of {', '.join(STATUSES)}"
        )
    return list(STATUSES) if "all" in wanted else wanted

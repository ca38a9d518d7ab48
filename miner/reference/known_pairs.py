"""BioGRID's evidence, gathered by pair of the organism's genes."""

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from miner import tables
from miner.reference.delimited import DelimitedFile
from miner.reference.organisms import Organism

_PAIRS = """
WITH mapped AS (
    SELECT coalesce(a.gene, gene_a) AS one, coalesce(b.gene, gene_b) AS other, own, genetic, pmid
    FROM evidence
    LEFT JOIN orthologs a ON a.relative = gene_a
    LEFT JOIN orthologs b ON b.relative = gene_b
)
SELECT
    least(one, other) AS gene_a,
    greatest(one, other) AS gene_b,
    bool_or(own AND NOT genetic) AS physical,
    bool_or(genetic) AS genetic,
    bool_or(NOT own) AS ortholog,
    list_sort(list_distinct(list(CASE WHEN own AND NOT genetic THEN pmid END))) AS pmids,
    count(*) AS evidence_rows
FROM mapped
GROUP BY 1, 2
ORDER BY 1, 2
"""


def known_pairs(
    file: DelimitedFile, evidence: pa.Table, orthologs: pa.Table, organism: Organism
) -> pa.Table:
    """The pairs as `tables.KNOWN_PAIRS`, sorted. Rows that make no pair are counted on `file`."""
    with duckdb.connect() as database:
        database.register("evidence", _usable(file, evidence, orthologs, organism))
        database.register("orthologs", orthologs)
        pairs = pa.table(database.sql(_PAIRS))
    alone = pc.equal(pairs["gene_a"], pairs["gene_b"])
    file.skip("a gene with itself", pc.sum(pairs["evidence_rows"].filter(alone)).as_py() or 0)
    return pairs.filter(pc.invert(alone)).drop_columns("evidence_rows").cast(tables.KNOWN_PAIRS)


def _usable(
    file: DelimitedFile, evidence: pa.Table, orthologs: pa.Table, organism: Organism
) -> pa.Table:
    """The rows of the organism's `own` genes, and the physical rows that map onto them."""
    taxon_a, taxon_b, gene_a, gene_b = map(pc.field, ("taxon_a", "taxon_b", "gene_a", "gene_b"))
    family = [*organism.taxa, *organism.relatives]
    own_a, own_b = taxon_a.isin(organism.taxa), taxon_b.isin(organism.taxa)
    relatives = orthologs["relative"].combine_chunks()
    conditions = {
        "no taxon id": taxon_a.is_valid() & taxon_b.is_valid(),
        "another organism": taxon_a.isin(family) & taxon_b.isin(family),
        "no Entrez id": gene_a.is_valid() & gene_b.is_valid(),
        "genetic evidence in a related organism": (own_a & own_b) | ~pc.field("genetic"),
        "no orthologue": (own_a | gene_a.isin(relatives)) & (own_b | gene_b.isin(relatives)),
    }
    rows = evidence.drop_columns(["system", "publication"])
    for reason, wanted in conditions.items():
        rows = file.keep(rows, wanted, reason)
    own = [pc.is_in(rows[side], pa.array(organism.taxa)) for side in ("taxon_a", "taxon_b")]
    return rows.append_column("own", pc.and_(*own))

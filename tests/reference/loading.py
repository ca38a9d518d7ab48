"""Loading reference files, and looking at the result."""

import pyarrow.parquet as pq

from miner.reference.compile import load_reference
from miner.reference.organisms import find_organism


def load(biogrid=None, genes=None, orthologs=None, organism="human", **options):
    origins = (origin and str(origin) for origin in (biogrid, genes, orthologs))
    return load_reference(find_organism(organism), *origins, **options)


def pairs_of(reference):
    """{(gene_a, gene_b): (kinds of evidence, PMIDs)}"""
    return {
        (row["gene_a"], row["gene_b"]): (
            " ".join(kind for kind in ("physical", "genetic", "ortholog") if row[kind]),
            row["pmids"],
        )
        for row in pq.read_table(reference.known_pairs).to_pylist()
    }


def genes_of(reference):
    return {row["gene"]: row for row in pq.read_table(reference.genes).to_pylist()}


def names_of(reference):
    return {gene: [row["symbol"], *row["synonyms"]] for gene, row in genes_of(reference).items()}

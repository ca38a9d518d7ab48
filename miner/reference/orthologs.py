"""Which genes of the organism its relatives' genes stand for, from NCBI's gene_orthologs."""

from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import InputError
from miner.reference.delimited import DelimitedFile, Layout
from miner.reference.organisms import Organism

ORTHOLOGS = pa.schema([("relative", pa.int64()), ("gene", pa.int64())])

_GENE_ORTHOLOGS = Layout(
    required={
        "other_gene": ["Other_GeneID"],
        "other_taxon": ["Other_tax_id"],
        "gene": ["GeneID"],
        "taxon": ["tax_id"],
        "relationship": ["relationship"],
    },
    bare_row=r"\d+\t\d+\tOrtholog\t\d+\t\d+$",
    implied_header=["tax_id", "GeneID", "relationship", "Other_tax_id", "Other_GeneID"],
)


def orthologs_file(path: Path) -> DelimitedFile:
    return DelimitedFile(path, "gene_orthologs", [_GENE_ORTHOLOGS])


def read_orthologs(file: DelimitedFile, organism: Organism) -> pa.Table:
    """Each gene of a relative beside its orthologue in the organism, as `ORTHOLOGS`."""
    links = [
        {"relative": relative, "gene": gene}
        for group in _groups(file, organism)
        for taxon, gene in group
        if taxon == organism.taxon
        for other_taxon, relative in group
        if other_taxon != organism.taxon
    ]
    if not links:
        raise InputError(file.path, f"no orthologues of {organism.name} (id {organism.taxon})")
    return pa.Table.from_pylist(links, ORTHOLOGS)


def _groups(file: DelimitedFile, organism: Organism) -> list[set[tuple[int, int]]]:
    """Sets of (taxon, gene). Rows start from one gene of a set: mouse meets rat via human."""
    family = pa.array([organism.taxon, *organism.relatives])
    groups: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for _, cells in file.blocks():
        related = [pc.is_in(file.ids(cells[key]), family) for key in ("taxon", "other_taxon")]
        cells = file.keep(cells, pc.and_(*related), "another organism")
        ortholog = pc.starts_with(cells["relationship"], "ortholog", ignore_case=True)
        cells = file.keep(cells, ortholog, "another relationship")
        ids = (file.ids(cells[key]) for key in ("taxon", "gene", "other_taxon", "other_gene"))
        for taxon, gene, other_taxon, other in zip(*(i.to_pylist() for i in ids), strict=True):
            if gene is None or other is None:
                file.skip("no Entrez id")
            else:
                groups[gene] |= {(taxon, gene), (other_taxon, other)}
    return list(groups.values())

"""The slow half of compiling: read the files, and write the genes and the known pairs."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from miner.atomic import atomic_path
from miner.reference.biogrid import biogrid_file, read_biogrid, release_name
from miner.reference.genes import gene_info_file, gene_table, read_gene_info
from miner.reference.known_pairs import known_pairs
from miner.reference.organisms import Organism
from miner.reference.orthologs import ORTHOLOGS, orthologs_file, read_orthologs
from miner.reference.subsets import subset_by_content, subset_by_name


@dataclass(frozen=True)
class Build:
    """The two tables, and what was learned about the files on the way."""

    genes: pa.Table
    known_pairs: pa.Table
    biogrid_release: str
    genes_release: str | None
    skipped: dict[str, int]
    subset: str | None

    def write(self, genes: Path, pairs: Path) -> None:
        for table, target in ((self.genes, genes), (self.known_pairs, pairs)):
            with atomic_path(target) as draft:
                pq.write_table(table.combine_chunks(), draft, compression="zstd")


def build(organism: Organism, biogrid: Path, genes: Path | None, orthologs: Path | None) -> Build:
    """Read the three files, the small ones first, so that a wrong one is named at once."""
    skipped: Counter[str] = Counter()
    gene_info, links = None, ORTHOLOGS.empty_table()
    if genes:
        file = gene_info_file(genes)
        gene_info = read_gene_info(file, organism)
        skipped += file.skipped
    if orthologs:
        file = orthologs_file(orthologs)
        links = read_orthologs(file, organism)
        skipped += file.skipped
    file = biogrid_file(biogrid)
    content = read_biogrid(file, organism)
    pairs = known_pairs(file, content.evidence, links, organism)
    return Build(
        genes=gene_table(gene_info, content.names),
        known_pairs=pairs,
        biogrid_release=release_name(file),
        genes_release=gene_info.release if gene_info else None,
        skipped=dict(skipped + file.skipped),
        subset=subset_by_name(biogrid.name, file.members)
        or subset_by_content(content.evidence, organism),
    )

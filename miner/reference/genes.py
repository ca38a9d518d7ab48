"""The organism's genes and their names, from NCBI's gene_info and from BioGRID."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from miner import tables
from miner.errors import InputError
from miner.reference.cells import extract, names
from miner.reference.delimited import DelimitedFile, Layout
from miner.reference.organisms import Organism

_GENE_INFO = Layout(
    required={
        "gene": ["GeneID"],
        "taxon": ["tax_id"],
        "symbol": ["Symbol"],
        "synonyms": ["Synonyms"],
    },
    optional={
        "locus": ["LocusTag"],
        "description": ["description"],
        "type": ["type_of_gene"],
        "official_symbol": ["Symbol_from_nomenclature_authority"],
        "official_name": ["Full_name_from_nomenclature_authority"],
        "designations": ["Other_designations"],
        "modified": ["Modification_date"],
    },
    # Files with 15 columns have a comment in place of a header.
    bare_row=r"\d+\t\d+(\t[^\t]*){13,14}$",
    implied_header=[
        *("tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs", "chromosome"),
        *("map_location", "description", "type_of_gene", "Symbol_from_nomenclature_authority"),
        *("Full_name_from_nomenclature_authority", "Nomenclature_status", "Other_designations"),
        "Modification_date",
    ],
)


@dataclass(frozen=True)
class GeneInfo:
    """The organism's rows of a gene_info file, by Entrez id."""

    rows: dict[int, dict[str, str]]
    release: str


def gene_info_file(path: Path) -> DelimitedFile:
    return DelimitedFile(path, "gene_info", [_GENE_INFO])


def read_gene_info(file: DelimitedFile, organism: Organism) -> GeneInfo:
    """Read the organism's genes. The file has no version, so its newest change dates it."""
    rows: dict[int, dict[str, str]] = {}
    newest = ""
    for _, cells in file.blocks():
        own = pc.is_in(file.ids(cells["taxon"]), pa.array(organism.taxa))
        cells = file.keep(cells, own, "another organism")
        cells = file.keep(cells, pc.not_equal(cells["symbol"], "NEWENTRY"), "placeholder")
        cells = file.keep(cells, file.ids(cells["gene"]).is_valid(), "no Entrez id")
        expected = len(rows) + len(cells)
        rows.update(zip(file.ids(cells["gene"]).to_pylist(), cells.to_pylist(), strict=True))
        file.skip("repeated gene", expected - len(rows))
        days = extract(cells["modified"], r"^(?P<found>\d{8})\b")
        newest = max(newest, pc.max(days).as_py() or "")
    if not rows:
        raise InputError(file.path, f"no genes of {organism.name} (id {organism.taxon})")
    dated = f" of {newest[:4]}-{newest[4:6]}-{newest[6:]}" if newest else ""
    return GeneInfo(rows, file.path.name + dated)


def gene_table(gene_info: GeneInfo | None, biogrid_names: dict[int, list[str]]) -> pa.Table:
    """Join on Entrez id: BioGRID's symbols are years old, and some now mean another gene."""
    rows = gene_info.rows if gene_info else {}
    genes = [
        _gene(gene, rows.get(gene), biogrid_names.get(gene, []))
        for gene in sorted(rows.keys() | biogrid_names.keys())
    ]
    return pa.Table.from_pylist(genes, tables.GENES)


def _gene(gene: int, row: dict[str, str] | None, biogrid_names: list[str]) -> dict[str, Any]:
    def listed(*columns: str) -> list[str]:
        return [name for column in columns for name in names(row[column])] if row else []

    symbols = listed("symbol", "official_symbol") or biogrid_names[:1]
    symbols += listed("synonyms", "locus") + biogrid_names
    symbol, *synonyms = dict.fromkeys(symbols or [str(gene)])
    description = next(iter(listed("description")), None)
    long_names = dict.fromkeys(listed("official_name", "designations"))
    return {
        "gene": gene,
        "symbol": symbol,
        "synonyms": synonyms,
        "description": description,
        "designations": [name for name in long_names if name != description],
        "gene_type": next(iter(listed("type")), None),
    }

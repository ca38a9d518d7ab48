"""Invented BioGRID, gene_info and gene_orthologs files, from a few genes and pairs.

a, b = Gene(1, "ALPHA1", ["ALP"]), Gene(2, "BETA2")
write_biogrid(folder / "biogrid.tab3.zip", [Pair(a, b, pmid=7)])
write_gene_info(folder / "gene_info.gz", [a, b])
"""

import gzip
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

HUMAN, MOUSE, RAT, YEAST = 9606, 10090, 10116, 559292


@dataclass(frozen=True)
class Gene:
    id: int | str
    symbol: str
    synonyms: Sequence[str] = ()
    description: str = "-"
    designations: Sequence[str] = ()
    type: str = "protein-coding"
    taxon: int = HUMAN


@dataclass(frozen=True)
class Pair:
    """One row of evidence. A bare Entrez id stands for a human gene named GENE<id>."""

    a: Gene | int
    b: Gene | int
    pmid: int | str = 1
    genetic: bool = False
    system: str | None = None

    def sides(self):
        genes = (self.a, self.b)
        return zip(
            "AB", (Gene(g, f"GENE{g}") if isinstance(g, int) else g for g in genes), strict=True
        )


def _both(*titles):
    return [f"{title} Interactor {side}" for title in titles for side in "AB"]


_START = [
    "#BioGRID Interaction ID",
    *_both("Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms"),
    *("Experimental System", "Experimental System Type", "Author"),
]
_TAB3_END = [
    *("Throughput", "Score", "Modification", "Qualifications", "Tags", "Source Database"),
    *(
        f"{database} Accessions Interactor {side}"
        for side in "AB"
        for database in ("SWISS-PROT", "TREMBL", "REFSEQ")
    ),
    *(
        f"Ontology Term {part}"
        for part in ("IDs", "Names", "Categories", "Qualifier IDs", "Qualifier Names", "Types")
    ),
]
TAB3 = [*_START, "Publication Source", *_both("Organism ID"), *_TAB3_END, *_both("Organism Name")]
TAB3_OF_2020 = [
    *_START,
    "Publication Source",
    *(f"Organism {part} Interactor {side}" for side in "AB" for part in ("ID", "Name")),
    *_TAB3_END,
]
TAB2 = [
    *(*_START, "Pubmed ID", *_both("Organism"), "Throughput", "Score", "Modification"),
    *("Phenotypes", "Qualifications", "Tags", "Source Database"),
]
MITAB = [
    *("#ID Interactor A", "ID Interactor B", *_both("Alt IDs", "Aliases")),
    *("Interaction Detection Method", "Publication 1st Author", "Publication Identifiers"),
    *(*_both("Taxid"), "Interaction Types", "Source Database", "Interaction Identifiers"),
    "Confidence Values",
]
GENE_INFO = [
    *("#tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs", "chromosome"),
    *("map_location", "description", "type_of_gene", "Symbol_from_nomenclature_authority"),
    *("Full_name_from_nomenclature_authority", "Nomenclature_status", "Other_designations"),
    *("Modification_date", "Feature_type"),
]


def write_biogrid(path, pairs, header=TAB3):
    """Write `Pair`s or (a, b) tuples. The suffix of `path` chooses zip, gzip or plain."""
    return write_rows(path, biogrid_rows(pairs, header))


def write_gene_info(path, genes):
    return write_rows(path, gene_info_rows(genes))


def write_orthologs(path, groups):
    """Write groups of `Gene`s, each linked from its first, as NCBI links from the human one."""
    header = ["#tax_id", "GeneID", "relationship", "Other_tax_id", "Other_GeneID"]
    rows = [[a.taxon, a.id, "Ortholog", b.taxon, b.id] for a, *others in groups for b in others]
    return write_rows(path, [header, *rows])


def biogrid_rows(pairs, header=TAB3):
    """The header and the rows, as lists of cells."""
    pairs = [pair if isinstance(pair, Pair) else Pair(*pair) for pair in pairs]
    describe = _mitab_cells if header is MITAB else _tab_cells
    cells = [{"BioGRID Interaction ID": i, **describe(pair)} for i, pair in enumerate(pairs, 1)]
    return _rows(header, cells)


def gene_info_rows(genes):
    cells = [
        {
            "tax_id": gene.taxon,
            "GeneID": gene.id,
            "Symbol": gene.symbol,
            "Synonyms": "|".join(gene.synonyms),
            "description": gene.description,
            "type_of_gene": gene.type,
            "Other_designations": "|".join(gene.designations),
            "Modification_date": "20240131",
        }
        for gene in genes
    ]
    return _rows(GENE_INFO, cells)


def as_text(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def write_rows(path, rows):
    content = as_text(rows).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        return write_zip(path, {f"{path.stem}.txt": content})
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    return path


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def _rows(header, cells):
    rows = ([str(row.get(title.lstrip("#")) or "-") for title in header] for row in cells)
    return [list(header), *rows]


def _tab_cells(pair):
    cells = {
        "Experimental System": pair.system or ("Dosage Rescue" if pair.genetic else "Two-hybrid"),
        "Experimental System Type": "genetic" if pair.genetic else "physical",
        "Publication Source": f"PUBMED:{pair.pmid}" if isinstance(pair.pmid, int) else pair.pmid,
        "Pubmed ID": pair.pmid,
        "Throughput": "Low Throughput",
        "Source Database": "BIOGRID",
    }
    for side, gene in pair.sides():
        cells[f"Entrez Gene Interactor {side}"] = gene.id
        cells[f"Official Symbol Interactor {side}"] = gene.symbol
        cells[f"Synonyms Interactor {side}"] = "|".join(gene.synonyms)
        cells[f"Organism ID Interactor {side}"] = cells[f"Organism Interactor {side}"] = gene.taxon
    return cells


def _mitab_cells(pair):
    physical = 'psi-mi:"MI:0018"(two hybrid)', 'psi-mi:"MI:0407"(direct interaction)'
    genetic = 'psi-mi:"MI:0254"(genetic interference)', 'psi-mi:"MI:0796"(suppressive)'
    method, kind = genetic if pair.genetic else physical
    cells = {
        "Interaction Detection Method": method,
        "Interaction Types": kind,
        "Publication Identifiers": f"pubmed:{pair.pmid}"
        if isinstance(pair.pmid, int)
        else pair.pmid,
    }
    entrez = "entrez gene/locuslink:"
    for side, gene in pair.sides():
        aliases = (f"{entrez}{name}(gene name synonym)" for name in gene.synonyms)
        cells[f"ID Interactor {side}"] = "biogrid:77" if gene.id == "-" else f"{entrez}{gene.id}"
        cells[f"Alt IDs Interactor {side}"] = f"biogrid:77|{entrez}{gene.symbol}|refseq:NP_1"
        cells[f"Aliases Interactor {side}"] = "|".join(aliases)
        cells[f"Taxid Interactor {side}"] = f"taxid:{gene.taxon}"
    return cells

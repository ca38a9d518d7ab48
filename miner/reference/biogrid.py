"""BioGRID's TAB3, TAB2 and MITAB 2.5 files, as one table of evidence and the names of genes."""

import re
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from miner.errors import InputError
from miner.reference.cells import extract, names
from miner.reference.delimited import DelimitedFile, Layout
from miner.reference.organisms import Organism

# Ten times the rows of BIOGRID-ALL-5.0.262. A few numbers of each row stay in memory.
MAX_ROWS = 30_000_000


def _both(column: str, *titles: str) -> dict[str, list[str]]:
    return {
        f"{column}_{side.lower()}": [f"{title} Interactor {side}" for title in titles]
        for side in "AB"
    }


_TAB = Layout(
    required={
        **_both("gene", "Entrez Gene"),
        **_both("taxon", "Organism ID", "Organism"),
        "type": ["Experimental System Type"],
    },
    optional={
        **_both("symbol", "Official Symbol"),
        **_both("synonyms", "Synonyms", "Synonymns"),  # As some old releases spell it.
        "system": ["Experimental System"],
        "publication": ["Publication Source", "Pubmed ID"],
    },
)
_MITAB = Layout(
    required={
        **_both("gene", "ID", "ID(s)"),
        **_both("taxon", "Taxid"),
        "type": ["Interaction Types", "Interaction type(s)"],
    },
    optional={
        **_both("symbol", "Alt IDs"),
        **_both("synonyms", "Aliases", "Alias(es)"),
        "system": ["Interaction Detection Method", "Interaction detection method(s)"],
        "publication": ["Publication Identifiers"],
    },
    bare_row=r"(entrez gene/locuslink|biogrid):([^\t]*\t){14}",
    implied_header=[
        *(f"{title} Interactor {side}" for title in ("ID", "Alt IDs", "Aliases") for side in "AB"),
        *("Interaction Detection Method", "Publication 1st Author", "Publication Identifiers"),
        *("Taxid Interactor A", "Taxid Interactor B", "Interaction Types"),
    ],
)
_MITAB_ENTREZ = "entrez gene/locuslink:"
_MITAB_NAME = re.compile(rf'{_MITAB_ENTREZ}"*([^|]*?)"*(?:\(gene name(?: synonym)?\))?(?:\||$)')
# MITAB has no physical/genetic column. MI:0254 is the method "genetic interference".
_MITAB_GENETIC = r"(?i)(?P<found>genetic|MI:0254|MI:079[469])"


@dataclass(frozen=True)
class Biogrid:
    """What a BioGRID file holds."""

    # Every row: gene_a, gene_b, taxon_a, taxon_b, genetic, pmid, system, publication.
    evidence: pa.Table
    # The organism's genes, with their names, the official symbol first.
    names: dict[int, list[str]]


def biogrid_file(path: Path) -> DelimitedFile:
    return DelimitedFile(path, "BioGRID", [_TAB, _MITAB])


def read_biogrid(file: DelimitedFile, organism: Organism) -> Biogrid:
    """Read all rows, and the names of those genes that belong to the organism."""
    evidence = []
    interactors: set[tuple[int, str, str]] = set()
    for layout, cells in file.blocks():
        rows = _evidence(file, _mitab_as_tab(cells) if layout is _MITAB else cells)
        evidence.append(rows)
        if sum(map(len, evidence)) > MAX_ROWS:
            raise InputError(file.path, f"it has over {MAX_ROWS:,} rows")
        for gene, symbol, synonyms in _interactors(rows, cells, organism):
            if layout is _MITAB:
                symbol = "".join(_MITAB_NAME.findall(symbol)[:1])
                synonyms = "|".join(_MITAB_NAME.findall(synonyms))
            interactors.add((gene, symbol, synonyms))
    if not interactors:
        raise InputError(file.path, f"no rows with a gene of {organism.name} (id {organism.taxon})")
    return Biogrid(pa.concat_tables(evidence), _names_by_gene(interactors))


def release_name(file: DelimitedFile) -> str:
    """The version in the names of a file that was read. Members keep it even in a LATEST zip."""
    for name in (*file.members, file.path.name):
        if version := re.search(r"(?<![\d.])\d\.\d\.\d{2,3}(?!\d)", name):
            return version[0]
    return file.path.name


def _mitab_as_tab(cells: pa.Table) -> pa.Table:
    method_and_type = pc.binary_join_element_wise(cells["system"], cells["type"], " ")
    columns = {
        "type": pc.if_else(extract(method_and_type, _MITAB_GENETIC).is_valid(), "genetic", ""),
        "system": cells["system"],
        "publication": cells["publication"],
    }
    for side in "ab":
        columns[f"gene_{side}"] = extract(
            cells[f"gene_{side}"], rf"{_MITAB_ENTREZ}(?P<found>\d+)\b"
        )
        columns[f"taxon_{side}"] = extract(cells[f"taxon_{side}"], r"taxid:(?P<found>\d+)")
    return pa.table(columns)


def _evidence(file: DelimitedFile, cells: pa.Table) -> pa.Table:
    pmid = extract(cells["publication"], r"(?i)(?:^|(?:pubmed|pmid): ?)(?P<found>\d[^|]*)")
    return pa.table(
        {
            **{key: file.ids(cells[key]) for key in ("gene_a", "gene_b", "taxon_a", "taxon_b")},
            "genetic": pc.equal(pc.ascii_lower(cells["type"]), "genetic"),
            "pmid": file.ids(pmid),
            "system": cells["system"].dictionary_encode(),
            "publication": cells["publication"].dictionary_encode(),
        }
    )


def _interactors(rows: pa.Table, cells: pa.Table, organism: Organism) -> list[tuple[int, str, str]]:
    """Each distinct gene, symbol and synonyms of the organism, from either side of a row."""
    columns = ["gene", "symbol", "synonyms"]
    sides = [
        pa.table(
            [rows[f"gene_{side}"], cells[f"symbol_{side}"], cells[f"synonyms_{side}"]], columns
        )
        .filter(pc.is_in(rows[f"taxon_{side}"], pa.array(organism.taxa)))
        .drop_null()
        for side in "ab"
    ]
    distinct = pa.concat_tables(sides).group_by(columns, use_threads=False).aggregate([])
    return list(zip(*distinct.to_pydict().values(), strict=True))


def _names_by_gene(interactors: set[tuple[int, str, str]]) -> dict[int, list[str]]:
    by_gene: dict[int, list[str]] = {}
    ordered = sorted(interactors)
    for gene, symbol, _ in ordered:
        by_gene.setdefault(gene, []).extend(names(symbol))
    for gene, _, synonyms in ordered:
        by_gene[gene].extend(names(synonyms))
    return by_gene

import pytest

from miner.errors import InputError
from tests.biogrid import (
    MOUSE,
    YEAST,
    Gene,
    gene_info_rows,
    write_biogrid,
    write_gene_info,
    write_rows,
)
from tests.reference.loading import genes_of, load, names_of, pairs_of

SEPTIN = Gene(1, "SEPTIN9X", ["NA", "SX9"], "septin 9X", ["septin 9X", "ring protein, type 9"])


@pytest.fixture
def biogrid(tmp_path):
    return write_biogrid(tmp_path / "b.txt", [(Gene(1, "SEPT9X", ["SX9", "OLD9"]), 2)])


def test_genes_are_joined_on_entrez_id(tmp_path, biogrid):
    others = [Gene(3, "LINC3", type="ncRNA"), Gene(4, "NEWENTRY"), Gene(5, "Mm", taxon=MOUSE)]
    reference = load(biogrid, write_gene_info(tmp_path / "g.gz", [SEPTIN, *others, SEPTIN]))
    assert [list(row.values()) for row in genes_of(reference).values()] == [
        [
            1,
            "SEPTIN9X",
            ["NA", "SX9", "SEPT9X", "OLD9"],
            "septin 9X",
            ["ring protein, type 9"],
            "protein-coding",
        ],
        [2, "GENE2", [], None, [], None],
        [3, "LINC3", [], None, [], "ncRNA"],
    ]
    assert reference.genes_release == "g.gz of 2024-01-31"
    assert reference.skipped == {
        "gene_info: another organism": 1,
        "gene_info: placeholder": 1,
        "gene_info: repeated gene": 1,
    }


def test_a_symbol_that_passed_to_another_gene_leaves_the_pair_with_the_id(tmp_path, biogrid):
    reference = load(biogrid, write_gene_info(tmp_path / "g.gz", [SEPTIN, Gene(7, "SEPT9X")]))
    assert list(pairs_of(reference)) == [(1, 2)]
    assert [gene for gene, names in names_of(reference).items() if "SEPT9X" in names] == [1, 7]


def test_gene_info_with_15_columns_and_no_header_reads_the_same(tmp_path, biogrid):
    header, *rows = (row[:15] for row in gene_info_rows([SEPTIN]))
    comment = f"#Format: {' '.join(header)} (tab is used as a separator)"
    old = load(biogrid, write_rows(tmp_path / "old.gz", [[comment], *rows]))
    assert genes_of(old) == genes_of(load(biogrid, write_gene_info(tmp_path / "g.gz", [SEPTIN])))


def test_symbols_turned_into_dates_do_no_harm(tmp_path):
    pairs = [
        (Gene(1, "5-Sep", ["CDCREL"]), Gene(2, "2005-03-01")),
        (Gene(3, "1-Dec"), Gene(3, "DEC1")),
    ]
    reference = load(write_biogrid(tmp_path / "b.txt", pairs))
    assert list(pairs_of(reference)) == [(1, 2)]
    assert names_of(reference) == {1: ["CDCREL"], 2: ["2"], 3: ["DEC1"]}


def test_yeast_genes_are_read_under_either_taxon_id_with_their_orf_names(tmp_path):
    strain, species = Gene(1, "AAA1", taxon=YEAST), Gene(2, "BBB2", taxon=4932)
    rows = gene_info_rows([strain, species])
    rows[1][3] = "YZZ001W"
    biogrid = write_biogrid(tmp_path / "b.txt", [(strain, species)])
    reference = load(biogrid, write_rows(tmp_path / "g.txt", rows), organism="yeast")
    assert names_of(reference) == {1: ["AAA1", "YZZ001W"], 2: ["BBB2"]}
    assert list(pairs_of(reference)) == [(1, 2)]


def test_gene_info_of_another_organism_is_refused(tmp_path, biogrid):
    with pytest.raises(InputError, match=r"g\.gz: no genes of human"):
        load(biogrid, write_gene_info(tmp_path / "g.gz", [Gene(5, "Mm", taxon=MOUSE)]))

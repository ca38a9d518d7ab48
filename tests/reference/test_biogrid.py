import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miner import tables
from miner.errors import InputError
from tests.biogrid import (
    HUMAN,
    MITAB,
    MOUSE,
    RAT,
    TAB2,
    TAB3,
    TAB3_OF_2020,
    YEAST,
    Gene,
    Pair,
    as_text,
    biogrid_rows,
    write_biogrid,
    write_gene_info,
    write_orthologs,
    write_rows,
    write_zip,
)
from tests.reference.loading import load, names_of, pairs_of

KINASE = Gene(30, "KIN1", ["beta'-KIN", "p38 (kinase), long", "NA"])
PAIRS = [
    Pair(KINASE, 4, pmid=902),
    Pair(4, KINASE, pmid=901),
    Pair(4, KINASE, pmid=901, system="A System Of The Future"),
    Pair(4, KINASE, pmid=555, genetic=True),
    Pair(4, 5, genetic=True),
    Pair(5, KINASE, pmid="DOI:10.1101/2020.01.02.123"),
]
KNOWN = {
    (4, 5): ("genetic", []),
    (4, 30): ("physical genetic", [901, 902]),
    (5, 30): ("physical", []),
}


@pytest.mark.parametrize(
    ("header", "name"),
    [(TAB3, "b.txt"), (TAB3, "b.zip"), (TAB3_OF_2020, "b.gz"), (TAB2, "b.txt"), (MITAB, "b.zip")],
)
def test_every_format_gives_the_same_pairs_and_names(tmp_path, header, name):
    reference = load(write_biogrid(tmp_path / name, PAIRS, header))
    assert pairs_of(reference) == KNOWN
    assert names_of(reference) == {4: ["GENE4"], 5: ["GENE5"], 30: ["KIN1", *KINASE.synonyms]}
    assert reference.skipped == {}
    assert pq.read_schema(reference.known_pairs).equals(tables.KNOWN_PAIRS)
    assert pq.read_schema(reference.genes).equals(tables.GENES)


def test_mitab_needs_no_header(tmp_path):
    assert pairs_of(load(write_rows(tmp_path / "b.txt", biogrid_rows(PAIRS, MITAB)[1:]))) == KNOWN


def test_the_old_misspelling_of_synonyms_is_understood(tmp_path):
    rows = biogrid_rows(PAIRS[:1], TAB2)
    rows[0][9] = "Synonymns Interactor A"
    assert "NA" in names_of(load(write_rows(tmp_path / "b.txt", rows)))[30]


def test_a_row_needs_no_systematic_name_and_every_skipped_row_is_counted(tmp_path):
    mouse = Gene(70, "Mm", taxon=MOUSE)
    rows = biogrid_rows(
        [
            (1, 2),
            (1, 1),
            (1, Gene(60, "VIRAL", taxon=2697049)),
            (1, Gene("-", "LOOSE")),
            (1, Gene(9, "LOST", taxon="-")),
            (1, mouse),
            Pair(1, mouse, genetic=True),
        ]
    )
    assert rows[1][5:7] == ["-", "-"]
    rows += [rows[1][:5], ["stray", *rows[1]]]
    reference = load(write_rows(tmp_path / "b.txt", rows))
    assert list(pairs_of(reference)) == [(1, 2)]
    assert reference.skipped == {
        "BioGRID: a gene with itself": 1,
        "BioGRID: another organism": 1,
        "BioGRID: no Entrez id": 1,
        "BioGRID: no taxon id": 1,
        "BioGRID: no orthologue": 1,
        "BioGRID: genetic evidence in a related organism": 1,
        "BioGRID: wrong number of columns": 2,
    }


@pytest.mark.parametrize("header", [TAB3, MITAB])
def test_interactors_without_an_entrez_id_are_not_one_gene(tmp_path, header):
    pairs = [(1, Gene("-", "ORF1")), (2, Gene("-", "ORF2"))]
    reference = load(write_biogrid(tmp_path / "b.txt", pairs, header))
    assert pairs_of(reference) == {}
    assert names_of(reference) == {1: ["GENE1"], 2: ["GENE2"]}


@pytest.mark.parametrize("organism", ["yeast", "4932", "559292"])
def test_rows_are_chosen_by_taxon_id_whatever_the_members_are_called(tmp_path, organism):
    yeast = [Gene(gene, f"YST{gene}", taxon=YEAST) for gene in (11, 12)]
    members = {
        "BIOGRID-ORGANISM-Saccharomyces_cerevisiae-4.4.9.tab3.txt": as_text(biogrid_rows([(1, 2)])),
        "all/BIOGRID-ORGANISM-Strain_S288c-4.4.200.tab3.txt": as_text(biogrid_rows([yeast])),
        "__MACOSX/._all": b"\x00\x05\x16\x07\xff",
    }
    reference = load(write_zip(tmp_path / "b.zip", members), organism=organism)
    assert list(pairs_of(reference)) == [(11, 12)]
    assert names_of(reference) == {11: ["YST11"], 12: ["YST12"]}


@pytest.mark.parametrize(
    ("name", "member", "release"),
    [
        ("BIOGRID-ALL-LATEST.tab3.zip", "BIOGRID-ALL-5.0.262.tab3.txt", "5.0.262"),
        ("BIOGRID-ALL-4.4.232.tab3.zip", "rows.txt", "4.4.232"),
        ("ours.zip", "rows.txt", "ours.zip"),
    ],
)
def test_the_release_comes_from_the_member_or_else_the_file(tmp_path, name, member, release):
    archive = write_zip(tmp_path / name, {member: as_text(biogrid_rows([(1, 2)]))})
    assert load(archive).biogrid_release == release


def test_a_file_without_the_organism_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"b\.txt: no rows with a gene of fly"):
        load(write_biogrid(tmp_path / "b.txt", PAIRS), organism="fly")


def test_swapped_files_are_refused(tmp_path):
    biogrid = write_biogrid(tmp_path / "b.txt", PAIRS)
    genes = write_gene_info(tmp_path / "g.txt", [KINASE])
    with pytest.raises(InputError, match=r"g\.txt: not a BioGRID file"):
        load(genes)
    with pytest.raises(InputError, match=r"b\.txt: not a gene_info file"):
        load(biogrid, biogrid)
    with pytest.raises(InputError, match=r"g\.txt: not a gene_orthologs file"):
        load(biogrid, genes, genes)


def _trio(number):
    taxa = (HUMAN, MOUSE, RAT)
    return [Gene(number + 100 * i, f"G{number}", taxon=taxon) for i, taxon in enumerate(taxa)]


@pytest.mark.parametrize(("organism", "shift"), [("human", 0), ("mouse", 100), ("rat", 200)])
def test_physical_rows_carry_over_between_human_mouse_and_rat(tmp_path, organism, shift):
    a, b, c, d = groups = [_trio(number) for number in (1, 2, 3, 4)]
    human, mouse, rat = range(3)
    own = shift // 100
    pairs = [
        *(Pair(a[side], b[side], pmid=10 + side) for side in (human, mouse, rat)),
        Pair(c[human], a[mouse]),
        Pair(b[mouse], c[rat]),
        Pair(a[human], a[mouse]),
        Pair(c[own - 1], d[own - 1], genetic=True),
    ]
    orthologs = write_orthologs(tmp_path / "o.gz", groups)
    reference = load(write_biogrid(tmp_path / "b.txt", pairs), None, orthologs, organism)
    assert pairs_of(reference) == {
        (shift + 1, shift + 2): ("physical ortholog", [10 + own]),
        (shift + 1, shift + 3): ("ortholog", []),
        (shift + 2, shift + 3): ("ortholog", []),
    }
    assert all(shift < gene < shift + 100 for gene in names_of(reference))


def test_a_gene_with_two_orthologues_counts_for_both(tmp_path):
    mouse = Gene(50, "Twin", taxon=MOUSE)
    orthologs = write_orthologs(tmp_path / "o.gz", [[Gene(n, "TWIN"), mouse] for n in (1, 2)])
    reference = load(write_biogrid(tmp_path / "b.txt", [(3, mouse)]), None, orthologs)
    assert pairs_of(reference) == {(1, 3): ("ortholog", []), (2, 3): ("ortholog", [])}


_gene = st.integers(1, 6)


@settings(max_examples=15)
@given(st.lists(st.builds(Pair, _gene, _gene, st.integers(1, 4), st.booleans()), min_size=1))
def test_known_pairs_are_sorted_and_account_for_every_row(tmp_path_factory, rows):
    reference = load(write_biogrid(tmp_path_factory.mktemp("rows") / "b.txt", rows))
    known = pairs_of(reference)
    assert list(known) == sorted({(min(r.a, r.b), max(r.a, r.b)) for r in rows if r.a != r.b})
    assert sum(reference.skipped.values()) == sum(row.a == row.b for row in rows)
    for pair, (kinds, pmids) in known.items():
        own = [row for row in rows if {row.a, row.b} == set(pair)]
        assert pmids == sorted({row.pmid for row in own if not row.genetic})
        assert ("physical" in kinds) == bool(pmids)
        assert ("genetic" in kinds) == any(row.genetic for row in own)


def test_the_real_human_files_compile_with_no_option(data):
    folder = data / "biogrid"
    reference = load(
        next(folder.glob("ASSEMBLED-*.zip")),
        folder / "genes/Homo_sapiens.2022-11.gene_info.gz",
        folder / "genes/ASSEMBLED-gene_orthologs.gz",
    )
    assert reference.biogrid_release == "4.4.232"
    assert 869_000 < pq.read_metadata(reference.known_pairs).num_rows < 870_000
    [septin] = pq.read_table(reference.genes, filters=[("gene", "=", 4735)]).to_pylist()
    assert septin["symbol"] == "SEPTIN2"
    assert "SEPT2" in septin["synonyms"]

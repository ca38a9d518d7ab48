import json
import math
import shutil
from pathlib import Path

import duckdb
import pytest

from miner import connect
from miner.store.schemas import describe
from tests.biogrid import MOUSE, Gene, Pair, write_biogrid, write_gene_info, write_orthologs
from tests.lab import QUICK, claim
from tests.pubmed import article

CONTRACT = {
    "documents": "pmid title abstract year journal doi publication_types retracted",
    "mentions": "pmid start_offset end_offset mention gene symbol candidates",
    "triplets": "pmid gene_a gene_b word interactor d1 d2 order comma prep not which but breaker "
    "conditional number_of_interactors bn_probability survivor",
    "evidence": "pmid sentence gene_a gene_b symbol_a symbol_b mention_a mention_b word kind "
    "bn_probability rerank_probability probability",
    "interactions": "gene_a gene_b symbol_a symbol_b probability papers status first_seen",
    "novel": "gene_a gene_b symbol_a symbol_b probability papers status first_seen pmid sentence",
    "runs": "settings versions counts seconds outcome",
}
TBK1, OPTN, PLK1, CEP55, USP7, FOXM1, SIRT1, FOXO3 = (
    29110,
    10133,
    5347,
    55165,
    7874,
    2305,
    23411,
    2309,
)


def test_every_view_has_the_columns_of_the_contract():
    views = json.loads(describe()["views.json"])
    for view, columns in CONTRACT.items():
        assert set(columns.split()) <= {column["name"] for column in views[view]}


def test_the_schemas_folder_is_up_to_date():
    folder = Path(__file__).parents[2] / "schemas"
    assert {path.name: path.read_text() for path in folder.glob("*.json")} == describe()


def test_offsets_point_at_the_words_and_sides_follow_gene_order(lab):
    lab.run(lab.jsonl("a.jsonl", {1: "Ünïcode 𝛼 first. The kinase TBK1 phosphorylates OPTN."}))
    assert lab.rows(
        """SELECT gene_a, gene_b, mention_a, mention_b, kind, sentence,
            text[offset_a + 1:offset_a + 4], text[word_offset + 1:word_offset + 14]
        FROM evidence
        JOIN (SELECT pmid, title || ' ' || abstract AS text FROM documents) USING (pmid)"""
    ) == [
        (
            *(OPTN, TBK1, "OPTN", "TBK1", "phosphorylation"),
            *("The kinase TBK1 phosphorylates OPTN.", "OPTN", "phosphorylates"),
        )
    ]


def test_a_prior_at_query_time_shifts_the_odds_but_not_who_survived(lab):
    lab.run(lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN")}), options=(*QUICK, "--prior", "0.2"))
    query = "SELECT probability, bn_probability, rerank_probability FROM evidence"
    [(stored, network, reranked)] = lab.rows(query)
    [(low, _, _)] = lab.rows(query, prior=1e-6)
    assert (network, reranked) == (stored, None)
    odds = [p / (1 - p) for p in (stored, low, 0.2, 1e-6)]
    assert math.isclose(odds[0] / odds[1], odds[2] / odds[3])
    assert lab.rows("SELECT survivor FROM triplets", prior=1e-6) == [(True,)]
    assert lab.rows("FROM novel", prior=1e-6) == []
    assert len(lab.rows("FROM novel", prior=1e-6, min_probability=0)) == 1


def test_many_weak_sentences_do_not_add_up(lab):
    weak = "The proteins TBK1 and OPTN were associated with survival."
    lab.run(
        lab.jsonl("a.jsonl", dict.fromkeys(range(1, 200), weak)), options=(*QUICK, "--gate", "0")
    )
    [(probability, papers)] = lab.rows("SELECT probability, papers FROM interactions")
    assert papers == 199
    assert probability < 0.5


def test_each_status_follows_from_what_biogrid_holds(lab):
    mouse = [Gene(n, f"Mouse{n}", taxon=MOUSE) for n in (901, 902)]
    pairs = [
        Pair(TBK1, OPTN, 1),
        Pair(CEP55, PLK1, 77),
        Pair(USP7, FOXM1, genetic=True),
        Pair(*mouse),
    ]
    groups = [(Gene(SIRT1, "SIRT1"), mouse[0]), (Gene(FOXO3, "FOXO3"), mouse[1])]
    reference = (
        *("--biogrid", write_biogrid(lab.folder / "b.tab3.txt", pairs)),
        *("--orthologs", write_orthologs(lab.folder / "orthologs.gz", groups)),
    )
    names = ["TBK1 OPTN", "PLK1 CEP55", "USP7 FOXM1", "SIRT1 FOXO3", "TBK1 PLK1"]
    papers = {n: claim(*pair.split()) for n, pair in enumerate(names, 1)}
    lab.run(lab.jsonl("a.jsonl", papers), options=(*QUICK, *reference))
    assert lab.rows("SELECT status FROM interactions ORDER BY pmid") == [
        (status,)
        for status in ("curated", "known_new_paper", "genetic_only", "known_ortholog", "novel")
    ]
    assert lab.rows("SELECT pmid FROM novel", min_probability=0) == [(5,)]


def test_a_pair_is_not_novel_if_another_reading_of_a_name_is_known(lab):
    genes = [Gene(1, "ZORB1"), Gene(2, "KLUMP2", ["ZORB1"]), Gene(3, "FLARN3")]
    reference = (
        *("--biogrid", write_biogrid(lab.folder / "b.tab3.txt", [Pair(genes[1], genes[2], 9)])),
        *("--genes", write_gene_info(lab.folder / "gene_info", genes)),
    )
    lab.run(lab.jsonl("a.jsonl", {1: claim("ZORB1", "FLARN3")}), options=(*QUICK, *reference))
    assert lab.rows("SELECT gene_a, gene_b, status FROM interactions") == [
        (1, 3, "known_new_paper")
    ]


def test_a_revision_does_not_make_a_pair_new_again(lab):
    lab.run(lab.xml("a.xml", article(1, abstract=claim("TBK1", "OPTN"))))
    both = claim("TBK1", "OPTN") + " " + claim("PLK1", "CEP55")
    lab.run(lab.xml("b.xml", article(1, abstract=both, revised="2025-01-01")))
    assert lab.rows("SELECT gene_a, first_run FROM interactions ORDER BY 2") == [
        (OPTN, 1),
        (PLK1, 2),
    ]


@pytest.mark.parametrize("name", ["plain", "it's [a] x=1 *store*"])
def test_plain_duckdb_reads_a_store_even_after_it_moves(lab, name):
    lab = lab.other(name)
    lab.run(lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN")}))
    query = "SELECT symbol_a, probability, status FROM interactions"
    expected = lab.rows(query, prior=0.3)
    with duckdb.connect(lab.store / "store.duckdb", read_only=True) as plain:
        assert plain.execute("SET VARIABLE prior = 0.3").sql(query).fetchall() == expected
    moved = shutil.move(lab.store, lab.folder.parent / "moved")
    assert connect(moved, prior=0.3).sql(query).fetchall() == expected
    with duckdb.connect(moved / "store.duckdb", read_only=True) as plain:
        plain.execute(f"SET VARIABLE prior = 0.3; SET VARIABLE store = '{moved}'")
        assert plain.sql(query).fetchall() == expected

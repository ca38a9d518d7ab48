"""New reference data, models and gates redo what they outdate, and nothing else."""

import json
import shutil
from pathlib import Path

import pytest

from miner.engine.worker import Worker
from miner.model_folder import SHIPPED_MODEL
from tests.biogrid import Gene, Pair, write_biogrid, write_gene_info, write_orthologs
from tests.command import miner
from tests.file_server import FileServer
from tests.lab import BIOGRID, GENES, QUICK, claim

LAYERS = ("documents", "mentions", "triplets", "evidence")
PAPERS = {
    1: claim("TBK1", "OPTN"),
    2: claim("TBK1", "ZORB1"),
    3: "The protein PLK1 tickles CEP55.",
    4: "Although USP7, which was not bound, rose, when cells died, FOXM1 fell.",
}


@pytest.fixture
def mined(lab):
    """A store whose input is gone, so that only stored text can serve."""
    source = lab.jsonl("a.jsonl", PAPERS)
    lab.run(source)
    source.unlink()
    return lab


def refresh(lab, *options):
    """Return the layers to which the refresh wrote."""
    before = {layer: lab.files(layer) for layer in LAYERS}
    result = lab.ask("refresh", "--workers", "0", *options)
    assert result.code == 0, result.err
    return [layer for layer in LAYERS if lab.files(layer) != before[layer]]


def fresh_contents(lab, *options):
    other = lab.other("fresh")
    other.run(other.jsonl("a.jsonl", PAPERS), options=(*QUICK, *options))
    return other.contents()


def test_with_nothing_new_nothing_is_redone(mined):
    assert refresh(mined) == []


def test_a_new_biogrid_changes_statuses_with_no_mining(mined):
    assert mined.rows("SELECT status FROM interactions") == [("novel",)]
    newer = write_biogrid(mined.folder / "BIOGRID-ALL-9.9.999.tab3.zip", [Pair(29110, 10133, 1)])
    assert refresh(mined, "--biogrid", newer) == []
    assert mined.rows("SELECT status FROM interactions") == [("curated",)]
    assert "BioGRID 9.9.999" in mined.ask("novel").err


def changed_inputs(folder):
    (folder / "names.csv").write_text("ZORB1,FOXO3\n")
    (folder / "words.txt").write_text("binding: tickles\n")
    write_gene_info(folder / "gene_info", [Gene(29110, "TBK1"), Gene(7, "ZORB1")])
    (folder / "model").mkdir()
    network = json.loads((SHIPPED_MODEL / "network.json").read_text())
    (folder / "model" / "network.json").write_text(json.dumps(network | {"intercept": 1.0}))


@pytest.mark.parametrize(
    ("option", "value", "first_redone"),
    [
        ("--genes", "gene_info", "mentions"),
        ("--names", "names.csv", "mentions"),
        ("--words", "words.txt", "triplets"),
        ("--model", "model", "triplets"),
        ("--gate", "0", "evidence"),
    ],
)
def test_a_change_redoes_its_layers_to_what_a_fresh_store_has(
    mined, monkeypatch, option, value, first_redone
):
    changed_inputs(mined.folder)
    monkeypatch.chdir(mined.folder)
    before = mined.contents()
    assert refresh(mined, option, value) == list(LAYERS[LAYERS.index(first_redone) :])
    assert before != mined.contents() == fresh_contents(mined, option, value)
    monkeypatch.chdir("/")
    assert refresh(mined) == []


def test_a_run_with_the_reranker_also_reranks_what_was_mined_without(mined):
    summary = mined.run(
        mined.jsonl("b.jsonl", {9: claim("PLK1", "CEP55")}), options=("--workers", "0")
    )
    assert mined.rows("SELECT pmid FROM evidence WHERE rerank_probability > 0.2 ORDER BY 1") == [
        (1,),
        (9,),
    ]
    assert "outdated all stored evidence" in summary["notes"][0]


def test_a_new_reranker_redoes_only_the_evidence(mined):
    refresh(mined, "--rerank")
    model = shutil.copytree(SHIPPED_MODEL, mined.folder / "model")
    (model / "calibration.json").write_text('{"alone": [0, 0], "combined": [0, 0, 0]}')
    assert refresh(mined, "--model", model) == ["evidence"]
    assert mined.rows("SELECT probability FROM evidence") == [(pytest.approx(0.05),)]


def test_a_refresh_that_fails_midway_leaves_the_old_rows_whole(mined, monkeypatch):
    mined.run(mined.jsonl("b.jsonl", {9: PAPERS[4]}))
    before, mine, calls = mined.contents(), Worker.mine, []

    def second_fails(worker, task):
        calls.append(task)
        if len(calls) == 2:
            raise OSError("No space left on device")
        return mine(worker, task)

    monkeypatch.setattr(Worker, "mine", second_fails)
    assert mined.ask("refresh", "--workers", "0", "--gate", "0").code == 1
    assert mined.contents() == before
    refresh(mined, "--gate", "0")
    assert [pmid for pmid, *_ in mined.pairs()] == [1, 4, 9]


def test_another_organism_is_refused(mined):
    result = miner(*mined.arguments(mined.jsonl("b.jsonl", {9: ""})), "--organism", "mouse")
    assert result.code == 2
    assert "holds results for human" in result.err


def test_downloads_keep_biogrid_current_but_new_names_wait_for_refresh(lab, monkeypatch):
    monkeypatch.setattr("miner.reference.origins.CHECK_EVERY_SECONDS", 0)
    monkeypatch.setattr("miner.download.RETRY_DELAYS", (0,))
    changed_inputs(lab.folder)
    command = ["run", "--source", lab.jsonl("a.jsonl", PAPERS), "--store", lab.store, *QUICK]
    with FileServer() as server:
        for name in ("biogrid", "genes", "orthologs"):
            monkeypatch.setenv(f"MINER_{name.upper()}_URL", f"{server.url.rstrip('/')}/{name}")
        server.put("biogrid", BIOGRID.read_bytes())
        server.put("genes", GENES.read_bytes())
        groups = [(Gene(1, "A"), Gene(2, "B", taxon=10090))]
        server.put("orthologs", write_orthologs(lab.folder / "orthologs", groups).read_bytes())
        assert miner(*command).code == 0

        server.put("biogrid", write_biogrid(lab.folder / "b", [Pair(29110, 10133)]).read_bytes())
        server.put("genes", (lab.folder / "gene_info").read_bytes())
        assert "`miner refresh` applies it" in miner(*command).out
        assert lab.rows("SELECT pmid, status FROM interactions") == [(1, "curated")]
        refresh(lab)
        assert (2, "TBK1", "ZORB1") in lab.pairs()
    stale = miner(*command)
    assert stale.code == 3
    assert "using the copy of" in stale.out


def test_a_plain_run_keeps_the_stores_words_and_prior_until_told_to_drop_them(mined):
    changed_inputs(mined.folder)
    refresh(mined, "--words", mined.folder / "words.txt", "--prior", "0.3")
    source, added = mined.jsonl("b.jsonl", {9: ""}), (3, "CEP55", "PLK1")
    assert mined.run(source)["settings"]["prior"] == 0.3
    assert added in mined.pairs()
    assert mined.run(source, options=(*QUICK, "--defaults"))["settings"]["prior"] == 0.05
    assert added not in mined.pairs()


def test_a_new_prior_does_not_move_a_gate_that_was_given(mined):
    refresh(mined, "--gate", "0.5", "--prior", "0.3")
    assert refresh(mined, "--prior", "0.001") == []
    assert mined.pairs() == [(1, "OPTN", "TBK1")]


def test_refresh_needs_no_reference_file_that_it_does_not_change(lab):
    biogrid, genes = (shutil.copy(file, lab.folder) for file in (BIOGRID, GENES))
    papers = {1: claim("MDM2", "p53"), 2: claim("TBK1", "OPTN")}
    lab.run(lab.jsonl("a.jsonl", papers), options=(*QUICK, "--biogrid", biogrid, "--genes", genes))
    Path(biogrid).unlink()
    Path(genes).unlink()
    assert refresh(lab, "--gate", "0") == ["evidence"]
    assert lab.rows("SELECT pmid FROM novel") == [(2,)]
    assert refresh(lab, "--biogrid", write_biogrid(lab.folder / "b", [Pair(29110, 10133)])) == []
    assert lab.rows("SELECT pmid FROM novel") == [(1,)]


def test_a_new_biogrid_does_not_bring_in_a_changed_gene_info(lab):
    changed_inputs(lab.folder)
    genes = shutil.copy(GENES, lab.folder)
    lab.run(lab.jsonl("a.jsonl", PAPERS), options=(*QUICK, "--genes", genes))
    shutil.copy(lab.folder / "gene_info", genes)
    assert refresh(lab, "--biogrid", BIOGRID) == []
    assert refresh(lab) == list(LAYERS[1:])


def test_a_lost_layer_is_made_again(mined):
    before = mined.contents()
    shutil.rmtree(mined.store / "evidence")
    assert refresh(mined) == ["evidence"]
    assert mined.contents() == before


def test_a_run_that_can_mine_nothing_changes_no_setting(mined, site):
    before, wrong = mined.contents(), (*site.options, "--gate", "0.99", "--prior", "0.001")
    dates = ("--since", "2026-02-01", "--until", "2026-01-01")
    assert miner(*mined.arguments("pubmed", options=(*wrong, *dates))).code == 2
    assert miner(*mined.arguments("pubmed", options=(*wrong, "--query", "(p53"))).code == 2
    assert miner(*mined.arguments(BIOGRID, options=wrong)).code == 1
    assert mined.contents() == before

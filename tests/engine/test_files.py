"""Runs over users' files."""

import gzip
import os
import subprocess
import sys
import zipfile
from datetime import date

from miner.sources import pubmed_xml
from tests.command import miner
from tests.lab import QUICK, claim
from tests.pubmed import article


def test_a_second_run_over_the_same_content_does_nothing(lab):
    source = lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN"), 2: "No proteins."})
    first = lab.run(source)["counts"]
    written = [lab.files(layer) for layer in ("documents", "mentions", "triplets", "evidence")]
    second = lab.run(source.rename(lab.folder / "renamed.jsonl"))["counts"]
    assert (first["documents"], first["survivors"]) == (2, 1)
    assert (second["records"], second["files_already_mined"]) == (0, 1)
    assert written == [
        lab.files(layer) for layer in ("documents", "mentions", "triplets", "evidence")
    ]


def test_a_run_with_nothing_to_mine_starts_neither_ray_nor_torch(lab):
    arguments = [
        str(part) for part in lab.arguments(lab.jsonl("a.jsonl", {1: "Text."}), options=())
    ]
    assert miner(*arguments, "--workers", "0").code == 0
    script = (
        f"import sys; from miner.cli.app import main; assert main({arguments}) == 0;"
        "assert not {'ray', 'torch', 'pgmpy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_changed_file_is_mined_again(lab):
    lab.run(lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN")}))
    lab.run(lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN"), 2: claim("PLK1", "CEP55")}))
    assert lab.pairs() == [(1, "OPTN", "TBK1"), (2, "CEP55", "PLK1")]


def test_a_file_that_is_changed_back_counts_again(lab):
    for abstract in ("One.", "Two.", "One."):
        lab.run(lab.jsonl("a.jsonl", {1: abstract}))
    assert lab.rows("SELECT abstract FROM documents") == [("One.",)]


def test_a_folder_may_hold_the_store_and_files_of_any_name(lab):
    lab.jsonl(os.fsdecode(b"r\xe9sum\xe9.jsonl"), {1: "One."})
    for _ in range(2):
        lab.run(lab.folder)
    assert lab.rows("SELECT pmid FROM documents") == [(1,)]


def test_nothing_of_a_cut_off_file_is_kept_and_the_rest_is_mined(lab, monkeypatch):
    monkeypatch.setattr(pubmed_xml, "CHUNK_BYTES", 1)
    whole = lab.xml("whole.xml", *(article(n) for n in range(10, 900))).read_bytes()
    broken, good = lab.folder / "broken.xml.gz", lab.xml("good.xml", article(1))
    broken.write_bytes(gzip.compress(whole)[:-200])
    summary = lab.run(broken, lab.folder / "missing.xml", good, code=3)
    assert [left.split(": ")[0] for left in summary["left"]] == [
        str(broken),
        str(lab.folder / "missing.xml"),
    ]
    assert lab.rows("SELECT pmid FROM documents") == [(1,)]
    broken.write_bytes(gzip.compress(whole))
    assert lab.run(broken, good)["counts"]["documents"] == 890


def test_a_bad_record_is_named_and_counted(lab):
    source = lab.jsonl("a.jsonl", {1: "One.", "x": "No PMID.", 3: "Three."})
    summary = lab.run(source)
    assert (summary["counts"]["documents"], sum(summary["skipped"].values())) == (2, 1)
    assert "a.jsonl: line 2" in summary["problems"][0]


def test_a_sentence_past_a_limit_is_counted(lab):
    crowded = "The proteins " + ", ".join(["TBK1", "OPTN"] * 40) + " interact."
    summary = lab.run(lab.jsonl("a.jsonl", {1: crowded + " " + claim("PLK1", "CEP55")}))
    assert summary["skipped"] == {"sentences of over 50 mentions": 1}
    assert lab.pairs() == [(1, "CEP55", "PLK1")]


def test_pubtator_mentions_are_used_as_given(lab):
    source = lab.folder / "a.pubtator"
    source.write_text(
        "5|t|Foo binds bar in yeast.\n5|a|\n"
        "5\t0\t3\tFoo\tGene\t29110\n5\t10\t13\tbar\tGene\t424242\n"
    )
    lab.run(source)
    assert lab.pairs() == [(5, "TBK1", "bar")]


def test_a_list_of_pmids_is_fetched_until_it_is_whole(lab, eutils_server):
    eutils_server.add(1, date(2020, 1, 1), abstract=claim("TBK1", "OPTN"))
    source, options = lab.folder / "pmids.txt", (*QUICK, "--entrez-url", eutils_server.url)
    source.write_text("1\n2\n")
    assert lab.run(source, options=options)["skipped"] == {"not returned by PubMed": 1}
    eutils_server.add(2, date(2020, 1, 1))
    assert lab.run(source, options=options)["counts"]["documents"] == 1
    asked = len(eutils_server.requests)
    lab.run(source, options=options)
    assert (lab.pairs(), len(eutils_server.requests)) == ([(1, "OPTN", "TBK1")], asked)


def test_the_reference_file_gives_all_its_papers_and_no_pair_that_biogrid_has(lab, data):
    folder = data / "biogrid"
    biogrid = next(folder.glob("ASSEMBLED-Homo_sapiens*.zip"))
    reference = ("--biogrid", biogrid, "--genes", next(folder.glob("genes/Homo_sapiens*")))
    summary = lab.run(data / "pubmed" / "pubmed21n1298.xml.gz", options=reference)
    assert summary["counts"]["documents"] == 20_783
    with zipfile.ZipFile(biogrid) as archive, archive.open(archive.namelist()[0]) as lines:
        known = {frozenset(line.split(b"\t", 3)[1:3]) for line in lines}
    genes = "SELECT gene_a::VARCHAR::BLOB, gene_b::VARCHAR::BLOB FROM "
    novel, mined = (set(map(frozenset, lab.rows(genes + v))) for v in ("novel", "interactions"))
    assert len(novel) > 10
    assert len(known & mined) > 100
    assert not known & novel


def test_at_the_defaults_only_a_stated_interaction_is_novel(lab):
    sentences = {
        1: "We show that TBK1 directly interacts with OPTN.",
        2: "We show that PLK1 does not bind CEP55.",
        3: "High expression of the proteins USP7 and FOXM1 was associated with poor survival.",
        4: "The proteins SIRT1, FOXO3 and KEAP1 all bind to chromatin.",
    }
    lab.run(lab.jsonl("a.jsonl", sentences), options=("--workers", "0", "--gate", "0"))
    assert {pmid for pmid, *_ in lab.pairs()} == set(sentences)
    assert lab.rows("SELECT pmid FROM novel") == [(1,)]

"""`--source pubmed`, night after night."""

import json
import random

import pytest

from tests.command import miner
from tests.lab import QUICK, claim, random_text
from tests.nights import simulate_night, stored_and_current


def held(lab):
    return [pmid for (pmid,) in lab.rows("SELECT pmid FROM documents ORDER BY 1")]


def test_the_first_scan_takes_yesterday_and_later_ones_catch_up(lab, site):
    site.add(1, days_ago=30)
    site.add(2, claim("TBK1", "OPTN"), days_ago=1)
    lab.run("pubmed", options=site.options)
    assert (held(lab), lab.pairs()) == ([2], [(2, "OPTN", "TBK1")])
    for pmid in range(3, 23):
        site.pass_days()
        site.add(pmid)
    lab.run("PubMed", options=site.options)
    assert held(lab) == list(range(2, 23))


def test_an_unchanged_record_is_not_mined_again(lab, site):
    site.add(1, claim("TBK1", "OPTN"))
    lab.run("pubmed", options=site.options)
    written = lab.files("documents")
    site.pass_days()
    counts = lab.run("pubmed", options=site.options)["counts"]
    assert (counts["unchanged"], counts["records"], lab.files("documents")) == (1, 0, written)


def test_revisions_retractions_and_deletions_reach_the_store(lab, site):
    for pmid in (1, 2, 3, 4):
        site.add(pmid, claim("TBK1", "OPTN"))
    lab.run("pubmed", options=site.options)
    site.pass_days(10)
    site.revise(1, abstract=claim("PLK1", "CEP55"))
    site.add(5, retracts=(2,))
    site.delete(3)
    lab.run("pubmed", options=site.options)
    assert held(lab) == [1, 2, 4, 5]
    assert lab.pairs() == [(1, "CEP55", "PLK1"), (4, "OPTN", "TBK1")]
    site.pass_days()
    site.add(3, "Restored.")
    lab.run("pubmed", options=site.options)
    assert held(lab) == [1, 2, 3, 4, 5]


def test_each_query_has_its_own_checkpoint(lab, site):
    site.add(1, "About autophagy.", days_ago=400)
    site.add(2, "About mitosis.", days_ago=400)
    lab.run("pubmed", options=(*site.options, "--query", "autophagy"))
    assert held(lab) == [1]
    lab.run("pubmed", options=(*site.options, "--query", "mitosis"))
    assert held(lab) == [1, 2]


@pytest.mark.parametrize("utility", ["esearch", "efetch"])
def test_an_incomplete_window_exits_3_and_is_finished_weeks_later(lab, site, utility):
    site.add(1, days_ago=1)
    site.entrez.outage[utility] = "html"
    assert lab.run("pubmed", options=site.options, code=3)["left"]
    site.entrez.outage.clear()
    site.pass_days(20)
    lab.run("pubmed", options=site.options)
    assert held(lab) == [1]
    assert lab.rows("SELECT outcome FROM runs") == [("partial",), ("done",)]


def test_one_record_that_cannot_be_fetched_costs_no_other(lab, site):
    for pmid in range(1, 9):
        site.add(pmid, poisoned=pmid == 5)
    lab.run("pubmed", options=site.options, code=3)
    assert held(lab) == [1, 2, 3, 4, 6, 7, 8]


def test_deletions_that_could_not_be_had_are_taken_up_by_the_next_run(lab, site):
    site.add(1)
    lab.run("pubmed", options=site.options)
    site.delete(1)
    site.bulk.fail_always("deleted.pmids.gz", 503)
    assert "deletions" in lab.run("pubmed", options=site.options, code=3)["left"][0]
    site.bulk.heal()
    lab.run("pubmed", options=site.options)
    assert held(lab) == []


def test_a_paper_deleted_long_ago_goes_even_if_a_file_brings_it_later(lab, site):
    lab.run("pubmed", options=site.options)
    lab.run(lab.jsonl("a.jsonl", {99_999_999: "On NLM's list.", 1: "Not on it."}))
    lab.run("pubmed", options=site.options)
    assert held(lab) == [1]


def test_with_one_mirror_given_the_other_default_is_left_out(lab, site, monkeypatch):
    monkeypatch.setattr("miner.sources.bulk.DEFAULT_URL", site.bulk.url)
    monkeypatch.setattr("miner.sources.entrez.DEFAULT_URL", site.entrez.url)
    (pmids := lab.folder / "pmids.txt").write_text("1\n")
    lab.run(pmids, options=(*QUICK, *site.urls[2:]), code=1)
    assert miner(*lab.arguments("pubmed"), *site.urls[2:]).code == 2
    assert site.entrez.requests == []
    notes = lab.run("pubmed", options=(*QUICK, *site.urls[:2]))["notes"]
    assert miner(*lab.arguments("updates"), *site.urls[:2]).code == 2
    assert "Deletions were not checked" in notes[0]
    assert site.bulk.requests == []


def test_the_api_key_is_sent_but_never_shown_or_stored(lab, site, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", key := "0123456789abcdefsecret")
    site.add(1)
    site.entrez.inject("rate_limit")
    site.entrez.outage["efetch"] = "bad_key"
    result = miner(*lab.arguments("pubmed", options=site.options), "--json")
    assert result.code == 3
    assert site.entrez.requests[0].parameters["api_key"] == key
    assert "API key invalid" in json.loads(result.out)["left"][0]
    stored = b"".join(path.read_bytes() for path in lab.store.rglob("*") if path.is_file())
    assert key not in result.out + result.err + stored.decode("latin-1")


def test_weeks_of_random_changes_and_faults_lose_and_double_nothing(lab, site):
    rng = random.Random(7)
    site.add(1, random_text(rng))
    codes = [simulate_night(lab, site, rng, new_records=5) for _ in range(25)]
    lab.run("pubmed", options=site.options)
    stored, current = stored_and_current(lab, site)
    assert {0, 3} <= set(codes)
    assert stored == current

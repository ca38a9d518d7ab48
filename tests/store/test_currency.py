"""Which copy of a paper counts."""

from itertools import permutations

import pytest

from tests.lab import claim
from tests.pubmed import article

OLD, NEW = claim("TBK1", "OPTN"), claim("PLK1", "CEP55")
OLD_PAIR, NEW_PAIR = (1, "OPTN", "TBK1"), (1, "CEP55", "PLK1")


def in_every_order(lab, files):
    """Yield a store for each order: mined a run for each file, and the first file once more."""
    for number, order in enumerate(permutations(files)):
        other = lab.other(str(number))
        for file in (*order, order[0]):
            other.run(file)
        yield other


@pytest.mark.parametrize(
    ("loser", "winner"),
    [
        (("a.xml", 1, "2025-06-01"), ("b.xml", 2, "2024-01-01")),
        (("pubmed26n0002.xml", 1, "2024-01-01"), ("pubmed25n0001.xml", 1, "2024-01-02")),
        (("pubmed25n1400.xml", 1, "2024-01-01"), ("pubmed26n0001.xml", 1, "2024-01-01")),
        (("pubmed26n0002.xml", 1, None), ("b.xml", 1, "2001-01-01")),
    ],
    ids=["version", "date revised", "NLM's order", "undated"],
)
def test_the_latest_copy_hides_the_other_and_all_mined_from_it(lab, loser, winner):
    files = [
        lab.xml(name, article(1, abstract=text, version=version, revised=revised))
        for (name, version, revised), text in ((loser, OLD), (winner, NEW))
    ]
    for store in in_every_order(lab, files):
        assert store.rows("SELECT abstract FROM documents") == [(NEW,)]
        assert store.rows("SELECT symbol FROM mentions ORDER BY 1") == [("CEP55",), ("PLK1",)]
        assert store.rows("SELECT count(*) FROM triplets") == [(1,)]
        assert store.pairs() == [NEW_PAIR]


def test_of_equal_copies_the_last_mined_counts(lab):
    lab.run(lab.jsonl("a.jsonl", {1: OLD}))
    lab.run(lab.jsonl("b.jsonl", {1: NEW}))
    assert lab.pairs() == [NEW_PAIR]


def test_versions_within_one_file_are_one_paper(lab):
    copies = [article(1, abstract=NEW if n == 3 else OLD, version=n) for n in (1, 3, 2)]
    counts = lab.run(lab.xml("a.xml", *copies))["counts"]
    assert (counts["records"], counts["documents"]) == (3, 1)
    assert lab.pairs() == [NEW_PAIR]


@pytest.mark.parametrize("name", ["pubmed26n0002.xml", "update.xml"])
def test_a_deletion_does_not_yield_to_older_records_or_a_users_copy(lab, name):
    files = [
        lab.xml("pubmed26n0001.xml", article(1, abstract=OLD), article(2)),
        lab.xml(name, deleted=[1]),
        lab.xml("mine.xml", article(1, abstract=NEW, revised="2030-01-01")),
    ]
    for store in in_every_order(lab, files):
        assert store.rows("SELECT pmid FROM documents") == [(2,)]
        assert store.pairs() == []


def test_a_deletion_yields_to_a_later_file_from_nlm(lab):
    files = [
        lab.xml("pubmed26n0001.xml", article(1, abstract=OLD, version=2)),
        lab.xml("pubmed26n0002.xml", deleted=[1]),
        lab.xml("pubmed26n0003.xml", article(1, abstract=NEW)),
    ]
    for store in in_every_order(lab, files):
        assert store.pairs() == [NEW_PAIR]


@pytest.mark.parametrize(
    "retraction",
    [article(1, abstract=OLD, revised="2025-01-01", retracted=True), article(9, retracts=[1])],
    ids=["marked", "only a notice"],
)
def test_a_retracted_paper_stays_a_document_but_is_no_evidence(lab, retraction):
    files = [lab.xml("a.xml", article(1, abstract=OLD)), lab.xml("b.xml", retraction)]
    for store in in_every_order(lab, files):
        assert store.rows("SELECT pmid FROM documents WHERE retracted") == [(1,)]
        assert store.pairs() == store.rows("FROM interactions") == []


def test_a_notice_that_is_corrected_retracts_nothing(lab):
    lab.run(lab.xml("a.xml", article(1, abstract=OLD), article(9, retracts=[1])))
    lab.run(lab.xml("b.xml", article(9, revised="2025-01-01", retracts=[2])))
    assert lab.pairs() == [OLD_PAIR]

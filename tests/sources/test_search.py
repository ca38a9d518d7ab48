import logging
import re
from datetime import date, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from miner.errors import ServiceError, UsageError
from miner.sources.entrez import Entrez
from miner.sources.search import Search, Term, checked_query
from tests.eutils_server import PASSING_FAULTS, Reply

DAY = date(2026, 1, 1)
WEEK = Term().during("crdt", DAY, DAY + timedelta(6))


def hits(server, term):
    return Search(Entrez(server.url)).hits(term).tolist()


def fill(server, pmids, **fields):
    for pmid in pmids:
        server.add(pmid, DAY, **fields)


def test_a_term_is_plain_and_keeps_the_query_apart():
    term = Term("p53-like OR MDM2", pmids=(1, 50)).during("crdt", DAY, date(2026, 1, 2))
    assert str(term) == "(p53-like OR MDM2) AND 2026/01/01:2026/01/02[crdt] AND 1:50[UID]"


@pytest.mark.parametrize(("size", "searches"), [(0, 1), (9_999, 1), (10_000, 3), (12_096, 3)])
def test_one_day_is_split_by_pmid_only_past_9999_hits(eutils_server, size, searches):
    pmids = list(range(41_000_000, 41_000_000 + size))
    fill(eutils_server, pmids)
    assert hits(eutils_server, Term().during("crdt", DAY, DAY)) == pmids
    assert len(eutils_server.requests) == searches


def test_days_are_split_before_pmids(eutils_server):
    eutils_server.ceiling = 10
    fill(eutils_server, range(1, 16))
    eutils_server.add(16, DAY + timedelta(6))
    assert hits(eutils_server, WEEK) == list(range(1, 17))
    by_pmid = {term.split(" AND ")[0] for term in eutils_server.terms() if "[UID]" in term}
    assert by_pmid == {"2026/01/01:2026/01/01[crdt]"}


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.integers(1, 99_999_999), st.integers(-1, 7), max_size=30),
    st.integers(2, 9),
    st.randoms(use_true_random=True),
)
def test_all_hits_are_found_under_any_ceiling_in_any_order(eutils_server, days, ceiling, order):
    def shuffled(_, body):
        ids = re.findall(rb"<Id>\d+</Id>", body)
        return Reply(body.replace(b"".join(ids), b"".join(order.sample(ids, len(ids)))))

    eutils_server.records.clear()
    eutils_server.ceiling, eutils_server.outage["esearch"] = ceiling, shuffled
    for pmid, day in days.items():
        eutils_server.add(pmid, DAY + timedelta(day))
    assert hits(eutils_server, WEEK) == sorted(pmid for pmid in days if 0 <= days[pmid] <= 6)


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_search_survives_a_passing_fault(eutils_server, fault):
    fill(eutils_server, range(1, 9))
    eutils_server.inject(fault, fault)
    assert hits(eutils_server, WEEK) == list(range(1, 9))


def test_ids_that_stay_short_of_the_count_are_a_failure(eutils_server):
    fill(eutils_server, range(1, 9))
    eutils_server.outage["esearch"] = lambda request, body: Reply(
        body.replace(b"<Count>8", b"<Count>9") if request.parameters["term"] == str(WEEK) else body
    )
    with pytest.raises(ServiceError, match="only 8 of 9 hits"):
        hits(eutils_server, WEEK)


def test_pages_that_are_always_short_fail_without_a_search_for_each_id(eutils_server):
    fill(eutils_server, range(1, 1000))
    eutils_server.outage["esearch"] = "shortened"
    with pytest.raises(ServiceError, match="counted but not listed"):
        hits(eutils_server, WEEK)
    assert len(eutils_server.requests) < 40


def test_a_record_deleted_during_a_split_search_is_no_failure(eutils_server):
    def delete_one(_, body):
        eutils_server.delete(1)
        return Reply(body)

    eutils_server.ceiling = 5
    fill(eutils_server, range(1, 9))
    eutils_server.inject(delete_one)
    assert hits(eutils_server, WEEK) == list(range(2, 9))


def test_a_server_that_ignores_the_pmid_range_is_not_asked_for_ever(eutils_server):
    page = b"<eSearchResult><Count>9</Count><IdList><Id>7</Id><Id>5</Id></IdList></eSearchResult>"
    eutils_server.outage["esearch"] = lambda *_: Reply(page)
    with pytest.raises(ServiceError, match="outside the range"):
        hits(eutils_server, Term("p53"))


def test_an_unknown_phrase_and_the_translation_are_reported_once(eutils_server, caplog):
    caplog.set_level(logging.INFO)
    eutils_server.ceiling = 2
    fill(eutils_server, range(1, 6), abstract="About p53.")
    assert hits(eutils_server, Term("p53 OR kinaze")) == [1, 2, 3, 4, 5]
    assert [(each.levelname, each.args) for each in caplog.records] == [
        ("INFO", ("(p53 OR kinaze)",)),
        ("WARNING", ("kinaze",)),
    ]


@pytest.mark.parametrize(
    "query", ["(p53", "p53) OR (MDM2", '"p53 binding', "“p53", "p53[tiab", "(p53[ti)]", " \n"]
)
def test_a_query_that_would_break_out_of_its_parentheses_is_wrong_usage(query):
    with pytest.raises(UsageError, match=r"^the query [^\n]+\Z"):
        checked_query(query)


@pytest.mark.parametrize("query", ['"1) p53"[ti]', "Crohn's AND (a OR (b))", "“p53 binding”"])
def test_a_sound_query_is_kept_but_for_its_line_breaks(query):
    assert checked_query(f" {query}\r\n OR x\n") == f"{query} OR x"

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.errors import InputError, ServiceError
from miner.sources.entrez import NOT_RETURNED, Entrez, pmids_of, read_page
from tests.eutils_server import Reply
from tests.pubmed import article_set

PAGE = (
    b"<eSearchResult><Count>2</Count><IdList><Id>7</Id><Id>5</Id></IdList>"
    b"<QueryTranslation>p53</QueryTranslation></eSearchResult>"
)


@pytest.fixture
def entrez(eutils_server):
    for pmid in range(1, 451):
        eutils_server.add(pmid, date(2026, 1, 1))
    return Entrez(eutils_server.url)


def fetched_before_failure(batches, message):
    pmids = []
    with pytest.raises(ServiceError, match=message):
        pmids.extend(pmid for batch in batches for pmid in pmids_of(batch))
    return sorted(pmids)


def test_records_come_once_each_200_to_a_request_and_only_when_asked_for(entrez, eutils_server):
    batches = entrez.fetch([*range(450, 0, -1), 7])
    assert list(pmids_of(next(batches))) == list(range(1, 201))
    assert len(eutils_server.requests) == 1
    assert [len(batch.documents) for batch in batches] == [200, 50]


def test_no_ids_make_no_request(entrez, eutils_server):
    assert list(entrez.fetch([])) == eutils_server.requests == []


@pytest.mark.parametrize("known", [[], [1, 2]])
def test_ids_that_pubmed_lacks_are_asked_for_twice_and_counted(entrez, eutils_server, known):
    (batch,) = entrez.fetch([*known, 901, 902])
    assert list(pmids_of(batch)) == known
    assert batch.skipped == {NOT_RETURNED: 2}
    assert [each.ids for each in eutils_server.requests] == [[*known, 901, 902], [901, 902]]


def test_an_empty_set_sent_by_mistake_loses_nothing(entrez, eutils_server):
    eutils_server.inject(lambda *_: Reply(article_set()))
    (batch,) = entrez.fetch([1, 2])
    assert (list(pmids_of(batch)), batch.skipped) == ([1, 2], {})


def test_an_unreadable_record_is_counted_once(entrez, eutils_server):
    eutils_server.outage["efetch"] = lambda _, body: Reply(
        body.replace(b">2</PMID>", b">two</PMID>")
    )
    (batch,) = entrez.fetch([1, 2, 3, 901])
    assert list(pmids_of(batch)) == [1, 3]
    assert (batch.skipped[NOT_RETURNED], batch.skipped.total()) == (1, 2)


@pytest.mark.parametrize("poisoned", [[1], [200], [450], [3, 333], [199, 200, 201], [1, 201, 401]])
def test_records_that_break_the_server_cost_no_other(entrez, eutils_server, poisoned):
    for pmid in poisoned:
        eutils_server.revise(pmid, poisoned=True)
    message = f"^{len(poisoned)} of 450 records were not fetched: .*HTTP 500"
    pmids = fetched_before_failure(entrez.fetch(range(1, 451)), message)
    assert pmids == sorted(set(range(1, 451)) - set(poisoned))


def test_a_batch_that_outlasts_its_attempts_is_taken_up_after_the_rest(entrez, eutils_server):
    eutils_server.inject(*["server_error"] * 6)
    assert [len(batch.documents) for batch in entrez.fetch(range(1, 451))] == [200, 50, 100, 100]


def test_a_service_that_goes_down_is_given_up_on_early(entrez, eutils_server):
    eutils_server.inject("ok")
    eutils_server.outage["efetch"] = "bad_gateway"
    pmids = fetched_before_failure(entrez.fetch(range(1, 20_001)), "^19,800 of 20,000 records")
    assert pmids == list(range(1, 201))
    assert len(eutils_server.requests) < 30


def test_a_service_that_fails_slowly_is_given_up_on_sooner(entrez, eutils_server, virtual_clock):
    def slow(*_):
        virtual_clock.sleep(20)
        return Reply(status=504)

    eutils_server.outage["efetch"] = slow
    assert fetched_before_failure(entrez.fetch(range(1, 20_001)), "HTTP 504") == []
    assert virtual_clock.now < 120


@given(st.integers(0, len(PAGE) - 1))
def test_a_page_cut_anywhere_is_refused(length):
    with pytest.raises(InputError):
        read_page(PAGE[:length])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"<IdList>", b"<ERROR>Search Backend failed</ERROR><IdList>"),
        (b"eSearchResult", b"html"),
        (b"<Id>7</Id><Id>5</Id>", b""),
        (b"<Id>5</Id>", b"<Id>7</Id>"),
        (b"<Id>5</Id>", b"<Id/>"),
        (b"<Id>5</Id>", b"<Id>99999999999999999999</Id>"),
        (b"<Count>2</Count>", b""),
    ],
)
def test_a_page_that_is_not_a_list_of_hits_is_refused(old, new):
    with pytest.raises(InputError):
        read_page(PAGE.replace(old, new))


def test_a_page_may_hold_unknown_tags():
    assert list(read_page(PAGE.replace(b"<IdList>", b"<New/><IdList>")).pmids) == [7, 5]


@pytest.fixture
def recorded(data):
    return lambda name: (data / "pubmed" / "eutils" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "count", "listed", "warned"),
    [
        ("esearch_plain.xml", 63, 20, False),
        ("esearch_empty_pubmed.xml", 12, 12, False),
        ("esearch_empty_with_warning.xml", 0, 0, True),
        ("esearch_history_2025.xml", 34, 34, False),
        ("esearch_history_over_cap.xml", 42_249, 100, False),
        ("esearch_hits_with_errorlist.xml", 259, 259, True),
        ("esearch_retstart.xml", 2_651, 6, False),
    ],
)
def test_recorded_searches_are_read(recorded, name, count, listed, warned):
    page = read_page(recorded(name))
    assert (page.count, len(page.pmids), bool(page.not_found)) == (count, listed, warned)
    assert page.translation


@pytest.mark.parametrize(
    "name", ["rate_limit_reply.json", "efetch_html_not_xml.html", "epost_error_bad_ids.xml"]
)
def test_recorded_failures_are_tried_again(recorded, entrez, eutils_server, name):
    eutils_server.inject(*[lambda *_: Reply(recorded(name)), "ok"] * 2)
    assert entrez.search("1:9[UID]").count == 9
    assert [len(batch.documents) for batch in entrez.fetch([1, 2])] == [2]
    assert len(eutils_server.requests) == 4


def test_recorded_fetches_are_matched_with_the_ids_asked_for(recorded, entrez, eutils_server):
    eutils_server.inject(lambda *_: Reply(recorded("efetch_book.xml")))
    eutils_server.inject(lambda *_: Reply(recorded("efetch_empty_set.xml")))
    (batch,) = entrez.fetch([26468569, 901])
    assert (list(pmids_of(batch)), batch.skipped) == ([26468569], {NOT_RETURNED: 1})

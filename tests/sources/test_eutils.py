"""The transport, seen through the client: rate, identity, failures and the key."""

import logging
import random
import socket
import time
import traceback
from datetime import date
from email.utils import formatdate
from itertools import pairwise

import pytest
from Bio import Entrez as BioEntrez

from miner.errors import ServiceError, UsageError
from miner.sources import eutils
from miner.sources.entrez import Entrez, pmids_of
from miner.sources.rate_limit import RateLimiter
from tests.eutils_server import FAULTS, PASSING_FAULTS, EutilsServer, Reply

KEY = "0123456789abcdef0123456789abcdef0123"
TERM = "1:9[UID]"


@pytest.fixture(autouse=True)
def _records(eutils_server):
    for pmid in (1, 2, 3, 4):
        eutils_server.add(pmid, date(2026, 1, 1))


def gaps(server):
    times = [each.time for each in server.requests]
    return [later - earlier for earlier, later in pairwise(times)]


@pytest.mark.parametrize(("key", "rate"), [("", 3), (KEY, 10)])
def test_retries_count_towards_the_legal_rate(eutils_server, monkeypatch, key, rate):
    monkeypatch.setenv("NCBI_API_KEY", key)
    monkeypatch.setattr(eutils, "FIRST_BACK_OFF", 0)
    eutils_server.inject(*["server_error"] * 5)
    entrez = Entrez(eutils_server.url)
    for _ in range(12):
        entrez.search(TERM)
        list(entrez.fetch([1]))
    assert eutils_server.peak_rate() == rate


@pytest.mark.parametrize("rate", [3, 10])
def test_the_rate_holds_however_requests_are_delayed_on_their_way(virtual_clock, rate):
    limiter, delays, arrivals = RateLimiter(rate), random.Random(0), []
    for _ in range(300):
        with limiter.turn():
            virtual_clock.sleep(delays.choice([0, 0, 0, delays.random()]))
            arrivals.append(virtual_clock.now)
    assert min(arrivals[i + rate] - arrivals[i] for i in range(300 - rate)) > 1


def test_requests_are_posted_with_tool_email_and_key(eutils_server, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", f" {KEY}\n")
    monkeypatch.setenv("NCBI_EMAIL", "lab@example.org")
    entrez = Entrez(eutils_server.url.rstrip("/"))
    entrez.search("α&β=1+2")
    list(entrez.fetch([2, 1]))
    shared = {"db": "pubmed", "tool": "ppi-miner", "email": "lab@example.org", "api_key": KEY}
    assert [(each.method, each.parameters) for each in eutils_server.requests] == [
        ("POST", shared | {"term": "α&β=1+2", "retmax": "9999"}),
        ("POST", shared | {"id": "1,2", "retmode": "xml"}),
    ]


def test_bio_entrez_is_left_as_it_was_and_stays_quiet(eutils_server, recwarn):
    before = dict(vars(BioEntrez))
    Entrez(eutils_server.url).search(TERM)
    assert vars(BioEntrez) == before
    assert not recwarn.list


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_fetch_survives_a_passing_fault_with_no_record_lost_or_doubled(eutils_server, fault):
    eutils_server.inject(fault, fault)
    (batch,) = Entrez(eutils_server.url).fetch([1, 2, 3, 4])
    assert sorted(pmids_of(batch)) == [1, 2, 3, 4]
    assert not batch.skipped


@pytest.mark.parametrize("fault", sorted(set(PASSING_FAULTS) - {"shortened"}))
def test_a_lasting_fault_is_one_line_within_a_minute_and_never_no_hits(eutils_server, fault):
    eutils_server.outage["esearch"] = fault
    with pytest.raises(ServiceError, match=r"^[^\n]+ failed 6 times: [^\n]+\Z"):
        Entrez(eutils_server.url).search(TERM)
    assert sum(gaps(eutils_server)) < 60


def test_the_error_gives_the_servers_reason(eutils_server):
    eutils_server.outage["esearch"] = "backend_error"
    with pytest.raises(ServiceError, match=r"Search Backend failed$"):
        Entrez(eutils_server.url).search(TERM)


def test_the_wait_doubles_with_each_failure(eutils_server):
    eutils_server.inject(*["bad_gateway"] * 5)
    assert Entrez(eutils_server.url).search(TERM).count == 4
    assert gaps(eutils_server) == pytest.approx([0.5, 1, 2, 4, 8])


def busy_for(retry_after):
    return lambda *_: Reply(b"", 503, (("Retry-After", retry_after),))


def test_retry_after_is_obeyed_in_seconds_or_as_a_date(eutils_server):
    eutils_server.inject("rate_limit", busy_for(formatdate(time.time() + 30, usegmt=True)))
    eutils_server.inject(busy_for("soon"))
    Entrez(eutils_server.url).search(TERM)
    assert gaps(eutils_server) == [2, pytest.approx(27, abs=3), pytest.approx(2)]


def test_a_request_for_a_long_pause_ends_the_fetch(eutils_server):
    eutils_server.inject(busy_for("3600"))
    with pytest.raises(ServiceError, match="pause of 3600 s"):
        list(Entrez(eutils_server.url).fetch(range(1, 500)))
    assert len(eutils_server.requests) == 1


def test_a_stalled_reply_is_timed_out_and_asked_for_again(eutils_server, monkeypatch):
    monkeypatch.setattr(eutils, "LONGEST_SILENCE", 0.3)
    eutils_server.inject("stall")
    assert Entrez(eutils_server.url).search(TERM).count == 4


def test_slow_failures_get_fewer_attempts(eutils_server, virtual_clock):
    def slow(*_):
        virtual_clock.sleep(eutils.LONGEST_SILENCE)
        return Reply(status=504)

    eutils_server.outage["esearch"] = slow
    with pytest.raises(ServiceError):
        Entrez(eutils_server.url).search(TERM)
    assert virtual_clock.now < 65


@pytest.mark.parametrize("limit", ["LARGEST_REPLY", "LONGEST_REPLY"])
def test_an_endless_reply_is_cut_short(eutils_server, monkeypatch, limit):
    monkeypatch.setattr(eutils, limit, -1)
    with pytest.raises(ServiceError, match="does not end"):
        Entrez(eutils_server.url).search(TERM)


def test_a_refusing_address_ends_a_long_fetch_within_a_minute(virtual_clock):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        entrez = Entrez(f"http://127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(ServiceError, match=r"50,000 of 50,000 records .* refused"):
            list(entrez.fetch(range(1, 50_001)))
    assert virtual_clock.now < 60


def test_a_bad_key_is_explained_and_not_tried_again(eutils_server):
    eutils_server.inject("bad_key")
    with pytest.raises(ServiceError, match=r"check NCBI_API_KEY.*API key invalid"):
        Entrez(eutils_server.url).search(TERM)
    assert len(eutils_server.requests) == 1


def test_a_redirect_is_named_and_not_followed(eutils_server):
    with EutilsServer() as other:
        eutils_server.inject(lambda *_: Reply(b"", 302, (("Location", other.url),)))
        with pytest.raises(ServiceError, match=f"HTTP 302 {other.url}"):
            Entrez(eutils_server.url).search(TERM)
        assert not other.requests


@pytest.mark.parametrize(
    "url", ["", "localhost", "file:///tmp", "http://", "http://[", "http://a:b"]
)
def test_an_address_that_is_no_http_url_is_wrong_usage(url):
    with pytest.raises(UsageError, match="must be an http"):
        Entrez(url)


@pytest.mark.parametrize("padding", [0, 150, 200])
@pytest.mark.parametrize("fault", ["rate_limit", "rate_limit_200", "bad_key"])
def test_the_key_is_in_no_log_or_error(eutils_server, monkeypatch, caplog, fault, padding):
    def padded(request, body):
        reply = FAULTS[fault](request, body)
        return Reply(b"x" * padding + reply.body, reply.status)

    monkeypatch.setenv("NCBI_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    eutils_server.outage = {"esearch": padded, "efetch": padded}
    entrez = Entrez(eutils_server.url)
    for call in (lambda: entrez.search(TERM), lambda: list(entrez.fetch([1]))):
        with pytest.raises(ServiceError) as raised:
            call()
        assert raised.value.__context__ is None
        shown = "".join(traceback.format_exception(raised.value))
        assert KEY[:4] not in shown + caplog.text + repr(vars(entrez))

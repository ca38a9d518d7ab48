import json
import random
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pytest

from miner.errors import ServiceError, UsageError
from miner.sources import scan
from miner.sources.checkpoint import Checkpoint
from miner.sources.entrez import NOT_RETURNED, Entrez
from miner.sources.scan import Scan
from miner.tables import DOCUMENTS
from tests.eutils_server import PASSING_FAULTS


def day(number):
    return date(2026, 3, 1) + timedelta(number)


class Lab:
    """A store in memory, and the steps that the engine takes around a scan."""

    def __init__(self, server):
        self.server = server
        self.papers = {}
        self.checkpoints = {}

    def held(self):
        self.looks += 1
        table = pa.Table.from_pylist(list(self.papers.values()), DOCUMENTS)
        return table.select(["pmid", "revised"])

    def run(self, today, query=None, since=None, until=None):
        """Scan on that day, and give the ids that were asked for."""
        self.looks = 0
        self.server.requests.clear()
        since, until = (None if each is None else day(each) for each in (since, until))
        saved = self.checkpoints.get(query)
        checkpoint = saved and Checkpoint.from_json(json.loads(saved))
        scan = Scan(Entrez(self.server.url), query, since, until, checkpoint, self.held, day(today))
        self._save(query, scan.before)
        for self.batch in scan.batches():
            self.papers |= {row["pmid"]: row for row in self.batch.documents.to_pylist()}
        self._save(query, scan.after)
        return set(self.server.fetched())

    def fail(self, today, utility, **options):
        self.server.outage[utility] = "bad_gateway"
        with pytest.raises(ServiceError):
            self.run(today, **options)
        self.server.outage.clear()

    def _save(self, query, checkpoint):
        if checkpoint:
            self.checkpoints[query] = json.dumps(checkpoint.to_json())


@pytest.fixture
def server(eutils_server):
    return eutils_server


@pytest.fixture
def lab(server):
    return Lab(server)


any_query = pytest.mark.parametrize("query", [None, "p53"])


def test_the_first_scan_starts_yesterday_and_reaches_the_today_of_any_zone(lab, server):
    for number in (8, 9, 10, 11):
        server.add(number, day(number))
    server.add(1, day(-900), day(9))
    assert lab.run(10) == {1, 9, 10, 11}


def test_the_overlap_does_not_reach_before_the_first_scan(lab, server):
    server.add(8, day(8))
    assert lab.run(10) == lab.run(10) == lab.run(11) == set()


def test_the_first_scan_of_a_query_takes_every_hit(lab, server):
    server.add(1, day(-9000), title="p53")
    server.add(2, day(9), title="p53")
    server.add(3, day(9), title="MDM2")
    assert lab.run(10, "p53") == {1, 2}
    assert lab.run(10, "MDM2") == {3}


def test_the_first_scan_of_a_query_renews_old_and_undated_copies(lab, server):
    for pmid, copied in enumerate([day(-50), day(-70), None, day(-20)], start=1):
        server.add(pmid, day(-99), day(-50), title="p53")
        lab.papers[pmid] = {"pmid": pmid, "revised": copied}
    assert lab.run(10, "p53") == {2, 3}


def test_copies_of_many_dates_are_fetched_rather_than_searched_date_by_date(lab, server):
    for pmid in range(1, 100):
        server.add(pmid, day(-pmid), title="p53")
        lab.papers[pmid] = {"pmid": pmid, "revised": day(-pmid)}
    assert len(lab.run(10, "p53")) == 99
    assert len(server.requests) < 6


@any_query
def test_missed_nights_are_caught_up(lab, server, query):
    lab.run(0, query)
    for number in range(1, 400, 7):
        server.add(number, day(number), title="p53")
    assert lab.run(400, query) == set(range(1, 400, 7))


@any_query
def test_a_record_indexed_three_days_late_is_found(lab, server, query):
    lab.run(0, query)
    server.add(1, day(5), title="p53", listed=False)
    assert lab.run(8, query) == set()
    server.revise(1, listed=True)
    assert lab.run(9, query) == {1}


@any_query
def test_a_revision_indexed_late_is_found(lab, server, query):
    lab.run(0, query)
    server.add(1, day(5), title="p53")
    server.add(2, day(6), title="p53")
    lab.run(8, query)
    server.revise(1, day(6))
    assert lab.run(9, query) == {1}


def test_a_record_that_no_longer_matches_is_renewed_and_one_that_now_does_is_taken(lab, server):
    server.add(1, day(-99), title="p53")
    server.add(2, day(-99), title="MDM2")
    server.add(3, day(-99), title="MDM2")
    lab.run(0, "p53")
    server.revise(1, day(20), title="Withdrawn", retracted=True)
    server.revise(2, day(20), title="MDM2 and p53")
    server.revise(3, day(20))
    assert lab.run(40, "p53") == {1, 2}
    assert lab.papers[1]["retracted"]


def test_a_mesh_query_takes_records_when_they_get_their_terms(lab, server):
    lab.run(0, "p53[MeSH Terms]")
    server.add(1, day(-99), title="p53", indexed=day(1))
    assert lab.run(2, "p53[MeSH Terms]") == {1}


@any_query
@pytest.mark.parametrize("next_run", [5, 6, 60])
def test_a_second_revision_on_one_day_is_taken(lab, server, query, next_run):
    server.add(1, day(5), title="p53")
    lab.run(5, query)
    server.revise(1, abstract="Corrected.")
    lab.run(next_run, query)
    assert lab.papers[1]["abstract"] == "Corrected."


def test_many_records_of_today_are_fetched_again_once_when_the_day_is_over(lab, server):
    for pmid in range(1, 202):
        server.add(pmid, day(5))
    assert [len(lab.run(today)) for today in (5, 5, 6, 6, 7)] == [201, 0, 201, 0, 0]


@any_query
def test_a_night_with_nothing_new_makes_six_searches_at_most_and_no_fetch(lab, server, query):
    for today in range(1, 9):
        server.add(today, day(today - 1), title="p53")
        assert lab.run(today, query) == {today}
    for today in (8, 9):
        assert lab.run(today, query) == set()
        assert len(server.requests) <= 6
        assert lab.looks == 1


def test_the_store_is_not_read_when_the_searches_find_nothing(lab):
    lab.run(0)
    assert lab.looks == 0


@any_query
@pytest.mark.parametrize("utility", ["esearch", "efetch"])
def test_a_failed_first_scan_is_still_owed_weeks_later(lab, server, query, utility):
    server.add(1, day(9), title="p53")
    lab.fail(10, utility, query=query)
    lab.fail(20, utility, query=query)
    assert lab.run(50, query) == {1}


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_failed_scan_leaves_the_checkpoint(lab, server, fault):
    lab.run(0)
    saved = dict(lab.checkpoints)
    server.add(1, day(1))
    server.outage["esearch"] = fault
    with pytest.raises(ServiceError):
        lab.run(20)
    assert lab.checkpoints == saved


def test_new_records_are_delivered_though_the_search_for_revisions_fails(lab, server):
    server.add(1, day(9))
    server.inject("ok", "bad_key")
    with pytest.raises(ServiceError):
        lab.run(10)
    assert list(lab.papers) == [1]


def test_a_record_listed_but_not_returned_is_awaited_past_the_overlap(lab, server):
    server.add(1, day(-99), title="p53", served=False)
    lab.run(0, "p53")
    assert lab.batch.skipped == {NOT_RETURNED: 1}
    lab.run(10, "p53")
    server.revise(1, served=True)
    lab.run(90, "p53")
    assert list(lab.papers) == [1]
    assert lab.run(91, "p53") == set()


def test_a_record_that_never_comes_is_given_up_after_a_month(lab, server):
    server.add(1, day(0), served=False)
    assert [lab.run(today) for today in (0, 29, 30, 31)] == [{1}, {1}, {1}, set()]


def test_a_window_takes_what_was_created_in_it_and_later_only_what_was_revised(lab, server):
    for number in (1, 2, 3, 4, 5):
        server.add(number, day(number), day(number + 2))
    assert lab.run(50, since=2, until=4) == {2, 3, 4}
    assert lab.run(50, since=2, until=4) == set()
    server.revise(3, day(55))
    assert lab.run(60, since=2, until=4) == {3}
    assert lab.run(60, until=2) == {1}
    assert not lab.checkpoints


@pytest.mark.parametrize("window", [{"since": 15}, {"since": 15, "until": 20}, {"since": -9}])
def test_a_window_does_not_move_the_checkpoint(lab, server, window):
    lab.run(0)
    server.add(1, day(-99), day(5))
    lab.run(20, **window)
    assert lab.run(21) == {1}


def test_a_window_hands_what_was_not_returned_to_the_nightly_scan(lab, server):
    lab.run(0)
    server.add(1, day(-99), served=False)
    lab.run(0, since=-99, until=-99)
    assert lab.run(1) == {1}


@any_query
def test_an_open_window_starts_a_checkpoint_even_if_it_fails(lab, server, query):
    for number in (4, 5, 30):
        server.add(number, day(number), title="p53")
    lab.fail(20, "efetch", query=query, since=5)
    assert lab.run(40, query) == {5, 30}


def test_a_checkpoint_from_a_wrong_clock_hides_no_days(lab, server):
    lab.run(3000)
    server.add(1, day(9))
    assert lab.run(10) == {1}


@pytest.mark.parametrize(
    "options", [{"since": 5, "until": 4}, {"since": 12}, {"query": "p53) OR (MDM2"}]
)
def test_wrong_usage_is_refused_before_any_request(lab, server, options):
    with pytest.raises(UsageError):
        lab.run(10, **options)
    assert not server.requests
    assert not lab.checkpoints


@pytest.mark.parametrize(("hour", "expected"), [(4, date(2026, 1, 1)), (5, date(2026, 1, 2))])
def test_the_day_turns_at_midnight_in_maryland(monkeypatch, hour, expected):
    class Frozen:
        now = datetime(2026, 1, 2, hour, 30, tzinfo=UTC).astimezone

    monkeypatch.setattr(scan, "datetime", Frozen)
    assert scan.today() == expected


def live_a_day(server, today, chance):
    """Add and revise records; some reach the index, or EFetch, only days later."""
    for record in list(server.records.values()):
        if chance.random() < 0.4 or record.created <= day(today - 3):
            server.revise(record.pmid, listed=True)
        if chance.random() < 0.2:
            server.revise(record.pmid, served=True)
        if chance.random() < 0.03:
            title = chance.choice(["p53", "MDM2"])
            server.revise(record.pmid, day(today), title=title, abstract=str(chance.random()))
    late = {"listed": chance.random() < 0.7, "served": chance.random() < 0.8}
    server.add(len(server.records) + 1, day(today), title=chance.choice(["p53", "MDM2"]), **late)


@any_query
def test_after_months_of_changes_and_faults_the_store_is_current(lab, server, query):
    chance = random.Random(7)
    server.ceiling = 12
    lab.run(0, query)
    for today in range(1, 70):
        live_a_day(server, today, chance)
        night = chance.random()
        if night < 0.15:
            lab.fail(today, "esearch", query=query)
        elif night < 0.8:
            server.inject(*chance.choices([*PASSING_FAULTS, *["ok"] * 20], k=5))
            lab.run(today, query)
            server.faults.clear()
        live_a_day(server, today, chance)
    for pmid in server.records:
        server.revise(pmid, listed=True, served=True)
    lab.run(70, query)
    owed = {each.pmid for each in server.records.values() if query in (None, each.title)}
    assert {pmid: (row["title"], row["abstract"]) for pmid, row in lab.papers.items()} == {
        pmid: (server.records[pmid].title, server.records[pmid].abstract)
        for pmid in owed | set(lab.papers)
    }

import gzip
import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner import download
from miner.errors import ServiceError, UsageError
from miner.sources import bulk as bulk_module
from miner.sources.bulk import Bulk, nlm_rank
from tests.file_server import FileServer

NAME = "pubmed26n1335.xml.gz"
PATH = f"pubmed/updatefiles/{NAME}"
DELETED = "pubmed/deleted.pmids.gz"
CONTENT = gzip.compress(b"<PubmedArticleSet></PubmedArticleSet>")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "RETRY_DELAYS", (0, 0))
    with FileServer() as server:
        server.put_with_md5(PATH, CONTENT)
        server.put(DELETED, gzip.compress(b"30\n7\r\n\n7\n"))
        yield server


@pytest.fixture
def bulk(server):
    return Bulk(server.url + "pubmed")


_places = st.tuples(st.integers(0, 99), st.integers(1, 99_999))


@given(_places, _places)
def test_files_rank_by_year_and_then_by_number(one, other):
    rank, other_rank = (nlm_rank(f"pubmed{y:02}n{n:04}.xml.gz") for y, n in (one, other))
    assert (rank < other_rank, rank == other_rank) == (one < other, one == other)


def test_only_names_like_nlms_have_a_rank():
    assert nlm_rank(NAME) == nlm_rank("pubmed26n1335.xml") == 202601335
    assert {nlm_rank(name) for name in (f"{NAME}.md5", f"my-{NAME}", f"../{NAME}", "")} == {None}


def test_at_a_change_of_year_old_updates_stay_and_the_old_baseline_goes(server, bulk):
    for name in ("27n0002", "26n0003", "27n0001"):
        server.put_with_md5(f"pubmed/baseline/pubmed{name}.xml.gz", CONTENT)
    for name in ("27n1201", "26n1334"):
        server.put_with_md5(f"pubmed/updatefiles/pubmed{name}.xml.gz", CONTENT)
    assert bulk.names("baseline") == ["pubmed27n0001.xml.gz", "pubmed27n0002.xml.gz"]
    assert bulk.names("updates") == ["pubmed26n1334.xml.gz", NAME, "pubmed27n1201.xml.gz"]


def test_a_listing_gives_nothing_but_bare_names_like_nlms(server, bulk, tmp_path):
    links = ["../", "README.txt", "../../x.xml.gz", "pubmed26n1335_stats.html", f"/{PATH}", NAME]
    server.fail("pubmed/updatefiles/", "".join(f"<A HREF='{a}'>a</A>" for a in links).encode())
    assert bulk.names("updates") == [NAME]
    with pytest.raises(UsageError, match="not the name"):
        bulk.download("updates", f"../{NAME}", tmp_path)


def test_an_empty_folder_has_no_files(server, bulk):
    server.files.clear()
    assert bulk.names("updates") == []


@pytest.mark.parametrize("fault", ["page", "empty", "cut", 404, 503])
def test_an_error_page_is_never_no_files(server, bulk, fault):
    server.fail_always("pubmed/updatefiles/", fault)
    with pytest.raises(ServiceError, match="updatefiles"):
        bulk.names("updates")


@pytest.mark.parametrize(
    ("path", "fault"),
    [(PATH, "corrupt"), (PATH, "short"), (f"{PATH}.md5", "page"), (f"{PATH}.md5", b"0" * 32)],
)
def test_a_file_is_kept_only_once_it_matches_its_checksum(server, bulk, tmp_path, path, fault):
    server.fail_always(path, fault)
    with pytest.raises(ServiceError, match="MD5"):
        bulk.download("updates", NAME, tmp_path)
    assert list(tmp_path.iterdir()) == []
    server.heal()
    server.fail(path, fault)
    assert bulk.download("updates", NAME, tmp_path).read_bytes() == CONTENT
    assert list(tmp_path.iterdir()) == [tmp_path / NAME]


def test_a_mirror_may_write_its_checksums_with_md5sum(server, bulk, tmp_path):
    server.put(f"{PATH}.md5", f"{hashlib.md5(CONTENT).hexdigest().upper()}  {NAME}\n".encode())
    assert bulk.download("updates", NAME, tmp_path).read_bytes() == CONTENT


def test_deletions_are_fetched_again_only_when_they_change(server, bulk):
    pmids, validator = bulk.deleted(None)
    assert (pmids.tolist(), pmids.dtype) == ([7, 30], "int64")
    assert bulk.deleted(validator) is None
    server.put(DELETED, gzip.compress(b""))
    assert bulk.deleted(validator)[0].tolist() == []


@pytest.mark.parametrize(
    "fault",
    ["page", "empty", "short", 404, gzip.compress(b"<html>404</html>"), gzip.compress(b"9" * 20)],
    ids=["page", "empty", "short", "404", "zipped page", "huge number"],
)
def test_a_bad_reply_is_never_a_list_of_deletions(server, bulk, fault):
    server.fail_always(DELETED, fault)
    with pytest.raises(ServiceError, match=r"deleted\.pmids\.gz"):
        bulk.deleted(None)


def test_an_endless_list_of_deletions_is_refused(bulk, monkeypatch):
    monkeypatch.setattr(bulk_module, "MAX_DELETED_BYTES", 4)
    with pytest.raises(ServiceError, match="unpacks to over"):
        bulk.deleted(None)


def test_a_silent_site_gets_only_two_short_tries_for_its_deletions(server, bulk, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 2)
    server.fail_always(DELETED, "stall")
    with pytest.raises(ServiceError, match="timed out"):
        bulk.deleted(None)
    assert len(server.requests) == 2

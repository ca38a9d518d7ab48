import pytest

from miner import download
from miner.download import BadReplyError, fetch_file, fetch_page
from miner.errors import ServiceError, UsageError
from tests.file_server import FileServer

CONTENT = b"0123456789" * 10


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(download.time, "sleep", waits.append)
    return waits


@pytest.fixture
def server(waits):
    with FileServer() as server:
        server.put("file", CONTENT)
        yield server


def fetch(server, folder, validator=None, check=lambda _: None, **options):
    return fetch_file(server.url + "file", folder / "copy", check, validator, **options)


@pytest.mark.parametrize("fault", [500, 503, 429, 408, "cut", "reset", "stall", "trickle"])
def test_a_passing_fault_is_retried(server, tmp_path, monkeypatch, fault):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.2)
    server.fail("file", fault)
    assert fetch(server, tmp_path).changed
    assert (tmp_path / "copy").read_bytes() == CONTENT
    assert server.outcomes("file")[:2] == [fault, 200]


def test_retries_back_off_and_then_leave_the_old_file_alone(server, tmp_path, waits):
    (tmp_path / "copy").write_bytes(b"old")
    server.fail_always("file", "cut")
    with pytest.raises(ServiceError, match="file: the reply broke off"):
        fetch(server, tmp_path)
    assert waits == [1, 3, 9]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("status", [403, 404, 304])
def test_a_refusal_is_not_retried(server, tmp_path, status):
    server.fail_always("file", status)
    with pytest.raises(ServiceError, match=f"HTTP {status}"):
        fetch(server, tmp_path)
    assert len(server.requests) == 1


def test_a_wish_to_wait_is_granted_or_ends_the_tries(server, tmp_path, waits):
    server.fail("file", 429)
    server.retry_after = "7"
    fetch(server, tmp_path)
    server.fail("file", 429)
    server.retry_after = "3600"
    with pytest.raises(ServiceError, match="HTTP 429"):
        fetch(server, tmp_path)
    assert waits == [7]


def test_what_fails_the_check_is_fetched_again(server, tmp_path):
    def check(draft):
        if draft.read_bytes() != CONTENT:
            raise BadReplyError("wrong")

    server.fail("file", "page", "corrupt")
    fetch(server, tmp_path, check=check)
    assert (tmp_path / "copy").read_bytes() == CONTENT


@pytest.mark.parametrize("header", ["ETag", "Last-Modified"])
def test_an_unchanged_file_is_not_sent_again(server, tmp_path, header):
    server.validators = [header]
    validator = fetch(server, tmp_path).validator
    assert not fetch(server, tmp_path, validator).changed
    assert (tmp_path / "copy").read_bytes() == CONTENT
    server.put("file", b"new")
    assert fetch(server, tmp_path, validator).validator != validator
    assert (tmp_path / "copy").read_bytes() == b"new"


def test_a_reply_over_the_limit_is_refused_at_once(server, monkeypatch):
    monkeypatch.setattr(download, "MAX_PAGE_BYTES", 50)
    with pytest.raises(ServiceError, match="larger than"):
        fetch_page(server.url + "file", str)
    assert len(server.requests) == 1


def test_a_fault_of_the_disk_is_not_blamed_on_the_server(server, tmp_path):
    (tmp_path / "plain").touch()
    with pytest.raises(FileExistsError):
        fetch(server, tmp_path / "plain")


@pytest.mark.parametrize(
    "url", ["127.0.0.1/file", "ftp://127.0.0.1:x/", "http://127.0.0.1:x/", "http://["]
)
def test_a_malformed_url_is_wrong_usage(url):
    with pytest.raises(UsageError, match="no usable URL"):
        fetch_page(url, str)

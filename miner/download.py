"""HTTP with timeouts and retries. A download is checked before it is kept, and appears whole."""

import io
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, InvalidURL
from pathlib import Path
from typing import IO, NoReturn, TypeVar
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlsplit

from miner.atomic import atomic_path
from miner.errors import InputError, ServiceError, UsageError

log = logging.getLogger(__name__)
T = TypeVar("T")

RETRY_DELAYS: tuple[float, ...] = (1, 3, 9)
TIMEOUT_SECONDS: float = 30
MAX_FILE_BYTES = 8 << 30
MAX_PAGE_BYTES = 64 << 20
# A reply that trickles never times out. This allows the first TIMEOUT_SECONDS for free.
MIN_BYTES_PER_SECOND = 1000
_PASSING_CLIENT_ERRORS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class BadReplyError(Exception):
    """The server did not deliver what was asked for. Another try may go better."""

    def __init__(self, cause: object, *, final: bool = False, wait: float = 0) -> None:
        super().__init__(str(cause))
        self.final = final
        self.wait = wait


@dataclass(frozen=True)
class Fetched:
    """What a conditional request came to. `validator` is to be sent with the next one."""

    changed: bool
    validator: str | None


def fetch_page(url: str, parse: Callable[[str], T]) -> T:
    """Fetch a small text and parse it. `parse` raises `BadReplyError` to have it fetched again."""

    def attempt(timeout: float) -> T:
        body = io.BytesIO()
        _get(url, body, None, MAX_PAGE_BYTES, timeout)
        return parse(body.getvalue().decode(errors="replace"))

    return _with_retries(url, attempt, quick=False)


def fetch_file(
    url: str,
    target: Path,
    check: Callable[[Path], object],
    validator: str | None = None,
    *,
    quick: bool = False,
) -> Fetched:
    """Replace `target` by the file at `url`, unless that is unchanged since `validator`.

    `check` sees the download first, and raises `BadReplyError` or `InputError` to have it fetched
    again. With `quick`, a server that does not answer is given up within seconds.
    """

    def attempt(timeout: float) -> Fetched:
        try:
            with atomic_path(target) as draft:
                with draft.open("wb") as file:
                    fresh = _get(url, file, validator, MAX_FILE_BYTES, timeout)
                check(draft)
        except _UnchangedError:
            return Fetched(changed=False, validator=validator)
        except InputError as error:
            raise BadReplyError(error.args[1]) from error
        return Fetched(changed=True, validator=fresh)

    return _with_retries(url, attempt, quick=quick)


class _UnchangedError(Exception):
    """HTTP 304, which leaves no draft to keep."""


class _NoFtp(request.FTPHandler):
    """urllib would follow a redirect to FTP, whose replies cannot be checked for length."""

    def ftp_open(self, req: request.Request) -> NoReturn:
        raise BadReplyError("it redirects to FTP", final=True)


def _with_retries(url: str, attempt: Callable[[float], T], *, quick: bool) -> T:
    timeout = TIMEOUT_SECONDS / 10 if quick else TIMEOUT_SECONDS
    delays = list(RETRY_DELAYS[:1] if quick else RETRY_DELAYS)
    while True:
        try:
            return attempt(timeout)
        except BadReplyError as error:
            if error.final or not delays or error.wait > timeout:
                raise ServiceError(f"could not download {url}: {error}") from error
            log.info("%s: %s; trying again", url, error)
            time.sleep(max(delays.pop(0), error.wait))


def _get(
    url: str, sink: IO[bytes], validator: str | None, limit: int, timeout: float
) -> str | None:
    """Copy the body to `sink`, and return its validator. A fault of `sink` stays an OSError."""
    with _open(url, validator, timeout) as reply:
        started, received = time.monotonic(), 0
        while piece := _read(reply):
            received += len(piece)
            if received + (reply.length or 0) > limit:
                raise BadReplyError(f"it is larger than {limit >> 20:,} MB", final=True)
            if time.monotonic() - started > timeout + received / MIN_BYTES_PER_SECOND:
                raise BadReplyError("the reply came too slowly")
            sink.write(piece)
        if reply.length:
            raise BadReplyError(f"the reply broke off after {received:,} bytes")
        return reply.headers["ETag"] or reply.headers["Last-Modified"]


def _open(url: str, validator: str | None, timeout: float) -> HTTPResponse:
    headers = {"User-Agent": "ppi-miner"}
    if validator:
        is_date = validator.endswith("GMT")
        headers["If-Modified-Since" if is_date else "If-None-Match"] = validator
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise InvalidURL("it must start with http:// or https://")
        return request.build_opener(_NoFtp).open(
            request.Request(url, headers=headers), None, timeout
        )
    except HTTPError as error:
        error.close()
        if error.code == HTTPStatus.NOT_MODIFIED and validator:
            raise _UnchangedError from None
        retry_after = error.headers.get("Retry-After", "")
        raise BadReplyError(
            f"HTTP {error.code}",
            final=error.code < 500 and error.code not in _PASSING_CLIENT_ERRORS,
            wait=float(retry_after) if retry_after.isdecimal() else 0,
        ) from error
    except (InvalidURL, ValueError) as error:
        raise UsageError(f"{url} is no usable URL: {error}") from error
    except (OSError, HTTPException) as error:
        raise BadReplyError(getattr(error, "reason", error)) from error


def _read(reply: HTTPResponse) -> bytes:
    try:
        return reply.read1(1 << 20)
    except (OSError, HTTPException) as error:
        raise BadReplyError(f"the reply broke off ({error})") from error

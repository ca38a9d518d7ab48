"""One call to NCBI's E-utilities: paced, timed out, tried again, and with the key kept secret."""

import logging
import os
import re
import warnings
from collections.abc import Callable
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from http.client import HTTPException
from time import time
from typing import TypeVar
from urllib import request as http
from urllib.parse import quote_plus, urlsplit

from Bio import Entrez as BioEntrez

from miner.errors import InputError, ServiceError, UsageError
from miner.sources.rate_limit import RateLimiter, now

log = logging.getLogger(__name__)
Reply = TypeVar("Reply")

# Requests a second that NCBI allows (Entrez Programming Utilities Help, chapter 2).
RATE = 3
RATE_WITH_KEY = 10

ATTEMPTS = 6
# In seconds. Together they give up on a silent server after about a minute.
FIRST_BACK_OFF = 0.5
LONGEST_SILENCE = 20.0
PATIENCE = 45.0
LONGEST_REPLY = 180.0
LONGEST_RETRY_AFTER = 120.0

LARGEST_REPLY = 256 << 20

# NCBI sends these passing faults of its back end with HTTP 400, like a caller's mistake.
_BACKEND_FAULT = re.compile(r"time[- ]?out|timed out|External viewer error|proxy_stream", re.I)
_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class PassingError(ServiceError):
    """A failure that may not recur, unlike a refusal."""


class EUtilities:
    """The E-utilities at one address. Every attempt passes through the one rate limiter."""

    def __init__(self, base_url: str) -> None:
        if not _is_http(base_url):
            raise UsageError(f"the Entrez address must be an http(s) URL, not {base_url!r}")
        self.base_url = base_url.rstrip("/") + "/"
        self._key = os.environ.get("NCBI_API_KEY", "").strip() or None
        self._email = os.environ.get("NCBI_EMAIL", "").strip() or None
        self._limiter = RateLimiter(RATE_WITH_KEY if self._key else RATE)
        # Error replies are read like any other, and no redirect is followed: it would drop the
        # request's body and slip past the limiter.
        self._opener = http.OpenerDirector()
        for handler in (http.ProxyHandler, http.HTTPHandler, http.HTTPSHandler):
            self._opener.add_handler(handler())

    def call(
        self,
        utility: str,
        parameters: dict[str, object],
        read: Callable[[bytes], Reply],
        attempts: int = ATTEMPTS,
    ) -> Reply:
        """The reply of "esearch" or "efetch". `read` raises InputError if it is not whole."""
        request = self._compose(utility, parameters)
        deadline = now() + PATIENCE
        attempt = 0
        while True:
            # Nothing is raised inside a handler, whose exception may quote the key.
            try:
                return read(self._send(request))
            except InputError as error:
                cause = self._one_line(error.args[-1])
            except (PassingError, OSError, HTTPException) as error:
                cause = self._one_line(str(error) or type(error).__name__)
            attempt += 1
            if attempt == attempts or now() > deadline:
                raise PassingError(f"{request.full_url} failed {attempt} times: {cause}")
            log.info("%s failed (%s); trying again", utility, cause)
            self._limiter.pause(FIRST_BACK_OFF * 2 ** (attempt - 1))

    def _compose(self, utility: str, parameters: dict[str, object]) -> http.Request:
        """Bio.Entrez's request, as a POST to our address, so that no URL holds the key.

        Its own sender has a fixed address and no timeout, and retries a 429 at once.
        """
        sender = BioEntrez._open
        BioEntrez._open = lambda request: request  # type: ignore[assignment]
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # No e-mail.
                request = getattr(BioEntrez, utility)(
                    "pubmed", tool="ppi-miner", email=self._email, api_key=self._key, **parameters
                )
        finally:
            BioEntrez._open = sender
        form = request.data or urlsplit(request.full_url).query.encode()
        return http.Request(f"{self.base_url}{utility}.fcgi", data=form)

    def _send(self, request: http.Request) -> bytes:
        body = bytearray()
        with self._limiter.turn(), self._opener.open(request, timeout=LONGEST_SILENCE) as reply:
            deadline = now() + LONGEST_REPLY
            while piece := reply.read1(1 << 20):
                body += piece
                if len(body) > LARGEST_REPLY or now() > deadline:
                    raise PassingError("the reply does not end")
        if reply.status != HTTPStatus.OK:
            raise self._failure(reply.status, reply.headers, body.decode(errors="replace"))
        return bytes(body)

    def _failure(self, status: int, headers: Message, text: str) -> ServiceError:
        cause = self._one_line(f"HTTP {status} {headers.get('Location', '')} {text}")
        wait = _seconds(headers.get("Retry-After", ""))
        if wait > LONGEST_RETRY_AFTER:
            return ServiceError(f"{self.base_url} asks for a pause of {wait:.0f} s: {cause}")
        self._limiter.pause(wait)
        if (
            status in _PASSING_STATUSES
            or status >= HTTPStatus.INTERNAL_SERVER_ERROR
            or (status == HTTPStatus.BAD_REQUEST and _BACKEND_FAULT.search(text))
        ):
            return PassingError(cause)
        advice = " (check NCBI_API_KEY)" if re.search("api.key", text, re.I) else ""
        return ServiceError(f"{self.base_url} refused the request{advice}: {cause}")

    def _one_line(self, text: str) -> str:
        """A server's words, fit to show: its error replies repeat the API key."""
        if self._key:
            text = text.replace(self._key, "***").replace(quote_plus(self._key), "***")
        return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())[:240]


def _seconds(retry_after: str) -> float:
    """The wait that a Retry-After header asks for: seconds or a date (RFC 9110, 10.2.3)."""
    if retry_after.isdecimal():
        return float(retry_after)
    moment = parsedate_tz(retry_after)
    return mktime_tz(moment) - time() if moment else 0.0


def _is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False

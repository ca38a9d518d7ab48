"""ESearch and EFetch on loopback, with PubMed's ceiling and the failures that NCBI is known for.

with EutilsServer() as server:
    server.add(1, date(2026, 1, 1), abstract="MDM2 binds p53.")
    server.inject("rate_limit", "cut_off")
    Entrez(server.url).fetch([1])
"""

import json
import re
import socket
import struct
import threading
from collections import deque
from dataclasses import dataclass, replace
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from miner.sources import rate_limit
from tests.pubmed import article, article_set

_PROLOG = (
    '<?xml version="1.0" encoding="UTF-8" ?>\n'
    '<!DOCTYPE eSearchResult PUBLIC "-//NLM//DTD esearch 20060628//EN" "esearch.dtd">\n'
)
_DATE_FIELDS = {"crdt": "created", "lr": "revised", "mhda": "indexed"}
_TOKEN = re.compile(r'[()]|(?:"[^"]*"|[^\s()["]+)(?:\[[^]]*\])?')


@dataclass(frozen=True)
class Record:
    pmid: int
    created: date
    revised: date
    title: str = "A title."
    abstract: str = ""
    version: int = 1
    retracted: bool = False
    retracts: tuple = ()
    indexed: date = date.min  # The day that it got its MeSH terms.
    listed: bool = True  # False: not yet in the search index.
    served: bool = True  # False: EFetch leaves it out.
    poisoned: bool = False  # True: any EFetch that asks for it fails.

    def xml(self):
        return article(
            self.pmid,
            self.title,
            self.abstract,
            version=self.version,
            revised=self.revised,
            retracted=self.retracted,
            retracts=self.retracts,
        )


@dataclass(frozen=True)
class Request:
    time: float
    utility: str
    method: str
    parameters: dict

    @property
    def ids(self):
        return [int(each) for each in re.findall(r"\d+", self.parameters.get("id", ""))]


@dataclass(frozen=True)
class Reply:
    """`ending` is "whole", "broken" (mid-body), "reset" (no reply) or "stall" (mid-body)."""

    body: bytes = b""
    status: int = 200
    headers: tuple = ()
    ending: str = "whole"


def _error(request, text):
    root = {"esearch": "eSearchResult", "efetch": "eFetchResult"}[request.utility]
    return f"{_PROLOG}<{root}><ERROR>{text}</ERROR></{root}>".encode()


def _json_error(request, text):
    return json.dumps({"error": text, "api-key": request.parameters.get("api_key")}).encode()


def _shortened(body):
    """A well-formed reply that lacks the second half of its ids or records."""
    items = list(re.finditer(rb"<Id>.*?</Id>|<PubmedArticle>.*?</PubmedArticle>", body, re.S))
    return body[: items[len(items) // 2].start()] + body[items[-1].end() :] if items else body


# Each makes a reply from the request and the body that it should have had.
PASSING_FAULTS = {
    "backend_error": lambda request, _: Reply(_error(request, "Search Backend failed")),
    "lost_query": lambda request, _: Reply(_error(request, "Unable to obtain query #1")),
    "json_error": lambda *_: Reply(b'{"esearchresult":{"ERROR":"Search Backend\nfailed"}}'),
    "empty": lambda *_: Reply(),
    "html": lambda *_: Reply(b"<html><body><h1>Down for\nmaintenance</h1></body></html>"),
    "cut_off": lambda _, body: Reply(body[:-12]),
    "broken": lambda _, body: Reply(body, ending="broken"),
    "shortened": lambda _, body: Reply(_shortened(body)),
    "timeout_400": lambda request, _: Reply(_error(request, "Status: Timeout"), 400),
    "viewer_400": lambda request, _: Reply(_error(request, "External viewer error"), 400),
    "proxy_400": lambda request, _: Reply(_error(request, "proxy_stream(): failed"), 400),
    "rate_limit": lambda request, _: Reply(
        _json_error(request, "API rate limit exceeded"), 429, (("Retry-After", "2"),)
    ),
    "rate_limit_200": lambda request, _: Reply(_json_error(request, "API rate limit exceeded")),
    "server_error": lambda *_: Reply(b"Internal Server Error", 500),
    "bad_gateway": lambda *_: Reply(b"<html>Bad Gateway</html>", 502),
    "reset": lambda *_: Reply(ending="reset"),
}
FAULTS = PASSING_FAULTS | {
    # Passing too, but it takes eutils.LONGEST_SILENCE in real time.
    "stall": lambda _, body: Reply(body, ending="stall"),
    "bad_key": lambda request, _: Reply(_json_error(request, "API key invalid"), 400),
    "ok": lambda _, body: Reply(body),
}


class _Query:
    """A search term as a test of records. Like PubMed, it applies operators from left to right."""

    def __init__(self, term):
        self.words = []
        self._tokens = deque(_TOKEN.findall(term))
        self.matches = self._expression()

    def _expression(self):
        test = self._operand()
        while self._tokens and self._tokens[0] != ")":
            operator = self._tokens.popleft() if self._tokens[0] in ("AND", "OR", "NOT") else "AND"
            test = self._joined(operator, test, self._operand())
        return test

    @staticmethod
    def _joined(operator, left, right):
        return {
            "AND": lambda record: left(record) and right(record),
            "OR": lambda record: left(record) or right(record),
            "NOT": lambda record: left(record) and not right(record),
        }[operator]

    def _operand(self):
        token = self._tokens.popleft()
        if token == "(":
            test = self._expression()
            self._tokens.popleft()
            return test
        value, _, field = token.lower().rstrip("]").partition("[")
        if field == "uid":
            low, high = map(int, value.split(":"))
            return lambda record: low <= record.pmid <= high
        if field in _DATE_FIELDS:
            first, last = map(date.fromisoformat, value.replace("/", "-").split(":"))
            return lambda record: first <= getattr(record, _DATE_FIELDS[field]) <= last
        word = re.compile(rf"(?<!\w){re.escape(value.strip(chr(34)))}(?!\w)", re.I)
        self.words.append((value, lambda record: word.search(f"{record.title} {record.abstract}")))
        return self.words[-1][1]


class EutilsServer:
    """`records` by PMID and the log of `requests` may be read and changed between calls."""

    def __init__(self, ceiling=9_999):
        self.ceiling = ceiling
        self.records = {}
        self.requests = []
        self.faults = deque()
        self.outage = {}  # Utility to fault, for every request until it is removed.
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.eutils = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/entrez/eutils/"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def add(self, pmid, created, revised=None, **fields):
        self.records[pmid] = Record(pmid, created, revised or created, **fields)

    def revise(self, pmid, day=None, **fields):
        """Without a day, the record changes and keeps its date of revision."""
        record = self.records[pmid]
        self.records[pmid] = replace(record, revised=day or record.revised, **fields)

    def delete(self, pmid):
        del self.records[pmid]

    def inject(self, *faults):
        """Spoil the next requests, one for each fault: a name in FAULTS, or such a function."""
        self.faults.extend(faults)

    def terms(self):
        return [each.parameters["term"] for each in self.requests if each.utility == "esearch"]

    def fetched(self):
        return [pmid for each in self.requests for pmid in each.ids]

    def peak_rate(self):
        """The most requests that arrived within one second."""
        times = [each.time for each in self.requests]
        return max(sum(start <= time <= start + 1 for time in times) for start in times)

    def answer(self, request):
        self.requests.append(request)
        serve = {"esearch": self._esearch, "efetch": self._efetch}.get(request.utility)
        if not serve or request.parameters.get("db") != "pubmed":
            return Reply(b"Not Found", 404)
        reply = serve(request)
        fault = self.faults.popleft() if self.faults else self.outage.get(request.utility)
        return FAULTS.get(fault, fault)(request, reply.body) if fault else reply

    def _esearch(self, request):
        start = int(request.parameters.get("retstart", 0))
        if start >= self.ceiling:
            return Reply(_error(request, "Search Backend failed: 'retstart' is too large"))
        term = request.parameters["term"]
        query = _Query(term)
        listed = [record for record in self.records.values() if record.listed]
        hits = sorted((record.pmid for record in listed if query.matches(record)), reverse=True)
        page = hits[: self.ceiling][start : start + int(request.parameters.get("retmax", 20))]
        unknown = "".join(
            f"<PhraseNotFound>{escape(word)}</PhraseNotFound>"
            for word, matches in query.words
            if not any(map(matches, listed))
        )
        return Reply(
            f"{_PROLOG}<eSearchResult><Count>{len(hits)}</Count><RetMax>{len(page)}</RetMax>"
            f"<RetStart>{start}</RetStart><IdList>{''.join(f'<Id>{i}</Id>' for i in page)}</IdList>"
            f"<QueryTranslation>{escape(term)}</QueryTranslation>"
            f"{unknown and f'<ErrorList>{unknown}</ErrorList>'}</eSearchResult>\n".encode()
        )

    def _efetch(self, request):
        if not request.ids:
            return Reply(_error(request, "ID list is empty"), 400)
        records = [self.records[pmid] for pmid in request.ids if pmid in self.records]
        if any(record.poisoned for record in records):
            return Reply(b"Internal Server Error", 500)
        return Reply(article_set(*(record.xml() for record in records if record.served)))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self._serve(urlsplit(self.path).query)

    def do_POST(self):
        self._serve(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def log_message(self, *_):
        """The server keeps its own log of requests."""

    def _serve(self, form):
        utility = urlsplit(self.path).path.removeprefix("/entrez/eutils/").removesuffix(".fcgi")
        request = Request(rate_limit.monotonic(), utility, self.command, dict(parse_qsl(form)))
        reply = self.server.eutils.answer(request)
        self.close_connection = True
        if reply.ending == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
            return
        self.send_response(reply.status)
        for header in (("Content-Type", "text/xml"), ("Transfer-Encoding", "chunked")):
            self.send_header(*header)
        for header in reply.headers:
            self.send_header(*header)
        self.end_headers()
        chunk = b"%x\r\n%s\r\n" % (len(reply.body), reply.body) if reply.body else b""
        whole = reply.ending == "whole"
        self.wfile.write(chunk + b"0\r\n\r\n" if whole else chunk[: len(chunk) // 2])
        if reply.ending == "stall":
            self.server.eutils.closing.wait()


class VirtualClock:
    """Makes the client's waits in this process take no time. The server's log uses it too."""

    def __init__(self, monkeypatch):
        self.now = 0.0
        monkeypatch.setattr(rate_limit, "monotonic", lambda: self.now)
        monkeypatch.setattr(rate_limit, "sleep", self.sleep)

    def sleep(self, seconds):
        self.now += seconds

"""A file server on loopback that stands in for NLM's, NCBI's and BioGRID's, faults included.

with FileServer() as server:
    server.put("genes.gz", content)
    server.fail("genes.gz", 503, "cut")  # The next two requests fail; the third is served.
    fetch(server.url + "genes.gz")
"""

import hashlib
import threading
from collections import defaultdict
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

WEB_PAGE = b"<!DOCTYPE html>\n<html><title>Maintenance</title><body>Back soon.</body></html>\n"


class Request(NamedTuple):
    path: str
    # The HTTP status, or the fault that was played.
    outcome: int | str


class FileServer:
    """Serves `files`, lists their folders and logs `requests`. Paths have no leading slash.

    A fault is an HTTP status, bytes to send in place of the file, or one of: "page" (a web page
    with status 200), "empty", "cut" (half of the announced bytes), "short" (half of the file, as
    if that were all), "corrupt" (one byte changed), "reset" (no reply), "stall" and "trickle".
    """

    def __init__(self, validators=("ETag", "Last-Modified")):
        self.files = {}
        self.requests = []
        self.retry_after = None
        self.validators = validators
        self._modified = {}
        self._faults = defaultdict(list)
        self._lasting_faults = {}
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.site = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def put(self, path, content):
        """Add or replace a file, and return its URL."""
        self.files[path] = content
        self._modified[path] = self._modified.get(path, 1_700_000_000) + 60
        return self.url + path

    def put_with_md5(self, path, content):
        """Add a file and its checksum, as NLM publishes them."""
        name = path.rpartition("/")[2]
        self.put(f"{path}.md5", f"MD5({name})= {hashlib.md5(content).hexdigest()}\n".encode())
        return self.put(path, content)

    def fail(self, path, *faults):
        """Answer the next requests for `path` with these faults, one each."""
        self._faults[path].extend(faults)

    def fail_always(self, path, fault):
        """Answer every request for `path` with this fault, until `heal`."""
        self._lasting_faults[path] = fault

    def heal(self):
        self._faults.clear()
        self._lasting_faults.clear()

    def outcomes(self, path):
        """How each request for `path` was answered."""
        return [request.outcome for request in self.requests if request.path == path]

    def _next_fault(self, path):
        return self._faults[path].pop(0) if self._faults[path] else self._lasting_faults.get(path)

    def _content(self, path):
        if path and not path.endswith("/"):
            return self.files.get(path)
        names = [name.removeprefix(path) for name in self.files if name.startswith(path)]
        links = "".join(f'<a href="{name}">{name}</a>\n' for name in names)
        return f"<html><title>Index of /{path}</title><pre>{links}</pre></html>".encode()

    def _headers(self, path):
        if path not in self._modified or path not in self.files:
            return {}
        headers = {
            "ETag": f'"{hashlib.md5(self.files[path]).hexdigest()}"',
            "Last-Modified": formatdate(self._modified[path], usegmt=True),
        }
        return {name: headers[name] for name in self.validators}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        path = self.path.partition("?")[0].removeprefix("/")
        content, headers = site._content(path), site._headers(path)
        fault = site._next_fault(path)
        known = self.headers["If-None-Match"] or self.headers["If-Modified-Since"]
        status = 404 if content is None else 304 if known in headers.values() else 200
        site.requests.append(Request(path, status if fault is None else fault))
        try:
            if fault is not None:
                self._play(fault, content or b"", headers)
            else:
                self._reply(status, content if status == 200 else b"", headers)
        except ConnectionError:
            pass  # The client gave up, as it should on some faults.

    def _play(self, fault, content, headers):
        site = self.server.site
        half = len(content) // 2
        if isinstance(fault, int):
            wait = {"Retry-After": site.retry_after} if site.retry_after else {}
            self._reply(fault, WEB_PAGE, wait)
        elif isinstance(fault, bytes):
            self._reply(200, fault, {})
        elif fault == "cut":
            self._reply(200, content[:half], headers, announced=len(content))
        elif fault == "stall":
            site._closing.wait()
        elif fault == "trickle":
            self._reply(200, b"", headers, announced=1 << 20)
            while not site._closing.wait(0.01):
                self.wfile.write(b" ")
        elif fault != "reset":
            corrupt = bytes(byte ^ 1 for byte in content[half : half + 1])
            bodies = {
                "page": WEB_PAGE,
                "empty": b"",
                "short": content[:half],
                "corrupt": content[:half] + corrupt + content[half + 1 :],
            }
            self._reply(200, bodies[fault], {})

    def _reply(self, status, body, headers, announced=None):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": announced or len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

"""PubMed through Entrez: one page of a search, and the records for a list of ids."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from lxml import etree
from numpy.typing import NDArray

from miner.errors import InputError, ServiceError
from miner.sources.batch import Batch
from miner.sources.eutils import ATTEMPTS, EUtilities, PassingError
from miner.sources.pubmed_xml import read_reply
from miner.sources.rate_limit import now

Pmids = NDArray[np.int64]

DEFAULT_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/"
# The documentation says 10,000; NCBI's own client, EDirect, has the true figure.
CEILING = 9_999
FETCH_SIZE = 200
NOT_RETURNED = "not returned by PubMed"

# The service counts as down when fetches go on failing, this often or for this many seconds.
_FAILURES_WHEN_DOWN = 12
_SECONDS_WHEN_DOWN = 30.0
_ATTEMPTS_IN_DOUBT = 2


@dataclass(frozen=True)
class Page:
    """What ESearch says: how many hits there are, and the first of them."""

    count: int
    pmids: Pmids
    translation: str
    not_found: list[str]


class Entrez:
    """A client for PubMed. Make one for a run, and use it from one thread."""

    def __init__(self, base_url: str = DEFAULT_URL) -> None:
        self._utilities = EUtilities(base_url)

    def search(self, term: str) -> Page:
        """The hits of a term, up to the ceiling."""
        return self._utilities.call("esearch", {"term": term, "retmax": CEILING}, read_page)

    def fetch(self, pmids: Iterable[int] | Pmids) -> Iterator[Batch]:
        """The records, a request at a time. ServiceError comes after all that could be had."""
        wanted = np.unique(np.fromiter(pmids, np.int64))
        requests = deque(
            (wanted[start : start + FETCH_SIZE], ATTEMPTS)
            for start in range(0, len(wanted), FETCH_SIZE)
        )
        left, cause = len(wanted), ""
        failures: list[float] = []  # When each happened, since the last success.
        while requests and not _is_down(failures):
            ids, attempts = requests.popleft()
            try:
                batch = self._fetch_all(ids, _ATTEMPTS_IN_DOUBT if failures else attempts)
            except PassingError as error:
                failures, cause = [*failures, now()], str(error)
                if len(ids) > 1:  # One record may be what breaks the server.
                    requests += ((half, _ATTEMPTS_IN_DOUBT) for half in np.array_split(ids, 2))
            except ServiceError as refusal:
                cause = str(refusal)
                break
            else:
                left, failures = left - len(ids), []
                yield batch
        if left:
            raise ServiceError(f"{left:,} of {len(wanted):,} records were not fetched: {cause}")

    def _fetch_all(self, ids: Pmids, attempts: int) -> Batch:
        """A shortened reply looks like ids that PubMed lacks, so ask until nothing more comes."""
        replies: list[Batch] = []
        missing = ids
        while len(missing):
            reply = self._efetch(missing, attempts)
            replies.append(reply)
            asked, missing = missing, np.setdiff1d(missing, pmids_of(reply))
            if len(replies) > 1 and len(missing) == len(asked):
                break
        # An unreadable record is asked for again too, so the last reply accounts for them all.
        absent = Counter({NOT_RETURNED: len(missing) - reply.skipped.total()})
        documents = pa.concat_tables(each.documents for each in replies)
        return Batch(documents, reply.skipped + absent, reply.problems)

    def _efetch(self, ids: Pmids, attempts: int) -> Batch:
        return self._utilities.call(
            "efetch",
            {"id": ids.tolist(), "retmode": "xml"},
            lambda body: read_reply(body, "Entrez"),
            attempts,
        )


def _is_down(failures: list[float]) -> bool:
    lasted = failures[-1] - failures[0] if failures else 0.0
    return len(failures) >= _FAILURES_WHEN_DOWN or lasted > _SECONDS_WHEN_DOWN


def pmids_of(batch: Batch) -> Pmids:
    return np.array(batch.documents["pmid"].to_pylist(), np.int64)


def read_page(body: bytes) -> Page:
    """An ESearch reply. InputError for anything else, which must never pass as "no hits"."""
    try:
        root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
        count = int(root.findtext("Count", ""))
        pmids = np.array([int(each.text or "") for each in root.iterfind("IdList/Id")], np.int64)
    except (etree.XMLSyntaxError, ValueError, OverflowError):
        raise _no_result(body) from None
    if root.tag != "eSearchResult" or root.find("ERROR") is not None:
        raise _no_result(body)
    # A short page is made up for by narrower searches, but it takes two ids to cut between.
    if len(set(pmids.tolist())) < min(count, 2):
        raise InputError("Entrez", f"{count:,} hits were counted but not listed")
    not_found = [*root.iterfind("ErrorList/*"), *root.iterfind("WarningList/QuotedPhraseNotFound")]
    return Page(
        count, pmids, root.findtext("QueryTranslation", ""), [each.text or "" for each in not_found]
    )


def _no_result(body: bytes) -> InputError:
    said = body.rpartition(b"<ERROR>")[2].partition(b"</ERROR>")[0].decode(errors="replace")
    return InputError("Entrez", f"no search result: {said or 'an empty reply'}")

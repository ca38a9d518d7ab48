"""One scan of PubMed: which records a store is owed, and where the next scan starts."""

import logging
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from functools import cache
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from miner.errors import ServiceError, UsageError
from miner.sources.batch import Batch
from miner.sources.checkpoint import Checkpoint
from miner.sources.entrez import FETCH_SIZE, Entrez, Pmids, pmids_of
from miner.sources.search import Search, Term, checked_query

log = logging.getLogger(__name__)

_DAY = timedelta(days=1)
_BEFORE_PUBMED = date(1700, 1, 1)
_FEW_SEARCHES = 10
_MESH_TAG = re.compile(r"\[(mh|majr|sh|mesh|subheading)\b", re.I)


def today() -> date:
    """The date at NCBI, in Maryland."""
    return datetime.now(ZoneInfo("America/New_York")).date()


def checked_window(since: date | None, until: date | None, today: date) -> tuple[date, date] | None:
    """The first and last day that a user's dates ask for; None without dates."""
    horizon = today + _DAY
    if since and until and since > until:
        raise UsageError(f"--since {since} is after --until {until}")
    if since and since > horizon:
        raise UsageError(f"--since {since} is in the future")
    if not (since or until):
        return None
    return since or _BEFORE_PUBMED, min(until or horizon, horizon)


class Scan:
    """Save `before`, commit all `batches()`, then save `after`. None means no change."""

    def __init__(
        self,
        entrez: Entrez,
        query: str | None,
        since: date | None,
        until: date | None,
        checkpoint: Checkpoint | None,
        held: Callable[[], pa.Table],
        today: date,
    ) -> None:
        self._entrez = entrez
        self._search = Search(entrez)
        self._topic = Term(None if query is None else checked_query(query))
        self._held = cache(held)
        self._today = today
        # No time zone is more than a day ahead of NCBI's.
        self._horizon = today + _DAY
        self._window = checked_window(since, until, today)
        self.before = None if checkpoint or until else self._first_checkpoint(since)
        self.after: Checkpoint | None = None
        self._checkpoint = checkpoint.as_of(today) if checkpoint else self.before

    def batches(self) -> Iterator[Batch]:
        """The records owed. ServiceError, after all that could be had, if some are left."""
        found = [np.empty(0, np.int64)]
        failure = None
        try:
            found += self._owed()  # What comes before a failure stays in the list.
        except ServiceError as error:
            failure = error
        wanted = np.unique(np.concatenate(found))
        log.info("PubMed has %s records to fetch", f"{len(wanted):,}")
        returned = [found[0]]
        for batch in self._entrez.fetch(wanted):
            returned.append(pmids_of(batch))
            yield batch
        if failure:
            raise failure
        self.after = self._next_checkpoint(np.setdiff1d(wanted, np.concatenate(returned)))

    def _first_checkpoint(self, since: date | None) -> Checkpoint:
        yesterday = self._today - _DAY
        if since:
            return Checkpoint(since, max(since, yesterday), self._today)
        return Checkpoint(None if self._topic.query else yesterday, yesterday, self._today)

    def _owed(self) -> Iterator[Pmids]:
        """The ids to fetch, a search at a time, so that a late failure spares the early ones."""
        if self._window:
            yield from self._matching(self._topic.during("crdt", *self._window))
        elif self._checkpoint:
            yield from self._owed_since(self._checkpoint)

    def _owed_since(self, checkpoint: Checkpoint) -> Iterator[Pmids]:
        if checkpoint.created_from is None:
            yield from self._matching(self._topic)
        else:
            created = self._topic.during("crdt", checkpoint.created_from, self._horizon)
            # The search for revisions, below, covers records created within the overlap.
            if checkpoint.created_from < checkpoint.overlap_from:
                yield from self._matching(created)
            else:
                yield self._lacking(created)
            # An old record can come to match by a revision, or by getting its MeSH terms.
            for field in ["lr", "mhda"] if _MESH_TAG.search(str(self._topic)) else ["lr"]:
                changed = self._topic.during(field, checkpoint.revised_from, self._horizon)
                yield self._lacking(changed)
        yield np.fromiter(checkpoint.awaited, np.int64)
        yield self._revised_in_store(checkpoint)

    def _revised_in_store(self, checkpoint: Checkpoint) -> Pmids:
        """Found without the query, which a revised or retracted record may no longer match."""
        first = checkpoint.overlap_from
        hits = self._search.hits(Term().during("lr", first, self._horizon))
        pmids, revised = self._stored(hits)
        # A copy from a day that was still open at the last scan may predate a second revision.
        doubtful = (revised >= np.datetime64(checkpoint.scanned)) & (
            revised < np.datetime64(self._today)
        )
        outdated = doubtful | (revised < np.datetime64(first))
        others = self._outdated(Term(), pmids[~outdated], revised[~outdated])
        return np.concatenate([pmids[outdated], others])

    def _matching(self, term: Term) -> Iterator[Pmids]:
        """The hits of which the store has no copy, then those of which it has an old one."""
        yield self._lacking(term)
        yield self._outdated(term, *self._stored(self._search.hits(term)))

    def _lacking(self, term: Term) -> Pmids:
        hits = self._search.hits(term)
        return np.setdiff1d(hits, self._stored(hits)[0])

    def _outdated(self, term: Term, pmids: Pmids, revised: NDArray[np.datetime64]) -> Pmids:
        """Those stored hits of the term that PubMed has revised since the date of the copy."""
        # A copy of today's can be outdated with no sign of it. Tomorrow's scan fetches it again
        # in any case, so it is worth one request now, and no more.
        outdated = revised >= np.datetime64(self._today)
        if outdated.sum() > FETCH_SIZE:
            outdated[:] = False
        # A search gives no dates, so cut the calendar after each date that a copy carries.
        days = np.unique(revised[~outdated]).tolist()
        days = [day for day in days if day < self._horizon]
        if len(days) > max(_FEW_SEARCHES, len(pmids) / FETCH_SIZE):
            return pmids
        for day, last in pairwise([*days, self._horizon]):
            hits = self._search.hits(term.during("lr", day + _DAY, last))
            outdated |= (revised <= np.datetime64(day)) & np.isin(pmids, hits)
        return pmids[outdated]

    def _stored(self, hits: Pmids) -> tuple[Pmids, NDArray[np.datetime64]]:
        """The hits that the store holds, and the dates of its copies; 1970 for an undated one."""
        if not len(hits):
            return hits, np.empty(0, "datetime64[D]")
        held = self._held()
        rows = held.filter(pc.is_in(held["pmid"], value_set=_to_arrow(hits)))
        days = pc.coalesce(rows["revised"].cast("int32"), _to_arrow(np.zeros(len(rows), np.int64)))
        return _to_numpy(rows["pmid"]), _to_numpy(days).astype("datetime64[D]")

    def _next_checkpoint(self, missing: Pmids) -> Checkpoint | None:
        if self._checkpoint is None:
            return None
        if self._window and not self.before:
            # A window leaves out revisions of older records, so it moves no checkpoint.
            return self._checkpoint.also_awaiting(missing.tolist(), self._today)
        return self._checkpoint.completed(missing.tolist(), self._today)


# pyarrow's own conversions import pandas, which would be much of a night with nothing new.
def _to_arrow(numbers: Pmids) -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(numbers)])


def _to_numpy(column: pa.ChunkedArray) -> Pmids:
    return np.concatenate([np.empty(0, np.int64), *map(np.from_dlpack, column.chunks)])

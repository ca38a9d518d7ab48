"""Every hit of a PubMed search, however far past ESearch's ceiling."""

import logging
import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from miner.errors import ServiceError, UsageError
from miner.sources.entrez import Entrez, Page, Pmids

log = logging.getLogger(__name__)

_ALL_PMIDS = (1, 999_999_999)
_ROUNDS = 3


@dataclass(frozen=True)
class Days:
    """A range in one of PubMed's date fields, both ends included."""

    field: str
    first: date
    last: date

    def __str__(self) -> str:
        return f"{self.first}:{self.last}[{self.field}]".replace("-", "/")

    def halves(self) -> tuple["Days", "Days"]:
        middle = self.first + (self.last - self.first) // 2
        return replace(self, last=middle), replace(self, first=middle + timedelta(1))


@dataclass(frozen=True)
class Term:
    """A user's query, narrowed by dates and PMIDs."""

    query: str | None = None
    days: tuple[Days, ...] = ()
    pmids: tuple[int, int] | None = None

    def __str__(self) -> str:
        clauses = [f"({self.query})"] if self.query else []
        clauses += map(str, self.days)
        if self.pmids:
            clauses.append("{}:{}[UID]".format(*self.pmids))
        return " AND ".join(clauses)

    def during(self, field: str, first: date, last: date) -> "Term":
        return replace(self, days=(*self.days, Days(field, first, last)))


def checked_query(query: str) -> str:
    """The query on one line. UsageError if it would not stay inside a pair of parentheses."""
    query = " ".join(query.split())
    if not query:
        raise UsageError("the query is empty")
    pieces = re.split('["“”]', query)
    if len(pieces) % 2 == 0:
        raise UsageError(f"the query has an unclosed quotation mark: {query}")
    if not _balanced("".join(pieces[::2])):
        raise UsageError(f"the query has unbalanced parentheses or brackets: {query}")
    return query


def _balanced(text: str) -> bool:
    expected = []
    for bracket in re.findall(r"[][()]", text):
        if bracket in "([":
            expected.append(")" if bracket == "(" else "]")
        elif not expected or expected.pop() != bracket:
            return False
    return not expected


class Search:
    """The searches of one scan. What PubMed made of the query is reported once."""

    def __init__(self, entrez: Entrez) -> None:
        self._entrez = entrez
        self._reported = False
        self._hits: dict[Term, Pmids] = {}

    def hits(self, term: Term) -> Pmids:
        """All ids that match, ascending. ServiceError if they fall short of PubMed's count."""
        if term not in self._hits:
            self._hits[term] = self._complete_hits(term)
        return self._hits[term]

    def _complete_hits(self, term: Term) -> Pmids:
        # The index can change between the parts of a search, so a shortfall may pass.
        for _ in range(_ROUNDS):
            page = self._entrez.search(str(term))
            if term.query and not self._reported:
                self._report(page)
            found = self._gather(term, page)
            if len(found) >= page.count:
                return found
        raise ServiceError(f"PubMed listed only {len(found):,} of {page.count:,} hits for {term}")

    def _gather(self, term: Term, page: Page) -> Pmids:
        found = [page.pmids]
        parts = _parts(term, page)
        while parts:
            part = parts.pop()
            page = self._entrez.search(str(part))
            found.append(page.pmids)
            parts += _parts(part, page)
        return np.unique(np.concatenate(found))

    def _report(self, page: Page) -> None:
        self._reported = True
        log.info("PubMed reads the search as: %s", page.translation)
        for phrase in page.not_found:
            log.warning("PubMed does not know this part of the query: %s", phrase)


def _parts(term: Term, page: Page) -> list[Term]:
    """Two narrower terms that cover the term; none if its page is whole."""
    distinct = np.unique(page.pmids)
    if len(distinct) >= page.count:
        return []
    for index, days in enumerate(term.days):
        if days.first < days.last:
            before, after = term.days[:index], term.days[index + 1 :]
            return [replace(term, days=(*before, half, *after)) for half in days.halves()]
    low, high = term.pmids or _ALL_PMIDS
    if distinct[0] < low or distinct[-1] > high:
        raise ServiceError(f"PubMed listed ids outside the range of {term}")
    # Hits come roughly in order of PMID, so a cut near the page's end leaves one part that
    # nearly fills a page. Halving the range would spend most requests on unused ids.
    cut = int(min(page.pmids[len(page.pmids) * 9 // 10], distinct[-2]))
    return [replace(term, pmids=(low, cut)), replace(term, pmids=(cut + 1, high))]

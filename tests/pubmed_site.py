"""PubMed as a nightly scan meets it: Entrez and the bulk site, on a calendar that tests turn."""

import gzip
from datetime import date, timedelta

from tests.lab import QUICK


class PubMedSite:
    def __init__(self, entrez, bulk, monkeypatch):
        self.entrez, self.bulk, self.today, self._deleted = entrez, bulk, date(2026, 3, 10), []
        self.urls = ("--entrez-url", entrez.url, "--bulk-url", bulk.url)
        self.options = (*QUICK, *self.urls)
        for module in ("intake", "preflight"):
            monkeypatch.setattr(f"miner.engine.{module}.today", lambda: self.today)
        monkeypatch.setattr("miner.download.RETRY_DELAYS", (0,))
        self._publish_deletions([99_999_999])

    def pass_days(self, days=1):
        self.today += timedelta(days)

    def add(self, pmid, abstract="Text.", days_ago=0, **fields):
        self.entrez.add(pmid, self.today - timedelta(days_ago), abstract=abstract, **fields)

    def revise(self, pmid, **fields):
        self.entrez.revise(pmid, self.today, **fields)

    def delete(self, pmid):
        self.entrez.delete(pmid)
        self._publish_deletions([pmid])

    def _publish_deletions(self, pmids):
        self._deleted += pmids
        listing = "".join(f"{pmid}\n" for pmid in self._deleted)
        self.bulk.put("deleted.pmids.gz", gzip.compress(listing.encode()))

"""A random night at PubMed, for the tests and for the simulated year in benchmarks/."""

from unittest import mock

from miner.store.layers import Layers
from miner.store.manifest import Manifest
from tests.command import miner
from tests.eutils_server import PASSING_FAULTS
from tests.lab import random_text


def simulate_night(lab, site, rng, new_records):
    """Change PubMed, then scan it, perhaps under a fault. Return the exit code, if it ran."""
    entrez = site.entrez
    fault = rng.choice(
        ["missed", "flaky", "outage", "no deletions", "disk", "interrupt", *[None] * 6]
    )
    if not lab.store.exists():
        fault = None  # A store is owed nothing from before its first scan.
    site.pass_days()
    _change(site, rng, new_records)
    if fault == "missed":
        return None
    if fault == "flaky":
        entrez.inject(*rng.choices([*PASSING_FAULTS, "ok", "ok"], k=6))
    if fault == "outage":
        entrez.outage[rng.choice(["esearch", "efetch"])] = rng.choice(
            ["html", "reset", "server_error"]
        )
    if fault == "no deletions":
        site.bulk.fail_always("deleted.pmids.gz", 503)
    target = rng.choice([(Layers, "write"), (Manifest, "save")])
    error = {"disk": OSError(28, "No space left on device"), "interrupt": KeyboardInterrupt()}.get(
        fault
    )
    try:
        with _failing(*target, error, after=rng.randrange(4)):
            return miner(*lab.arguments("pubmed", options=site.options)).code
    finally:
        entrez.outage.clear()
        entrez.faults.clear()
        site.bulk.heal()


def stored_and_current(lab, site):
    """The store's papers and PubMed's, in one form."""
    records = site.entrez.records.values()
    noticed = {pmid for record in records for pmid in record.retracts}
    current = sorted(
        (r.pmid, r.revised, r.abstract, r.retracted or r.pmid in noticed) for r in records
    )
    return lab.rows("SELECT pmid, revised, abstract, retracted FROM documents ORDER BY 1"), current


def _change(site, rng, new_records):
    old = list(site.entrez.records)
    first = site.today.toordinal() * 1000
    for pmid in range(first, first + new_records):
        site.add(pmid, random_text(rng))
    for pmid in rng.sample(old, min(len(old), 1 + new_records // 3)):
        change = rng.choice(["revise", "revise", "revise", "mark", "notice", "delete"])
        if change == "revise":
            site.revise(pmid, abstract=random_text(rng))
        elif change == "mark":
            site.revise(pmid, retracted=True)
        elif change == "notice":
            site.revise(first, retracts=(pmid,))
        else:
            site.delete(pmid)


def _failing(owner, name, error, after):
    """Make a method raise `error`, if there is one, on every call after the first few."""
    original, calls = getattr(owner, name), []

    def method(*arguments):
        calls.append(arguments)
        if error and len(calls) > after:
            raise error
        return original(*arguments)

    return mock.patch.object(owner, name, method)

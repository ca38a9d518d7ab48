"""Nightly scans against PubMed on loopback: a quiet night beside a busy one, and a whole year."""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import pytest

from benchmarks.timing import MINER, describe, time_command
from miner.sources.scan import today
from tests.eutils_server import EutilsServer, VirtualClock
from tests.file_server import FileServer
from tests.lab import Lab, random_text
from tests.nights import simulate_night, stored_and_current
from tests.pubmed_site import PubMedSite


@contextmanager
def loopback_pubmed(real_waits: bool) -> Iterator[tuple[Lab, PubMedSite]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        pytest.MonkeyPatch.context() as patch,
        EutilsServer() as entrez,
        FileServer() as bulk,
    ):
        if not real_waits:
            VirtualClock(patch)
        yield Lab(Path(folder)), PubMedSite(entrez, bulk, patch)


def quiet_and_busy() -> None:
    """Whole commands at the defaults, at Entrez's rate without a key."""
    with loopback_pubmed(real_waits=True) as (lab, site):
        site.today, rng = today(), random.Random(1)
        for pmid in range(1, 5001):
            site.add(pmid, random_text(rng), days_ago=1)
        command = [*MINER, *lab.arguments("pubmed", options=site.urls)]
        busy = time_command(command)
        quiet = [time_command(command) for _ in range(5)]
    print(f"a night of 5,000 records  {busy:.2f} s")
    print(f"a night of none           {describe(quiet)}")


def year() -> None:
    """365 runs with random changes and faults, and a last one with none."""
    with loopback_pubmed(real_waits=False) as (lab, site):
        rng, codes = random.Random(1), Counter[int | None]()
        while codes.total() - codes[None] < 365:
            codes[simulate_night(lab, site, rng, new_records=30)] += 1
        lab.run("pubmed", options=site.options)
        stored, current = stored_and_current(lab, site)
        once = lab.other("once")
        once.run("pubmed", options=(*site.options, "--query", "protein"))
        print(f"runs by exit code (None: a missed night)  {dict(codes)}")
        print(
            f"papers stored {len(stored):,}, in PubMed {len(current):,}, equal: {stored == current}"
        )
        print(f"rows equal those of a store made in one run: {lab.contents() == once.contents()}")
        rounds = [
            [time_command([*MINER, "novel", "--store", each.store]) for each in (lab, once)]
            for _ in range(7)
        ]
    nightly, single = zip(*rounds, strict=True)
    print(f"miner novel, nightly store  {describe(nightly)}")
    print(f"miner novel, one-run store  {describe(single)}")
    print(f"ratio                       {median(nightly) / median(single):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quiet", "year"])
    {"quiet": quiet_and_busy, "year": year}[parser.parse_args().measure]()

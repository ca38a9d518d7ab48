import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.eutils_server import EutilsServer, VirtualClock
from tests.lab import Lab

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("MINER_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of real PubMed, BioGRID and corpus files; the test is skipped without it."""
    if not DATA.is_dir():
        pytest.skip("the real data is not here")
    return DATA


@pytest.fixture
def virtual_clock(monkeypatch):
    return VirtualClock(monkeypatch)


@pytest.fixture
def eutils_server(virtual_clock):
    """E-utilities on loopback, for a client whose waits take no time."""
    with EutilsServer() as server:
        yield server


@pytest.fixture(scope="session")
def _lab_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("lab-cache")


@pytest.fixture
def lab(tmp_path, _lab_cache, _private_environment, monkeypatch):
    """A folder with a store, run on the demo's reference files, which are compiled only once."""
    monkeypatch.setenv("MINER_CACHE", str(_lab_cache))
    return Lab(tmp_path)


@pytest.fixture(autouse=True)
def _private_environment(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))  # A clone may hold a user's miner-store.
    for name in ("BIOGRID", "GENES", "ORTHOLOGS"):
        monkeypatch.setenv(f"MINER_{name}_URL", f"http://127.0.0.1:9/{name}")
    monkeypatch.setenv("MINER_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("NCBI_API_KEY", raising=False)
    monkeypatch.delenv("NCBI_EMAIL", raising=False)

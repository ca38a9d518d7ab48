import pytest

from tests.eutils_server import EutilsServer, VirtualClock


@pytest.fixture
def virtual_clock(monkeypatch):
    return VirtualClock(monkeypatch)


@pytest.fixture
def eutils_server(virtual_clock):
    """E-utilities on loopback, for a client whose waits take no time."""
    with EutilsServer() as server:
        yield server

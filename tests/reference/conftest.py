import pytest

from miner import download
from tests.file_server import FileServer


@pytest.fixture
def server(monkeypatch):
    """A file server that every default download points at."""
    monkeypatch.setattr(download, "RETRY_DELAYS", (0,))
    with FileServer() as server:
        monkeypatch.setenv("MINER_BIOGRID_URL", server.url + "BIOGRID-ALL-LATEST.tab3.zip")
        monkeypatch.setenv("MINER_GENES_URL", server.url + "gene_info.gz")
        monkeypatch.setenv("MINER_ORTHOLOGS_URL", server.url + "gene_orthologs.gz")
        yield server

import pytest

from tests.file_server import FileServer
from tests.pubmed_site import PubMedSite


@pytest.fixture
def site(eutils_server, monkeypatch):
    with FileServer() as bulk:
        yield PubMedSite(eutils_server, bulk, monkeypatch)

import pytest

from tests.tagging.invented import make_tagger


@pytest.fixture(scope="session")
def tagger():
    return make_tagger()

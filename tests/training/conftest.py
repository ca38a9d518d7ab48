import pytest

from tests.training.invented import write_data


@pytest.fixture(scope="session")
def invented_data(tmp_path_factory):
    return write_data(tmp_path_factory.mktemp("data"))

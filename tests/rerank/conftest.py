import pytest
import torch

from tests.tiny_model import write_encoder, write_model


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def folder(tmp_path_factory, encoder):
    return write_model(tmp_path_factory.mktemp("model"), encoder)


@pytest.fixture
def float32(monkeypatch):
    """A processor without bfloat16, so that scores can be compared closely."""
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)

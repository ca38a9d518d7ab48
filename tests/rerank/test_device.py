import pytest
import torch

from miner.errors import UsageError
from miner.rerank.device import autocast, choose_device, choose_precision


@pytest.mark.parametrize(
    ("name", "gpu", "chosen"),
    [("auto", True, "cuda"), ("auto", False, "cpu"), ("cpu", True, "cpu"), ("cuda", True, "cuda")],
)
def test_auto_takes_a_gpu_when_there_is_one(monkeypatch, name, gpu, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    assert choose_device(name) == torch.device(chosen)


def test_asking_for_a_missing_gpu_is_wrong_usage(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(UsageError, match="no GPU"):
        choose_device("cuda")


@pytest.mark.parametrize(
    ("feature", "precision"),
    [("avx2", torch.float32), ("avx512_bf16", torch.bfloat16), ("amx_bf16", torch.bfloat16)],
)
def test_precision_is_reduced_only_where_the_processor_has_it(monkeypatch, feature, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {feature: True})
    assert choose_precision(torch.device("cpu")) == precision
    with autocast(torch.device("cpu")):
        assert (torch.eye(2) @ torch.eye(2)).dtype == precision

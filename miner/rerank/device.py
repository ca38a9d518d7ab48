"""Where the model runs, and in what precision."""

import torch

from miner.errors import UsageError


def choose_device(name: str) -> torch.device:
    """Resolve `auto`, `cpu` or `cuda`."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise UsageError("--device cuda was asked for, but torch finds no GPU")
    return torch.device(name)


def choose_precision(device: torch.device) -> torch.dtype:
    """Reduced precision where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    features = torch.cpu.get_capabilities()
    native = features.get("avx512_bf16") or features.get("amx_bf16")
    return torch.bfloat16 if native else torch.float32


def autocast(device: torch.device) -> torch.autocast:
    precision = choose_precision(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == torch.bfloat16)

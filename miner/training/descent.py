"""The training loop of both neural parts: AdamW, warm-up and decay, a checkpoint each epoch."""

import logging
import pickle
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor

from miner.atomic import atomic_path
from miner.errors import InputError
from miner.rerank.device import autocast
from miner.rerank.model import Model

log = logging.getLogger(__name__)

Batch = TypeVar("Batch")
_WARM_UP = 0.06
_PRETRAINED = ("encoder.lower.", "encoder.upper.")


@dataclass(frozen=True)
class Schedule:
    epochs: int
    encoder_rate: float
    head_rate: float
    seed: int


def descend(
    model: Model,
    part: str,
    batches: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[], str],
    memory: Tensor | None = None,
) -> None:
    """Tune one part of the model, resuming from `checkpoint` if the same job left it.

    `memory` is whatever the loss keeps from one batch to the next.
    """
    memory = torch.empty(0) if memory is None else memory
    tuned = model.part(part)
    pretrained = [value for key, value in tuned.items() if key.startswith(_PRETRAINED)]
    fresh = [value for key, value in tuned.items() if not key.startswith(_PRETRAINED)]
    optimizer = torch.optim.AdamW(
        [
            {"params": pretrained, "lr": schedule.encoder_rate},
            {"params": fresh, "lr": schedule.head_rate},
        ],
        betas=(0.9, 0.98),
        fused=True,
    )
    steps = schedule.epochs * len(batches)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / (_WARM_UP * steps), (1 - step / steps) / (1 - _WARM_UP)),
    )
    start = sum(float(value.detach().double().sum()) for value in model.parameters())
    job = f"{schedule} {model.shape} {len(batches)} batches {memory.shape} from {start:.4f}"
    if checkpoint.exists() and (saved := _read(checkpoint))["job"] == job:
        memory.copy_(saved["memory"])
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        rates.load_state_dict(saved["rates"])

    for epoch in range(rates.last_epoch // len(batches), schedule.epochs):
        started, total = time.monotonic(), 0.0
        torch.manual_seed(schedule.seed + epoch)
        model.train()
        for batch in random.Random(schedule.seed + epoch).sample(batches, len(batches)):
            with autocast(model.encoder.marker.device):
                value = loss(batch)
            optimizer.zero_grad()
            value.backward()
            torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0, foreach=True)
            optimizer.step()
            rates.step()
            total += value.item()
        model.eval()
        state = {"weights": tuned, "optimizer": optimizer.state_dict(), "rates": rates.state_dict()}
        with atomic_path(checkpoint) as draft:
            torch.save({"job": job, "memory": memory, **state}, draft)
        log.info(
            "%s, epoch %d of %d: loss %.3f, %s (%.0f s)",
            *(part, epoch + 1, schedule.epochs, total / len(batches), report()),
            time.monotonic() - started,
        )


def _read(checkpoint: Path) -> dict[str, Any]:
    try:
        return torch.load(checkpoint, "cpu")
    except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
        raise InputError(checkpoint, "damaged; delete it to train from the start") from error

"""Scores survivors with a trained model."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from miner.atomic import atomic_path
from miner.bayes.gate import Survivors
from miner.errors import MinerError
from miner.model_folder import CALIBRATION_FILE, not_whole
from miner.rerank.batching import batch_by_length
from miner.rerank.device import autocast, choose_precision
from miner.rerank.model import Model, load_model
from miner.triplets.words import Sentence

_BATCH_WORDS = {"cpu": 2_000, "cuda": 32_000}


@dataclass(frozen=True)
class Calibration:
    """Linear maps to log-likelihood ratios among all candidates; each ends in its intercept."""

    alone: list[float]  # Of the model's logit.
    combined: list[float]  # Of that logit and the network's ratio.

    def __post_init__(self) -> None:
        if (len(self.alone), len(self.combined)) != (2, 3):
            raise ValueError("a calibration has two weights alone, and three combined")

    def save(self, folder: Path) -> None:
        with atomic_path(folder / CALIBRATION_FILE) as draft:
            draft.write_text(json.dumps(asdict(self), indent=2) + "\n")


class Reranker:
    def __init__(self, folder: Path, encoder: str | None, device: torch.device) -> None:
        try:
            self.calibration = Calibration(**json.loads((folder / CALIBRATION_FILE).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise not_whole(folder, error) from error
        self.model = load_model(folder, encoder).to(device)
        self.hardware = f"{device.type}, {str(choose_precision(device)).removeprefix('torch.')}"

    def rerank(self, survivors: Survivors) -> pa.Table:
        """Return the survivors' evidence, with its final scores."""
        evidence = survivors.evidence
        logits = score_pairs(self.model, survivors.sentences, survivors.pairs)
        ones = np.ones_like(logits)
        scores = {
            "rerank_llr": np.dot(self.calibration.alone, [logits, ones]),
            "llr": np.dot(self.calibration.combined, [logits, evidence["bn_llr"].to_numpy(), ones]),
        }
        for name, values in scores.items():
            place = evidence.schema.get_field_index(name)
            evidence = evidence.set_column(place, evidence.field(name), pa.array(values))
        return evidence


def score_pairs(model: Model, sentences: Sequence[Sentence], pairs: np.ndarray) -> np.ndarray:
    """The model's logit for each of `pairs` [P, 3]. Batches shrink if a GPU runs out of memory."""
    device = model.encoder.marker.device
    budget = _BATCH_WORDS[device.type]
    logits = np.empty(len(pairs))
    while budget:
        try:
            with torch.inference_mode(), autocast(device):
                for batch, rows, local in batch_pairs(sentences, pairs, budget):
                    parsed = model.parse(batch)
                    logits[rows] = model(parsed, local.to(device), 4 * budget).cpu().numpy()
            return logits
        except torch.OutOfMemoryError:
            budget //= 4
    raise MinerError("the GPU has no memory free for even one sentence; try --device cpu")


def batch_pairs(
    sentences: Sequence[Sentence], pairs: np.ndarray, budget: int
) -> Iterator[tuple[list[Sentence], np.ndarray, torch.Tensor]]:
    """Yield sentences, the rows of `pairs` that are in them, and those pairs renumbered."""
    for batch in batch_by_length([len(sentence.words) for sentence in sentences], budget):
        places = np.full(len(sentences), -1)
        places[batch] = range(len(batch))
        rows = np.flatnonzero(places[pairs[:, 0]] >= 0)
        local = np.column_stack([places[pairs[rows, 0]], pairs[rows, 1:]])
        yield [sentences[index] for index in batch], rows, torch.from_numpy(local)

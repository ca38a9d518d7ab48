"""The whole neural model, and its files in a model folder."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from miner.atomic import atomic_path
from miner.errors import MinerError
from miner.model_folder import SHAPE_FILE, WEIGHTS_FILES, not_whole
from miner.rerank.encoder import Encoder, Pieces
from miner.rerank.pair_head import PairHead
from miner.rerank.parser import Parser, Trees, TreeScores
from miner.triplets.words import Sentence

# The parameters that each training step tunes, and so those that each weights file holds.
PARTS = {
    "parser": ("encoder.marker", "encoder.lower.", "parser."),
    "reranker": ("encoder.cues", "encoder.upper.", "head."),
}


@dataclass(frozen=True)
class Shape:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    parser_layers: int = 3
    parser_size: int = 192
    size: int = 128
    branches: int = 2
    graph_heads: int = 4
    graph_iterations: int = 1


class Parsed(NamedTuple):
    """All that the frozen half of the model makes of a batch of sentences."""

    pieces: Pieces
    states: Tensor  # [B, T, d]
    syntax: Tensor  # [B, W, .]
    trees: Trees


class Model(nn.Module):
    def __init__(self, shape: Shape, encoder: str | None = None) -> None:
        super().__init__()
        self.shape = shape
        self.encoder = Encoder(encoder or shape.encoder, shape.parser_layers)
        self.parser = Parser(self.encoder.size, shape.parser_size)
        self.head = PairHead(
            self.encoder.size + self.parser.outputs,
            shape.size,
            shape.branches,
            shape.graph_heads,
            shape.graph_iterations,
        )

    def score_trees(self, pieces: Pieces) -> tuple[Tensor, Tensor, TreeScores]:
        """Return the lower layers' states, the parser's word features, and its scores."""
        states = self.encoder.run_lower(pieces)
        syntax, scores = self.parser(pieces.pool(states), pieces.lengths)
        return states, syntax, scores

    def parse(self, sentences: Sequence[Sentence]) -> Parsed:
        pieces = self.encoder.cut(sentences)
        states, syntax, scores = self.score_trees(pieces)
        return Parsed(pieces, states, syntax, scores.decode(pieces.lengths))

    def forward(self, parsed: Parsed, pairs: Tensor, budget: int) -> Tensor:
        """Logits [P] of `pairs` [P, 3]: a sentence of the batch and two word positions in it.

        The head copies a sentence for each pair, so it takes about `budget` words at a time.
        """
        pieces = parsed.pieces
        words = pieces.pool(self.encoder.run_upper(parsed.states, pieces))
        words = torch.cat([words, parsed.syntax.to(words.dtype)], -1)
        groups = pairs.split(max(1, budget // words.shape[1]))
        return torch.cat(
            [self.head(words, pieces.genes, pieces.lengths, parsed.trees, part) for part in groups]
        )

    def part(self, name: str) -> dict[str, nn.Parameter]:
        return {key: value for key, value in self.named_parameters() if key.startswith(PARTS[name])}

    def save(self, folder: Path, part: str) -> None:
        weights = {key: value.detach().half().cpu() for key, value in self.part(part).items()}
        with atomic_path(folder / WEIGHTS_FILES[part]) as draft:
            draft.write_bytes(safetensors.torch.save(weights))
        described = {"shape": asdict(self.shape), "encoder_digest": self.encoder.fingerprint()}
        with atomic_path(folder / SHAPE_FILE) as draft:
            draft.write_text(json.dumps(described, indent=2) + "\n")


def load_model(folder: Path, encoder: str | None = None, parts: Sequence[str] = (*PARTS,)) -> Model:
    try:
        described = json.loads((folder / SHAPE_FILE).read_text())
        model = Model(Shape(**described["shape"]), encoder)
        if model.encoder.fingerprint() != described["encoder_digest"]:
            raise MinerError(
                f"{encoder or model.shape.encoder} is not the encoder that the model in {folder} "
                f"was trained on ({model.shape.encoder})"
            )
        for part in parts:
            weights = safetensors.torch.load_file(folder / WEIGHTS_FILES[part])
            model.load_state_dict({key: weights[key] for key in model.part(part)}, strict=False)
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise not_whole(folder, str(error).splitlines()[0]) from error
    return model.eval()

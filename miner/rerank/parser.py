"""Dependency and constituency heads on the encoder's lower layers. Both trees are unlabelled."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from miner.rerank.decoding import best_constituents, best_heads

_FARTHEST = 20  # Longer distances share one learned bias.


class Trees(NamedTuple):
    heads: Tensor  # [B, W]: see `best_heads`
    constituents: Tensor  # [B, 2W]: see `best_constituents`


class TreeScores(NamedTuple):
    arcs: Tensor  # [B, head, dependent]
    roots: Tensor  # [B, W]
    spans: Tensor  # [B, first word, last word]

    def decode(self, lengths: Tensor) -> Trees:
        return Trees(
            best_heads(self.arcs, self.roots, lengths), best_constituents(self.spans, lengths)
        )


class _Biaffine(nn.Module):
    """Scores every ordered pair of positions (Dozat and Manning 2017), with a distance bias."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.left = nn.Sequential(nn.Linear(inputs, size), nn.GELU(), nn.Linear(size, size))
        self.right = nn.Sequential(nn.Linear(inputs, size), nn.GELU())
        self.distance = nn.Parameter(torch.zeros(2 * _FARTHEST + 1))

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        positions = torch.arange(left.shape[1], device=left.device)
        offsets = (positions[None] - positions[:, None]).clamp(-_FARTHEST, _FARTHEST)
        scores = self.left(left) @ self.right(right).mT
        return scores.float() + self.distance[offsets + _FARTHEST]


class Parser(nn.Module):
    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.outputs = 2 * size
        self.onward = nn.LSTM(inputs, size, batch_first=True)
        self.backward = nn.LSTM(inputs, size, batch_first=True)
        self.dropout = nn.Dropout(0.15)
        self.arcs = _Biaffine(self.outputs, size)
        self.roots = nn.Linear(self.outputs, 1)
        self.spans = _Biaffine(2 * self.outputs, size)

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, TreeScores]:
        """From word states [B, W, d]: their syntactic features [B, W, outputs], and the scores."""
        # Reversing each sentence within its own length keeps the padding out of both directions,
        # at a fraction of the cost of packed sequences.
        mirror = lengths[:, None] - 1 - torch.arange(words.shape[1], device=words.device)
        present = (mirror >= 0)[..., None]
        mirror = mirror.clamp(min=0)[..., None]
        backward = self.backward(words.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        features = self.dropout(torch.cat([self.onward(words)[0], backward], -1)) * present
        padded = pad(features, (0, 0, 1, 1))
        gaps = torch.cat([padded[:, :-1], padded[:, 1:]], -1)  # [B, W + 1, .]: around each word
        return features, TreeScores(
            self.arcs(features, features),
            self.roots(features).squeeze(-1).float(),
            self.spans(gaps[:, :-1], gaps[:, 1:]),
        )

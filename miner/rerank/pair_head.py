"""Scores pairs of proteins from an encoded, parsed sentence: figure 1 of the 2023 paper.

The paper encodes a sentence anew for each pair, with PROT1 and PROT2 in the text. Here the encoder
has run once, so the pair is marked on its output, and the MLP also sees the two proteins' nodes.
"""

import torch
from torch import Tensor, nn

from miner.rerank.forest import lineage, subtrees
from miner.rerank.hgat import HGAT
from miner.rerank.parser import Trees
from miner.rerank.tree_transformer import TreeTransformer
from miner.triplets.words import NO_GENE

_FARTHEST = 16  # Words farther from a protein share one learned vector.
_DROPOUT = 0.1


class PairMarks(nn.Module):
    """What each word is to the pair: its role, its distances and its place on their path."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.role = nn.Embedding(6, size)
        self.path = nn.Embedding(4, size)
        self.from_first = nn.Embedding(2 * _FARTHEST + 1, size)
        self.from_second = nn.Embedding(2 * _FARTHEST + 1, size)
        for parameter in self.parameters():
            nn.init.normal_(parameter, std=0.3)

    def forward(self, genes: Tensor, heads: Tensor, pairs: Tensor) -> Tensor:
        """From `genes` and `heads` [P, W] and the two positions `pairs` [P, 2]: marks [P, W, d]."""
        positions = torch.arange(genes.shape[1], device=genes.device)
        offsets = positions - pairs[..., None]  # [P, 2, W]
        same_gene = genes[:, None] == genes.gather(1, pairs)[..., None]
        # 0 a word, 1 another protein, 2 and 3 another mention of either gene, 4 and 5 the pair.
        role = (genes != NO_GENE) + same_gene[:, 0].long() + 2 * same_gene[:, 1]
        role = role + 2 * (offsets == 0).any(1)

        dominates = torch.zeros_like(same_gene)
        for ancestors in lineage(heads, pairs):
            dominates |= positions == ancestors[..., None]
        # 0 off the path, 1 and 2 above one protein, 3 above both.
        path = dominates[:, 0] + 2 * dominates[:, 1]

        near = offsets.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        distances = self.from_first(near[:, 0]) + self.from_second(near[:, 1])
        return self.role(role) + self.path(path) + distances


class PairHead(nn.Module):
    def __init__(self, inputs: int, size: int, branches: int, heads: int, iterations: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(2 * _DROPOUT), nn.Linear(inputs, size))
        self.marks = PairMarks(size)
        self.dependency = TreeTransformer(size, branches, size, _DROPOUT)
        self.constituency = TreeTransformer(size, branches, size, _DROPOUT)
        self.graph = HGAT(size, heads, iterations, _DROPOUT)
        self.mlp = nn.Sequential(
            nn.Linear(4 * size, 2 * size), nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(2 * size, 1)
        )

    def forward(
        self, words: Tensor, genes: Tensor, lengths: Tensor, trees: Trees, pairs: Tensor
    ) -> Tensor:
        """Logits [P] of `pairs` [P, 3]: a sentence of `words` [B, W, .] and two positions in it."""
        row, positions = pairs[:, 0], pairs[:, 1:]
        heads = trees.heads[row]
        marked = self.project(words)[row] + self.marks(genes[row], heads, positions)
        by_dependency = self.dependency(marked, subtrees(heads))  # S_DTT
        by_constituency = self.constituency(marked, trees.constituents[row])  # S_CTT
        present = torch.arange(words.shape[1], device=words.device) < lengths[row, None]
        nodes, by_graph = self.graph(marked, (by_dependency + by_constituency) / 2, present)
        pooled = by_dependency.maximum(by_constituency).maximum(by_graph)
        first, second = nodes.take_along_dim(positions[..., None], 1).unbind(1)
        return self.mlp(torch.cat([pooled, first, second, first * second], -1)).squeeze(-1).float()

"""The tree-transformer: equations 1 to 9 of Singha Roy and Mercer (2023).

One class serves both kinds of tree, since `forest.subtrees` gives them one form.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from miner.rerank.forest import Level, schedule


class TreeTransformer(nn.Module):
    def __init__(self, size: int, branches: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.branches = branches
        self.projections = nn.Linear(size, branches * 3 * size, bias=False)  # ω_q, ω_k, ω_v
        self.mixing = _weights(branches, size, size)  # ω_b
        self.scales = nn.Parameter(torch.ones(branches, 1, 1))  # μ
        self.expand = _weights(branches, size, hidden)
        self.expand_bias = nn.Parameter(torch.zeros(branches, 1, hidden))  # b_1
        self.contract = _weights(branches, hidden, size)
        self.contract_bias = nn.Parameter(torch.zeros(branches, 1, size))  # b_2
        self.shares = nn.Parameter(torch.full((branches, 1, 1), 1 / branches))  # γ
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(size, size)  # ω, b

    def forward(self, words: Tensor, parents: Tensor) -> Tensor:
        """Compose words [B, W, d] up the trees [B, 2W] into one vector for each [B, d]."""
        levels, roots = schedule(parents)
        states = torch.cat([words, torch.zeros_like(words)], 1).flatten(0, 1)
        for level in levels:
            rows = self._transform(states.index_select(0, level.members), level)
            # The sum of equation 9. Parents start at zero, and each is in one level only.
            states.index_add_(0, level.parents, rows.to(states.dtype))
        return states[roots]

    def _transform(self, members: Tensor, level: Level) -> Tensor:
        attended = self._attend(members, level)  # [n, M, d]
        branches = attended.baddbmm(attended, self.mixing)
        branches = layer_norm(branches, branches.shape[-1:]) * self.scales  # Equation 6
        # Equation 7: a convolution of each position alone is a linear map.
        hidden = self.expand_bias.baddbmm(branches, self.expand).relu()
        convolved = self.dropout(self.contract_bias.baddbmm(hidden, self.contract))
        summed = (convolved * self.shares).sum(0)  # Equation 8
        return self.output(summed + members).tanh()  # Equation 9, before its sum

    def _attend(self, members: Tensor, level: Level) -> Tensor:
        """Equations 1 to 5: each member [M, d] attends to its siblings, in each of n branches."""
        size = members.shape[1]
        query, key, value = self.projections(members).view(-1, 3, self.branches, size).unbind(1)
        # Most groups have two or three members, so listing the S sibling pairs beats padding.
        member, sibling = level.sibling_pairs()
        scores = (query.index_select(0, member) * key.index_select(0, sibling)).sum(-1).float()
        weights = _softmax_by(member, scores * size**-0.5, len(members)).to(value.dtype)  # [S, n]
        weighted = weights[..., None] * value.index_select(0, sibling)
        return torch.zeros_like(value).index_add_(0, member, weighted).transpose(0, 1)


def _weights(branches: int, inputs: int, outputs: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(branches, inputs, outputs) * (3 * inputs) ** -0.5)


def _softmax_by(group: Tensor, scores: Tensor, groups: int) -> Tensor:
    """The softmax of `scores` [S, n] within each group."""
    empty = scores.new_zeros(groups, scores.shape[1])
    index = group[:, None].expand_as(scores)
    peaks = empty.scatter_reduce(0, index, scores.detach(), "amax", include_self=False)
    powers = (scores - peaks[group]).exp()
    return powers / empty.index_add(0, group, powers)[group]

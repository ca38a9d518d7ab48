"""A batch of trees, scheduled so that all nodes of one level are computed together."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from miner.rerank.decoding import NO_PARENT


class Level(NamedTuple):
    """The M nodes of one depth, as rows of the batch's node states [B * 2W, d]."""

    members: Tensor  # [M], siblings next to each other
    parents: Tensor  # [M]

    def sibling_pairs(self) -> tuple[Tensor, Tensor]:
        """Every ordered pair of members with one parent, each with itself too, as places in M."""
        first = torch.searchsorted(self.parents, self.parents)
        siblings = torch.searchsorted(self.parents, self.parents, right=True) - first
        member = torch.repeat_interleave(siblings)
        shift = first - (siblings.cumsum(0) - siblings)
        return member, torch.arange(len(member), device=member.device) + shift[member]


def subtrees(heads: Tensor) -> Tensor:
    """Recast dependency heads [B, W] as parents [B, 2W], the form that constituents have.

    Node W + i stands for the subtree of word i, if it has dependents. Its members are the word
    itself and each dependent's subtree, or the bare dependent if that has none of its own.
    """
    size = heads.shape[1]
    attached = heads != NO_PARENT
    governs = torch.zeros_like(heads).scatter_add(1, heads.clamp(min=0), attached.long()) > 0
    above = torch.where(attached, heads + size, NO_PARENT)
    own = torch.arange(size, 2 * size, device=heads.device)
    return torch.cat([torch.where(governs, own, above), torch.where(governs, above, NO_PARENT)], 1)


def lineage(parents: Tensor, nodes: Tensor) -> Iterator[Tensor]:
    """Yield `nodes` [B, K], their parents, and so on; NO_PARENT stands beyond a root."""
    while (present := nodes != NO_PARENT).any():
        yield nodes
        nodes = torch.where(present, parents.gather(1, nodes.clamp(min=0)), NO_PARENT)


def schedule(parents: Tensor) -> tuple[list[Level], Tensor]:
    """Return the levels of trees [B, 2W], deepest first, and the row of each tree's root [B]."""
    count, size = parents.shape
    offsets = torch.arange(count, device=parents.device) * size
    depth = torch.zeros_like(parents)
    for ancestors in lineage(parents, parents):
        depth += ancestors != NO_PARENT
    # A root is the parent of any node of depth 1; a sentence of one word is its own root.
    roots = torch.where(depth == 1, parents, 0).amax(1) + offsets

    depth, above = depth.flatten(), (parents + offsets[:, None]).flatten()
    order = (depth * len(depth) + above).argsort(stable=True)
    by_depth = order.split(depth.bincount().tolist())
    return [Level(members, above[members]) for members in reversed(by_depth[1:])], roots

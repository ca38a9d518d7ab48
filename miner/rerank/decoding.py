"""The best trees under a parser's scores, for a whole batch at once, on the scores' device.

Both decoders fill their charts one span width at a time and then read all trees off top-down, one
level at a time. Spans include both ends. Scores in the padding are never read.
"""

import torch
from torch import Tensor

NO_PARENT = -1


class _Chart:
    """Span scores, kept by first word and by last, so that all splits of a width are two slices."""

    def __init__(self, like: Tensor) -> None:
        self.by_start = torch.zeros_like(like)  # [B, first word, slot]
        self.by_end = torch.zeros_like(like)  # [B, last word, slot counted from the right]

    def put(self, width: int, scores: Tensor, slot: int) -> None:
        self.by_start[:, :-width, slot] = scores
        self.by_end[:, width:, -1 - slot] = scores

    def join(self, right: "_Chart", width: int) -> tuple[Tensor, Tensor]:
        """For each span of this width: the best sum of a left and a right part, and its split."""
        best = (self.by_start[:, :-width, :width] + right.by_end[:, width:, -width:]).max(-1)
        return best.values, best.indices + torch.arange(
            best.indices.shape[1], device=best.indices.device
        )


def best_heads(arcs: Tensor, roots: Tensor, lengths: Tensor) -> Tensor:
    """Eisner's (1996) best projective dependency tree with a single root.

    `arcs` [B, W, W] scores (head, dependent) and `roots` [B, W] each word as the root. Returns
    each word's head [B, W], with NO_PARENT for the root and the padding.
    """
    size = arcs.shape[1]
    rightward, leftward = _Chart(arcs), _Chart(arcs)  # Complete spans, headed at one end.
    right_arc, left_arc = _Chart(arcs), _Chart(arcs)  # Spans under an arc between their ends.
    split = torch.zeros_like(arcs, dtype=torch.long)  # [B, first, last] of a span under an arc
    outermost = torch.zeros_like(split)  # [B, head, far end]: the head's outermost dependent
    for width in range(1, size):
        inside, split.diagonal(width, 1, 2)[:] = rightward.join(leftward, width)
        right_arc.put(width, inside + arcs.diagonal(width, 1, 2), slot=width - 1)
        left_arc.put(width, inside + arcs.diagonal(-width, 1, 2), slot=width - 1)
        scores, before = right_arc.join(rightward, width)
        rightward.put(width, scores, slot=width)
        outermost.diagonal(width, 1, 2)[:] = before + 1
        scores, outermost.diagonal(-width, 1, 2)[:] = leftward.join(left_arc, width)
        leftward.put(width, scores, slot=width)

    row, last = torch.arange(len(arcs), device=arcs.device), lengths - 1
    following = last[:, None] - torch.arange(size, device=arcs.device)
    after = rightward.by_start.gather(2, following.clamp(min=0)[..., None]).squeeze(2)
    root = (
        (roots + leftward.by_start[:, 0] + after).masked_fill(following < 0, -torch.inf).argmax(1)
    )

    heads = torch.full_like(roots, NO_PARENT, dtype=torch.long)
    row, head, end = row.repeat(2), root.repeat(2), torch.cat([torch.zeros_like(last), last])
    while (unread := head != end).any():
        row, head, end = row[unread], head[unread], end[unread]
        dependent = outermost[row, head, end]
        heads[row, dependent] = head
        low, high = head.minimum(dependent), head.maximum(dependent)
        middle = split[row, low, high]
        row, head, end = (
            row.repeat(3),
            torch.cat([low, high, dependent]),
            torch.cat([middle, middle + 1, end]),
        )
    return heads


def best_constituents(spans: Tensor, lengths: Tensor) -> Tensor:
    """CKY: the set of non-crossing spans with the greatest total score.

    `spans` [B, W, W] scores (first word, last word); a span is kept only if that is positive, so
    trees are n-ary. Returns parents [B, 2W]: the words are nodes 0 to W - 1, and a phrase is node
    W + k, where k is the word after which CKY split it. The whole sentence is always a phrase.
    """
    size = spans.shape[1]
    chart, gains = _Chart(spans), spans.clamp(min=0)
    split = torch.zeros_like(spans, dtype=torch.long)
    for width in range(1, size):
        inside, split.diagonal(width, 1, 2)[:] = chart.join(chart, width)
        chart.put(width, inside + gains.diagonal(width, 1, 2), slot=width)

    parents = torch.full((len(spans), 2 * size), NO_PARENT, device=spans.device)
    row = torch.arange(len(spans), device=spans.device)
    first, last, above = torch.zeros_like(row), lengths - 1, torch.full_like(row, NO_PARENT)
    while len(row):
        word, middle = first == last, split[row, first, last]
        node = torch.where(word, first, size + middle)
        kept = word | (spans[row, first, last] > 0) | (above == NO_PARENT)
        parents[row[kept], node[kept]] = above[kept]
        above = torch.where(kept, node, above)
        row, first, middle, last, above = (
            part[~word] for part in (row, first, middle, last, above)
        )
        row, above = row.repeat(2), above.repeat(2)
        first, last = torch.cat([first, middle + 1]), torch.cat([middle, last])
    return parents

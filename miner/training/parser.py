"""Training and scoring of the built-in parser."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from miner.rerank.batching import batch_by_length
from miner.rerank.decoding import NO_PARENT
from miner.rerank.device import autocast
from miner.rerank.encoder import Pieces
from miner.rerank.model import Model
from miner.training.descent import Schedule, descend
from miner.training.treebanks import TreebankSentence

_BATCH_WORDS = 800
_TRAINING_LENGTHS = range(
    4, 81
)  # Shorter ones are headings; longer ones cost more than they teach.
_IGNORED = -100


class _Batch(NamedTuple):
    pieces: Pieces
    heads: Tensor  # [B, W]: 0 for the root, else the head's position plus one
    spans: Tensor  # [B, W, W]


class ParserScores(NamedTuple):
    """Both are unlabelled and count punctuation; brackets are of two words or more."""

    attachment: float
    bracket_f1: float

    def __str__(self) -> str:
        return f"attachment {self.attachment:.1%}, bracket F1 {self.bracket_f1:.1%}"


def train_parser(
    model: Model,
    training: Sequence[TreebankSentence],
    held_out: Sequence[TreebankSentence],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    usable = [example for example in training if len(example.heads) in _TRAINING_LENGTHS]
    descend(
        model,
        "parser",
        [_encode(model, examples) for examples in _batches(usable)],
        lambda batch: _loss(model, batch),
        schedule,
        checkpoint,
        report=lambda: str(score_parser(model, held_out)),
    )


def score_parser(model: Model, gold: Sequence[TreebankSentence]) -> ParserScores:
    attached = words = matched = brackets = 0
    for examples in _batches(gold):
        with torch.inference_mode(), autocast(model.encoder.marker.device):
            trees = model.parse([example.sentence for example in examples]).trees
        for example, heads, parents in zip(examples, *(t.tolist() for t in trees), strict=True):
            attached += sum(a == b for a, b in zip(example.heads, heads, strict=False))
            words += len(example.heads)
            spans = _spans(parents, len(example.heads))
            matched += len(spans & example.spans)
            brackets += len(spans) + len(example.spans)
    return ParserScores(attached / words, 2 * matched / brackets)


def _spans(parents: list[int], length: int) -> set[tuple[int, int]]:
    covered = defaultdict(list)
    for word in range(length):
        node = word
        while (node := parents[node]) != NO_PARENT:
            covered[node].append(word)
    return {(words[0], words[-1]) for words in covered.values()}


def _batches(examples: Sequence[TreebankSentence]) -> list[list[TreebankSentence]]:
    batches = batch_by_length([len(example.heads) for example in examples], _BATCH_WORDS)
    return [[examples[index] for index in batch] for batch in batches]


def _encode(model: Model, examples: list[TreebankSentence]) -> _Batch:
    pieces = model.encoder.cut([example.sentence for example in examples])
    heads = pad_sequence([torch.tensor(example.heads) + 1 for example in examples], True, _IGNORED)
    spans = torch.zeros(*heads.shape, heads.shape[1], dtype=torch.bool)
    cells = [(row, *span) for row, example in enumerate(examples) for span in example.spans]
    spans[torch.tensor(cells).unbind(1)] = True
    return _Batch(pieces, heads.to(pieces.ids.device), spans.to(pieces.ids.device))


def _loss(model: Model, batch: _Batch) -> Tensor:
    """For each word: cross-entropy over its heads, and logistic loss on the spans that it ends."""
    _, _, scores = model.score_trees(batch.pieces)
    present = batch.heads != _IGNORED
    arcs = scores.arcs.masked_fill(~present[..., None], -torch.inf)
    attachment = cross_entropy(torch.cat([scores.roots[:, None], arcs], 1), batch.heads)
    real = (present[:, :, None] & present[:, None, :]).triu(1)
    brackets = binary_cross_entropy_with_logits(
        scores.spans[real], batch.spans[real].float(), reduction="sum"
    )
    return attachment + brackets / present.sum()

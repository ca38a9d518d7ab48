"""Trains the encoder's upper layers and the pair head, on frozen parses, and calibrates them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor
from torch.nn.functional import softplus

from miner.bayes.network import Network
from miner.rerank.device import autocast
from miner.rerank.model import Model, Parsed
from miner.rerank.reranker import Calibration, batch_pairs, score_pairs
from miner.training.calibration import fit_ratio, true_share
from miner.training.descent import Schedule, descend
from miner.training.evaluation import score_relations
from miner.training.examples import FALSE, Examples
from miner.training.negation import negate
from miner.triplets.lexicon import load_lexicon
from miner.triplets.words import Sentence

_BATCH_WORDS = 500
_HEAD_WORDS = 100_000


class _Batch(NamedTuple):
    parsed: Parsed
    pairs: Tensor
    rows: np.ndarray


class _BagLoss:
    """Logistic loss on each false pair, and on the soft maximum of each true relation's pairs.

    A relation's sentences fall in different batches, so the others count with their latest logit.
    """

    def __init__(self, bags: np.ndarray, first_guess: np.ndarray) -> None:
        self.bags = bags
        self.odds = np.exp(first_guess)

    def __call__(self, logits: Tensor, rows: np.ndarray) -> Tensor:
        self.odds[rows] = logits.detach().double().exp().cpu().numpy()
        true = self.bags != FALSE
        totals = np.bincount(self.bags[true], self.odds[true])
        bags, odds = self.bags[rows], self.odds[rows]
        # -log σ(log Σ odds) has this gradient in each logit, so a weighted sum stands in for it.
        pull = np.where(bags == FALSE, 0, odds / totals[bags].clip(1e-300) / (1 + totals[bags]))
        weights = logits.new_tensor(pull * (1 + odds))
        losses = torch.where(
            logits.new_tensor(bags) == FALSE, softplus(logits), weights * softplus(-logits)
        )
        return losses.sum()


def train_reranker(
    model: Model,
    network: Network,
    training: Examples,
    held_out: Examples,
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    sentences, pairs, bags, ratios = _with_negations(training, network)
    device = model.encoder.marker.device
    with torch.no_grad(), autocast(device):
        batches = [
            _Batch(model.eval().parse(batch), local.to(device), rows)
            for batch, rows, local in batch_pairs(sentences, pairs, _BATCH_WORDS)
        ]
    loss = _BagLoss(bags, first_guess=ratios - 2)
    # One sentence is enough for a bag, so the others would teach nothing. Each also counts as true
    # as far as the network believes it, from even odds.
    beliefs = torch.from_numpy(expit(ratios) * (bags != FALSE)).float().to(device)
    scale = len(batches) / len(pairs)

    survivors = held_out.survivors(network)
    checked = held_out.with_sentences(survivors)

    def batch_loss(batch: _Batch) -> Tensor:
        logits = model(batch.parsed, batch.pairs, _HEAD_WORDS)
        return scale * (loss(logits, batch.rows) + (beliefs[batch.rows] * softplus(-logits)).sum())

    def report() -> str:
        logits = score_pairs(model, checked.sentences, checked.pairs)
        return f"held out: {score_relations(held_out, survivors, logits)}"

    memory = torch.from_numpy(loss.odds)
    descend(model, "reranker", batches, batch_loss, schedule, checkpoint, report, memory)


def _with_negations(
    training: Examples, network: Network
) -> tuple[list[Sentence], np.ndarray, np.ndarray, np.ndarray]:
    """The survivors' sentences, pairs, bags and ratios, and a false copy of each plain true one."""
    survivors = training.survivors(network)
    pool, verbs = training.with_sentences(survivors), load_lexicon()
    bags, ratios = survivors["bag"].to_numpy(), survivors["bn_llr"].to_numpy()
    sentences, added = list(pool.sentences), []
    for index, first, second in pool.pairs[bags != FALSE].tolist():
        if negated := negate(sentences[index], first, second, verbs, choice=index):
            added.append((len(sentences), first, negated[1]))
            sentences.append(negated[0])
    return (
        sentences,
        np.array([*pool.pairs, *added]),
        np.pad(bags, (0, len(added)), constant_values=FALSE),
        np.pad(ratios, (0, len(added))),
    )


def calibrate_reranker(model: Model, network: Network, held_out: Examples) -> Calibration:
    """Fit on survivors, but against the share of true pairs among all candidates.

    The result then counts the gate once, and leaves the prior to be added once.
    """
    candidates, survivors = held_out.candidates(network), held_out.survivors(network)
    share = true_share(candidates["bn_llr"].to_numpy(), candidates["bag"].to_numpy())
    pool, bags = held_out.with_sentences(survivors), survivors["bag"].to_numpy()
    logits = score_pairs(model, pool.sentences, pool.pairs)
    both = np.column_stack([logits, survivors["bn_llr"]])
    return Calibration(fit_ratio(logits, bags, share), fit_ratio(both, bags, share))

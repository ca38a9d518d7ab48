"""Scores of a ranking of pairs against a corpus's relations."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from sklearn.metrics import precision_recall_curve

from miner.training.examples import Examples


class RelationScores(NamedTuple):
    best_f1: float
    average_precision: float
    reach: float  # The share of relations that were scored at all.

    def __str__(self) -> str:
        return f"best F1 {self.best_f1:.1%}, average precision {self.average_precision:.1%}"


def score_relations(examples: Examples, candidates: pa.Table, scores: np.ndarray) -> RelationScores:
    """Rank each paper's pairs of names by their best candidate.

    A relation with no candidate, such as one across two sentences, counts as missed.
    """
    truth, best = _by_pair_of_names(candidates, scores)
    reach = truth.sum() / len(examples.relations)
    precision, recall, _ = precision_recall_curve(truth, best)
    recall = recall * reach
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return RelationScores(float(f1.max()), float(-np.diff(recall) @ precision[:-1]), float(reach))


def score_accepted(
    examples: Examples, candidates: pa.Table, accepted: np.ndarray
) -> tuple[float, float]:
    """Precision and recall, if a pair of names is accepted when any of its candidates is."""
    truth, chosen = _by_pair_of_names(candidates, accepted)
    right = int((truth & chosen).sum())
    return right / max(1, int(chosen.sum())), right / len(examples.relations)


def _by_pair_of_names(candidates: pa.Table, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pairs = (
        candidates.append_column("score", pa.array(scores))
        .group_by(["record", "gene_a", "gene_b"])
        .aggregate([("score", "max"), ("bag", "max")])
    )
    return pairs["bag_max"].to_numpy() >= 0, pairs["score_max"].to_numpy()

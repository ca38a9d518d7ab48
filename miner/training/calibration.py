"""Platt scaling from labels that say only "at least one of these candidates is true"."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from miner.bayes.odds import logit
from miner.training.examples import FALSE


def fit_log_odds(scores: np.ndarray, bags: np.ndarray) -> np.ndarray:
    """Weights [K + 1] that map `scores` [N, K] to log-odds, by the likelihood of a noisy OR."""
    inputs = np.column_stack([scores, np.ones(len(bags))])
    false = bags == FALSE
    members = np.unique(bags[~false], return_inverse=True)[1]

    def loss(weights: np.ndarray) -> float:
        surprise_if_false = np.logaddexp(0, inputs @ weights)
        none_true = np.bincount(members, surprise_if_false[~false])
        return surprise_if_false[false].sum() - np.log(-np.expm1(-none_true) + 1e-300).sum()

    return minimize(loss, np.zeros(inputs.shape[1]), method="L-BFGS-B").x


def true_share(scores: np.ndarray, bags: np.ndarray) -> float:
    """The share of candidates that are true, as their calibrated `scores` [N] have it."""
    slope, intercept = fit_log_odds(scores, bags)
    return float(expit(slope * scores + intercept).mean())


def fit_ratio(scores: np.ndarray, bags: np.ndarray, share: float) -> list[float]:
    """As `fit_log_odds`, less the corpus's own prior, so that any other can be added."""
    *slopes, intercept = fit_log_odds(scores, bags).tolist()
    return [*slopes, intercept - logit(share)]

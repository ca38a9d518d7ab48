import numpy as np
import pytest
from scipy.special import expit

from miner.bayes.odds import logit
from miner.training.calibration import fit_log_odds, fit_ratio, true_share
from miner.training.examples import FALSE


def simulate(weights, bag_size):
    """Scores, each candidate's hidden truth, and labels that tell which groups hold one."""
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(30_000, len(weights) - 1))
    truth = rng.random(len(scores)) < expit(scores @ weights[:-1] + weights[-1])
    groups = np.arange(len(scores)) // bag_size
    return scores, truth, np.where(np.isin(groups, groups[truth]), 3 * groups, FALSE)


@pytest.mark.parametrize("bag_size", [1, 4])
def test_known_weights_are_recovered_from_labels_on_bags(bag_size):
    scores, _, bags = simulate([1.5, -0.7, -2.5], bag_size)
    assert fit_log_odds(scores, bags) == pytest.approx([1.5, -0.7, -2.5], abs=0.1)


def test_the_true_share_counts_true_candidates_and_not_members_of_true_bags():
    scores, truth, bags = simulate([1.5, -2.5], 4)
    assert true_share(scores[:, 0], bags) == pytest.approx(truth.mean(), abs=0.01)


@pytest.mark.parametrize("prior", [0.05, 0.3])
def test_a_ratio_does_not_depend_on_the_corpus_prior(prior):
    # For unit normals about 2 and 0, the log-likelihood ratio of x is 2x - 2.
    rng = np.random.default_rng(0)
    truth = rng.random(40_000) < prior
    scores, bags = rng.normal(2 * truth), np.where(truth, np.arange(len(truth)), FALSE)
    ratio = fit_ratio(scores, bags, true_share(scores, bags))
    assert ratio == pytest.approx([2, -2], abs=0.1)
    assert expit(ratio[0] * scores + ratio[1] + logit(prior)).mean() == pytest.approx(prior, 0.05)

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from miner.training.examples import FALSE
from miner.training.reranker import _BagLoss

BAGS = np.array([0, FALSE, 3, 0, 3, FALSE, 0, 5])


def true_gradient(logits):
    logits = logits.clone().requires_grad_()
    loss = -logsigmoid(-logits[BAGS == FALSE]).sum()
    for bag in (0, 3, 5):
        loss = loss - logsigmoid(logits[bag == BAGS].logsumexp(0))
    return torch.autograd.grad(loss, logits)[0].numpy()


def gradient(loss, logits, rows):
    batch = logits[rows].requires_grad_()
    return torch.autograd.grad(loss(batch, np.array(rows)), batch)[0].numpy()


@pytest.mark.parametrize("spread", [1, 10])
def test_the_bag_loss_has_the_gradient_of_each_bags_soft_maximum(spread):
    torch.manual_seed(0)
    logits = spread * torch.randn(len(BAGS))
    found = gradient(_BagLoss(BAGS, np.zeros(len(BAGS))), logits, [*range(len(BAGS))])
    assert found == pytest.approx(true_gradient(logits), abs=1e-5)


def test_pairs_outside_the_batch_count_with_their_latest_logit_or_the_first_guess():
    torch.manual_seed(0)
    latest, logits = torch.randn(2, len(BAGS))
    loss = _BagLoss(BAGS, latest.double().numpy())
    for rows in ([0, 1, 2], [3, 4, 5], [6, 7]):
        latest[rows] = logits[rows]
        assert gradient(loss, logits, rows) == pytest.approx(true_gradient(latest)[rows], abs=1e-5)

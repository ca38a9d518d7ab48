import math

import pytest

from miner.bayes.odds import logit


@pytest.mark.parametrize(
    ("probability", "odds"), [(0, -math.inf), (0.2, -math.log(4)), (0.5, 0), (1, math.inf)]
)
def test_logit_covers_both_ends(probability, odds):
    assert logit(probability) == pytest.approx(odds)

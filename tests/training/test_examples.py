import numpy as np
import pytest

from miner.training.evaluation import score_accepted, score_relations
from miner.training.examples import FALSE, UNKNOWN, Examples, best_of_each_bag
from tests.training.invented import paper


def bags(*papers):
    return Examples(papers).triplets["bag"].to_pylist()


def test_a_bag_is_every_candidate_of_one_relation_in_one_paper():
    text = "[A=1] binds [B=2]|[B=2] binds [A=1] and [C=3]."
    papers = paper(text, [(1, 2)]), paper(text, [(3, 1)])
    assert bags(*papers) == [0, 0, FALSE, FALSE, FALSE, FALSE, FALSE, 1]


def test_an_uncertain_relation_is_neither_true_nor_false():
    assert bags(paper("[A=1] binds [B=2] [C=3]", [(1, 2)], certain=False)) == [
        UNKNOWN,
        FALSE,
        FALSE,
    ]


def test_a_corpus_that_does_not_label_binding_gives_no_false_binding():
    text = "[A=1] binds [B=2]|[A=1] cleaves [C=3]. [C=3] binds and cleaves [D=4]."
    assert bags(paper(text, [(3, 4)], labels_binding=False)) == [UNKNOWN, FALSE, 0, 0]


def test_each_bag_has_one_best_row():
    labels, scores = np.array([4, FALSE, 0, 4, UNKNOWN, 0]), np.array([1, 9, 3, 2, 9, 0])
    assert best_of_each_bag(labels, scores).tolist() == [2, 3]


@pytest.fixture
def ranked():
    """Pairs of names rank true, false, false, true. The third relation spans two sentences."""
    examples = Examples(
        [
            paper("[A=1] binds [B=2]|[B=2] binds [A=1]. [A=1] binds [C=3].", [(1, 2), (2, 3)]),
            paper("[A=1] binds [B=2]|[C=3] binds [D=4].", [(3, 4)]),
        ]
    )
    return examples, examples.triplets, np.array([0.0, 9, 7, 5, 3])


def test_relations_are_scored_by_their_best_candidate_and_unreached_ones_are_missed(ranked):
    # The true pairs come at precision 1 and 1/2, with recall 1/3 and 2/3.
    best_f1, average_precision, reach = score_relations(*ranked)
    assert (best_f1, average_precision, reach) == pytest.approx((4 / 7, (1 + 1 / 2) / 3, 2 / 3))


@pytest.mark.parametrize(
    ("least", "expected"), [(6, (1 / 2, 1 / 3)), (0, (1 / 2, 2 / 3)), (10, (0, 0))]
)
def test_a_pair_of_names_is_accepted_once_if_any_candidate_is(ranked, least, expected):
    examples, candidates, scores = ranked
    assert score_accepted(examples, candidates, scores >= least) == pytest.approx(expected)

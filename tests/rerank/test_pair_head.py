import pytest
import torch

from miner.rerank.pair_head import PairMarks


def marks(table, genes, heads, pair):
    """Which row of one of its four tables PairMarks gives each word."""
    module = PairMarks(1).requires_grad_(False)
    for parameter in module.parameters():
        parameter.zero_()
    weight = getattr(module, table).weight
    weight[:, 0] = torch.arange(len(weight))
    return module(*(torch.tensor([row]) for row in (genes, heads, pair))).flatten().tolist()


def test_roles_tell_the_pair_from_its_genes_other_mentions_and_from_other_proteins():
    genes = [7, 0, 7, 8, 3, 3]
    assert marks("role", genes, [-1, 0, 0, 0, 0, 0], [2, 4]) == [2, 0, 4, 1, 5, 3]


@pytest.mark.parametrize(
    ("pair", "path"), [([2, 5], [3, 0, 1, 3, 2, 2, 0]), ([4, 5], [3, 0, 0, 3, 3, 2, 0])]
)
def test_the_path_marks_what_is_above_either_protein_or_both(pair, path):
    assert marks("path", [0, 0, 1, 0, 2, 3, 0], [-1, 3, 3, 0, 3, 4, 0], pair) == path


def test_distances_are_signed_and_far_words_share_one():
    sentence = [1, 2, 3] + [0] * 18, [-1] + [0] * 20
    assert marks("from_first", *sentence, [1, 2]) == [*range(15, 33), 32, 32, 32]
    assert marks("from_second", *sentence, [1, 20]) == [0, 0, 0, 0, *range(17)]

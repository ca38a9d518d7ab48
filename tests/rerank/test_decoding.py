from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
import torch
from stanza.models.common.chuliu_edmonds import chuliu_edmonds_one_root

from miner.rerank.decoding import NO_PARENT, best_constituents, best_heads
from tests.rerank.trees import is_projective_tree, phrases, spans

SHORT = [1, 2, 3, 4, 5] * 6


def random_scores(lengths):
    """Scores of pairs and of single words, with tempting ones in the padding."""
    torch.manual_seed(0)
    size = max(lengths)
    padding = torch.arange(size) >= torch.tensor(lengths)[:, None]
    pairs = torch.randn(len(lengths), size, size).masked_fill(
        padding[:, None] | padding[..., None], 99
    )
    return pairs, torch.randn(len(lengths), size).masked_fill(padding, 99)


@cache
def dependency_trees(length):
    return list(filter(is_projective_tree, product(range(-1, length), repeat=length)))


@cache
def bracketings(length):
    inner = [span for span in combinations(range(length), 2) if span != (0, length - 1)]
    return [
        {*chosen, (0, length - 1)}
        for count in range(length)
        for chosen in combinations(inner, count)
        if not any(a < c <= b < d for (a, b), (c, d) in combinations(chosen, 2))
    ]


def tree_score(tree, arcs, roots):
    return sum(roots[w] if head == NO_PARENT else arcs[head][w] for w, head in enumerate(tree))


def test_eisner_finds_the_best_of_all_projective_trees():
    assert [len(dependency_trees(length)) for length in range(1, 6)] == [1, 2, 7, 30, 143]
    arcs, roots = random_scores(SHORT)
    found = best_heads(arcs, roots, torch.tensor(SHORT)).tolist()
    for heads, length, *scores in zip(found, SHORT, arcs.tolist(), roots.tolist(), strict=True):
        _, best = max((tree_score(tree, *scores), tree) for tree in dependency_trees(length))
        assert heads == [*best] + [NO_PARENT] * (5 - length)


def test_eisner_agrees_with_stanza_where_stanzas_tree_is_projective():
    lengths = [6, 9, 12] * 20
    arcs, roots = random_scores(lengths)
    arcs -= (torch.arange(12) - torch.arange(12)[:, None]).abs()
    found, compared = best_heads(arcs, roots, torch.tensor(lengths)).tolist(), 0
    for row, length in enumerate(lengths):
        by_dependent = np.zeros((length + 1, length + 1))
        by_dependent[1:, 0] = roots[row, :length].numpy()
        by_dependent[1:, 1:] = arcs[row, :length, :length].T.numpy()
        best = (chuliu_edmonds_one_root(by_dependent)[1:] - 1).tolist()
        if is_projective_tree(best):
            assert found[row][:length] == best
            compared += 1
    assert compared >= 15


def test_cky_finds_the_best_of_all_bracketings():
    lengths = [length + 1 for length in SHORT]
    scores, _ = random_scores(lengths)
    found = best_constituents(scores, torch.tensor(lengths)).tolist()
    for parents, length, table in zip(found, lengths, scores.tolist(), strict=True):
        totals = [sum(table[a][b] for a, b in chosen) for chosen in bracketings(length)]
        assert spans(parents, length) == bracketings(length)[np.argmax(totals)]


@pytest.mark.parametrize("lengths", [[1], [1, 1], [2, 40, 1, 17, 33]], ids=str)
@pytest.mark.parametrize(
    "reshape",
    [torch.clone, torch.zeros_like, torch.ones_like, torch.sign, lambda s: -1e4 * s.abs()],
)
def test_any_scores_give_valid_trees(lengths, reshape):
    pairs, roots = map(reshape, random_scores(lengths))
    all_heads = best_heads(pairs, roots, torch.tensor(lengths)).tolist()
    all_parents = best_constituents(pairs, torch.tensor(lengths)).tolist()
    for heads, parents, length in zip(all_heads, all_parents, lengths, strict=True):
        assert is_projective_tree(heads[:length])
        assert set(heads[length:] + parents[length : len(heads)]) <= {NO_PARENT}
        found = phrases(parents, length)
        assert found.count([*range(length)]) == (length > 1)
        assert all(len(words) == words[-1] - words[0] + 1 > 1 for words in found)

"""The batched modules against equations 1 to 20 of Singha Roy and Mercer (2023), node by node."""

import random
from itertools import pairwise

import pytest
import torch
from torch.nn.functional import conv1d, elu, leaky_relu
from torch.testing import assert_close

from miner.rerank.decoding import NO_PARENT
from miner.rerank.forest import subtrees
from miner.rerank.hgat import HGAT
from miner.rerank.tree_transformer import TreeTransformer

SIZE = 6
BATCHES = pytest.mark.parametrize("lengths", [[1], [2], [9, 1, 4, 14, 2, 14, 3, 7]], ids=str)


def shaken(module):
    """No weight keeps a starting value of 0 or 1, behind which a slip could hide."""
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return module.eval()


@pytest.fixture
def words(lengths):
    torch.manual_seed(0)
    return torch.randn(len(lengths), max(lengths), SIZE, requires_grad=True)


@pytest.fixture
def transformer(words):
    return shaken(TreeTransformer(SIZE, branches=3, hidden=5, dropout=0.1))


def normalise(x):
    centred = x - x.mean(-1, keepdim=True)
    return centred / (centred.square().mean(-1, keepdim=True) + 1e-5).sqrt()


def parent_node(model, members):
    x = torch.stack(members)
    w_q, w_k, w_v = model.projections.weight.view(3, model.branches, SIZE, SIZE)
    attention = 0
    for i in range(model.branches):
        key, value, query = x @ w_k[i].T, x @ w_v[i].T, x @ w_q[i].T  # 1 to 3
        branch = (query @ key.T / SIZE**0.5).softmax(1) @ value  # 4 and 5
        branch = normalise(branch @ model.mixing[i] + branch) * model.scales[i]  # 6
        inner = conv1d(branch.T, model.expand[i].T[..., None], model.expand_bias[i, 0]).relu()
        pcnn = conv1d(inner, model.contract[i].T[..., None], model.contract_bias[i, 0]).T  # 7
        attention = attention + model.shares[i] * pcnn  # 8
    return ((attention + x) @ model.output.weight.T + model.output.bias).tanh().sum(0)  # 9


def assert_same_values_and_gradients(batched, plain, words):
    plain = torch.stack(plain)
    assert_close(batched, plain, atol=1e-4, rtol=1e-4)
    direction = torch.randn_like(plain)
    gradients = [torch.autograd.grad(result, words, direction) for result in (batched, plain)]
    assert_close(*gradients, atol=1e-3, rtol=1e-3)


@BATCHES
def test_the_dependency_transformer_composes_each_head_with_its_dependents(
    transformer, words, lengths
):
    def read(vectors, heads, word):
        below = [read(vectors, heads, other) for other, head in enumerate(heads) if head == word]
        return parent_node(transformer, [vectors[word], *below]) if below else vectors[word]

    rng, trees, plain = random.Random(0), [], []
    for vectors, length in zip(words, lengths, strict=True):
        order, heads = rng.sample(range(length), length), [NO_PARENT] * max(lengths)
        for place in range(1, length):
            heads[order[place]] = rng.choice(order[:place])
        trees.append(heads)
        plain.append(read(vectors, heads, order[0]))
    batched = transformer(words, subtrees(torch.tensor(trees)))
    assert_same_values_and_gradients(batched, plain, words)


@BATCHES
def test_the_constituency_transformer_composes_each_phrase_from_its_parts(
    transformer, words, lengths
):
    rng, size = random.Random(0), max(lengths)
    parents = torch.full((len(lengths), 2 * size), NO_PARENT)

    def grow(row, start, end, above):
        """Split a span at random, note that in `parents`, and return the span's vector."""
        if end - start == 1:
            parents[row, start] = above
            return words[row, start]
        cuts = rng.sample(range(start + 1, end), rng.randint(1, min(3, end - start - 1)))
        node = size + cuts[0] - 1
        parents[row, node] = above
        parts = pairwise([start, *sorted(cuts), end])
        return parent_node(transformer, [grow(row, *part, node) for part in parts])

    plain = [grow(row, 0, length, NO_PARENT) for row, length in enumerate(lengths)]
    assert_same_values_and_gradients(transformer(words, parents), plain, words)


def gat(node, neighbours, w_v, w_a):
    """`w_a` [heads, 2d] is the paper's ω_a times its ω_q and ω_k."""
    heads = []
    for attention, value in zip(w_a, w_v.chunk(len(w_a)), strict=True):
        kappa = [leaky_relu(attention @ torch.cat([node, other])) for other in neighbours]  # 10
        alpha = [score.exp() / sum(each.exp() for each in kappa) for score in kappa]  # 11
        heads.append(elu(sum(a * value @ h for a, h in zip(alpha, neighbours, strict=True))))  # 12
    return torch.cat(heads)  # 13


def ffn(module, x):
    first, _, second, _ = module.layers
    y = second.weight @ (first.weight @ x + first.bias).relu() + second.bias
    return normalise(x + y) * module.norm.weight + module.norm.bias


@BATCHES
@pytest.mark.parametrize("iterations", [1, 3])
def test_hgat_updates_the_words_and_then_the_sentence(words, lengths, iterations):
    model = shaken(HGAT(SIZE, heads=3, iterations=iterations, dropout=0.1))
    w_a = torch.cat([model.query.weight, model.key.weight], 1)
    sentences = torch.randn(len(lengths), SIZE)
    present = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    plain_words, plain_sentences = [], []
    for vectors, sentence, length in zip(words, sentences, lengths, strict=True):
        nodes = list(vectors[:length])
        for _ in range(iterations):
            nodes = [
                ffn(model.word_ffn, gat(node, [sentence], model.to_words.weight, w_a) + node)
                for node in nodes
            ]  # 14 to 18
            update = gat(sentence, nodes, model.to_sentence.weight, w_a)  # 19
            sentence = ffn(model.sentence_ffn, update + sentence)  # 20
        plain_words += nodes
        plain_sentences.append(sentence)
    nodes, by_graph = model(words, sentences, present)
    batched = torch.cat([nodes[present], by_graph])
    assert_same_values_and_gradients(batched, plain_words + plain_sentences, words)

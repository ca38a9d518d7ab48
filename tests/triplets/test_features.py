import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.triplets.invented import Shard

PREPOSITIONS = re.findall(
    r"\w+",
    "with of by to between via through in for on within during from without at under among after",
)
BREAKERS = re.findall(
    r"\w+",
    "where when what why how as though although because so therefore hence since wherein whereas "
    "whereby",
)
NEGATIONS = ["not", "incapable", "unable"]
INTERACTORS = ["binds", "complex", "cleaves"]
PROTEINS = {"A": 1, "B": 2, "C": 3}


def marked(sentence):
    return re.sub(r"\b[ABC]\b", lambda name: f"[{name[0]}={PROTEINS[name[0]]}]", sentence)


def feature(sentence, name):
    """The feature of the sentence's triplet whose word is `binds`."""
    (row,) = (row for row in Shard(marked(sentence)).features() if row["interactor"] == "binds")
    return row[name]


def test_the_example_of_the_2009_paper():
    shard = Shard(
        "We show here that [PAHX=1] interacts with [FKBP52=2], but not with [FKBP12=3], "
        "suggesting that it is a specific target of [FKBP52=2]."
    )
    assert shard.rows("gene_a", "gene_b") == [(1, 2), (1, 3), (1, 2), (2, 3), (2, 3)]
    assert shard.features()[2] == {
        "interactor": "interacts",
        "d1": 0,
        "d2": 16,
        "order": "between",
        "prep": "with",
        "conditional": False,
        "comma": "ny",
        "but": True,
        "which": False,
        "not": True,
        "breaker": False,
        "number_of_interactors": "low",
    }


@pytest.mark.parametrize(
    ("sentence", "name", "value"),
    [
        ("A BINDS B", "interactor", "binds"),
        ("A very often binds human B", "d1", 2),
        ("A very often binds human B", "d2", 1),
        ("binds A and also B", "d2", 2),
        ("A (at 0.25 mM) binds B", "d1", 5),
        ("binds A B", "order", "before"),
        ("A binds B", "order", "between"),
        ("A B binds", "order", "after"),
        ("Here, A binds B, too", "comma", "nn"),
        ("A binds, too, B", "comma", "ny"),
        ("A, too, binds B", "comma", "yn"),
        ("A, B, binds", "comma", "yy"),
        ("A binds x x to B", "prep", "to"),
        ("A binds x x x to B", "prep", "none"),
        ("A binds via and to B", "prep", "via"),
        ("A binds B in cells", "prep", "in"),
        ("In A to B binds", "prep", "none"),
        ("A never binds B", "not", False),
        ("Not A binds B not", "not", False),
        ("A, which binds B", "which", True),
        ("A binds B, which", "which", False),
        ("A rests but binds B", "but", True),
        ("But A binds B", "but", False),
        ("When A binds B when", "breaker", False),
        ("If x x A binds B", "conditional", True),
        ("whether A binds B", "conditional", True),
        ("If x x x A binds B", "conditional", False),
        ("A if binds B if", "conditional", False),
        ("A binds cleaves B", "number_of_interactors", "high"),
        ("complex x x A binds B", "number_of_interactors", "high"),
        ("A binds B x x complex", "number_of_interactors", "high"),
        ("complex x x x A binds B x x x complex", "number_of_interactors", "low"),
        *((f"A binds {word} B", "prep", word) for word in PREPOSITIONS),
        *((f"A {word} binds B", "not", True) for word in NEGATIONS),
        *((f"A binds {word} B", "breaker", True) for word in BREAKERS),
    ],
)
def test_a_feature_follows_its_definition(sentence, name, value):
    assert feature(sentence, name) == value


def test_words_inside_a_name_are_no_features():
    inside = Shard("[NOT, which binding=1] binds [WITH but=2]")
    assert inside.features() == Shard(marked("A binds B")).features()


def test_features_never_read_a_neighbouring_sentence():
    sentences = ["A B binds if", "A B binds", "with complex A B", "binds A B"]
    alone = [row for sentence in sentences for row in Shard(marked(sentence)).features()]
    assert Shard(*map(marked, sentences)).features() == alone
    assert (
        Shard(marked("|".join(sentences[:2])), marked("|".join(sentences[2:]))).features() == alone
    )


def plain_features(words, first, second, word):
    low, middle, high = sorted([first, second, word])
    span, gaps = set(words[low : high + 1]), (words[low + 1 : middle], words[middle + 1 : high])
    widened = words[max(0, low - 3) : high + 4]
    return {
        "interactor": words[word],
        "d1": len(gaps[0]),
        "d2": len(gaps[1]),
        "order": {low: "before", middle: "between", high: "after"}[word],
        "comma": "".join("y" if "," in gap else "n" for gap in gaps),
        "prep": next((w for w in words[word + 1 : word + 4] if w in PREPOSITIONS), "none"),
        "not": bool(span & {*NEGATIONS}),
        "which": "which" in span,
        "but": "but" in span,
        "breaker": bool(span & {*BREAKERS}),
        "conditional": bool({"if", "whether"} & {*words[max(0, low - 3) : low]}),
        "number_of_interactors": "high" if sum(w in INTERACTORS for w in widened) > 1 else "low",
    }


GROUPS = [[*PROTEINS], INTERACTORS, PREPOSITIONS, BREAKERS, NEGATIONS, ["if", "whether"]]
WORDS = st.one_of(*map(st.sampled_from, [*GROUPS, ["which", "but", "none"], [",", "cells"]]))
SENTENCES = st.lists(WORDS, max_size=14).flatmap(
    lambda words: st.permutations([*words, "A", "B", "binds"])
)


@given(st.lists(SENTENCES, min_size=1, max_size=4))
def test_a_whole_shard_equals_reading_one_triplet_at_a_time(sentences):
    expected = [
        plain_features(words, first, second, word)
        for words in sentences
        for first, second in combinations([i for i, w in enumerate(words) if w in PROTEINS], 2)
        if words[first] != words[second]
        for word in range(len(words))
        if words[word] in INTERACTORS
    ]
    assert Shard(*(marked(" ".join(words)) for words in sentences)).features() == expected

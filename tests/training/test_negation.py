import pytest

from miner.training.negation import negate
from miner.triplets.lexicon import load_lexicon
from miner.triplets.words import JOINS, Sentence


def negated(text):
    words, verbs = text.split(), load_lexicon()
    cues = [(position, JOINS) for position, word in enumerate(words) if word in verbs]
    sentence = Sentence(words, [{"A": 1, "B": 2}.get(word, 0) for word in words], cues)
    return negate(sentence, words.index("A"), words.index("B"), verbs, choice=0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thus A binds B", "Thus A does not bind B"),
        ("A directly interacted with B", "A does not directly interact with B"),
        ("A cleaved B", "A does not cleave B"),
    ],
)
def test_a_plain_statement_is_negated_and_its_marks_move_along(text, expected):
    sentence, second = negated(text)
    [(cue, _)] = sentence.cues
    assert " ".join(sentence.words) == expected
    assert (sentence.words[second], sentence.genes[second]) == ("B", 2)
    assert sentence.words[cue] in ("bind", "interact", "cleave")


@pytest.mark.parametrize(
    "text", ["A binds and cleaves B", "A is bound to B", "A binding to B", "A subunits of B"]
)
def test_other_shapes_are_left_alone(text):
    assert negated(text) is None

import pytest

from miner.errors import InputError
from miner.training.treebanks import read_craft, read_genia
from miner.triplets.words import Sentence
from tests.training.invented import CONLLU, PENN, SCORED, conllu, write_archive


@pytest.fixture
def craft(tmp_path):
    return lambda dependencies, trees: read_craft(
        write_archive(tmp_path / "a.tar.gz", {"55.conllu": dependencies, "55.tree": trees})
    )


def test_a_sentence_has_masked_words_heads_and_phrases(craft):
    masked = Sentence(["protein", "binds", "the", "complex", "."], [1, 0, 0, 0, 0])
    assert craft(CONLLU, PENN) == [(55, masked, [1, -1, 3, 1, 1], {(0, 4), (1, 3), (2, 3)})]


def test_traces_are_dropped_and_brackets_restored(craft):
    (found,) = craft(
        conllu("See/VB/0 (/-LRB-/3 below/RB/1 )/-RRB-/3"),
        "( (S (NP-SBJ (-NONE- *)) (VP (VB See) (PRN (-LRB- -LRB-) (RB below) (-RRB- -RRB-)))) )",
    )
    assert (found.sentence.words, found.spans) == (["See", "(", "below", ")"], {(0, 3), (1, 3)})


def test_a_sentence_with_one_kind_of_tree_is_left_out_and_shifts_no_other(craft):
    found = craft(conllu("Results/NNS/0") + CONLLU, PENN + "( (NP (NNS Methods)) )")
    assert found == craft(CONLLU, PENN)


@pytest.mark.parametrize(
    ("word", "tag", "masked"),
    [
        ("p53", "NN", True),
        ("NF-kappaB", "NNP", True),
        ("mRNA", "NN", False),
        ("Binding", "NN", False),
        ("IL-2-induced", "JJ", False),
    ],
)
def test_nouns_that_look_like_symbols_are_masked(craft, word, tag, masked):
    (found,) = craft(conllu(f"{word}/{tag}/0"), f"( (NP ({tag} {word})) )")
    assert found.sentence.words == ["protein" if masked else word]


def test_genia_gives_each_sentence_its_own_pmid(invented_data, craft):
    (sentence,) = craft(CONLLU, PENN)
    found = read_genia(invented_data / "treebanks" / "genia" / "future_use.tar.gz")
    assert found == [sentence._replace(pmid=pmid) for pmid in (2, SCORED[0])]


@pytest.mark.parametrize("kept", [0, 40, None], ids=["empty", "cut off", "missing"])
def test_an_unreadable_archive_is_named(tmp_path, kept):
    whole = write_archive(tmp_path / "whole.tar.gz", {"1.tree": PENN}).read_bytes()
    if kept is not None:
        (tmp_path / "train.tar.gz").write_bytes(whole[:kept])
    with pytest.raises(InputError, match=r"train\.tar\.gz: "):
        read_craft(tmp_path / "train.tar.gz")

import pytest

from miner import tables
from miner.triplets.passages import MAX_INTERACTION_WORDS, MAX_MENTIONS, MAX_WORDS
from tests.triplets.invented import Shard


def test_only_sentences_with_two_genes_and_an_interaction_word_are_passages():
    shard = Shard(
        "[A=1] binds [B=2]|[A=1] binds [A1=1]. [A=1] and [B=2] rose. Then [C=3] cleaves [A=1].",
        "Nothing binds here.",
        "Title|[D=4] binds DNA. So does [E=5]. A [D=4]-[E=5] complex forms.",
    )
    assert [(passage.record, passage.text) for passage in shard.passages] == [
        (0, "A binds B"),
        (0, "Then C cleaves A."),
        (2, "A D-E complex forms."),
    ]
    assert not shard.capped


def test_a_mention_is_masked_as_one_word():
    (passage,) = Shard("[Son of Sevenless=4]-[Ras=9] binding rose 2.5-fold.").passages
    assert " ".join(passage.sentence.words) == "protein - protein binding rose 2.5 - fold ."
    assert passage.sentence.genes == [4, 0, 9, 0, 0, 0, 0, 0, 0]


def test_an_interaction_word_inside_a_name_states_nothing():
    assert not Shard("[Insulin receptor=1] and [TATA binding protein=2] rose.").passages


def test_the_mask_is_no_interaction_word_even_if_the_lexicon_has_it():
    assert not Shard("[A=1] and [B=2] rose.", lexicon={"protein": "binding"}).passages


def test_a_triplet_puts_the_lower_gene_first_and_keeps_the_word_as_written():
    shard = Shard("None.", "[Z=9] Phosphorylates [Y=4]")
    names = ("record", "pmid", "gene_a", "gene_b", "offset_a", "offset_b", "word", "kind")
    assert shard.rows(*names) == [(1, 101, 4, 9, 17, 0, "Phosphorylates", "phosphorylation")]


@pytest.mark.parametrize(
    ("limit", "unit", "filler", "already"),
    [
        (MAX_WORDS, "words", " x", 3),
        (MAX_MENTIONS, "mentions", " [A=1]", 2),
        (MAX_INTERACTION_WORDS, "interaction words", " binds", 1),
    ],
)
def test_a_sentence_over_a_limit_is_counted_and_the_rest_are_kept(limit, unit, filler, already):
    at_limit = "[A=1] binds [B=2]" + filler * (limit - already)
    shard = Shard(at_limit + filler, at_limit, at_limit + filler + "|[C=3] binds [D=4].")
    assert [passage.record for passage in shard.passages] == [1, 2]
    assert shard.capped == {f"sentences of over {limit} {unit}": 2}


def test_of_overlapping_mentions_the_earliest_and_then_the_longest_is_kept():
    shard = Shard("[cyclin D1=1] binds [B=2]", extra_mentions=[(0, 6, 7), (7, 9, 8)])
    assert shard.rows("gene_a", "gene_b") == [(1, 2)]
    assert shard.mentions["mention"].take(shard.passages[0].rows).to_pylist() == ["cyclin D1", "B"]
    assert shard.capped == {"mentions that overlap another": 2}


def test_a_full_stop_inside_a_mention_ends_no_sentence():
    shard = Shard("Title|It rose. [A=1] binds [Mut. Kinase. Two=2] well. Then [C=3] fell.")
    assert [passage.text for passage in shard.passages] == ["A binds Mut. Kinase. Two well."]
    assert shard.rows("gene_a", "gene_b") == [(1, 2)]


@pytest.mark.parametrize("papers", [[], [""], ["[A=1] binds"], ["[A=1] and [B=2]"]])
def test_no_passages_give_an_empty_table_with_every_column(papers):
    triplets = Shard(*papers).triplets
    assert len(triplets) == 0
    assert triplets.schema.append(tables.TRIPLETS.field("bn_llr")) == tables.TRIPLETS


def test_offsets_count_characters_not_bytes():
    shard = Shard("Über 𝛼-helices|İt rose. In ΔN cells [β-catenin=1] binds [IκBα=2].")
    ((a, b, word),) = shard.rows("offset_a", "offset_b", "word_offset")
    text = shard.texts[0]
    assert (text[a:word], text[word:b], text[b:]) == ("β-catenin ", "binds ", "IκBα.")


def test_a_given_mention_that_ends_in_a_space_keeps_its_sentence():
    shard = Shard("Title|[A=1] binds [B =2]")
    assert len(shard.passages) == 1


@pytest.mark.parametrize(("scope", "kept"), [("paper", [0, 0, 1, 1]), ("shard", [0, 0])])
def test_sentences_past_the_budget_of_triplets_are_counted(monkeypatch, scope, kept):
    monkeypatch.setattr(f"miner.triplets.passages.MAX_TRIPLETS_A_{scope.upper()}", 2)
    shard = Shard(*["Title|" + "Then [A=1] binds [B=2]. " * 3] * 2)
    assert [passage.record for passage in shard.passages] == kept
    assert shard.capped == {f"sentences past a {scope}'s 2 triplets": 6 - len(kept)}

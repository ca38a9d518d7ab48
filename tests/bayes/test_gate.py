import pytest

from miner import tables
from miner.bayes.gate import Survivors, best_triplets, pair_numbers, pass_gate
from tests.triplets.invented import Shard

SHARD = Shard(
    "[Aa=1] binds and cleaves [Bb=2]",
    "[Aa=1] binds [Bb=2]|It rose. Here [Zeta one=9] binds [Cβ=3] and [Dd=4].",
)
SCORED = SHARD.scored([-1, 2, -3, 1, 0.5, -2])


def survivors(gate):
    return Survivors(pass_gate(SCORED, gate), SHARD.mentions, SHARD.passages)


def test_like_offsets_in_another_paper_are_another_pair():
    assert pair_numbers(Shard(*2 * ["[A=1] binds [B=2] complex"]).triplets).tolist() == [0, 0, 1, 1]


def test_a_pair_of_mentions_is_represented_by_its_best_triplet():
    best = best_triplets(SCORED)
    assert best["bn_llr"].to_pylist() == [2, -3, 1, 0.5, -2]
    assert best["word"][0].as_py() == "cleaves"


def test_a_tie_goes_to_the_earlier_word():
    assert best_triplets(SHARD.scored([0] * 6))["word"][0].as_py() == "binds"


@pytest.mark.parametrize(
    ("gate", "kept"), [(None, [2, -3, 1, 0.5, -2]), (0.5, [2, 1, 0.5]), (0, [2, 1, 0.5]), (3, [])]
)
def test_the_gate_keeps_what_reaches_it(gate, kept):
    assert pass_gate(SCORED, gate)["bn_llr"].to_pylist() == kept


def test_evidence_lines_up_with_the_text():
    evidence = survivors(0).evidence
    assert evidence.schema == tables.EVIDENCE
    assert evidence["mention_b"].to_pylist() == ["Bb", "Zeta one", "Zeta one"]
    for row in evidence.to_pylist():
        text = SHARD.texts[row["record"]]
        assert text.startswith(row["sentence"], row["sentence_offset"])
        assert row["sentence"].startswith(row["word"], row["word_offset"] - row["sentence_offset"])
        assert (row["llr"], row["rerank_llr"]) == (row["bn_llr"], None)
        for side in "ab":
            gene = row[f"gene_{side}"]
            assert text.startswith(row[f"mention_{side}"], row[f"offset_{side}"])
            assert (row[f"symbol_{side}"], row[f"candidates_{side}"]) == (f"G{gene}", [gene, -gene])


def test_the_reranker_gets_only_surviving_sentences_and_the_earlier_protein_first():
    kept = survivors(0)
    assert [sentence.genes for sentence in kept.sentences] == [
        [1, 0, 0, 0, 2],
        [0, 9, 0, 3, 0, 4, 0],
    ]
    assert kept.pairs.tolist() == [[0, 0, 4], [1, 1, 3], [1, 1, 5]]


@pytest.mark.parametrize(("shard", "ratios"), [(SHARD, [-1] * 6), (Shard("Nothing."), [])])
def test_no_survivors_give_empty_evidence(shard, ratios):
    kept = Survivors(pass_gate(shard.scored(ratios), 0), shard.mentions, shard.passages)
    assert kept.evidence == tables.EVIDENCE.empty_table()
    assert (kept.sentences, kept.pairs.shape) == ([], (0, 3))

from hypothesis import given
from hypothesis import strategies as st

from miner.rerank.batching import batch_by_length


def test_like_lengths_fill_a_batch():
    assert batch_by_length([9, 2, 30, 3, 2, 5], budget=10) == [[1, 4, 3], [5], [0], [2]]


@given(st.lists(st.integers(1, 50)), st.integers(1, 200))
def test_each_sentence_is_in_one_batch_and_only_a_lone_one_is_over_budget(lengths, budget):
    batches = batch_by_length(lengths, budget)
    assert sorted(index for batch in batches for index in batch) == [*range(len(lengths))]
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= budget

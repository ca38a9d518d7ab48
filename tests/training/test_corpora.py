import gzip

import pytest

from miner.errors import InputError
from miner.training.corpora import Corpora, read_pubtator
from miner.training.papers import Paper, Relation


def test_a_relation_joins_every_mention_of_its_names_and_a_paragraph_has_its_papers_pmid(tmp_path):
    lines = ["|t|A binds B", "|a|So does A.", "\t0\t1\tA\tGene\t5", "\t18\t19\tA\tGene\t5"]
    lines += ["\t8\t9\tB\tGene\t6", "\tPPI\t5\t6"]
    path = tmp_path / "train.pubtator.gz"
    path.write_bytes(gzip.compress("".join(f"77_2{line}\n" for line in lines).encode()))
    mentions, relation = [(0, 1, 5), (8, 9, 6), (18, 19, 5)], Relation({0, 18}, {8})
    assert read_pubtator(path) == [Paper(77, "A binds B", "So does A.", mentions, [relation])]


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(InputError, match=r"\.pubtator\.gz: .*No such file"):
        _ = Corpora(tmp_path).training


@pytest.mark.parametrize("folder", ["invented_data", "data"])
def test_no_paper_that_is_scored_or_held_out_is_trained_on(request, folder):
    corpora = Corpora(request.getfixturevalue(folder))
    scored, training, held_out, held_out_events = (
        {paper.pmid for paper in papers}
        for papers in (corpora.scored, corpora.training, corpora.held_out, corpora.held_out_events)
    )
    assert all([scored, training, held_out, held_out_events])
    assert not training & (scored | held_out | held_out_events)
    assert not scored & (held_out | held_out_events)

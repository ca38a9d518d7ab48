import gzip

import pytest

from miner.errors import InputError
from miner.training.corpora import Corpora, read_pubtator
from miner.training.examples import FALSE, UNKNOWN, Examples
from miner.training.papers import Paper, Relation, excuse_aliases
from miner.training.unified import read_unified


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
    scored, training, held_out, calibrating = (
        {paper.pmid for paper in papers}
        for papers in (
            corpora.scored,
            corpora.training,
            corpora.held_out,
            corpora.for_calibrating_reranker,
        )
    )
    assert all([scored, training, held_out, calibrating])
    assert not training & (scored | held_out | calibrating)
    assert not scored & (held_out | calibrating)


def test_unified_xml_has_inclusive_ends_that_count_from_each_sentence(invented_data):
    paper = read_unified(invented_data / "corpora" / "five" / "AImed-learning-format.xml.gz")[0]
    text = f"{paper.title} {paper.abstract}"
    assert [text[start:end] for start, end, _ in paper.mentions] == ["Aa", "Bb"]
    assert paper.relations == [Relation(frozenset({17}), frozenset({26}))]


def test_a_true_pair_under_its_other_name_is_neither_true_nor_false():
    mentions = [(0, 9, 1), (11, 13, 2), (21, 23, 3), (25, 27, 4)]
    relation = Relation(frozenset({11}), frozenset({21}))
    paper = Paper(1, "Long name (Aa) binds Bb, Cc.", "", mentions, [relation])
    rows = Examples([excuse_aliases(paper)]).triplets.to_pylist()
    bags = {(row["gene_a"], row["gene_b"]): row["bag"] for row in rows}
    assert (bags[2, 3], bags[1, 3], bags[1, 4]) == (0, UNKNOWN, FALSE)

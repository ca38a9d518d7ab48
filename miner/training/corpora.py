"""The public corpora in a data folder, split by paper. docs/models.md gives the layout."""

import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from miner.errors import InputError
from miner.sources import pubtator
from miner.training.papers import Paper, Relation, excuse_aliases
from miner.training.standoff import read_standoff
from miner.training.unified import read_unified

_HELD_OUT_ONE_IN = 6
# By folder: whether the corpus labels binding. The 2013 GENIA corpus is left out, since it has no
# PMIDs by which to keep scored papers out of training.
_EVENT_CORPORA = {"bionlp_2009": True, "bionlp_2011_epi": False, "bionlp_2013_pc": True}


class Corpora:
    def __init__(self, data: Path) -> None:
        self._folder = data / "corpora"

    @cached_property
    def scored(self) -> list[Paper]:
        """RegulaTome dev, on which nothing is fitted."""
        return read_pubtator(self._folder / "regulatome" / "dev.pubtator.gz")

    @cached_property
    def training(self) -> list[Paper]:
        papers = self._regulatome + self._string_matched + self._by_sentence
        return [paper for paper in papers if not _is_held_out(paper)]

    @cached_property
    def held_out(self) -> list[Paper]:
        """RegulaTome papers that set the gate, and by which training is followed."""
        return list(filter(_is_held_out, self._regulatome + self._string_matched))

    @cached_property
    def for_calibrating_network(self) -> list[Paper]:
        """Held-out papers with labels on single pairs of mentions.

        The network is too weak to tell which of a document's sentences earned the document's label.
        """
        return [p for p in self._by_sentence if _is_held_out(p) and p.labels_binding]

    @cached_property
    def for_calibrating_reranker(self) -> list[Paper]:
        """Held-out papers in which a pair labelled false is false, as far as can be told."""
        documents = map(excuse_aliases, filter(_is_held_out, self._regulatome))
        return [*documents, *self.for_calibrating_network]

    @cached_property
    def _regulatome(self) -> list[Paper]:
        return self._unscored(read_pubtator(self._folder / "regulatome" / "train.pubtator.gz"))

    @cached_property
    def _string_matched(self) -> list[Paper]:
        path = self._folder / "regulatome" / "train-matched.pubtator.gz"
        return self._unscored(read_pubtator(path))

    @cached_property
    def _by_sentence(self) -> list[Paper]:
        papers = [
            paper
            for name, labels_binding in _EVENT_CORPORA.items()
            for part in ("train", "devel")
            for paper in read_standoff(self._folder / name / f"{part}.tar.gz", labels_binding)
        ]
        papers += read_unified(self._folder / "five" / "AImed-learning-format.xml.gz")
        return self._unscored(papers)

    def _unscored(self, papers: Iterable[Paper]) -> list[Paper]:
        scored = {paper.pmid for paper in self.scored}
        return [paper for paper in papers if paper.pmid not in scored]


def read_pubtator(path: Path) -> list[Paper]:
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            papers = [_paper(document) for document in pubtator.parse(lines)]
    except (OSError, EOFError, ValueError) as error:
        raise InputError(path, error) from error
    if not any(paper.relations for paper in papers):
        raise InputError(path, "no paper with a labelled relation is in it")
    return papers


def _paper(document: pubtator.Annotated) -> Paper:
    starts = defaultdict(set)
    for mention in document.mentions:
        starts[mention.id].add(mention.start)
    return Paper(
        int(document.id.partition("_")[0]),  # A full text's paragraphs are PMID_1, PMID_2, ...
        document.title,
        document.abstract,
        sorted((mention.start, mention.end, int(mention.id)) for mention in document.mentions),
        [
            Relation(frozenset(starts[relation.first]), frozenset(starts[relation.second]))
            for relation in document.relations
        ],
    )


def _is_held_out(paper: Paper) -> bool:
    return zlib.crc32(str(paper.pmid).encode()) % _HELD_OUT_ONE_IN == 0

"""The public corpora in a data folder, split by paper. docs/models.md gives the layout."""

import gzip
import zlib
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from miner.errors import InputError
from miner.sources import pubtator
from miner.training.papers import Paper, Relation
from miner.training.standoff import read_standoff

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
    def held_out(self) -> list[Paper]:
        """The RegulaTome training papers that serve only to calibrate."""
        return [paper for paper in self._regulatome if _is_held_out(paper.pmid)]

    @cached_property
    def training(self) -> list[Paper]:
        """The other RegulaTome training papers, and the event corpora's that are in no other set."""
        papers = [paper for paper in self._regulatome if not _is_held_out(paper.pmid)]
        taken = {paper.pmid for paper in self.scored + self.held_out}
        for name, labels_binding in _EVENT_CORPORA.items():
            for part in ("train", "devel"):
                found = read_standoff(self._folder / name / f"{part}.tar.gz", labels_binding)
                papers += [paper for paper in found if paper.pmid not in taken]
        return papers

    @cached_property
    def _regulatome(self) -> list[Paper]:
        scored = {paper.pmid for paper in self.scored}
        return [
            paper
            for part in ("train", "train-matched")
            for paper in read_pubtator(self._folder / "regulatome" / f"{part}.pubtator.gz")
            if paper.pmid not in scored
        ]


def read_pubtator(path: Path) -> list[Paper]:
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            return [_paper(document) for document in pubtator.parse(lines)]
    except (OSError, EOFError, ValueError) as error:
        raise InputError(path, error) from error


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


def _is_held_out(pmid: int) -> bool:
    return zlib.crc32(str(pmid).encode()) % _HELD_OUT_ONE_IN == 0

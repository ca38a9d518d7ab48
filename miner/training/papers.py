"""What every labelled corpus is read into."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from miner.tagging.sentences import Span


class Relation(NamedTuple):
    """At least one pair of mentions, one from each side, interacts physically.

    A side is a set of start offsets. A corpus that labels whole documents gives every mention of a
    name; one that labels events gives single mentions, and the word that states the event.
    """

    left: frozenset[int]
    right: frozenset[int]
    trigger: Span | None = None
    certain: bool = True  # If not, the pairs count as neither true nor false.


@dataclass(frozen=True)
class Paper:
    pmid: int
    title: str
    abstract: str
    mentions: list[tuple[int, int, int]]  # Start, end, and a number for the name.
    relations: list[Relation]
    labels_binding: bool = True


def excuse_aliases(paper: Paper) -> Paper:
    """Leave unlabelled the pairs that repeat a true one under a protein's other name.

    Of "long name (SHORT)", RegulaTome mostly labels one only. To the tagger they are one gene.
    """
    text = f"{paper.title} {paper.abstract}"
    aliases = [
        {first[2], second[2]}
        for first, second in pairwise(paper.mentions)
        if text[first[1] : second[0]] == " (" and text.startswith(")", second[1])
    ]

    def widened(side: frozenset[int]) -> frozenset[int]:
        names = {name for start, _, name in paper.mentions if start in side}
        names = names.union(*(pair for pair in aliases if pair & names))
        return frozenset(start for start, _, name in paper.mentions if name in names)

    others = [Relation(widened(r.left), widened(r.right), certain=False) for r in paper.relations]
    return replace(paper, relations=paper.relations + others)

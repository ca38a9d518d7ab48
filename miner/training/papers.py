"""What every labelled corpus is read into."""

from dataclasses import dataclass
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

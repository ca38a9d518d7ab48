"""A sentence as words, with each protein mention masked as one word."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NO_GENE = 0
MASK = "protein"
NO_CUE, JOINS, MODIFIES = CUES = range(3)

_WORD = re.compile(r"\d+(?:\.\d+)+|\w+|\S")


class Sentence(NamedTuple):
    words: list[str]
    genes: list[int]  # For each word, the gene that it masks, or NO_GENE.
    cues: Sequence[tuple[int, int]] = ()  # Each interaction word's position, and which of CUES.

    def proteins(self) -> list[int]:
        """The positions of the masked words."""
        return [position for position, gene in enumerate(self.genes) if gene != NO_GENE]


def mask(
    text: str, start: int, end: int, mentions: Iterable[tuple[int, int, int]]
) -> tuple[Sentence, list[int]]:
    """Cut `text[start:end]` into words, and say at which offset each begins.

    Mentions are (start, end, gene), in order and disjoint.
    """
    found: list[tuple[str, int, int]] = []
    for mention_start, mention_end, gene in mentions:
        found += _words(text, start, mention_start)
        found.append((MASK, gene, mention_start))
        start = mention_end
    found += _words(text, start, end)
    words, genes, offsets = map(list, zip(*found, strict=True))
    return Sentence(words, genes), offsets


def _words(text: str, start: int, end: int) -> list[tuple[str, int, int]]:
    return [(word[0], NO_GENE, word.start()) for word in _WORD.finditer(text, start, end)]

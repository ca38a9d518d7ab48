"""The species rule: a paper about a distant organism is not read with this dictionary."""

import numpy as np
from numpy.typing import NDArray

from miner.tagging.matching import Codes, Matcher
from miner.tagging.pieces import Flags, Indexes, Pieces
from miner.tagging.wordlists import read_entries

# Each group has a word list. Organisms of one group share their gene names.
_TAXA_OF_GROUP = {
    "mammal": (9606, 10090, 10116, 9544, 9598, 9615, 9823, 9913, 9986),
    "budding_yeast": (559292, 4932),
    "fission_yeast": (284812, 4896),
    "fly": (7227,),
    "worm": (6239,),
    "plant": (3702, 4577, 39947),
    "bacterium": (562, 83333, 224308, 316407, 511145),
    "other": (),
}
_OWN, _DISTANT = 1, 2
# A title says what a paper is about; an abstract also names hosts, tools and homologues.
_TITLE_WEIGHT = 3
_DISTANT_PER_OWN = 2
# Words that make an organism a tool: "yeast two-hybrid", "expressed in E. coli".
_AFTER, _BEFORE = 1, 2
_TOOLS = {
    **dict.fromkeys(["one", "two", "2", "three", "artificial", "interaction"], _AFTER),
    **dict.fromkeys(["expressed", "overexpressed", "expression", "produced", "purified"], _BEFORE),
}
_TOOL_REACH = 4


def species_words() -> list[str]:
    """The words for which the rule's matcher needs a code."""
    return [*_TOOLS, *(word for group in _TAXA_OF_GROUP for word in _words(group))]


def _words(group: str) -> list[str]:
    return read_entries(f"species/{group}")


class SpeciesRule:
    """Weighs the words for an organism's own group against those for all others."""

    def __init__(self, taxon: int, matcher: Matcher) -> None:
        sides: dict[str, int] = {}
        # An organism in no group has no words of its own, so none count against it either.
        for own in (group for group, taxa in _TAXA_OF_GROUP.items() if taxon in taxa):
            sides = {word: _DISTANT for group in _TAXA_OF_GROUP for word in _words(group)}
            sides |= dict.fromkeys(_words(own), _OWN)
        self._side_of_code = matcher.table(sides)
        self._tool_of_code = matcher.table(_TOOLS)

    def is_distant_word(self, codes: Codes) -> Flags:
        """Whether each piece names a distant organism."""
        return self._side_of_code[codes] == _DISTANT

    def weigh(self, pieces: Pieces, codes: Codes, title_lengths: NDArray) -> tuple[Flags, Flags]:
        """Whether each text is about a distant organism, and whether it at least touches on one."""
        found = np.flatnonzero(self._side_of_code.take(codes) > 0)
        text = pieces.text_of(found)
        is_distant = self.is_distant_word(codes[found])
        in_title = pieces.starts[found] - pieces.text_starts[text] < title_lengths[text]
        weight = np.where(in_title, _TITLE_WEIGHT, 1)
        own = np.bincount(text, weight * ~is_distant, len(title_lengths))
        is_subject = is_distant & ~self._is_tool(pieces, codes, found)
        distant = np.bincount(text, weight * is_subject, len(title_lengths))
        return distant > _DISTANT_PER_OWN * own, distant > 0

    def _is_tool(self, pieces: Pieces, codes: Codes, found: Indexes) -> Flags:
        is_tool = self._tool_of_code[codes[found + 1]] == _AFTER
        for distance in range(2, _TOOL_REACH + 1):
            before = np.maximum(found - distance, 0)
            in_same_text = pieces.text_of(before) == pieces.text_of(found)
            is_tool |= in_same_text & (self._tool_of_code[codes[before]] == _BEFORE)
        return is_tool

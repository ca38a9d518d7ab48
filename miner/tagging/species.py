"""The species rule: a paper about a distant organism is not read with this dictionary."""

import numpy as np
from numpy.typing import NDArray

from miner.tagging.matching import Codes, Matcher
from miner.tagging.pieces import Flags, Pieces
from miner.tagging.wordlists import read_entries

_GROUPS = "mammal", "budding_yeast", "fission_yeast", "fly", "worm", "plant", "bacterium", "other"
_GROUP_OF_TAXON = {
    **dict.fromkeys([9606, 10090, 10116, 9913, 9823, 9615, 9986, 9544, 9598], "mammal"),
    **dict.fromkeys([559292, 4932], "budding_yeast"),
    **dict.fromkeys([284812, 4896], "fission_yeast"),
    **dict.fromkeys([3702, 39947, 4577], "plant"),
    **dict.fromkeys([511145, 316407, 83333, 562, 224308], "bacterium"),
    7227: "fly",
    6239: "worm",
}
_OWN, _DISTANT = 1, 2
# A title says what a paper is about; an abstract also names hosts, tools and homologues.
_TITLE_WEIGHT = 3
_DISTANT_PER_OWN = 3
_TOOL_AFTER = "two", "2", "one", "three", "hybrid", "artificial", "homolog", "homologue", "ortholog"
_TOOL_BEFORE = (
    "expressed",
    "produced",
    "purified",
    "overexpressed",
    "expression",
    "screen",
    "screening",
)
_TOOL_REACH = 4
_AFTER, _BEFORE = 1, 2


class SpeciesRule:
    """Weighs the words for an organism's own group against those for all others."""

    def __init__(self, taxon: int) -> None:
        own = _GROUP_OF_TAXON.get(taxon)
        self._sides: dict[str, int] = {}
        # Without words for the organism itself, every paper would look distant.
        if own:
            self._sides = {word: _DISTANT for g in _GROUPS for word in read_entries(f"species/{g}")}
            self._sides |= dict.fromkeys(read_entries(f"species/{own}"), _OWN)
        self._tools = dict.fromkeys(_TOOL_AFTER, _AFTER) | dict.fromkeys(_TOOL_BEFORE, _BEFORE)
        self.words = [*self._sides, *self._tools]

    def bind(self, matcher: Matcher) -> None:
        """Learn the codes that a matcher gave to `words`."""
        self._side_of_code = matcher.table(self._sides)
        self._tool_of_code = matcher.table(self._tools)

    def distant(self, pieces: Pieces, codes: Codes, title_lengths: NDArray) -> Flags:
        """Whether each text is about a distant organism."""
        found = np.flatnonzero(self._side_of_code[codes] > 0)
        is_tool = self._tool_of_code[codes[found + 1]] == _AFTER
        for distance in range(2, _TOOL_REACH + 1):
            is_tool |= self._tool_of_code[codes[np.maximum(found - distance, 0)]] == _BEFORE
        side, text = self._side_of_code[codes[found]], pieces.text_of(found)
        in_title = pieces.starts[found] - pieces.text_starts[text] < title_lengths[text]
        weight = np.where(in_title, _TITLE_WEIGHT, 1)
        own = np.bincount(text, weight * (side == _OWN), len(title_lengths))
        distant = np.bincount(text, weight * ((side == _DISTANT) & ~is_tool), len(title_lengths))
        return distant > _DISTANT_PER_OWN * own

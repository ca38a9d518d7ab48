"""Narrows a batch of texts to the few that may hold proteins, with array operations only."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from miner.tagging.enumerations import with_members
from miner.tagging.forms import Source
from miner.tagging.matching import Codes, Matcher, Matches
from miner.tagging.pieces import SPECIES_PREFIX, Case, Flags, Indexes, Pieces
from miner.tagging.species import SpeciesRule, species_words
from miner.tagging.standing import Standing
from miner.tagging.wordlists import read_entries

# Start, end, row of the dictionary, `Standing`, and what the neighbouring words say: 1 for a
# protein ("kinase"), -1 for something else ("lncRNA"), or 0.
Hit = tuple[int, int, int, int, int]

_MOLECULAR, _CUE_BEFORE, _CUE_AFTER, _DENIAL, _BRACKET, _STOP = (1 << bit for bit in range(6))
_ROLE_OF_WORD_LIST = {
    "molecular": _MOLECULAR,
    "cues_before": _CUE_BEFORE,
    "cues_after": _CUE_AFTER,
    "denials": _DENIAL,
}
_FEWEST_MOLECULAR_WORDS = 2
# How many pieces after a name a bracket may still close a long form that holds the name.
_LONG_FORM_REACH = 5


class Findings(NamedTuple):
    """What the screen found in one paper."""

    hits: list[Hit]
    brackets: list[int]  # Where those open that may define a hit, or something that holds one.
    molecular: bool  # Whether the paper is about genes and proteins at all.


class Screen:
    """The first pass over a batch, which leaves little for the per-paper rules to do."""

    def __init__(self, dictionary: pa.Table, taxon: int) -> None:
        roles = Counter(dict.fromkeys("([", _BRACKET) | dict.fromkeys(".?:\0", _STOP))
        for word_list, role in _ROLE_OF_WORD_LIST.items():
            roles.update(dict.fromkeys(read_entries(word_list), role))
        self._matcher = Matcher(dictionary, [*roles, *species_words()])
        self._species = SpeciesRule(taxon, self._matcher)
        self._role_of_code = self._matcher.table(roles)
        self._is_synonym = dictionary["source"].to_numpy() < Source.OFFICIAL

    def papers(
        self, texts: list[str], title_lengths: NDArray, skipped: Counter[str]
    ) -> Iterator[tuple[int, Findings]]:
        """Yield the number and findings of each text that deserves a closer look."""
        pieces = Pieces(texts)
        codes = self._matcher.encode(pieces.folded)
        roles = self._role_of_code.take(codes)
        distant, mixed = self._species.weigh(pieces, codes, title_lengths)
        skipped["papers about another organism"] += int(distant.sum())

        matches = self._doubt(self._matcher.find(pieces, codes), pieces, codes, roles, mixed)
        text = pieces.text_of(matches.first)
        # A name that needs no evidence shows the subject as well as a word such as "kinase" does.
        signs = np.union1d(
            np.flatnonzero((roles & _MOLECULAR) > 0),
            matches.first[matches.standing == Standing.SURE],
        )
        molecular = (
            np.bincount(pieces.text_of(signs), minlength=len(texts)) >= _FEWEST_MOLECULAR_WORDS
        )
        is_promising = _is_promising(matches, roles, molecular[text])
        is_read = ~distant & (np.bincount(text[is_promising], minlength=len(texts)) > 0)
        matches = matches.take(is_read[text] & _may_matter(matches, text, roles))
        matches = with_members(matches, self._matcher, pieces, codes)

        hits = _hits(matches, pieces, roles)
        near = _brackets_near(matches, roles)
        brackets = (pieces.starts[near] - pieces.text_starts[pieces.text_of(near)]).tolist()
        h, b = (pieces.starts[at].searchsorted(pieces.text_starts) for at in (matches.first, near))
        for i in np.flatnonzero(is_read).tolist():
            yield i, Findings(hits[h[i] : h[i + 1]], brackets[b[i] : b[i + 1]], bool(molecular[i]))

    def _doubt(
        self, matches: Matches, pieces: Pieces, codes: Codes, roles: NDArray, mixed: Flags
    ) -> Matches:
        """Drop "yeast Rad51" and the "Set" that opens a sentence; doubt Ssa1 near yeast."""
        before = matches.first - 1
        is_titled = pieces.case(matches.first) == Case.TITLE
        opens = is_titled & (matches.standing == Standing.DOUBTFUL) & (roles[before] & _STOP > 0)
        borrowed = is_titled & self._is_synonym[matches.name] & mixed[pieces.text_of(matches.first)]
        limit = np.where(borrowed, Standing.DOUBTFUL, Standing.SURE)
        doubted = matches._replace(standing=np.minimum(matches.standing, limit))
        return doubted.take(~opens & ~self._species.is_distant_word(codes[before]))


def _is_promising(matches: Matches, roles: NDArray, molecular: Flags) -> Flags:
    """Whether each name could be accepted alone, or by a definition in the name after it."""
    alone = matches.standing + (_cues(matches, roles) > 0) + molecular >= Standing.SURE
    has_short_form = np.roll(matches.first, -1) == matches.last + 2
    has_short_form &= roles[matches.last + 1] & _BRACKET > 0
    return alone | (has_short_form & (matches.standing >= Standing.DOUBTFUL))


def _may_matter(matches: Matches, text: Indexes, roles: NDArray) -> Flags:
    """A name that needs a definition matters only if its paper has it beside a bracket."""
    name_in_text = text << 32 | matches.name
    is_bracketed = (roles[matches.first - 1] | roles[matches.last + 1]) & _BRACKET > 0
    is_protein = (matches.standing > Standing.SUSPECT) | (matches.standing == Standing.FAMILY)
    return is_protein | np.isin(name_in_text, name_in_text[is_bracketed])


def _cues(matches: Matches, roles: NDArray) -> Indexes:
    before, after = roles[matches.first - 1], roles[matches.last + 1]
    return np.where(before & _DENIAL, -1, (before & _CUE_BEFORE | after & _CUE_AFTER) > 0)


def _hits(matches: Matches, pieces: Pieces, roles: NDArray) -> list[Hit]:
    origin = pieces.text_starts[pieces.text_of(matches.first)]
    start, end = pieces.starts[matches.first], pieces.ends[matches.last]
    start -= pieces.characters[start - 1] == SPECIES_PREFIX
    columns = start - origin, end - origin, matches.name, matches.standing, _cues(matches, roles)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def _brackets_near(matches: Matches, roles: NDArray) -> Indexes:
    after = (matches.last + distance for distance in range(1, _LONG_FORM_REACH + 1))
    near = np.concatenate([matches.first - 1, *after])
    return np.unique(near[roles.take(near, mode="clip") & _BRACKET > 0])

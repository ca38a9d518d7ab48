"""Names that share a stem with the one before them: ERK1/2, IKKα/β, "caspase-3, -8 and -9"."""

import re
from collections.abc import Iterator

import numpy as np

from miner.tagging.matching import Codes, Matcher, Matches
from miner.tagging.pieces import Indexes, Pieces

# Written over `Pieces.characters`, where a Greek letter is one byte above ASCII.
_MEMBER = re.compile(
    rb"(?:/-?|(?:,|,? and|,? or) -)"
    rb"(?:(?P<number>\d{1,2})|[A-Za-z]|[\x80-\xff]|alpha|beta|gamma|delta)(?![\w\x80-\xff])"
)
_NEAREST_DASH = range(2, 7)


def with_members(matches: Matches, matcher: Matcher, pieces: Pieces, codes: Codes) -> Matches:
    """Add a match for each later member of a list, which spans just the member's own part."""
    rows = [
        (piece, piece, name, min(matches.standing[head], matcher.best_standing(name)))
        for head in _possible_heads(matches, pieces).tolist()
        for piece, name in _members(matches.first[head], matches.last[head], matcher, pieces, codes)
    ]
    if not rows:
        return matches
    merged = Matches(*map(np.concatenate, zip(matches, np.array(rows).T, strict=True)))
    return merged.without_overlaps()


def _possible_heads(matches: Matches, pieces: Pieces) -> Indexes:
    """A cheap first test: a name of several pieces, and then a slash or a dash after a space."""
    ends, characters = pieces.ends[matches.last], pieces.characters
    possible = characters[ends] == ord("/")
    for distance in _NEAREST_DASH:
        space, dash = (characters.take(ends + distance - back, mode="clip") for back in (1, 0))
        possible |= (space == ord(" ")) & (dash == ord("-"))
    return np.flatnonzero(possible & (matches.last > matches.first))


def _members(
    first: int, last: int, matcher: Matcher, pieces: Pieces, codes: Codes
) -> Iterator[tuple[int, int]]:
    stem = codes[first:last].tolist()
    end = int(pieces.ends[last])
    is_number = chr(pieces.characters[end - 1]).isdecimal()
    while (member := _MEMBER.match(pieces.characters.data, end)) and is_number == bool(
        member["number"]
    ):
        end = member.end()
        piece = int(pieces.ends.searchsorted(end))
        name = matcher.look_up([*stem, codes[piece]])
        if name is None:
            return
        yield piece, name

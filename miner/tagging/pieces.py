"""Text as pieces: runs of letters, runs of digits, Greek letters and punctuation marks.

Spaces and dashes only separate pieces, so IL-6, IL6 and il 6 are all `il`, `6`. Names and papers
are cut by the same code, a whole batch at a time.
"""

import string
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ζ": "zeta",
    "η": "eta", "θ": "theta", "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu",
    "σ": "sigma", "τ": "tau", "ω": "omega",
}  # fmt: skip
# Each character of a text becomes one byte; a Greek letter takes one of those above ASCII.
GREEK_BYTES = {bytes([128 + i]): name.encode() for i, name in enumerate(GREEK.values())}
_LOOKALIKES = {"ß": "β", "ɑ": "α", "ɛ": "ε", "ɣ": "γ", "ĸ": "κ", "к": "κ", "−": "-", "\xad": "-"}
_END_OF_TEXT = "\0"
# Stands for the h of hMLH1, which says "human" and is no part of the name.
SPECIES_PREFIX = 1
_GAPS = b" -" + bytes([SPECIES_PREFIX])
_LONGEST_TAIL = 3
_GAP, _LETTER, _DIGIT, _GREEK, _MARK = range(5)


class Case(IntEnum):
    """How a name's first piece is written."""

    UPPER = 0
    TITLE = 1
    LOWER = 2
    CAMEL = 3  # RhoA
    PREFIXED = 4  # mTOR
    PLURAL = 5  # HRs


def _kind(byte: int) -> int:
    if byte in _GAPS:
        return _GAP
    if byte >= 128:
        return _GREEK
    return _LETTER if chr(byte).isalpha() else _DIGIT if chr(byte).isdigit() else _MARK


_KINDS = bytes(map(_kind, range(256)))
_LOWER_CASE = bytes(range(256)).lower()
_BLANKS = bytes.maketrans(string.whitespace.encode() + b"_\1", b" " * 6 + b"-?")


@cache
def _narrow(code_point: int) -> int:
    """The byte that stands for a character outside ASCII."""
    character = _LOOKALIKES.get(chr(code_point), chr(code_point))
    plain = unicodedata.normalize("NFKD", character)[0]
    if plain.lower() in GREEK:
        return 128 + list(GREEK).index(plain.lower())
    category = unicodedata.category(character)
    if category == "Pd":
        return ord("-")
    if category[0] == "Z":
        return ord(" ")
    return ord(plain) if plain.isascii() and category not in ("So", "Sk") else ord("?")


def _narrow_text(text: str) -> NDArray[np.uint8]:
    wide = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    narrow = np.frombuffer(bytearray(wide.astype(np.uint8)).translate(_BLANKS), np.uint8)
    unusual = np.flatnonzero(wide > 127)
    distinct, which = np.unique(wide[unusual], return_inverse=True)
    narrow[unusual] = np.array([_narrow(point) for point in distinct.tolist()], np.uint8)[which]
    return narrow


def _is_upper(characters: NDArray[np.uint8]) -> Flags:
    return characters - np.uint8(ord("A")) < 26


def _mark_species_prefixes(characters: NDArray[np.uint8]) -> None:
    found = np.flatnonzero((characters[:-1] == ord("h")) & _is_upper(characters[1:]))
    before = np.frombuffer(_KINDS, np.uint8)[characters[found - 1]]
    characters[found[(before == _GAP) | (before == _MARK)]] = SPECIES_PREFIX


class Pieces:
    """The pieces of several texts. A mark before and after each text keeps them apart."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.characters = _narrow_text(_END_OF_TEXT.join(["", *texts, ""]))
        _mark_species_prefixes(self.characters)
        narrow = self.characters.tobytes()
        self._kinds = kinds = np.frombuffer(narrow.translate(_KINDS), np.uint8)
        edges = np.ones(len(kinds) + 1, np.bool_)
        edges[1:-1] = (kinds[1:] != kinds[:-1]) | (kinds[1:] >= _GREEK)
        solid = kinds != _GAP
        self.starts = np.flatnonzero(edges[:-1] & solid)
        self.ends = np.flatnonzero(edges[1:] & solid) + 1
        self.text_starts = np.cumsum([1, *(len(text) + 1 for text in texts)])
        offsets = np.zeros(len(self.starts) + 1, np.int64)
        np.cumsum(self.ends - self.starts, out=offsets[1:])
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(narrow.translate(_LOWER_CASE, _GAPS))]
        self.folded = pa.Array.from_buffers(pa.large_binary(), len(self.starts), buffers)

    def text_of(self, pieces: Indexes) -> Indexes:
        """The number of the text that each piece is in."""
        return np.searchsorted(self.text_starts, self.starts[pieces], side="right") - 1

    def is_in_word(self, positions: Indexes) -> Flags:
        """Whether the character at each position is a letter or a digit."""
        kinds = self._kinds[positions]
        return (kinds != _GAP) & (kinds != _MARK)

    def is_loose_tail(self, pieces: Indexes) -> Flags:
        """Whether each piece is a short number or word that follows a space."""
        start = self.starts[pieces]
        is_short = (self.ends[pieces] - start <= _LONGEST_TAIL) & (self._kinds[start] != _GREEK)
        return is_short & (self.characters[start - 1] == ord(" "))

    def is_capitalised(self, pieces: Indexes) -> Flags:
        return _is_upper(self.characters.take(self.starts.take(pieces)))

    def case(self, pieces: Indexes) -> Indexes:
        """The `Case` of each piece."""
        start, last = self.starts[pieces], self.ends[pieces] - 1
        first, second, penult, final = (
            _is_upper(self.characters[position])
            for position in (
                start,
                np.minimum(start + 1, last),
                np.clip(last - 1, start + 1, last),
                last,
            )
        )
        inner = second | penult | final
        plural = second & penult & (self.characters[last] == ord("s"))
        return np.select(
            [plural, first & second & final, first & inner, first, inner],
            [Case.PLURAL, Case.UPPER, Case.CAMEL, Case.TITLE, Case.PREFIXED],
            Case.LOWER,
        )


def spell(names: Sequence[str]) -> list[tuple[str, Case]]:
    """Return each name's case and its key: lower-case pieces, Greek spelled out, between spaces."""
    pieces = Pieces(names)
    firsts = np.searchsorted(pieces.starts, pieces.text_starts)
    lists = pa.LargeListArray.from_arrays(firsts, pieces.folded)
    keys = pc.binary_join(lists, pa.scalar(b" ", pa.large_binary())).to_pylist()
    cases = list(Case)
    return [
        (_spell_greek(key[:-2]), cases[case])
        for key, case in zip(keys, pieces.case(firsts[:-1]).tolist(), strict=True)
    ]


def _spell_greek(key: bytes) -> str:
    if not key.isascii():
        key = b" ".join(GREEK_BYTES.get(piece, piece) for piece in key.split(b" "))
    return key.decode()

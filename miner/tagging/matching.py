"""Finds the dictionary's names in a batch of texts, with array operations only."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ahocorasick_rs import AhoCorasick, Implementation
from numpy.typing import NDArray

from miner.tagging.pieces import GREEK_BYTES, Case, Flags, Indexes, Pieces
from miner.tagging.standing import Standing

Codes = NDArray[np.uint32]
_UNKNOWN, _SEPARATOR, _FIRST_CODE = range(3)
_PAIR_BITS = 22
_SURROGATES = range(0xD800, 0xE000)


class Matches(NamedTuple):
    """Names in a batch: their first and last pieces, rows of the dictionary, and `Standing`."""

    first: Indexes
    last: Indexes
    name: Indexes
    standing: Indexes

    def take(self, which: Flags | Indexes) -> "Matches":
        return Matches(*(column[which] for column in self))

    def without_overlaps(self) -> "Matches":
        """In text order, the longest matches that no earlier one reaches into."""
        ordered = self.take(np.lexsort((-self.last, self.first)))
        reach = np.maximum.accumulate(np.concatenate([[-1], ordered.last]))[:-1]
        return ordered.take(ordered.first > reach)


def _as_text(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le")


def _pair_hashes(codes: Codes) -> NDArray[np.integer]:
    """A multiplicative hash of each code with the next."""
    return (codes[:-1] * 0x9E3779B1 + codes[1:] * 0x85EBCA6B) >> (32 - _PAIR_BITS)


class Matcher:
    """An Aho-Corasick automaton whose alphabet is pieces, each coded as one character.

    It is far smaller, and so quicker to build, than one over letters, and never matches in a word.
    """

    def __init__(self, dictionary: pa.Table, words: Iterable[str]) -> None:
        """`words` are pieces that need a code although no name may hold them."""
        keys = pc.split_pattern(dictionary["key"].combine_chunks(), " ")
        extra = pa.array([*words, *(name.decode() for name in GREEK_BYTES.values())], pa.string())
        encoded = pa.concat_arrays([keys.flatten(), extra]).dictionary_encode()
        indices = encoded.indices.to_numpy()
        # The commonest pieces get the characters that are shortest in UTF-8.
        codes = np.empty(len(encoded.dictionary), np.uint32)
        codes[np.argsort(-np.bincount(indices), kind="stable")] = (
            np.arange(len(codes)) + _FIRST_CODE
        )
        codes[codes >= _SURROGATES.start] += len(_SURROGATES)
        self._vocabulary = pa.concat_arrays(
            [encoded.dictionary.cast(pa.large_binary()), pa.array(GREEK_BYTES, pa.large_binary())]
        )
        greek = codes[indices[-len(GREEK_BYTES) :]]
        self._codes = np.concatenate([codes, greek, [_UNKNOWN]]).astype(np.uint32)
        self._compile(codes[indices[: -len(extra)]], keys.offsets.to_numpy())
        standings = dictionary["standings"].combine_chunks().flatten().to_numpy()
        self._standings = standings.reshape(-1, len(Case))
        self._may_be_lower = self._standings[:, [Case.LOWER, Case.PREFIXED]].any(axis=1)
        self._is_symbol = dictionary["is_symbol"].to_numpy()

    def _compile(self, codes: Codes, offsets: NDArray[np.int32]) -> None:
        # Names of one piece need no automaton, and in it every "of" and "was" would be a match.
        lengths = np.diff(offsets)
        single = np.flatnonzero(lengths == 1)
        self._name_of_code = np.full(self._codes.max() + 1, -1, np.int32)
        self._name_of_code[codes[offsets[single]]] = single
        self._name_of_pattern = np.flatnonzero(lengths > 1)
        joined = np.insert(
            codes[np.repeat(lengths > 1, lengths)], np.cumsum(lengths[lengths > 1]), _SEPARATOR
        )
        self._is_known_pair = np.zeros(1 << _PAIR_BITS, np.bool_)
        self._is_known_pair[_pair_hashes(joined)] = True
        patterns = _as_text(joined).split(chr(_SEPARATOR))[:-1]
        self._automaton = AhoCorasick(
            patterns, store_patterns=False, implementation=Implementation.ContiguousNFA
        )

    def encode(self, pieces: pa.Array) -> Codes:
        """The code of each folded piece."""
        found = pc.index_in(pieces, value_set=self._vocabulary)
        return self._codes.take(pc.fill_null(found, len(self._codes) - 1).to_numpy())

    def table(self, values: dict[str, int]) -> NDArray[np.uint8]:
        """An array that gives the value of a word at its code, and 0 at other codes."""
        table = np.zeros(len(self._name_of_code), np.uint8)
        table[self.encode(pa.array(list(values), pa.large_binary()))] = list(values.values())
        return table

    def look_up(self, codes: Sequence[int]) -> int | None:
        """The name that consists of just these pieces, two or more."""
        found = self._automaton.find_matches_as_indexes("".join(map(chr, codes)), overlapping=True)
        whole = (pattern for pattern, start, end in found if end - start == len(codes))
        return next((int(self._name_of_pattern[pattern]) for pattern in whole), None)

    def best_standing(self, name: int) -> int:
        return int(self._standings[name].max())

    def find(self, pieces: Pieces, codes: Codes) -> Matches:
        """The longest names that begin and end with a word and are written in a fitting case."""
        first, last, name = self._find_all(pieces, codes)
        case = pieces.case(first)
        # "at 1" is never AT1, and "SD 2" or "TNF a" seldom one name.
        is_spaced = self._is_symbol[name] & (last == first + 1) & pieces.is_loose_tail(last)
        limit = np.where(case == Case.UPPER, Standing.DOUBTFUL, Standing.WORD)
        standing = np.minimum(
            self._standings[name, case], np.where(is_spaced, limit, Standing.SURE)
        )
        whole = ~pieces.is_in_word(pieces.starts[first] - 1) & ~pieces.is_in_word(pieces.ends[last])
        matches = Matches(first, last, name, standing)
        return matches.take(whole & (standing > Standing.WORD)).without_overlaps()

    def _find_all(self, pieces: Pieces, codes: Codes) -> tuple[Indexes, Indexes, Indexes]:
        # Most pieces have neighbours that they have in no name, so the automaton need not see them.
        is_linked = np.append(self._is_known_pair.take(_pair_hashes(codes)), False)
        kept = np.flatnonzero(is_linked | np.roll(is_linked, 1))
        found = self._automaton.find_matches_as_indexes(_as_text(codes[kept]), overlapping=True)
        flat = np.fromiter(chain.from_iterable(found), np.intp, 3 * len(found))
        pattern, start, end = flat.reshape(-1, 3).T
        first, last = kept[start], kept[end - 1]
        is_unbroken = last - first == end - 1 - start
        names = self._name_of_code.take(codes)
        single = np.flatnonzero(names >= 0)
        single = single[self._may_be_lower.take(names[single]) | pieces.is_capitalised(single)]
        return (
            np.concatenate([first[is_unbroken], single]),
            np.concatenate([last[is_unbroken], single]),
            np.concatenate([self._name_of_pattern[pattern[is_unbroken]], names[single]]),
        )

"""The 12 features of Chowdhary, Zhang and Liu (2009), for all triplets of a shard at once.

A triplet's span runs from its first element to its last.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa

ORDERS = ("before", "between", "after")
COMMAS = ("nn", "ny", "yn", "yy")
AMOUNTS = ("low", "high")
PREPOSITIONS = (
    *("none", "with", "of", "by", "to", "between", "via", "through", "in", "for", "on", "within"),
    *("during", "from", "without", "at", "under", "among", "after"),
)
_NEGATIONS = {"not", "incapable", "unable"}
_CONDITIONS = {"if", "whether"}
_BREAKERS = {
    *("where", "when", "what", "why", "how", "as", "though", "although", "because", "so"),
    *("therefore", "hence", "since", "wherein", "whereas", "whereby"),
}
_REACH = 3


class Positions(NamedTuple):
    """Each triplet's elements and its sentence's bounds, in the words of all sentences in a row."""

    first: np.ndarray
    second: np.ndarray
    word: np.ndarray
    start: np.ndarray
    end: np.ndarray


def compute_features(words: list[str], at: Positions) -> dict[str, pa.Array]:
    """The columns of `tables.FEATURES`, from words in lower case."""
    codes = {word: code for code, word in enumerate(dict.fromkeys(words))}
    text = np.array([codes[word] for word in words], dtype=int)

    def holds(vocabulary: Collection[str], start: np.ndarray, end: np.ndarray) -> np.ndarray:
        marks = np.isin(text, [codes[word] for word in vocabulary if word in codes])
        return _count(marks, start, end) > 0

    low, middle, high = np.sort([at.first, at.second, at.word], axis=0)
    before, after = np.maximum(low - _REACH, at.start), np.minimum(high + 1 + _REACH, at.end)
    interactors = np.bincount(at.word, minlength=len(words)) > 0
    return {
        "interactor": _name(list(codes), text[at.word]),
        "d1": pa.array(middle - low - 1),
        "d2": pa.array(high - middle - 1),
        "order": _name(ORDERS, (at.word > at.first).astype(int) + (at.word > at.second)),
        "comma": _name(COMMAS, 2 * holds({","}, low, middle) + holds({","}, middle, high)),
        "prep": _name(PREPOSITIONS, _next_preposition(list(codes), text, at)),
        "not": pa.array(holds(_NEGATIONS, low, high)),
        "which": pa.array(holds({"which"}, low, high)),
        "but": pa.array(holds({"but"}, low, high)),
        "breaker": pa.array(holds(_BREAKERS, low, high)),
        "conditional": pa.array(holds(_CONDITIONS, before, low)),
        "number_of_interactors": _name(AMOUNTS, 1 * (_count(interactors, before, after) > 1)),
    }


def _count(marks: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    running = np.concatenate([[0], marks.cumsum()])
    return running[end] - running[start]


def _next_preposition(vocabulary: list[str], text: np.ndarray, at: Positions) -> np.ndarray:
    places = {word: place for place, word in enumerate(PREPOSITIONS)}
    preposition = np.array([places.get(word, 0) for word in vocabulary], dtype=int)[text]
    found = np.zeros_like(at.word)
    for step in range(1, _REACH + 1):
        found = np.where(found, found, preposition[np.minimum(at.word + step, at.end - 1)])
    return found


def _name(names: Collection[str], codes: np.ndarray) -> pa.Array:
    return pa.array(names, pa.string()).take(codes)

"""Look-ups in the dictionary and the genes table, for the few names that a paper holds."""

import re
from functools import cache

import numpy as np
import pyarrow as pa

from miner.tagging.dictionary import Entry
from miner.tagging.pieces import Case

# Enough to match "interacting" with "interaction" and "assembling" with "assembly".
_STEM = 7
_WORD = re.compile(r"[a-z]{3,}")
_EMPTY_WORDS = {"and", "the", "with", "for", "protein", "gene", "human", "type", "like", "binding"}


def content_words(name: str) -> set[str]:
    """The starts of those words of a long name that can tell it from another."""
    return {word[:_STEM] for word in _WORD.findall(name.lower()) if word not in _EMPTY_WORDS}


class Lexicon:
    """Turns rows into Python objects on first use, since most are never needed."""

    def __init__(self, dictionary: pa.Table, genes: pa.Table) -> None:
        readings = dictionary["genes"].combine_chunks()
        self._offsets = readings.offsets.to_numpy()
        self._readings = readings.values.to_numpy()
        self._sources = dictionary["source"].to_numpy()
        self._is_symbol = dictionary["is_symbol"].to_numpy()
        standings = dictionary["standings"].combine_chunks().flatten().to_numpy()
        self._standings = standings.reshape(-1, len(Case))
        self._genes = genes.combine_chunks()
        # The last id is above all others, so that a search never runs off the end.
        ids = np.append(genes["gene"].to_numpy(), np.iinfo(np.int64).max)
        self._rows = np.argsort(ids)
        self._ids = ids[self._rows]
        self.entry = cache(self._entry)
        self.words = cache(self._words)

    def _entry(self, name: int) -> Entry:
        genes = self._readings[self._offsets[name] : self._offsets[name + 1]].tolist()
        source, is_symbol = self._sources.item(name), self._is_symbol.item(name)
        return Entry(tuple(genes), source, is_symbol, tuple(self._standings[name].tolist()))

    def _words(self, gene: int) -> set[str]:
        """The content words of all the gene's long names."""
        row = int(self._rows[self._ids.searchsorted(gene)])
        description = self._genes["description"][row].as_py() or ""
        designations = self._genes["designations"][row].as_py() or []
        return content_words(" ".join([description, *designations]))

    def symbols(self, genes: pa.Array) -> pa.ChunkedArray:
        """Each gene's symbol; NULL for an unknown gene."""
        at = self._ids.searchsorted(genes.to_numpy())
        is_unknown = (self._ids[at] != genes.to_numpy()) | (at == len(self._genes))
        rows = pa.array(self._rows[at], mask=is_unknown)
        return self._genes["symbol"].take(rows)

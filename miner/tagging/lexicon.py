"""Look-ups in the dictionary and the genes table, for the few names that a paper holds."""

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.tagging.dictionary import Entry
from miner.tagging.pieces import Case

_WORD = re.compile(r"[a-z]{3,}")
_EMPTY_WORDS = {"and", "the", "with", "for", "protein", "gene", "human", "type", "like", "binding"}


def content_words(name: str) -> set[str]:
    """The words of a long name that can tell it from another."""
    return set(_WORD.findall(name.lower())) - _EMPTY_WORDS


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
        ids = genes["gene"].to_numpy()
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
        return self._genes["symbol"].take(pc.index_in(genes, value_set=self._genes["gene"]))

"""Labelled papers, put through the product's own stages."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pyarrow as pa

from miner.bayes.gate import Survivors, best_triplets, pass_gate
from miner.bayes.network import Network
from miner.training.papers import Paper
from miner.triplets.extraction import extract_triplets
from miner.triplets.lexicon import JOINING_KINDS, load_lexicon
from miner.triplets.passages import find_passages

# A bag is the candidates of one true relation, and is numbered from 0. These are in none.
FALSE, UNKNOWN = -1, -2


class Examples:
    def __init__(self, papers: Sequence[Paper]) -> None:
        self.papers = papers
        self.relations = [relation for paper in papers for relation in paper.relations]
        documents = pa.table(
            {name: [getattr(p, name) for p in papers] for name in ("pmid", "title", "abstract")}
        )
        self._mentions = _mentions(papers)
        lexicon = load_lexicon()
        self._passages, _ = find_passages(documents, self._mentions, lexicon)
        self.triplets = extract_triplets(documents, self._passages, lexicon)
        self.triplets = self.triplets.append_column("bag", pa.array(self._bags()))

    def scored(self, network: Network) -> pa.Table:
        return self.triplets.append_column("bn_llr", pa.array(network.score(self.triplets)))

    def candidates(self, network: Network) -> pa.Table:
        """Each labelled pair of mentions, with its `bag` and `bn_llr`."""
        candidates = best_triplets(self.scored(network))
        return candidates.filter(candidates["bag"].to_numpy() != UNKNOWN)

    def survivors(self, network: Network) -> pa.Table:
        """The candidates that pass the default gate."""
        return pass_gate(self.candidates(network), network.gate)

    def with_sentences(self, candidates: pa.Table) -> Survivors:
        return Survivors(candidates, self._mentions, self._passages)

    def _bags(self) -> np.ndarray:
        records = [record for record, paper in enumerate(self.papers) for _ in paper.relations]
        bags: dict[tuple[int, frozenset[int]], int] = {}
        for bag, (record, relation) in enumerate(zip(records, self.relations, strict=True)):
            for pair in product(relation.left, relation.right):
                if bags.get(key := (record, frozenset(pair)), UNKNOWN) == UNKNOWN:
                    bags[key] = bag if relation.certain else UNKNOWN
        columns = self.triplets.select(["record", "offset_a", "offset_b", "kind"]).to_pydict()
        rows = [
            (record, frozenset((a, b)), kind)
            for record, a, b, kind in zip(*columns.values(), strict=True)
        ]
        for record, offsets, kind in rows:
            if not self.papers[record].labels_binding and kind in JOINING_KINDS:
                bags.setdefault((record, offsets), UNKNOWN)
        return np.array([bags.get(row[:2], FALSE) for row in rows], dtype=int)


def best_of_each_bag(bags: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The row with the highest score in each bag."""
    order = np.argsort(-scores, kind="stable")
    numbers, first = np.unique(bags[order], return_index=True)
    return order[first[numbers >= 0]]


def _mentions(papers: Sequence[Paper]) -> pa.Table:
    return pa.Table.from_pylist(
        [
            {"record": record, "start_offset": start, "end_offset": end, "gene": gene}
            | {"mention": name, "symbol": name, "candidates": [gene]}
            for record, paper in enumerate(papers)
            for start, end, gene in paper.mentions
            for name in [f"{paper.title} {paper.abstract}"[start:end]]
        ]
    )

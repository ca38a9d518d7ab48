"""From scored triplets to the pairs of mentions that go on to the reranker."""

import numpy as np
import pyarrow as pa

from miner import tables
from miner.triplets.passages import Passage

_PAIR = ("record", "offset_a", "offset_b")


def pair_numbers(triplets: pa.Table) -> np.ndarray:
    """Number each triplet by its pair of mentions, from 0."""
    keys = np.column_stack([triplets[name].to_numpy() for name in _PAIR])
    return np.diff(keys, axis=0, prepend=keys[:1]).any(axis=1).cumsum()


def best_triplets(triplets: pa.Table) -> pa.Table:
    """The candidates: each pair of mentions, as its triplet with the highest ratio."""
    pairs = pair_numbers(triplets)
    order = np.lexsort([-triplets["bn_llr"].to_numpy(), pairs])
    return triplets.take(order[np.unique(pairs, return_index=True)[1]])


def pass_gate(triplets: pa.Table, gate: float | None) -> pa.Table:
    candidates = best_triplets(triplets)
    return (
        candidates if gate is None else candidates.filter(candidates["bn_llr"].to_numpy() >= gate)
    )


class Survivors:
    """Surviving pairs with their sentences: all that a reranker needs, with no store at hand.

    `evidence` is `tables.EVIDENCE` as the network alone scores it. Row by row, `pairs` holds an
    index into `sentences` and the positions of the earlier and the later protein.
    """

    def __init__(self, candidates: pa.Table, mentions: pa.Table, passages: list[Passage]) -> None:
        places = {
            (passage.record, passage.offsets[position]): (index, position, row)
            for index, passage in enumerate(passages)
            for position, row in zip(passage.sentence.proteins(), passage.rows, strict=True)
        }
        records = candidates["record"].to_pylist()
        columns = dict(zip(candidates.column_names, candidates.columns, strict=True))
        positions = []
        for side in "ab":
            keys = zip(records, candidates[f"offset_{side}"].to_pylist(), strict=True)
            index, position, row = np.array([places[key] for key in keys], int).reshape(-1, 3).T
            positions.append(position)
            for name in ("symbol", "mention", "candidates"):
                columns[f"{name}_{side}"] = mentions[name].take(row)
        columns |= {
            "sentence": [passages[passage].text for passage in index],
            "sentence_offset": [passages[passage].start for passage in index],
            "rerank_llr": pa.nulls(len(index), pa.float64()),
            "llr": candidates["bn_llr"],
        }
        used, index = np.unique(index, return_inverse=True)
        self.evidence = pa.table(columns, schema=tables.EVIDENCE)
        self.sentences = [passages[passage].sentence for passage in used]
        self.pairs = np.column_stack([index, *np.sort(positions, axis=0)])

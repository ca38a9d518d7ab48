"""Every two mentions of different genes in a passage, with each of its interaction words."""

from itertools import chain, combinations

import numpy as np
import pyarrow as pa

from miner import tables
from miner.triplets.features import Positions, compute_features
from miner.triplets.lexicon import Lexicon
from miner.triplets.passages import Passage

_UNSCORED = pa.schema(field for field in tables.TRIPLETS if field.name != "bn_llr")


def extract_triplets(documents: pa.Table, passages: list[Passage], lexicon: Lexicon) -> pa.Table:
    """Return `tables.TRIPLETS` without its score. The triplets of one pair are adjacent."""
    words = [word for passage in passages for word in passage.sentence.words]
    lowered = [word.lower() for word in words]
    genes = np.fromiter(chain.from_iterable(p.sentence.genes for p in passages), np.int64)
    offsets = np.fromiter(chain.from_iterable(p.offsets for p in passages), np.int32)
    records, at = _locate(passages)
    in_order = genes[at.first] < genes[at.second]
    a, b = np.where(in_order, at.first, at.second), np.where(in_order, at.second, at.first)
    columns = {
        "record": records,
        "pmid": documents["pmid"].take(records),
        "gene_a": genes[a],
        "gene_b": genes[b],
        "offset_a": offsets[a],
        "offset_b": offsets[b],
        "word": [words[position] for position in at.word.tolist()],
        "word_offset": offsets[at.word],
        "kind": [lexicon[lowered[position]] for position in at.word.tolist()],
    }
    return pa.table(columns | compute_features(lowered, at), schema=_UNSCORED)


def _locate(passages: list[Passage]) -> tuple[np.ndarray, Positions]:
    rows, start = [], 0
    for passage in passages:
        genes = passage.sentence.genes
        rows += [
            (passage.record, start + first, start + second, start + word, start, start + len(genes))
            for first, second in combinations(passage.sentence.proteins(), 2)
            if genes[first] != genes[second]
            for word, _ in passage.sentence.cues
        ]
        start += len(genes)
    records, *positions = np.array(rows, dtype=np.int64).reshape(-1, 6).T
    return records, Positions(*positions)

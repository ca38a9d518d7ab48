"""Papers written inline: `[RAD1=7]` is a mention of gene 7, and `|` ends the title."""

import re

import pyarrow as pa

from miner import tables
from miner.triplets.extraction import extract_triplets
from miner.triplets.lexicon import load_lexicon
from miner.triplets.passages import find_passages

LEXICON = load_lexicon()
_MENTION = re.compile(r"\[([^]=]+)=(\d+)]")


def unmark(marked):
    """Return the plain text and its mentions, as (start, end, gene)."""
    mentions = []
    while found := _MENTION.search(marked):
        mentions.append((found.start(), found.start() + len(found[1]), int(found[2])))
        marked = marked[: found.start()] + found[1] + marked[found.end() :]
    return marked, mentions


class Shard:
    """Papers with PMIDs from 100, put through the stages up to unscored triplets."""

    def __init__(self, *papers, lexicon=LEXICON, extra_mentions=()):
        documents, mentions, self.texts = [], [], []
        for record, marked in enumerate(papers):
            text, found = unmark(marked)
            title, _, abstract = text.partition("|")
            self.texts.append(f"{title} {abstract}")
            documents.append({"pmid": 100 + record, "title": title, "abstract": abstract})
            mentions += [
                {"record": record, "start_offset": start, "end_offset": end, "gene": gene}
                | {"mention": text[start:end], "symbol": f"G{gene}", "candidates": [gene, -gene]}
                for start, end, gene in sorted([*found, *extra_mentions])
            ]
        documents = pa.Table.from_pylist(documents, tables.DOCUMENTS)
        self.mentions = pa.Table.from_pylist(mentions, tables.MENTIONS)
        self.passages, self.capped = find_passages(documents, self.mentions, lexicon)
        self.triplets = extract_triplets(documents, self.passages, lexicon)

    def rows(self, *names):
        return [tuple(row[name] for name in names) for row in self.triplets.to_pylist()]

    def features(self):
        return self.triplets.select(tables.FEATURES.names).to_pylist()

    def scored(self, ratios):
        return self.triplets.append_column("bn_llr", pa.array(ratios, pa.float64()))

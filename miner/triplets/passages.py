"""The sentences that could state an interaction: two genes and an interaction word."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from miner.tagging.sentences import Span, split_sentences
from miner.triplets.lexicon import JOINING_KINDS, Lexicon
from miner.triplets.words import JOINS, MODIFIES, Sentence, mask

# The work for a sentence grows with the square of its mentions and the cube of its length.
MAX_WORDS = 250
MAX_MENTIONS = 50
MAX_INTERACTION_WORDS = 25
MAX_TRIPLETS_A_PAPER = 50_000
MAX_TRIPLETS_A_SHARD = 1_000_000

_LETTERS = re.compile(r"\w+")


class Passage(NamedTuple):
    record: int
    start: int
    text: str
    sentence: Sentence
    offsets: list[int]  # Of each word, in title + " " + abstract.
    rows: list[int]  # For each masked word, its row in the mentions table.


class _Mention(NamedTuple):
    start: int
    end: int
    gene: int
    row: int


def find_passages(
    documents: pa.Table, mentions: pa.Table, lexicon: Lexicon
) -> tuple[list[Passage], Counter[str]]:
    """Return the passages in document order, and a count of what was over a limit."""
    capped: Counter[str] = Counter()
    passages = []
    in_shard = 0
    titles, abstracts = documents["title"], documents["abstract"]
    for record, found in _papers_with_two_genes(mentions):
        title, abstract = titles[record].as_py(), abstracts[record].as_py()
        in_paper = 0
        text, disjoint = f"{title} {abstract}", _disjoint(found)
        capped["mentions that overlap another"] += len(found) - len(disjoint)
        for (start, end), inside in _by_sentence(split_sentences(title, abstract), disjoint):
            if len({mention.gene for mention in inside}) < 2:
                continue
            if lexicon.keys().isdisjoint(_LETTERS.findall(text[start:end].lower())):
                continue  # Most sentences end here, before the cost of masking.
            sentence, offsets = mask(text, start, end, (mention[:3] for mention in inside))
            cues = [
                (position, JOINS if lexicon[word.lower()] in JOINING_KINDS else MODIFIES)
                for position, word in enumerate(sentence.words)
                if word.lower() in lexicon and not sentence.genes[position]
            ]
            if not cues:
                continue
            rows = [mention.row for mention in inside]
            passage = Passage(
                record, start, text[start:end], sentence._replace(cues=cues), offsets, rows
            )
            triplets = comb(len(inside), 2) * len(cues)
            if excess := _excess(passage, in_paper + triplets, in_shard + triplets):
                capped[f"sentences {excess}"] += 1
            else:
                passages.append(passage)
                in_paper, in_shard = in_paper + triplets, in_shard + triplets
    return passages, +capped


def _papers_with_two_genes(mentions: pa.Table) -> Iterator[tuple[int, list[_Mention]]]:
    record, start, end, gene = (
        mentions[name].to_numpy() for name in ("record", "start_offset", "end_offset", "gene")
    )
    records = np.unique(record[1:][(record[1:] == record[:-1]) & (gene[1:] != gene[:-1])])
    rows = np.column_stack([start, end, gene, np.arange(len(gene))])
    bounds = record.searchsorted(records), record.searchsorted(records, side="right")
    for paper, first, last in zip(records.tolist(), *bounds, strict=True):
        yield paper, list(map(_Mention._make, rows[first:last].tolist()))


def _disjoint(mentions: list[_Mention]) -> list[_Mention]:
    """Given mentions may overlap, and only one can be masked: the earliest, then the longest."""
    kept: list[_Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _by_sentence(
    sentences: list[Span], mentions: list[_Mention]
) -> Iterator[tuple[Span, list[_Mention]]]:
    """Yield each sentence with its mentions. A full stop inside a mention ends nothing."""
    first, opened = 0, None
    for number, (start, end) in enumerate(sentences, 1):
        opened = start if opened is None else opened
        last = bisect_left(mentions, (end,), first)
        if (
            last == first
            or number == len(sentences)
            or mentions[last - 1].end <= sentences[number][0]
        ):
            yield (opened, end), mentions[first:last]
            first, opened = last, None


def _excess(passage: Passage, in_paper: int, in_shard: int) -> str | None:
    if len(passage.offsets) > MAX_WORDS:
        return f"of over {MAX_WORDS} words"
    if len(passage.rows) > MAX_MENTIONS:
        return f"of over {MAX_MENTIONS} mentions"
    if len(passage.sentence.cues) > MAX_INTERACTION_WORDS:
        return f"of over {MAX_INTERACTION_WORDS} interaction words"
    if in_paper > MAX_TRIPLETS_A_PAPER:
        return f"past a paper's {MAX_TRIPLETS_A_PAPER:,} triplets"
    if in_shard > MAX_TRIPLETS_A_SHARD:
        return f"past a shard's {MAX_TRIPLETS_A_SHARD:,} triplets"
    return None

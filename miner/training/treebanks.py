"""CRAFT and GENIA: sentences with both a dependency and a constituency tree."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from stanza.models.constituency.parse_tree import Tree
from stanza.models.constituency.tree_reader import read_trees
from stanza.utils.conll import CoNLL

from miner.training.archives import read_archive
from miner.triplets.words import MASK, NO_GENE, Sentence

log = logging.getLogger(__name__)

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
# Treebanks do not mark proteins. Nouns that look like gene symbols are masked in their stead, so
# that the parser learns from text like that which it will meet.
_SYMBOL = re.compile(r"[A-Za-z][\w-]*[A-Z\d][\w-]*")
_NOT_SYMBOL = re.compile(r"[a-z]*[DR]NAs?|PCR")
_SOME_GENE = 1


class TreebankSentence(NamedTuple):
    pmid: int
    sentence: Sentence
    heads: list[int]  # From 0; the root's is -1.
    spans: set[tuple[int, int]]  # First and last word of each phrase of two words or more.


def read_craft(archive: Path) -> list[TreebankSentence]:
    files = read_archive(archive, ".conllu", ".tree")
    sentences: list[TreebankSentence] = []
    for name in sorted(name for name in files if name.endswith(".tree")):
        pmid = name.removesuffix(".tree")
        rows = _dependencies(files[f"{pmid}.conllu"])
        sentences += _align([int(pmid)] * len(rows), rows, files[name])
    return sentences


def read_genia(archive: Path) -> list[TreebankSentence]:
    part = archive.name.removesuffix(".tar.gz")
    files = read_archive(archive, ".stanford", ".trees", ".pmids")
    pmids = [int(pmid) for pmid in files[f"{part}_per_sentence.pmids"].split()]
    rows = _dependencies(files[f"{part}.conllu.stanford"])
    return list(_align(pmids, rows, files[f"{part}.trees"]))


def _dependencies(conllu: str) -> list[list[dict[str, Any]]]:
    return CoNLL.conll2dict(input_str=conllu)[0]


def _align(
    pmids: list[int], dependencies: list[list[dict[str, Any]]], penn: str
) -> Iterator[TreebankSentence]:
    """Pair the two kinds of tree by their words; a sentence that has only one is left out."""
    pruned = (tree.prune_none() for tree in read_trees(penn))
    trees = {_unescape(tree.leaf_labels()): tree for tree in pruned if tree is not None}
    for pmid, rows in zip(pmids, dependencies, strict=True):
        words = _unescape([row["text"] for row in rows])
        if words not in trees:
            log.debug("%s: no constituency tree for: %s", pmid, " ".join(words))
            continue
        genes = [_SOME_GENE if _is_symbol(row) else NO_GENE for row in rows]
        masked = [MASK if gene else word for word, gene in zip(words, genes, strict=True)]
        spans: set[tuple[int, int]] = set()
        _collect_spans(trees[words], 0, spans)
        heads = [int(row["head"]) - 1 for row in rows]
        yield TreebankSentence(pmid, Sentence(masked, genes), heads, spans)


def _unescape(words: list[str]) -> tuple[str, ...]:
    return tuple(_BRACKETS.get(word, word) for word in words)


def _is_symbol(row: dict[str, Any]) -> bool:
    noun = row.get("xpos") in ("NN", "NNP")
    return noun and bool(_SYMBOL.fullmatch(row["text"])) and not _NOT_SYMBOL.fullmatch(row["text"])


def _collect_spans(tree: Tree, start: int, spans: set[tuple[int, int]]) -> int:
    """Add the spans under `tree`, which begins at word `start`, and return where it ends."""
    if tree.is_leaf():
        return start + 1
    end = start
    for child in tree.children:
        end = _collect_spans(child, end, spans)
    if end - start > 1:
        spans.add((start, end - 1))
    return end

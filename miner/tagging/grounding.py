"""Decides, for each name in one paper, whether it is a protein there and which."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from miner.tagging import context
from miner.tagging.abbreviations import Definition, definition_after, definition_at
from miner.tagging.dictionary import Standing
from miner.tagging.forms import Source
from miner.tagging.lexicon import Entry, Lexicon, content_words

Genes = tuple[int, ...]
# Start, end, row of the dictionary, standing, and whether a neighbour such as "kinase" backs it.
Hit = tuple[int, int, int, int, bool]
Mention = tuple[int, int, Genes]

MOST_NEW_NAMES = 50
_PROTEIN_WORD = re.compile(r"(?:protein|factor|receptor|[a-z]{3}ase|[a-z]{3}in|\d[A-Za-z]?)$")
_PLURAL = re.compile(r"[A-Z]{2}s$")
_FAMILY, _DOUBTFUL, _WEAK, _LIKELY, _SURE = map(int, list(Standing)[Standing.FAMILY :])


@dataclass(slots=True)
class Evidence:
    """All that one paper says about one name."""

    entry: Entry
    standing: int
    cued: bool = False
    # What a definition makes of the name: None if there is none, and empty if it is no gene.
    defined: Genes | None = None
    # The name's genes for which the paper has another name too.
    corroborated: Genes = ()


def choose_genes(evidence: Evidence, molecular: bool) -> Genes:
    """Return the plausible genes, the likeliest first; none if the name is no protein here."""
    if evidence.defined is not None:
        return evidence.defined
    genes = evidence.entry.genes
    if evidence.corroborated:
        if genes[0] in evidence.corroborated:
            return evidence.corroborated
        if evidence.entry.source < Source.OFFICIAL:
            return evidence.corroborated
    needed = (_WEAK if evidence.cued else _LIKELY) if molecular else _SURE - evidence.cued
    return genes if evidence.standing >= needed else ()


@dataclass
class Paper:
    """One paper's text and the dictionary's hits in it, in order."""

    text: str
    hits: list[Hit]
    brackets: list[int]
    molecular: bool
    lexicon: Lexicon
    capped: Counter[str]
    _names: dict[int, Evidence] = field(default_factory=dict)
    _new_names: dict[str, Genes] = field(default_factory=dict)

    def mentions(self) -> list[Mention]:
        """The proteins, in order and without overlaps."""
        self._gather_names()
        self._drop_continued()
        self._apply_definitions()
        self._corroborate()
        genes = {name: choose_genes(seen, self.molecular) for name, seen in self._names.items()}
        found = [
            (start, end, genes[name])
            for start, end, name, standing, _ in self.hits
            if genes[name] or standing == _FAMILY
        ]
        if self._new_names:
            found = _without_overlaps([*found, *self._find_new_names()])
        return self._drop_hyphenated(found)

    def _gather_names(self) -> None:
        for _, _, name, standing, cued in self.hits:
            if (seen := self._names.get(name)) is None:
                self._names[name] = Evidence(self.lexicon.entry(name), standing, cued)
            elif cued or standing > seen.standing:
                seen.cued |= cued
                seen.standing = max(seen.standing, standing)

    def _drop_continued(self) -> None:
        self.hits = [
            hit
            for hit in self.hits
            if not self._is_continued(hit[1], self._names[hit[2]].entry.genes)
        ]

    def _is_continued(self, end: int, genes: Genes) -> bool:
        after = context.is_continued(self.text, end)
        if after is None:
            return False
        return not any(context.describes(after, self.lexicon.words(gene)) for gene in genes[:1])

    def _apply_definitions(self) -> None:
        if not self.brackets:
            return
        starting = {hit[0]: hit for hit in self.hits}
        ending = {hit[1]: hit for hit in self.hits}
        inside: set[int] = set()
        for bracket in self.brackets:
            definition = definition_at(self.text, bracket)
            before, within = ending.get(bracket - 1), starting.get(bracket + 1)
            if definition is None and before and self._names[before[2]].entry.is_symbol:
                definition = definition_after(self.text, before[0], before[1])
            if definition:
                short, long = starting.get(definition.short_start), ending.get(definition.long_end)
                if not self._define(definition, short, long):
                    inside.update(range(definition.long_start, definition.long_end))
            elif before and within:
                self._equate(self._names[before[2]], self._names[within[2]])
        if inside:
            self.hits = [hit for hit in self.hits if hit[0] not in inside]

    def _define(self, definition: Definition, short: Hit | None, long: Hit | None) -> bool:
        """Apply a definition. Return whether names inside its long form stand for themselves."""
        short_form = self.text[definition.short_start : definition.short_end]
        is_whole = long is not None and long[0] <= definition.long_start
        named = self._names[long[2]] if long and is_whole else None
        if short is None or short[1] != definition.short_end:
            if named and named.standing >= _LIKELY and not _PLURAL.search(short_form):
                self._add_name(short_form, named.entry.genes)
            return is_whole or short is not None
        seen = self._names[short[2]]
        if named and self._equate(named, seen):
            return True
        if named and named.standing >= _LIKELY and seen.standing > _FAMILY:
            seen.defined = named.entry.genes
            return True
        long_form = self.text[definition.long_start : definition.long_end]
        if not seen.defined:
            seen.defined = self._genes_called(long_form, short_form, seen)
        return is_whole

    def _equate(self, one: Evidence, other: Evidence) -> bool:
        """Two names side by side mean the genes that they share, if any."""
        shared = tuple(gene for gene in one.entry.genes if gene in other.entry.genes)
        if shared and one is not other:
            one.defined = other.defined = shared
        return bool(shared)

    def _genes_called(self, long_form: str, short_form: str, seen: Evidence) -> Genes | None:
        """The short form's genes whose names resemble the long form; None if it cannot tell."""
        words = content_words(long_form)
        shares = [len(words & self.lexicon.words(gene)) for gene in seen.entry.genes]
        best = max(shares, default=0)
        is_protein = _PROTEIN_WORD.search(long_form) is not None
        if best and 2 * best >= len(words) + (not is_protein) * len(words) / 2:
            return tuple(g for g, n in zip(seen.entry.genes, shares, strict=True) if n == best)
        is_numbered = not short_form.isalpha() and seen.standing >= _LIKELY
        if seen.entry.source >= Source.OFFICIAL and (is_numbered or (is_protein and best)):
            return None
        is_undescribed = not any(map(self.lexicon.words, seen.entry.genes))
        return None if is_protein and (is_undescribed or seen.standing == _SURE) else ()

    def _add_name(self, name: str, genes: Genes) -> None:
        if len(self._new_names) < MOST_NEW_NAMES:
            self._new_names[name] = genes
        else:
            self.capped["abbreviations past a paper's limit"] += 1

    def _find_new_names(self) -> Iterator[Mention]:
        text = self.text
        for name, genes in self._new_names.items():
            end = 0
            while (start := text.find(name, end)) >= 0:
                end = start + len(name)
                in_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                if not in_word and not self._is_continued(end, genes):
                    yield start, end, genes

    def _corroborate(self) -> None:
        if len(self._names) < 2:
            return
        witnesses: dict[int, list[Evidence]] = {}
        for name in {hit[2] for hit in self.hits}:
            seen = self._names[name]
            if seen.defined or (seen.defined is None and seen.standing >= _LIKELY):
                witnesses.setdefault((seen.defined or seen.entry.genes)[0], []).append(seen)
        for seen in self._names.values():
            if seen.standing < _SURE or len(seen.entry.genes) > 1:
                seen.corroborated = tuple(
                    gene
                    for gene in seen.entry.genes
                    if gene in witnesses and any(other is not seen for other in witnesses[gene])
                )

    def _drop_hyphenated(self, found: list[Mention]) -> list[Mention]:
        """A dash may join two proteins or families. Joined to anything else, a name is a piece."""
        starts, ends = {mention[0] for mention in found}, {mention[1] for mention in found}
        text = self.text
        return [
            (start, end, genes)
            for start, end, genes in found
            if genes
            and (end + 1 in starts or not context.has_suffix(text, end))
            and (start - 1 in ends or not context.has_prefix(text, start))
        ]


def _without_overlaps(mentions: list[Mention]) -> list[Mention]:
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention[0], -mention[1])):
        if not kept or mention[0] >= kept[-1][1]:
            kept.append(mention)
    return kept

"""Gathers what one paper says about each of its names, and turns the names into mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from miner.tagging import context
from miner.tagging.abbreviations import Definition, definition_after, definition_at
from miner.tagging.evidence import Evidence, Genes, choose_genes
from miner.tagging.forms import Source
from miner.tagging.lexicon import Lexicon, content_words
from miner.tagging.screening import Findings, Hit
from miner.tagging.standing import PROTEIN_WORD, Standing

Mention = tuple[int, int, Genes]

# Each costs a pass over the paper.
MOST_NEW_NAMES = 50
# A long form that fits more genes than this equally well names their family.
_MOST_GENES_DEFINED = 2
# Plain numbers, since looking up a member of an enumeration is slow.
_FAMILY = int(Standing.FAMILY)
_DOUBTFUL, _WEAK, _LIKELY, _SURE = map(int, list(Standing)[Standing.DOUBTFUL :])


class Paper:
    """One paper's text with the dictionary's hits in it."""

    def __init__(self, text: str, found: Findings, lexicon: Lexicon, capped: Counter[str]) -> None:
        self._text = text
        self._hits, self._brackets, self._molecular = found
        self._lexicon = lexicon
        self._capped = capped
        self._names: dict[int, Evidence] = {}
        self._new_names: dict[str, Genes] = {}

    def mentions(self) -> list[Mention]:
        """The proteins, in order and without overlaps."""
        self._gather_names()
        self._apply_definitions()
        self._corroborate()
        genes = {name: choose_genes(seen, self._molecular) for name, seen in self._names.items()}
        # Those without genes stay for now, as likely proteins that a dash can join a gene to.
        found = [
            (start, end, genes[name])
            for start, end, name, standing, _ in self._hits
            if genes[name] or standing == _FAMILY or self._text[end - 1].isdigit()
        ]
        if self._new_names:
            found = _without_overlaps([*self._find_new_names(), *found])
        return self._drop_hyphenated(found)

    def _gather_names(self) -> None:
        """Keep the hits that are whole names, and note their standing and neighbours."""
        whole = []
        for hit in self._hits:
            _, end, name, standing, cue = hit
            entry = self._lexicon.entry(name)
            if self._is_continued(end, entry.genes):
                continue
            whole.append(hit)
            if (seen := self._names.get(name)) is None:
                seen = self._names[name] = Evidence(entry, standing)
            elif standing > seen.standing:
                seen.standing = standing
            if cue > 0:
                seen.cued = True
            elif cue < 0:
                seen.defined = ()
        self._hits = whole

    def _is_continued(self, end: int, genes: Genes) -> bool:
        after = context.CONTINUATION.match(self._text, end)
        if after is None:
            return False
        return not (genes and context.describes(after, self._lexicon.words(genes[0])))

    def _apply_definitions(self) -> None:
        starting = {hit[0]: hit for hit in self._hits}
        ending = {hit[1]: hit for hit in self._hits}
        in_other_names: set[int] = set()
        for bracket in self._brackets:
            before, within = ending.get(bracket - 1), starting.get(bracket + 1)
            definition = definition_at(self._text, bracket)
            if definition is None and before and self._names[before[2]].entry.is_symbol:
                definition = definition_after(self._text, before[0], before[1])
            if definition:
                short, long = starting.get(definition.short_start), ending.get(definition.long_end)
                if not self._define(definition, short, long):
                    in_other_names.update(range(definition.long_start, definition.long_end))
            elif before and within:
                self._equate(self._names[before[2]], self._names[within[2]], _DOUBTFUL)
        if in_other_names:
            self._hits = [hit for hit in self._hits if hit[0] not in in_other_names]

    def _define(self, definition: Definition, short: Hit | None, long: Hit | None) -> bool:
        """Apply a definition. Return whether names inside its long form stand for themselves."""
        short_form = self._text[definition.short_start : definition.short_end]
        long_form = self._text[definition.long_start : definition.long_end].lower()
        named = self._names[long[2]] if long and long[0] <= definition.long_start else None
        if short is None:
            if named and named.standing >= _LIKELY and named.defined != ():
                self._add_name(short_form, named.entry.genes)
            return named is not None
        if short[1] != definition.short_end:
            return True
        seen = self._names[short[2]]
        is_protein = PROTEIN_WORD.search(long_form) is not None
        if named and self._equate(named, seen, _DOUBTFUL if is_protein else _WEAK):
            return True
        if named and named.standing >= _LIKELY and seen.standing > _FAMILY:
            seen.defined = named.entry.genes
        elif seen.defined is None and seen.entry.source < Source.USER:
            seen.defined = self._genes_called(long_form, seen, is_protein, short_form.isalpha())
        return named is not None

    def _equate(self, one: Evidence, other: Evidence, needed: int) -> bool:
        """Two names side by side mean the genes that they share, if either has this standing."""
        shared = tuple(gene for gene in other.entry.genes if gene in one.entry.genes)
        best = max(one.standing, other.standing)
        if not shared or one is other or best < needed:
            return False
        if best >= _LIKELY or len(shared) <= _MOST_GENES_DEFINED:
            one.defined = other.defined = shared
        return True

    def _genes_called(
        self, long_form: str, seen: Evidence, is_protein: bool, all_letters: bool
    ) -> Genes | None:
        """The short form's genes whose names resemble the long form; None if it cannot tell."""
        words = content_words(long_form)
        known = [self._lexicon.words(gene) for gene in seen.entry.genes]
        shares = [len(words & names) for names in known]
        best = max(shares, default=0)
        is_trusted = seen.standing >= _LIKELY
        needed = max(1, 0.5 * len(words)) if is_trusted else max(2, 0.7 * len(words))
        if best >= needed and (is_protein or is_trusted):
            genes = tuple(g for g, n in zip(seen.entry.genes, shares, strict=True) if n == best)
            return genes if len(genes) <= _MOST_GENES_DEFINED else ()
        if seen.entry.source >= Source.OFFICIAL and is_trusted and not all_letters:
            return None
        is_unchecked = not any(known) or (is_trusted and best > 0) or seen.standing == _SURE
        return None if is_protein and is_unchecked else ()

    def _add_name(self, name: str, genes: Genes) -> None:
        if len(self._new_names) < MOST_NEW_NAMES:
            self._new_names[name] = genes
        else:
            self._capped["new abbreviations past a paper's limit"] += 1

    def _find_new_names(self) -> Iterator[Mention]:
        text = self._text
        for name, genes in self._new_names.items():
            end = 0
            while (start := text.find(name, end)) >= 0:
                end = start + len(name)
                in_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                if not in_word and not self._is_continued(end, genes):
                    yield start, end, genes

    def _corroborate(self) -> None:
        witnesses: dict[int, list[Evidence]] = defaultdict(list)
        for name in {hit[2] for hit in self._hits}:
            seen = self._names[name]
            if seen.defined or (seen.defined is None and seen.standing >= _LIKELY):
                witnesses[(seen.defined or seen.entry.genes)[0]].append(seen)
        for seen in self._names.values():
            if seen.standing >= _DOUBTFUL:
                for gene in seen.entry.genes:
                    if (others := witnesses.get(gene)) and (others[1:] or others[0] is not seen):
                        seen.corroborated += (gene,)

    def _drop_hyphenated(self, found: list[Mention]) -> list[Mention]:
        """A dash may join two proteins or families. Joined to anything else, a name is a piece."""
        starts, ends = {mention[0] for mention in found}, {mention[1] for mention in found}
        text = self._text
        return [
            (start, end, genes)
            for start, end, genes in found
            if genes
            and (end + 1 in starts or not context.SUFFIX.match(text, end))
            and (start - 1 in ends or not context.has_prefix(text, start))
        ]


def _without_overlaps(mentions: list[Mention]) -> list[Mention]:
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention[0], -mention[1])):
        if not kept or mention[0] >= kept[-1][1]:
            kept.append(mention)
    return kept

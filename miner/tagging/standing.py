"""How far a name alone can be trusted, judged from its shape and from the other names."""

import re
from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass
from enum import IntEnum

from miner.tagging.forms import Source
from miner.tagging.pieces import GREEK, Case


class Standing(IntEnum):
    """What a paper must show before a name in it counts as a gene."""

    WORD = 0  # Plain text, not even a match.
    NO_GENE = 1  # Never a gene, and hides shorter names inside it.
    FAMILY = 2  # Likewise, but it does name proteins.
    SUSPECT = 3  # A definition.
    DOUBTFUL = 4  # That, or another name of the gene.
    WEAK = 5  # That, or a neighbour such as "kinase" in a paper about molecules.
    LIKELY = 6  # That, or just a paper about molecules.
    SURE = 7  # Nothing.


@dataclass(slots=True)
class Name:
    """All that the sources say of one key."""

    sources: dict[int, Source]
    cases: set[Case]
    is_symbol: bool = True


_SPECIFIER = rf"\d+|[a-z]|[ivx]+|{'|'.join(GREEK.values())}"
# R and L mark a protein's receptor and ligand, which are no members of its family.
_MEMBER = re.compile(rf"(.+) (?![rl]$)(?:{_SPECIFIER})")
_IS_BARE = re.compile(rf"(?:{'|'.join(GREEK.values())})(?: \d+)?").fullmatch
_IS_SPECIFIER = re.compile(_SPECIFIER).fullmatch
_PROPER_NAME = re.compile(r"(?![a-z]*(?:domain|protein|strain|chain|brain|within))[a-z]{3,}in")
PROTEIN_WORD = re.compile(
    r"\b(?:[a-z]*(?:protein|peptide)|factor|receptor|ligand|hormone|antigen|enzyme|oncogene|homolog"
    r"|transporter|channel|molecule|regulator|(?!dise|incre|decre|rele)[a-z]{3,}ase"
    rf"|{_PROPER_NAME.pattern}|[a-z]+ogen)\b"
)
# A word in the names of more genes than this, such as "membrane", does not single out a protein.
_MOST_GENES = 200


class Judge:
    """Gives names their standing. The rules were tuned on the errors in real PubMed abstracts."""

    def __init__(
        self, names: dict[str, Name], lookalikes: dict[str, set[Case]], rnas: Set[str]
    ) -> None:
        # Imported here because workers need `Standing` but no English dictionary.
        from spellchecker import SpellChecker

        self._english = SpellChecker().word_frequency.dictionary
        self._lookalikes = lookalikes
        self._rnas = rnas
        self._members: dict[str, set[int]] = defaultdict(set)
        genes_of_word: dict[str, set[int]] = defaultdict(set)
        for key, name in names.items():
            if member := _MEMBER.fullmatch(key):
                self._members[member[1]].update(name.sources)
            if not name.is_symbol:
                for word in key.split(" "):
                    genes_of_word[word].update(name.sources)
        self._generic_words = {w for w, genes in genes_of_word.items() if len(genes) > _MOST_GENES}

    def standings(self, key: str, name: Name, gene: int) -> list[Standing]:
        """The standing in each `Case` of a name whose likeliest gene is this one."""
        source = name.sources[gene]
        limits = dict.fromkeys(Case, Standing.SURE)
        if name.is_symbol:
            limits |= self._limits_by_case(key)
            # Sources capitalise plain words too, so their "Max" says nothing for that case.
            trusted = name.cases if source >= Source.USUAL else name.cases - {Case.TITLE}
            limits |= dict.fromkeys(trusted, Standing.SURE)
        if source < Source.USUAL:
            # CCl4 casts no doubt on CCL4, but TAT does on Tat.
            doubted = self._lookalikes.get(key, set())
            for case in Case if Case.UPPER in doubted else doubted:
                limits[case] = min(limits[case], Standing.SUSPECT)
        standing = self._standing(key, name, gene)
        return [min(standing, limits[case]) for case in Case]

    def _standing(self, key: str, name: Name, gene: int) -> Standing:
        source = name.sources[gene]
        if source == Source.USER:
            return Standing.SURE
        if source == Source.USUAL:
            return Standing.SURE if len(key) > 3 and key not in self._english else Standing.LIKELY
        official = source == Source.OFFICIAL
        if not official and (key in self._rnas or _IS_BARE(key) or self._is_stem(key, name, gene)):
            return Standing.SUSPECT
        judge = self._symbol_standing if name.is_symbol else self._phrase_standing
        standing = judge(key, official)
        rivals = sum(other == source for other in name.sources.values())
        if rivals == 1:
            return standing
        return min(standing, Standing.LIKELY if rivals == 2 and len(key) > 4 else Standing.DOUBTFUL)

    def _is_stem(self, key: str, name: Name, gene: int) -> bool:
        """Whether other genes have this name with a number or letter added, as a family does."""
        siblings = len(self._members.get(key, set()) - {gene})
        # Among three-letter symbols, one sibling is often chance.
        return siblings > (name.is_symbol and len(key) <= 3)

    def _symbol_standing(self, key: str, official: bool) -> Standing:
        letters = sum(map(str.isalpha, key))
        length = len(key) - key.count(" ")
        if length <= 2:
            return Standing.DOUBTFUL
        if key in self._english:
            return Standing.LIKELY if official and length > 3 else Standing.WEAK
        if letters == 1:
            return Standing.WEAK if official else Standing.DOUBTFUL
        if length == 3:
            return Standing.LIKELY if official else Standing.WEAK
        return Standing.SURE if official and letters < length else Standing.LIKELY

    def _phrase_standing(self, key: str, official: bool) -> Standing:
        is_protein = PROTEIN_WORD.search(key) is not None
        if official:
            is_plain = key in self._english or key.endswith(("ed", "ing"))
            return Standing.DOUBTFUL if is_plain and not is_protein else Standing.SURE
        pieces = key.split(" ")
        words = [piece for piece in pieces if not _IS_SPECIFIER(piece)]
        if _IS_SPECIFIER(pieces[-1]):
            is_specific = len(words) > 2 or not self._generic_words.issuperset(words)
        else:
            is_specific = _PROPER_NAME.fullmatch(pieces[-1]) is not None
        if is_specific:
            return Standing.LIKELY
        return Standing.DOUBTFUL if is_protein and len(words) > 1 else Standing.SUSPECT

    def _limits_by_case(self, key: str) -> dict[Case, Standing]:
        """The best standing of a symbol that is written in another case than the sources use."""
        first = key.partition(" ")[0]
        limits = {Case.PLURAL: Standing.WORD}
        if first == key:
            limits[Case.PREFIXED] = Standing.WORD
            limits[Case.TITLE] = limits[Case.CAMEL] = Standing.LIKELY
            limits[Case.LOWER] = Standing.WEAK
            if key in self._english or len(key) < 3:
                limits[Case.TITLE] = Standing.DOUBTFUL if len(key) > 2 else Standing.WORD
                limits[Case.LOWER] = Standing.WORD
        elif len(first) == 2:
            limits[Case.LOWER] = Standing.WEAK
        return limits

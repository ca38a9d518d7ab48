"""How far a name alone can be trusted, judged from its shape and from the other names."""

import re
from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, field
from enum import IntEnum

from miner.tagging.forms import Fit, Source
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

    cases: set[Case] = field(default_factory=set)
    is_symbol: bool = True
    sources: dict[int, Source] = field(default_factory=dict)
    fits: dict[int, Fit] = field(default_factory=dict)
    genes: list[int] = field(default_factory=list)  # Those of `sources`, the likeliest first.

    @property
    def source(self) -> Source:
        return self.sources[self.genes[0]]


_SPECIFIER = rf"\d+|[a-z]|[ivx]+|{'|'.join(GREEK.values())}"
# R and L mark a protein's receptor and ligand, which are no members of its family.
_MEMBER = re.compile(rf"(.+) (?![rl]$)(?:{_SPECIFIER})")
_IS_BARE = re.compile(rf"(?:{'|'.join(GREEK.values())})(?: \d+)?").fullmatch
_NAME_STARTS = {*"bcehknpv", *GREEK.values()}
_IS_SPECIFIER = re.compile(_SPECIFIER).fullmatch
_PROPER_NAME = re.compile(r"(?![a-z]*(?:domain|protein|strain|chain|brain|within))[a-z]{3,}in")
PROTEIN_WORD = re.compile(
    r"\b(?:[a-z]*(?:protein|peptide)|factor|receptor|ligand|hormone|antigen|enzyme|oncogene|homolog"
    r"|transporter|channel|molecule|regulator|(?!dise|incre|decre|rele)[a-z]{3,}ase"
    rf"|{_PROPER_NAME.pattern}|[a-z]+ogen)\b"
)
# A word in the names of more genes than this, such as "membrane", does not single out a protein.
_MOST_GENES = 200
# Disease loci are numbered across unrelated genes (DYT1 to DYT30), and are no official symbols.
_FEWEST_LOCI = 10
_IS_RESIDUE = re.compile(
    r"(?:ala|arg|as[np]|cys|gl[nuy]|his|leu|lys|pro|ser|thr|tyr) \d+"
).fullmatch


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
                self._members[member[1]].add(name.genes[0])
            if not name.is_symbol:
                for word in key.split(" "):
                    genes_of_word[word].update(name.sources)
        self._loci = {
            stem for stem, genes in self._members.items() if len(genes) >= _FEWEST_LOCI
        } - {key.partition(" ")[0] for key, name in names.items() if name.source == Source.OFFICIAL}
        self._generic_words = {w for w, genes in genes_of_word.items() if len(genes) > _MOST_GENES}

    def standings(self, key: str, name: Name) -> tuple[Standing, ...]:
        """The name's standing in each `Case`."""
        source = name.source
        limits = dict.fromkeys(Case, Standing.SURE)
        if name.is_symbol:
            limits |= self._limits_by_case(key, source >= Source.OFFICIAL)
            # Sources capitalise plain words too, so their "Max" says nothing for that case.
            is_word = key in self._english and source < Source.USUAL
            trusted = name.cases - {Case.TITLE} if is_word else name.cases
            limits |= dict.fromkeys(trusted, Standing.SURE)
        if source < Source.USUAL:
            # CCl4 casts no doubt on CCL4, but TAT does on Tat.
            doubted = self._lookalikes.get(key, set())
            for case in Case if Case.UPPER in doubted else doubted:
                limits[case] = min(limits[case], Standing.SUSPECT)
        standing = self._standing(key, name)
        return tuple(min(standing, limit) for limit in limits.values())

    def _standing(self, key: str, name: Name) -> Standing:
        source = name.source
        if source == Source.USER:
            return Standing.SURE
        if source == Source.USUAL:
            return Standing.SURE if len(key) > 3 and key not in self._english else Standing.LIKELY
        official = source == Source.OFFICIAL
        if (
            not (official or name.is_symbol)
            and key in self._english
            and not _PROPER_NAME.fullmatch(key)
        ):
            return Standing.WORD
        if not official and (key in self._rnas or _IS_BARE(key) or self._is_stem(key)):
            return Standing.SUSPECT
        judge = self._symbol_standing if name.is_symbol else self._phrase_standing
        return min(judge(key, official), self._limit_by_claims(key, name))

    def _limit_by_claims(self, key: str, name: Name) -> Standing:
        """The best standing that the likeliest gene's claim to the name, and its rivals, allow."""
        best, *rivals = (name.fits[g] for g in name.genes if name.sources[g] == name.source)
        if rivals and (len(rivals) > 1 or len(key) <= 4 or rivals[0] == best):
            return Standing.DOUBTFUL
        if best == Fit.NONE and (key.isalpha() or key.partition(" ")[0] in self._loci):
            return Standing.WEAK
        return Standing.LIKELY if rivals else Standing.SURE

    def _is_stem(self, key: str) -> bool:
        """Whether several genes have this name with a number or letter added, as a family does."""
        return len(self._members.get(key, ())) > 1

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

    def _limits_by_case(self, key: str, official: bool) -> dict[Case, Standing]:
        """The best standing of a symbol that is written in another case than the sources use."""
        first = key.partition(" ")[0]
        limits = {Case.PLURAL: Standing.WORD}
        if first != key:
            # Mdm2 and c-myc are genes, but Ser2 and min-1 are not.
            is_word = first in self._english and first not in _NAME_STARTS
            if not official and _IS_RESIDUE(key):
                limits[Case.TITLE] = Standing.SUSPECT
            if not official and is_word:
                limits[Case.LOWER] = Standing.DOUBTFUL
            elif first.isalpha() and len(first) == 2:
                limits[Case.LOWER] = Standing.WEAK
            return limits
        limits |= {Case.PREFIXED: Standing.WORD, Case.LOWER: Standing.WEAK}
        limits[Case.CAMEL] = Standing.LIKELY
        limits[Case.TITLE] = Standing.LIKELY if official or len(key) > 4 else Standing.WEAK
        if key in self._english or len(key) < 3:
            limits[Case.TITLE] = Standing.DOUBTFUL if len(key) > 2 else Standing.WORD
            limits[Case.LOWER] = Standing.WORD
        return limits

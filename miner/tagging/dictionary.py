"""The dictionary: every name's possible genes, and how far the name alone can be trusted."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from types import MappingProxyType

import pyarrow as pa
import pyarrow.compute as pc
from spellchecker import SpellChecker

from miner.tagging.forms import Form, Source, gene_forms, is_symbol, joined_keys
from miner.tagging.pieces import GREEK, Case, spell
from miner.tagging.user_names import read_names
from miner.tagging.wordlists import read_entries

__all__ = ["DICTIONARY", "Standing", "build_dictionary", "read_names"]


class Standing(IntEnum):
    """What a paper must show before a name in it counts as a gene."""

    WORD = 0  # Plain text, not even a match.
    NO_GENE = 1  # Never a gene, and hides shorter names inside it.
    FAMILY = 2  # Likewise, but it does name proteins.
    DOUBTFUL = 3  # A definition, or another name of the gene.
    WEAK = 4  # That, or a neighbour such as "kinase" in a paper about molecules.
    LIKELY = 5  # That, or just a paper about molecules.
    SURE = 6  # Nothing.


DICTIONARY = pa.schema(
    [
        ("key", pa.string()),
        ("genes", pa.list_(pa.int64())),  # The likeliest first.
        ("source", pa.int8()),  # The first gene's `Source`.
        ("is_symbol", pa.bool_()),
        ("standings", pa.list_(pa.int8())),  # One for each `Case`.
    ]
)

# Longer names are rare in text and would double the time that a worker takes to start.
_MOST_PIECES = 8
_MOST_GENES = 8
_MEMBER = re.compile(rf"(.+) (?:\d+|[a-z]|i+|{'|'.join(GREEK.values())})")
_NEVER_WRITTEN = re.compile(
    r", |uncharacterized|putative|probable|epididymis|testicular|testis|open reading frame"
    r"|olfactory receptor|^LOC\d|^OR\d+-\d|^(?:FLJ|MGC|DKFZ|OTTHUMP)"
)


@dataclass(slots=True)
class _Name:
    """All that is known of one key."""

    sources: dict[int, Source]
    cases: set[Case]
    is_symbol: bool = True


def build_dictionary(
    genes: pa.Table, added: Mapping[str, int] = MappingProxyType({}), blocked: Collection[str] = ()
) -> pa.Table:
    """Return a `DICTIONARY` of the proteins in a `tables.GENES`, with a user's changes."""
    is_protein = pc.fill_null(pc.equal(genes["gene_type"], "protein-coding"), True)
    proteins = genes.filter(is_protein).to_pylist()
    forms = [*_source_forms(proteins), *_usual_forms(proteins)]
    forms += [Form(name, gene, Source.USER, is_symbol(name)) for name, gene in added.items()]
    names = _gather(forms)
    judge = _Judge(names, genes.filter(pc.equal(genes["gene_type"], "ncRNA"))["symbol"].to_pylist())
    # Well-studied genes gather names, so their number tells which gene an author likely means.
    fame = {row["gene"]: len(row["designations"] or ()) for row in proteins}
    rows = {key: judge.entry(key, name, fame) for key, name in names.items()}
    for key in _keys(read_entries("families")):
        if key not in names or _yields_to_family(names[key]):
            rows[key] = _mask(key, Standing.FAMILY)
    for key in _keys(read_entries("other_names")) - names.keys() | _keys(blocked):
        rows[key] = _mask(key, Standing.NO_GENE)
    columns = zip(*(rows[key] for key in sorted(rows)), strict=True)
    return pa.table(list(columns), schema=DICTIONARY)


_Entry = tuple[str, list[int], int, bool, list[int]]


def _mask(key: str, standing: Standing) -> _Entry:
    return key, [], Source.USUAL, False, [standing] * len(Case)


def _yields_to_family(name: _Name) -> bool:
    best = max(name.sources.values())
    return best < Source.OFFICIAL or (best < Source.USER and not name.is_symbol)


def _keys(names: Collection[str]) -> set[str]:
    return {joined for key, _ in spell(list(names)) if key for joined in joined_keys(key)}


def _source_forms(proteins: list[dict]) -> Iterator[Form]:
    for row in proteins:
        names = row["symbol"], row["synonyms"] or [], row["description"], row["designations"] or []
        for form in gene_forms(row["gene"], *names):
            if not _NEVER_WRITTEN.search(form.name):
                yield form


def _usual_forms(proteins: list[dict]) -> Iterator[Form]:
    gene_of = {row["symbol"].upper(): row["gene"] for row in proteins}
    for entry in read_entries("usual"):
        name, _, symbol = entry.partition("=")
        if gene := gene_of.get(symbol or name.upper()):
            yield Form(name, gene, Source.USUAL, is_symbol(name))


def _gather(forms: list[Form]) -> dict[str, _Name]:
    names: dict[str, _Name] = {}
    for form, (key, case) in zip(forms, spell([form.name for form in forms]), strict=True):
        unfit = key.count(" ") >= _MOST_PIECES or len(key) < 2 or not key.islower()
        if not key or (unfit and form.source < Source.USER):
            continue
        for joined in joined_keys(key) if form.is_symbol else [key]:
            name = names.setdefault(joined, _Name({}, set()))
            # "PKC-A" joined is a guess, and must not outrank a name that is really spelled so.
            source = form.source if joined == key or len(joined) > 5 else Source.SHORTENED
            name.sources[form.gene] = max(source, name.sources.get(form.gene, source))
            name.is_symbol &= form.is_symbol
            if case != Case.LOWER or form.source >= Source.USUAL:
                name.cases.add(case)
    return names


class _Judge:
    """Gives names their standing, from their shape and from the other names."""

    def __init__(self, names: dict[str, _Name], rna_symbols: list[str]) -> None:
        self._english = SpellChecker().word_frequency.dictionary
        self._lookalikes = _keys(read_entries("lookalikes")) | _keys(read_entries("other_names"))
        self._rnas = {key for key, _ in spell(rna_symbols)}
        self._members: dict[str, set[int]] = defaultdict(set)
        for key, name in names.items():
            if member := _MEMBER.fullmatch(key):
                self._members[member[1]].update(name.sources)

    def entry(self, key: str, name: _Name, fame: dict[int, int]) -> _Entry:
        genes = sorted(name.sources, key=lambda g: (-name.sources[g], -fame.get(g, 0), g))
        source = name.sources[genes[0]]
        if source == Source.USER:
            genes = genes[:1]
        standing = self._standing(key, name, genes, source)
        standings = [standing] * len(Case)
        if name.is_symbol:
            standings = self._by_case(key, standing, name.cases, source)
        return key, genes[:_MOST_GENES], source, name.is_symbol, list(standings)

    def _standing(self, key: str, name: _Name, genes: list[int], source: Source) -> Standing:
        if source == Source.USER:
            return Standing.SURE
        if source == Source.USUAL:
            return Standing.SURE if len(key) > 3 and key not in self._english else Standing.LIKELY
        rivals = sum(name.sources[gene] == source for gene in genes)
        if key in self._lookalikes or rivals > 2:
            return Standing.DOUBTFUL
        is_stem = len(self._members.get(key, set()) - {genes[0]}) >= 1 + name.is_symbol
        if source < Source.OFFICIAL and (is_stem or key in self._rnas):
            return Standing.DOUBTFUL
        if name.is_symbol:
            standing = self._symbol_standing(key, source)
        else:
            standing = self._phrase_standing(key, source)
        return min(standing, Standing.LIKELY) if rivals > 1 else standing

    def _symbol_standing(self, key: str, source: Source) -> Standing:
        letters = sum(map(str.isalpha, key))
        length = len(key) - key.count(" ")
        official = source == Source.OFFICIAL
        if length <= 2:
            return Standing.DOUBTFUL
        if key in self._english:
            return Standing.LIKELY if official and length > 3 else Standing.WEAK
        if letters == length:
            if length == 3:
                return Standing.LIKELY if official else Standing.DOUBTFUL
            return Standing.LIKELY
        if letters == 1:
            return Standing.WEAK if official or key.startswith("p ") else Standing.DOUBTFUL
        if length == 3:
            return Standing.LIKELY if official else Standing.WEAK
        return Standing.SURE if official else Standing.LIKELY

    def _phrase_standing(self, key: str, source: Source) -> Standing:
        words = key.split(" ")
        is_specific = any(len(word) < 3 or word in GREEK.values() for word in words)
        if source == Source.OFFICIAL:
            is_plain = key in self._english and not key.endswith(("in", "ase"))
            return Standing.DOUBTFUL if is_plain else Standing.SURE
        if is_specific or (len(words) == 1 and key.endswith("in") and key not in self._english):
            return Standing.LIKELY
        return Standing.DOUBTFUL

    def _by_case(
        self, key: str, standing: Standing, cases: set[Case], source: Source
    ) -> list[Standing]:
        """A symbol keeps its standing as the sources write it, and loses some in other cases."""
        first = key.partition(" ")[0]
        limits = dict.fromkeys(Case, Standing.SURE)
        limits[Case.PLURAL] = Standing.WORD
        if first == key:
            limits[Case.PREFIXED] = Standing.WORD
            limits[Case.TITLE] = limits[Case.CAMEL] = Standing.LIKELY
            limits[Case.LOWER] = Standing.WEAK
            if key in self._english or len(key) < 3:
                limits[Case.TITLE] = Standing.DOUBTFUL if len(key) > 2 else Standing.WORD
                limits[Case.LOWER] = Standing.WORD
        elif len(first) < 3 and first != "p" and key.islower():
            limits[Case.LOWER] = Standing.WEAK
        trusted = cases if source >= Source.USUAL else cases - {Case.TITLE}
        return [standing if case in trusted else min(standing, limits[case]) for case in Case]

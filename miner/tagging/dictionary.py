"""The dictionary: every name's possible genes, and how far the name alone can be trusted."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from miner.tagging.forms import Form, Source, gene_forms, is_symbol, joined_keys
from miner.tagging.pieces import Case, spell
from miner.tagging.standing import Judge, Name, Standing
from miner.tagging.wordlists import read_entries


class Entry(NamedTuple):
    """A row of the dictionary, without its key."""

    genes: tuple[int, ...]  # The likeliest first.
    source: int  # The first gene's `Source`.
    is_symbol: bool
    standings: tuple[int, ...]  # One `Standing` for each `Case`.


DICTIONARY = pa.schema(
    [
        ("key", pa.string()),
        ("genes", pa.list_(pa.int64())),
        ("source", pa.int8()),
        ("is_symbol", pa.bool_()),
        ("standings", pa.list_(pa.int8())),
    ]
)

# Longer names are rare in text, and each name adds to the time that a worker takes to start.
_MOST_PIECES = 9
_NEVER_WRITTEN = re.compile(
    r", |uncharacterized|putative|probable|epididymis|open reading frame|olfactory receptor"
    r"|^(?:LOC\d|OR\d+-\d|FLJ|MGC|DKFZ)"
)


def build_dictionary(
    genes: pa.Table, added: Mapping[str, int] = MappingProxyType({}), blocked: Collection[str] = ()
) -> pa.Table:
    """Return a `DICTIONARY` of the proteins in a `tables.GENES`, with a user's changes."""
    is_protein = pc.fill_null(pc.equal(genes["gene_type"], "protein-coding"), True)
    proteins = genes.filter(is_protein).to_pylist()
    rnas = genes.filter(pc.equal(genes["gene_type"], "ncRNA"))["symbol"].to_pylist()
    forms = [*_source_forms(proteins), *_usual_forms(proteins)]
    forms += [Form(name, gene, Source.USER, is_symbol(name)) for name, gene in added.items()]
    # Well-studied genes gather names, so their number tells which gene an author likely means.
    names = _gather(forms, fame={row["gene"]: len(row["designations"] or ()) for row in proteins})
    judge = Judge(names, _keys(read_entries("lookalikes")), _keys(rnas).keys())
    entries = {
        key: Entry(_plausible(name), name.source, name.is_symbol, judge.standings(key, name))
        for key, name in names.items()
    }
    for word_list, standing in ("families", Standing.FAMILY), ("other_names", Standing.NO_GENE):
        for key in _keys(read_entries(word_list)):
            if key not in entries or _yields_to_word_lists(entries[key]):
                entries[key] = _without_gene(standing)
    for key, cases in _keys(blocked).items():
        entries[key] = _blocked(key, cases, entries.get(key))
    rows = ((key, *entries[key]) for key in sorted(entries) if any(entries[key].standings))
    return pa.table(list(zip(*rows, strict=True)), schema=DICTIONARY)


def _plausible(name: Name) -> tuple[int, ...]:
    if name.source == Source.USER:
        return (name.genes[0],)
    lowest = min(name.source, Source.SYNONYM)
    return tuple(gene for gene in name.genes if name.sources[gene] >= lowest)


def _blocked(key: str, cases: set[Case], entry: Entry | None) -> Entry:
    """A block holds in every case, but one of "Impact" or "eGFR" spares the capitals."""
    if entry is None or not (entry.is_symbol and key.isalpha()) or Case.UPPER in cases:
        return _without_gene(Standing.NO_GENE)
    standings = (Standing.WORD if case in cases else entry.standings[case] for case in Case)
    return entry._replace(standings=tuple(standings))


def _without_gene(standing: Standing) -> Entry:
    return Entry((), Source.USUAL, False, (standing,) * len(Case))


def _yields_to_word_lists(entry: Entry) -> bool:
    is_official_symbol = entry.source == Source.OFFICIAL and entry.is_symbol
    return entry.source != Source.USER and not is_official_symbol


def _keys(names: Collection[str]) -> dict[str, set[Case]]:
    """The keys of some names, each with the cases in which they are written."""
    keys = defaultdict(set)
    for key, case in spell(list(names)):
        for joined in joined_keys(key) if key else ():
            keys[joined].add(case)
    return keys


def _source_forms(proteins: list[dict[str, Any]]) -> Iterator[Form]:
    for row in proteins:
        names = row["symbol"], row["synonyms"] or [], row["description"], row["designations"] or []
        for form in gene_forms(row["gene"], *names):
            if not _NEVER_WRITTEN.search(form.name):
                yield form


def _usual_forms(proteins: list[dict[str, Any]]) -> Iterator[Form]:
    gene_of = {row["symbol"].upper(): row["gene"] for row in proteins}
    for entry in read_entries("usual"):
        name, _, symbol = entry.partition("=")
        if gene := gene_of.get(symbol or name.upper()):
            for form in gene_forms(gene, name, [], None, []):
                yield Form(form.name, gene, Source.USUAL, is_symbol(name))


def _gather(forms: list[Form], fame: dict[int, int]) -> dict[str, Name]:
    names: dict[str, Name] = defaultdict(Name)
    for form, (key, case) in zip(forms, spell([form.name for form in forms]), strict=True):
        is_fit = key.count(" ") < _MOST_PIECES and len(key) > 1 and key.islower()
        if not key or (form.source < Source.USER and not is_fit):
            continue
        for joined in joined_keys(key) if form.is_symbol else [key]:
            name = names[joined]
            # "PKC-A" joined is a guess, and must not outrank a name that is really spelled so.
            is_guess = joined != key and len(joined) <= 5 and form.source < Source.USER
            source = Source.SHORTENED if is_guess else form.source
            name.sources[form.gene] = max(source, name.sources.get(form.gene, source))
            name.is_symbol &= form.is_symbol
            name.fits[form.gene] = max(form.fit, name.fits.get(form.gene, form.fit))
            # A source's lower-case synonym may be a plain word, such as "spatial".
            if case != Case.LOWER or form.source >= Source.USUAL:
                name.cases.add(case)
    for name in names.values():
        ranks = ((-name.sources[g], -name.fits[g], -fame.get(g, 0), g) for g in name.sources)
        name.genes = [rank[-1] for rank in sorted(ranks)]
    return names

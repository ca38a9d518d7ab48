"""The forms in which authors write a gene's names, beyond those that the sources list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise, product

from miner.tagging.abbreviations import abbreviates
from miner.tagging.pieces import GREEK


class Source(IntEnum):
    """Where a name comes from. A gene with a higher source has the better claim to the name."""

    SHORTENED = 0
    SYNONYM = 1
    OFFICIAL = 2
    USUAL = 3
    USER = 4


class Fit(IntEnum):
    """Which of a gene's other names a synonym resembles."""

    NONE = 0  # Such a synonym often stands for a disease of the gene: DYT1, MRSA.
    LONG_NAME = 1
    SYMBOL = 2


@dataclass(frozen=True, slots=True)
class Form:
    """One way to write a gene's name: a symbol, whose case matters, or a phrase of words."""

    name: str
    gene: int
    source: Source
    is_symbol: bool
    fit: Fit = Fit.LONG_NAME


_GREEK = "|".join(GREEK.values())
_GREEK_BY_INITIAL = {name[0]: name for name in map(GREEK.__getitem__, "αβγδεζ")}
_GREEK_BY_INITIAL |= {"q": "theta", "h": "eta", "i": "iota"}
_GREEK_INSIDE = re.compile(
    r"alpha|beta|gamma|delta|epsilon|kappa|zeta|theta|(?<=[A-Z])eta|ALPHA|BETA|GAMMA"
)
_PLAIN_SYMBOL = re.compile(r"([A-Z]+)(\d+[A-Z]?)?")
_LETTERED_SYMBOL = re.compile(r"(.{2,}?)([A-Z])(\d?)")
_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z][a-z]{4,}")
_SYMBOL_AT_END = re.compile(
    r"(?:ase|protein|factor|homolog|oncogene|subunit|receptor|regulator|activator|repressor) "
    r"((?=\S*[A-Z])[A-Za-z][A-Za-z-]{2,}\d[\w-]*|[a-z][A-Z]{3,}|[a-z]{4,}in)$"
)
_REMARK = re.compile(r" \([^()]*\)")
_FILLER = re.compile(r" (?:subunit|protein|type|chain|isoform)(?= (?:\d+[A-Z]?|" + _GREEK + r")\b)")
_TRAILER = re.compile(r" (?:homolog|precursor|proprotein|preproprotein|subunit|chain|type)$")
_GREEK_LAST = re.compile(rf"([a-z]+),? ({_GREEK})((?:[ -]\d+)?)")
# Without its number, "BRCA1-interacting protein 1" would describe any partner of BRCA1.
_PARTNER_OF = re.compile(r"(?:ing|ed)(?: protein)?[ -]1$")
_LONGEST_JOINED = 5


def is_symbol(name: str) -> bool:
    """Whether a name is an abbreviation, and not made of words."""
    return not _WORD.search(_GREEK_INSIDE.sub("", name))


def gene_forms(
    gene: int, symbol: str, synonyms: list[str], description: str | None, designations: list[str]
) -> Iterator[Form]:
    """Yield the names of one gene, with repeats."""
    phrases = [(description, Source.OFFICIAL)] if description else []
    phrases += [(name, Source.SYNONYM) for name in designations]
    described = " ".join(phrase for phrase, _ in phrases)
    symbols = [(symbol, Source.OFFICIAL)]
    for name, source in [*((name, Source.SYNONYM) for name in synonyms), *phrases]:
        if is_symbol(name):
            symbols.append((name, Source.SYNONYM))
            continue
        for phrase, rank in _phrase_forms(name, source):
            yield Form(phrase, gene, rank, is_symbol(phrase))
        if last := _SYMBOL_AT_END.search(name):
            yield Form(last[1], gene, Source.SHORTENED, is_symbol(last[1]))
    for name, source in symbols:
        fit = _fit(name, symbol, [phrase for phrase, _ in phrases])
        for form in _symbol_forms(name, described):
            yield Form(form, gene, source, True, fit)


def _fit(synonym: str, symbol: str, phrases: list[str]) -> Fit:
    if synonym[:3].upper() in symbol.upper():
        return Fit.SYMBOL
    plain = _PLAIN_SYMBOL.fullmatch(synonym)
    if not plain or not phrases:
        return Fit.LONG_NAME
    is_quoted = plain[2] and any(synonym in phrase for phrase in phrases)
    fits = is_quoted or any(abbreviates(plain[1], phrase) for phrase in phrases)
    return Fit.LONG_NAME if fits else Fit.NONE


def _symbol_forms(symbol: str, described: str) -> Iterator[str]:
    yield symbol
    if _GREEK_INSIDE.search(symbol):
        yield _GREEK_INSIDE.sub(r"-\g<0>-", symbol).strip("-")
    elif lettered := _LETTERED_SYMBOL.fullmatch(symbol):
        stem, letter, number = lettered.groups()
        greek = _GREEK_BY_INITIAL.get(letter.lower())
        if greek and re.search(rf"\b{greek}\b", described):
            yield f"{stem}-{greek}{number}"  # GSK3B is written GSK-3β.
        elif letter == "R" and not number and "receptor" in described:
            yield f"{stem} receptor"
        elif stem.isalpha() and len(stem) > 2 and re.search(rf" {letter}{number}\b", described):
            yield f"{stem}-{letter}{number}"  # VEGFA is written VEGF-A.


def _phrase_forms(phrase: str, source: Source) -> Iterator[tuple[str, Source]]:
    plain = _REMARK.sub("", phrase)
    bare = _TRAILER.sub("", _FILLER.sub("", plain))
    forms = [plain, bare] if bare != plain else [plain]
    if greek_last := _GREEK_LAST.fullmatch(bare):
        # "integrin beta 1" is written beta-integrin 1 or beta1 integrin.
        forms += map(greek_last.expand, [r"\2-\1\3", r"\2\3 \1"])
    for form in forms:
        yield form, source
        if form.endswith((" 1", "-1")) and not _PARTNER_OF.search(form):
            yield form[:-2], Source.SHORTENED
        if "tumor" in form:
            yield form.replace("tumor", "tumour"), source


def joined_keys(key: str) -> Iterator[str]:
    """Yield a symbol's key with its runs of letters joined in every way: TNF-alpha, TNFalpha."""
    pieces = key.split(" ")
    if len(pieces) == 1 or len(pieces) > _LONGEST_JOINED:
        yield key
        return
    choices = [
        (f" {piece}", piece) if before.isalpha() and piece.isalpha() else (f" {piece}",)
        for before, piece in pairwise(pieces)
    ]
    for rest in product(*choices):
        yield pieces[0] + "".join(rest)

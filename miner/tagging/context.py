"""What the words around a name say about it."""

import re
from collections.abc import Set

from miner.tagging.pieces import GREEK

DASHES = "-‐‑‒–−"
_DASH = f"[{DASHES}]"
_GAP = f"[{DASHES} ]"
_GREEK = "|".join([*GREEK, *GREEK.values()])
_ROLE = (
    "binding|interacting|associated|related|activated|activating|regulated|inducible|induced"
    "|dependent|converting|releasing|responsive|inducing|containing|specific|enhancer|homology"
)
_PROTEIN = r"(?:protein|factor|kinase|enzyme|molecule|ligand|gene|transcript|[a-z]+ase)"
_CONTINUATION = re.compile(
    rf"""\(?[+⁺](?![/+]|\w)
    | \(\d?[+-]\)
    | {_GAP}(?P<role>receptor|ligand|kinase|phosphatase|synthase|convertase|transporter)s?\b
    | {_GAP}(?:
        like\b | (?:sub|super)?family\b(?!\ member) | homolog(?:y|ous)\b | cells?\b(?!{_DASH})
        (?!\ (?:surface|cycle|death|adhesion|signal|prolif|growth|migr))
        | antisense | (?:response|responsive)\ element | (?:domain|motif|repeat|box){_GAP}containing
        | (?:binding|interacting|associated|related|activating|converting){_GAP}{_PROTEIN}\b
        | (?:{_ROLE})(?:{_GAP}[\w]+){{0,2}}?{_GAP}{_PROTEIN}{_GAP}\d+\b
        | (?:resistan|sensitivit|score|index|ratio|strain|virus|syndrome|disease|trial|cohort)
        | (?:{_GREEK})\b(?!{_DASH}[a-z])
    )
    | {_DASH}\d+(?!\d|{_DASH}|[A-Za-z]+\d) | \.\d | \ ?[=<>]""",
    re.VERBOSE,
)
# A protein that sits in a membrane is itself called a receptor: "the CD4 receptor".
_ROLE_WORDS = {"receptor": {"receptor", "molecule", "antigen", "enzyme"}}
_TAG = (
    r"[EY]?GFP|YFP|CFP|RFP|GST|HA|FLAG|Flag|His\d?|Fc|TAP|Luc|Cre|mCherry|KO|KD|WT|OE|Tg|[cms]KO"
    r"|s[ih]RNA|DNA|RNA|GTP|GDP|ATP|[CN]TD|[A-Z]BD|ICD|ECD|SH[23]|FL|RING|PH|[CN]"
    r"|[A-Z]\d+[A-Z]?|(?:Ser|Thr|Tyr|Lys|p[STY])\d+"
)
_SUFFIX = re.compile(rf"{_DASH}(?!(?:{_TAG})\b|[A-Z]?[a-z]{{2,}}\b|\W)")
_PREFIX = re.compile(rf"(\w{{1,24}}){_DASH}$")
_HARMLESS_PREFIX = re.compile(rf"{_TAG}|[A-Za-z][a-z]+(?<!^alpha)(?<!^beta)(?<!^gamma)|[cphtv]|P")
_NOT_A_PROTEIN = re.compile(r"(?:RNA|circ|lnc|miR|chromosome|strain|line|serotype)[ -]$")


def is_continued(text: str, end: int) -> re.Match[str] | None:
    """The words after a name, if they may make it the start of some other name."""
    return _CONTINUATION.match(text, end)


def describes(continuation: re.Match[str], words: Set[str]) -> bool:
    """Whether those words only say what a gene with these words in its names is: "Src kinase"."""
    role = continuation["role"]
    return role is not None and not words.isdisjoint(_ROLE_WORDS.get(role, {role}))


def has_suffix(text: str, end: int) -> bool:
    """Whether a dash ties the name to something that is not a word, tag, domain or residue."""
    return _SUFFIX.match(text, end) is not None


def has_prefix(text: str, start: int) -> bool:
    """Likewise, before the name."""
    if text[start - 1] not in DASHES:
        return False
    prefix = _PREFIX.search(text, max(0, start - 25), start)
    return prefix is not None and not _HARMLESS_PREFIX.fullmatch(prefix[1])


def is_introduced_as_other(text: str, start: int) -> bool:
    """Whether the word before the name says that it is no protein: "lncRNA CCAT1"."""
    return _NOT_A_PROTEIN.search(text, max(0, start - 11), start) is not None

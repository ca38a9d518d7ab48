"""What the characters around a name say about whether it is a whole name."""

import re
from collections.abc import Set

from miner.tagging.lexicon import content_words
from miner.tagging.pieces import GREEK

_DASHES = "-‐‑‒–−"
_DASH = f"[{_DASHES}]"
_GAP = f"[{_DASHES} ]"
_GREEK = "|".join([*GREEK, *GREEK.values()])
_PROTEIN = r"(?:protein|factor|enzyme|molecule|ligand|gene|transcript|peptide|[a-z]{3,20}ase)"
_RELATION = "binding|interacting|associated|activated|regulated|inducible|induced|dependent"

# What makes a name the start of another name, or of something that is no protein.
CONTINUATION = re.compile(
    rf"""
      [+⁺](?![/+\w]) | \(\d?[+-]\)                           # Ca2+, CD4(+)
    | \.\d | \ ?[=<>]\ ?\d                                   # PM2.5, HR = 2
    | {_GAP}?kDa?\b                                          # binding protein 43 kDa
    | (?:{_DASH}|\.)(?:AS|IT|OT|DT)\d*\b                      # SOX2-AS1
    | (?:\) | \ \([\w-]{{2,12}}\))?                          # tumor necrosis factor (TNF) receptor
      (?: {_DASH}\d+\b(?!{_DASH}\d)                          # HIV-1, but not residues 1-50
        | {_GAP}(?:
            (?P<role>receptor|ligand|kinase|phosphatase|synthase|convertase|transporter)s?\b
          | like\b | (?:sub|super)?family\b | homology\b | antisense | respons[a-z]+\ element
          | (?:domain|motif|repeat|box){_GAP}containing
          | (?:related|activating|converting|releasing){_GAP}{_PROTEIN}\b
          | (?:{_RELATION})(?:{_GAP}\w{{1,20}}){{0,2}}?{_GAP}{_PROTEIN}{_GAP}\d+\b
          | cells\b | cell\ line | resistan | sensitivit
          | (?:score|index|strain|virus|syndrome|disease|trial|cohort)\b
          | (?:{_GREEK})\b(?!{_DASH}[a-z])
      ))
    """,
    re.VERBOSE,
)
# Many proteins in a membrane are themselves called receptors: "the CD4 receptor".
_ALSO = {"receptor": "receptor molecule antigen enzyme"}
# Tags, treatments, partners, domains and residues, which leave a name whole.
_TAG = (
    r"[EY]?GFP|YFP|CFP|RFP|GST|HA|FLAG|His\d|Fc|TAP|mCherry|c?KO|KD|WT|OE|Tg|s[ih]RNA|DNA|RNA"
    r"|GTP|GDP|ATP|[CN]TD|[A-Z]BD|ICD|ECD|SH[23]|FL|RING|PH|[A-Z]\d{2,}[A-Z]?"
    r"|(?:Ser|Thr|Tyr|Lys|p[STY])\d+"
)
# A dash that ties a name to something other than those or a word.
SUFFIX = re.compile(rf"{_DASH}(?!(?:{_TAG}|[CN]|[A-Z]?[a-z]{{2,}})\b|\W|$)")
_PREFIX = re.compile(rf"(\w+){_DASH}$")
_HARMLESS_PREFIX = re.compile(rf"{_TAG}|(?!(?:{_GREEK})$)[A-Za-z][a-z]+|[cphtvP]")
_LONGEST_PREFIX = 24


def describes(continuation: re.Match[str], words: Set[str]) -> bool:
    """Whether a continuation only says what a gene with these words is: "Src kinase"."""
    role = continuation["role"]
    return role is not None and not words.isdisjoint(content_words(_ALSO.get(role, role)))


def has_prefix(text: str, start: int) -> bool:
    """The mirror of `SUFFIX`, before the name that starts here."""
    if text[start - 1] not in _DASHES:
        return False
    prefix = _PREFIX.search(text, max(0, start - _LONGEST_PREFIX), start)
    return prefix is not None and not _HARMLESS_PREFIX.fullmatch(prefix[1])

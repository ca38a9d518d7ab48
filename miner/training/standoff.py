"""BioNLP Shared Task events, reduced to physical interactions between two proteins."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from miner.training.archives import read_archive
from miner.training.papers import Paper, Relation

_PROTEINS = {"Protein", "Gene_or_gene_product", "Complex"}
_MODIFICATION = re.compile(
    r"(?:de)?(?:phosphoryl|ubiquitin|acetyl|methyl|hydroxyl|glycosyl)ation", re.IGNORECASE
)
# GENIA's Binding includes a protein on a gene's DNA, which is no interaction here.
_DNA = re.compile(
    r"promoter|enhancer|element|\bgenes?\b|locus|LTR|[DR]NA(?![- ]binding)|\bbox\b|\bsites?\b"
)


class _Term(NamedTuple):
    type: str
    start: int
    end: int


class _Event(NamedTuple):
    type: str
    trigger: str
    arguments: dict[str, list[str]]  # By role, without the number of Theme2 or Site2.


def read_standoff(archive: Path, labels_binding: bool = True) -> list[Paper]:
    files = read_archive(archive, ".txt", ".a1", ".a2")
    papers = []
    for name in sorted(name.removesuffix(".a2") for name in files if name.endswith(".a2")):
        text = files[f"{name}.txt"]
        annotations = _Annotations(text, files[f"{name}.a1"] + "\n" + files[f"{name}.a2"])
        title, _, abstract = text.partition("\n")
        pmid = int(name.removeprefix("PMID-"))
        relations = list(annotations.relations())
        papers.append(
            Paper(pmid, title, abstract, annotations.mentions(), relations, labels_binding)
        )
    return papers


class _Annotations:
    def __init__(self, text: str, lines: str) -> None:
        self.text = text
        self.terms: dict[str, _Term] = {}
        self.events: dict[str, _Event] = {}
        self.modifiers: dict[str, set[str]] = defaultdict(set)
        self.equivalents: dict[str, list[str]] = {}
        for line in filter(None, lines.splitlines()):
            key, body = line.split("\t")[:2]
            kind, *parts = body.split()
            if key.startswith("T"):
                self.terms[key] = _Term(kind, int(parts[0]), int(parts[-1]))
            elif key.startswith("E"):
                arguments = defaultdict(list)
                for role, _, value in (part.partition(":") for part in parts):
                    arguments[role.rstrip("0123456789")].append(value)
                kind, _, trigger = kind.partition(":")
                self.events[key] = _Event(kind, trigger, arguments)
            elif key.startswith("M"):
                self.modifiers[kind].add(parts[0])
            elif kind == "Equiv":
                self.equivalents |= dict.fromkeys(parts, parts)

    def mentions(self) -> list[tuple[int, int, int]]:
        numbers: dict[str, int] = {}
        found = []
        for key, term in self.terms.items():
            if term.type in _PROTEINS:
                name = min(map(self._text, self.equivalents.get(key, [key])), key=len).lower()
                found.append((term.start, term.end, numbers.setdefault(name, len(numbers) + 1)))
        return sorted(found)

    def relations(self) -> Iterator[Relation]:
        for key, event in self.events.items():
            if key in self.modifiers["Negation"]:
                continue
            pairs, trigger, direct = self._partners(event)
            certain = direct and key not in self.modifiers["Speculation"]
            for first, second in pairs:
                if (left := self._starts(first)) and (right := self._starts(second)):
                    yield Relation(left, right, self.terms[trigger][1:], certain)

    def _partners(self, event: _Event) -> tuple[list[tuple[str, str]], str, bool]:
        """The pairs that an event joins, the word for it, and whether they surely touch."""
        themes, causes = event.arguments["Theme"], event.arguments["Cause"]
        if event.type in ("Binding", "Dissociation"):
            themes = themes + event.arguments["Product"] * (event.type == "Dissociation")
            pairs = [] if self._binds_dna(event) else list(combinations(themes, 2))
            return pairs, event.trigger, event.type == "Binding"
        if _MODIFICATION.fullmatch(event.type):
            return list(product(causes, themes)), event.trigger, True
        # Catalysis names the enzyme; whatever regulates a modification may or may not be it.
        inner = self.events.get(themes[0]) if themes else None
        if inner and _MODIFICATION.fullmatch(inner.type):
            pairs = list(product(causes, inner.arguments["Theme"]))
            return pairs, inner.trigger, event.type == "Catalysis"
        return [], event.trigger, False

    def _binds_dna(self, event: _Event) -> bool:
        ends = [self.terms[key].end for key in event.arguments["Theme"] if key in self.terms]
        return any(_DNA.search(self._text(site)) for site in event.arguments["Site"]) or any(
            _DNA.match(self.text, end + 1) for end in ends
        )

    def _starts(self, key: str) -> frozenset[int]:
        terms = [self.terms.get(other) for other in self.equivalents.get(key, [key])]
        return frozenset(term.start for term in terms if term and term.type in _PROTEINS)

    def _text(self, key: str) -> str:
        return self.text[self.terms[key].start : self.terms[key].end]

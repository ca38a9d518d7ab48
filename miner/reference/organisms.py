"""The organisms that have a common name here, and their ids at BioGRID and NCBI."""

import re
from dataclasses import dataclass

from miner.errors import UsageError

_HUMAN_MOUSE_RAT = (9606, 10090, 10116)


@dataclass(frozen=True)
class Organism:
    """A species, under the taxon id that BioGRID gives it."""

    taxon: int
    name: str
    species: str | None = None
    # The subfolder of NCBI's GENE_INFO that has a file for the species.
    gene_info_group: str | None = None
    # BioGRID files the yeasts under a strain, where others use the species.
    other_taxa: tuple[int, ...] = ()

    @property
    def taxa(self) -> tuple[int, ...]:
        """Every id under which a file may list this organism."""
        return (self.taxon, *self.other_taxa)

    @property
    def relatives(self) -> tuple[int, ...]:
        """The taxa whose interactions carry over to this organism through orthologues."""
        if self.taxon not in _HUMAN_MOUSE_RAT:
            return ()
        return tuple(taxon for taxon in _HUMAN_MOUSE_RAT if taxon != self.taxon)


ORGANISMS = (
    Organism(9606, "human", "Homo sapiens", "Mammalia"),
    Organism(10090, "mouse", "Mus musculus", "Mammalia"),
    Organism(10116, "rat", "Rattus norvegicus", "Mammalia"),
    Organism(559292, "yeast", "Saccharomyces cerevisiae", "Fungi", (4932,)),
    Organism(284812, "fission yeast", "Schizosaccharomyces pombe", None, (4896,)),
    Organism(7227, "fly", "Drosophila melanogaster", "Invertebrates"),
    Organism(6239, "worm", "Caenorhabditis elegans", "Invertebrates"),
    Organism(7955, "zebrafish", "Danio rerio", "Non-mammalian_vertebrates"),
    Organism(3702, "arabidopsis", "Arabidopsis thaliana", "Plants"),
)


def find_organism(text: str) -> Organism:
    """The organism with this taxon id, common name or Latin name, in any letter case."""
    wanted = " ".join(re.findall(r"[^\s_.]+", text.lower()))
    if re.fullmatch(r"[1-9][0-9]{0,8}", wanted):
        taxon = int(wanted)
        named = (organism for organism in ORGANISMS if taxon in organism.taxa)
        return next(named, Organism(taxon, f"taxon {taxon}"))
    for organism in ORGANISMS:
        genus, epithet = str(organism.species).lower().split()
        if wanted.replace("-", " ") in (
            organism.name,
            f"{genus} {epithet}",
            f"{genus[0]} {epithet}",
        ):
            return organism
    names = ", ".join(organism.name for organism in ORGANISMS)
    raise UsageError(f"unknown organism {text!r}: give an NCBI taxon id or one of {names}")

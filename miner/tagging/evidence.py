"""The verdict on one name in one paper, from all that the paper says about it."""

from dataclasses import dataclass

from miner.tagging.dictionary import Entry
from miner.tagging.forms import Source
from miner.tagging.standing import Standing

Genes = tuple[int, ...]


@dataclass(slots=True)
class Evidence:
    """All that one paper says about one name."""

    entry: Entry
    # The best `Standing` of the cases in which the paper writes the name.
    standing: int
    # Whether a neighbour such as "kinase" calls it a protein.
    cued: bool = False
    # What a definition makes of the name: None if there is none, and empty if it is no gene.
    defined: Genes | None = None
    # The name's genes for which the paper has another name too.
    corroborated: Genes = ()


def choose_genes(evidence: Evidence, molecular: bool) -> Genes:
    """Return the plausible genes, the likeliest first; none if the name is no protein here."""
    if evidence.defined is not None:
        return evidence.defined
    genes, corroborated = evidence.entry.genes, evidence.corroborated
    # HGF is an old name of IL6, but "HGF and IL-6" are still two proteins.
    if corroborated and (corroborated[0] == genes[0] or evidence.entry.source < Source.OFFICIAL):
        return corroborated
    return genes if evidence.standing + evidence.cued + molecular >= Standing.SURE else ()

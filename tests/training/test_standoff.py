import pytest

from miner.training.standoff import read_standoff
from tests.training.invented import standoff, write_archive

TEXT = "Aa binds Bb and Cc\nIt adds phosphate to the Dd promoter, at a tail or a κB site, by ATP."
TERMS = [
    *("Protein Aa", "Protein Bb", "Protein Cc", "Protein Dd"),
    *("Binding binds", "Catalysis adds", "Phosphorylation phosphate"),
    *("Entity tail", "Entity κB site", "Simple_chemical ATP"),
]
BINDING = "E1 Binding:T5 Theme:T1 Theme2:T2"
MODIFICATION = "E1 Phosphorylation:T7 Theme:T2"


@pytest.fixture
def read(tmp_path):
    def read(*events):
        archive = write_archive(tmp_path / "a.tar.gz", standoff(77, TEXT, TERMS, events))
        (paper,) = read_standoff(archive)
        return paper

    return read


def in_words(relation):
    left, right = ("=".join(TEXT[at : at + 2] for at in sorted(side)) for side in relation[:2])
    return f"{left} {TEXT[slice(*relation.trigger)]} {right}" + "?" * (not relation.certain)


def test_a_paper_has_its_pmid_text_and_proteins(read):
    paper = read()
    assert (paper.pmid, paper.title, paper.abstract) == (77, *TEXT.split("\n"))
    names = [(TEXT[start:end], number) for start, end, number in paper.mentions]
    assert names == [("Aa", 1), ("Bb", 2), ("Cc", 3), ("Dd", 4)]


CASES = {
    "binding": ([BINDING], ["Aa binds Bb"]),
    "three partners": ([BINDING + " Theme3:T3"], ["Aa binds Bb", "Aa binds Cc", "Bb binds Cc"]),
    "one partner": (["E1 Binding:T5 Theme:T1"], []),
    "negated": ([BINDING, "M1 Negation E1"], []),
    "speculated": ([BINDING, "M1 Speculation E1"], ["Aa binds Bb?"]),
    "a promoter": (["E1 Binding:T5 Theme:T1 Theme2:T4"], []),
    "a site on DNA": ([BINDING + " Site2:T9"], []),
    "a site on a protein": ([BINDING + " Site2:T8"], ["Aa binds Bb"]),
    "a chemical": (["E1 Binding:T5 Theme:T1 Theme2:T10"], []),
    "dissociation": (["E1 Dissociation:T5 Product:T1 Product2:T2"], ["Aa binds Bb?"]),
    "no enzyme": ([MODIFICATION], []),
    "an enzyme": ([MODIFICATION + " Cause:T1"], ["Aa phosphate Bb"]),
    "catalysis": ([MODIFICATION, "E2 Catalysis:T6 Theme:E1 Cause:T1"], ["Aa phosphate Bb"]),
    "negated catalysis": (
        [MODIFICATION, "E2 Catalysis:T6 Theme:E1 Cause:T1", "M1 Negation E2"],
        [],
    ),
    "regulated modification": (
        [MODIFICATION, "E2 Positive_regulation:T6 Theme:E1 Cause:T1"],
        ["Aa phosphate Bb?"],
    ),
    "DNA methylation": (
        ["E1 DNA_methylation:T7 Theme:T2", "E2 Catalysis:T6 Theme:E1 Cause:T1"],
        [],
    ),
    "regulation": (["E1 Regulation:T6 Theme:T2 Cause:T1"], []),
    "equivalent names": ([BINDING, "* Equiv T2 T3"], ["Aa binds Bb=Cc"]),
}


@pytest.mark.parametrize(("events", "relations"), CASES.values(), ids=CASES)
def test_only_physical_events_between_proteins_are_relations(read, events, relations):
    assert list(map(in_words, read(*events).relations)) == relations


def test_equivalent_names_are_one_gene(read):
    assert [number for *_, number in read("* Equiv T2 T3").mentions] == [1, 2, 2, 3]

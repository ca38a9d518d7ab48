import pytest

from miner.errors import UsageError
from miner.reference.organisms import find_organism
from tests.biogrid import HUMAN, MOUSE, RAT, YEAST


@pytest.mark.parametrize(
    ("text", "taxon"),
    [
        ("human", HUMAN),
        (" HUMAN ", HUMAN),
        ("9606", HUMAN),
        ("Homo_sapiens", HUMAN),
        ("Mouse", MOUSE),
        ("C. elegans", 6239),
        ("fission-yeast", 284812),
        ("yeast", YEAST),
        ("4932", YEAST),
        ("2697049", 2697049),
    ],
)
def test_an_organism_is_found_by_id_or_name(text, taxon):
    assert find_organism(text).taxon == taxon


@pytest.mark.parametrize("text", ["", "unicorn", "0", "-9606", "9606.0", "²", "9" * 5000])
def test_anything_else_is_refused_with_the_names_that_work(text):
    with pytest.raises(UsageError, match="human, mouse"):
        find_organism(text)


def test_only_human_mouse_and_rat_stand_in_for_each_other():
    assert find_organism("mouse").relatives == (HUMAN, RAT)
    assert find_organism("fly").relatives == ()

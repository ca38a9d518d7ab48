import pytest

from tests.tagging.invented import YEAST, documents, make_tagger, symbols

ABSTRACT = "The RAD51 protein binds MLH1."
BOTH = ["RAD51", "MLH1"]


@pytest.mark.parametrize(
    "organism",
    ["yeast", "S. cerevisiae", "Arabidopsis", "Drosophila", "C. elegans", "Bacillus subtilis"],
)
def test_a_paper_about_a_distant_organism_is_left_unread_and_counted(tagger, organism):
    batch = documents(f"{ABSTRACT} Humans have both.", title=f"Repair in {organism}.")
    mentions, skipped = tagger.tag(batch)
    assert len(mentions) == 0
    assert skipped == {"papers about another organism": 1}


@pytest.mark.parametrize(
    "title",
    [
        "Repair in mice.",
        "Repair in the rat.",
        "Repair.",
        "A yeast two-hybrid screen.",
        "Proteins expressed in E. coli.",
        "Repair from yeast to humans.",
    ],
)
def test_a_paper_about_mammals_or_with_a_microbe_as_its_tool_is_read(tagger, title):
    assert symbols(tagger, ABSTRACT, title) == BOTH


def test_another_organisms_protein_is_left_out_of_a_human_paper(tagger):
    text = "Human cells make MDM2. Unlike it, yeast RAD51 binds Ssa1."
    assert symbols(tagger, text) == ["MDM2"]


def test_the_rule_turns_around_for_yeast():
    tagger = make_tagger(taxon=YEAST)
    assert symbols(tagger, ABSTRACT, "Repair in yeast.") == BOTH
    assert symbols(tagger, ABSTRACT, "Repair in human tumours.") == []
    assert symbols(tagger, ABSTRACT, "Repair in S. pombe.") == []


def test_every_paper_is_read_for_an_organism_without_a_word_list():
    assert symbols(make_tagger(taxon=7955), ABSTRACT, "Repair in zebrafish.") == BOTH

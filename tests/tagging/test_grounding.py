import pytest

from miner.tagging.grounding import MOST_NEW_NAMES
from tests.tagging.invented import ID, documents, read, symbols


def candidates(tagger, text):
    return tagger.tag(documents(text))[0]["candidates"].to_pylist()


@pytest.mark.parametrize(
    "definition",
    [
        "reactive oxygen species (ROS)",
        "ROS (reactive oxygen species)",
        "bisphenol A (BPA)",
        "skin response curve (SRC)",
        "skin response curve [SRC]",
        "skin response curve (SRC; n = 4)",
    ],
)
def test_a_name_defined_as_something_else_is_no_gene_anywhere_in_the_paper(tagger, definition):
    name = next(name for name in ("ROS", "BPA", "SRC") if name in definition)
    text = f"{name} protein binds MDM2. We measured {definition}. {name} expression rose."
    assert symbols(tagger, text) == ["MDM2"]


def test_a_definition_can_make_a_doubted_name_a_gene(tagger):
    assert symbols(tagger, "The bullous pemphigoid antigen (BPA) is big. BPA binds.") == ["DST"] * 3


@pytest.mark.parametrize(
    ("long_form", "symbol"), [("androgen receptor", "AR"), ("amphiregulin", "AREG")]
)
def test_a_definition_picks_among_genes_that_share_a_symbol(tagger, long_form, symbol):
    assert candidates(tagger, f"AR binds. We made {long_form} (AR).") == [[ID[symbol]]] * 3


def test_a_definition_need_not_be_worded_as_the_sources_word_it(tagger):
    text = "MDM2 binds NAP1. We made the nucleosome assembling protein 1 (NAP1)."
    assert symbols(tagger, text) == ["MDM2", "NAP1L1", "NAP1L1"]


def test_a_definition_gives_a_gene_a_new_name_in_that_paper_only(tagger):
    batch = documents(
        "We made beta-catenin (BCat). BCat binds MDM2, not BCatX.", "BCat binds MDM2."
    )
    mentions = tagger.tag(batch)[0].to_pylist()
    assert [(row["record"], row["mention"], row["symbol"]) for row in mentions] == [
        (0, "beta-catenin", "CTNNB1"),
        (0, "BCat", "CTNNB1"),
        (0, "BCat", "CTNNB1"),
        (0, "MDM2", "MDM2"),
        (1, "MDM2", "MDM2"),
    ]


def test_new_names_past_the_limit_are_counted(tagger):
    words = "hepatocyte growth factor"
    names = {f"H{a}{b}r" for a in "EPATOCY" for b in "GROWTHFA"} - {"HGFr"}
    _, skipped = tagger.tag(documents(" ".join(f"{words} ({name})." for name in sorted(names))))
    assert list(skipped.values()) == [len(names) - MOST_NEW_NAMES]


@pytest.mark.parametrize("name", ["ERK", "Erk", "HSP70", "Hsp70", "AKAP"])
def test_a_family_is_not_one_gene_even_beside_a_member(tagger, name):
    text = f"The {name} protein binds EPHB2, HSPA4 and AKAP1."
    assert symbols(tagger, text) == ["EPHB2", "HSPA4", "AKAP1"]


def test_a_short_synonym_needs_more_evidence(tagger):
    assert symbols(tagger, "MDM2 and BRM rose.") == ["MDM2"]
    assert symbols(tagger, "The BRM protein fell, and BRM rose.") == ["SMARCA2"] * 2
    assert symbols(tagger, "SMARCA2 fell, and BRM rose.") == ["SMARCA2"] * 2


def test_a_name_of_many_genes_needs_another_name_to_choose(tagger):
    assert symbols(tagger, "MDM2 binds the NAP1 protein.") == ["MDM2"]
    assert candidates(tagger, "NCKAP1 fell, and NAP1 rose.") == [[ID["NCKAP1"]]] * 2


def test_two_names_side_by_side_mean_the_gene_that_they_share(tagger):
    assert symbols(tagger, "We made FZR1 (Cdh1). Cdh1 binds.") == ["FZR1"] * 3


def test_an_unsettled_name_keeps_every_reading_with_the_official_one_first(tagger):
    assert candidates(tagger, "CDH1 rose.") == [[ID["CDH1"], ID["FZR1"]]]


def test_an_official_symbol_is_not_taken_over_by_a_gene_that_once_had_it(tagger):
    assert symbols(tagger, "HGF and IL-6 rose.") == ["HGF", "IL6"]


def test_a_symbol_of_letters_alone_needs_a_paper_about_molecules(tagger):
    assert read(tagger, "The SRC met twice.", title="A school council.") == []
    assert read(tagger, "The SRC met twice.") == [("SRC", "SRC")]

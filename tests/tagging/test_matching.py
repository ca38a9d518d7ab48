import pytest

from tests.tagging.invented import read, symbols


@pytest.mark.parametrize(
    ("symbol", "names"),
    [
        ("TNF", ["TNF", "TNF-α", "TNFα", "TNFalpha", "TNF alpha", "TNF‑α", "TNF α", "Tnf"]),
        ("TNF", ["tumor necrosis factor", "Tumour Necrosis Factor"]),
        ("IL6", ["IL6", "IL-6", "IL–6", "Il6", "interleukin-6", "Interleukin\u00a06"]),
        ("IL6R", ["IL-6R", "IL-6 receptor", "interleukin-6 receptor"]),
        ("MDM2", ["MDM2", "Mdm2", "mdm2", "MDM-2"]),
        ("TP53", ["p53", "P53", "TP53"]),
        ("TP53BP1", ["p53-binding protein 1", "53BP1"]),
        ("TRAF6", ["TNF receptor-associated factor 6"]),
        ("MTOR", ["mTOR", "MTOR"]),
        ("CTNNB1", ["beta-catenin", "β-catenin", "ß-catenin", "β-Catenin", "catenin beta-1"]),
        ("CDH1", ["E-cadherin"]),
        ("GSK3B", ["GSK-3β", "GSK3beta", "GSK3-beta", "GSK3B"]),
        ("MLH1", ["hMLH1"]),
    ],
)
def test_a_name_is_found_whole_however_it_is_written(tagger, symbol, names):
    for name in names:
        assert read(tagger, f"We saw that {name} matters.") == [(name, symbol)]


def test_case_tells_a_gene_from_an_english_word(tagger):
    text = "Was it set? The WAS protein was bound, in a spatial way, to a set. Set aside, it fell."
    assert read(tagger, text) == [("WAS", "WAS")]


def test_a_word_that_opens_a_sentence_is_no_gene_even_in_a_paper_on_that_gene(tagger):
    assert read(tagger, "The SET protein fell. Set aside, it rose.") == [("SET", "SET")]


@pytest.mark.parametrize("name", ["eGFR", "HRs", "Ca2+", "Ca2", "CCl4", "at 1"])
def test_case_tells_a_gene_from_a_measure_or_chemical(tagger, name):
    assert symbols(tagger, f"MDM2 and the protein {name} rose.") == ["MDM2"]


@pytest.mark.parametrize("name", ["EGFR", "HRS", "CA2", "CCL4", "AT1"])
def test_those_names_are_genes_in_capitals(tagger, name):
    assert read(tagger, f"The protein {name} rose.")[0][0] == name


@pytest.mark.parametrize("word", ["XMDM2", "MDM2X", "MDM22", "2MDM2", "αMDM2", "IL-66"])
def test_nothing_matches_inside_a_word(tagger, word):
    assert read(tagger, f"We saw {word} rise.") == []


def test_a_name_does_not_reach_over_other_words(tagger):
    assert symbols(tagger, "MDM2 has tumor necrosis that no one can factor 6 ways.") == ["MDM2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ERK1/2", [("ERK1", "MAPK3"), ("2", "MAPK1")]),
        ("IKKα/β", [("IKKα", "CHUK"), ("β", "IKBKB")]),
        ("IKK-alpha/beta", [("IKK-alpha", "CHUK"), ("beta", "IKBKB")]),
        ("caspase-3 and -9", [("caspase-3", "CASP3"), ("9", "CASP9")]),
        ("IL-6, -7, and -99", [("IL-6", "IL6"), ("7", "IL7")]),
        ("caspase-3 and 9 others", [("caspase-3", "CASP3")]),
        ("ERK1/2B", [("ERK1", "MAPK3")]),
    ],
)
def test_a_list_names_each_of_its_members(tagger, text, expected):
    assert read(tagger, f"It needs {text} today.") == expected

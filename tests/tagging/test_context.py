import pytest

from tests.tagging.invented import symbols


@pytest.mark.parametrize(
    "name",
    [
        "Son of Sevenless",
        "SON of Sevenless",
        "NF-κB",
        "CCR4-NOT",
        "SOX2-AS1",
        "SOX2.AS1",
        "SOX2-OT",
        "IL-7 receptor",
        "IL-7R",
        "TNF receptor-associated factor 9",
        "tumor necrosis factor (TNF) receptor",
        "TNF-related protein",
        "p53-binding protein 7",
        "p53-like",
        "SRC family",
        "XQ-SOX2",
        "SOX2-XQ",
        "SOX2+ cells",
        "lncRNA SOX2",
        "circ_SOX2",
    ],
)
def test_a_piece_of_a_longer_name_is_no_mention(tagger, name):
    assert symbols(tagger, f"MDM2 binds {name} in vitro.") == ["MDM2"]


def test_a_long_form_hides_the_names_inside_it(tagger):
    assert symbols(tagger, "MDM2 binds the p53 upregulated modulator (PUM).") == ["MDM2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the YAP-TEAD1 complex", ["YAP1", "TEAD1"]),
        ("the YAP-TEAD complex", ["YAP1"]),
        ("the MDM2/p53 axis", ["MDM2", "TP53"]),
        ("the p53–MDM2–YAP complex", ["TP53", "MDM2", "YAP1"]),
        ("MDM2-mediated decay", ["MDM2"]),
        ("MDM2-Mediated Decay", ["MDM2"]),
        ("GST-MDM2 and p53-GFP", ["MDM2", "TP53"]),
        ("anti-MDM2 and p-mTOR", ["MDM2", "MTOR"]),
        ("p53-R175H", ["TP53"]),
        ("Mdm2-/- mice", ["MDM2"]),
        ("a new p53-binding protein, MDM2,", ["TP53", "MDM2"]),
        ("Src kinase and the EGFR receptor", ["SRC", "EGFR"]),
    ],
)
def test_a_neighbour_that_is_a_protein_word_or_tag_leaves_a_name_whole(tagger, text, expected):
    assert symbols(tagger, f"We studied {text} here.") == expected

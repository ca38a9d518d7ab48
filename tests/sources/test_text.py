import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.sources import text


@pytest.mark.parametrize(
    ("markup", "plain"),
    [
        ("p22<sup>phox</sup> binds", "p22phox binds"),
        ("gp91<sup><i>phox</i></sup>", "gp91phox"),
        ("p16<sup>INK4a</sup> and p21<sup>Cip1/Waf1</sup>", "p16INK4a and p21Cip1/Waf1"),
        ("IP<sub>3</sub>R, Na<sub>v</sub>1.7, GABA<sub>B</sub>", "IP3R, Nav1.7, GABAB"),
        ("PGF<sub>2</sub><sub>α</sub>", "PGF2α"),
        ("NF-<i>κ</i>B", "NF-κB"),
        ("BRCA\u200b1", "BRCA1"),
    ],
)
def test_a_name_runs_on_into_a_script_that_is_part_of_it(markup, plain):
    assert text.from_xml(markup) == plain


@pytest.mark.parametrize(
    ("markup", "plain"),
    [
        ("SOD1<sup>G93A</sup> mice", "SOD1(G93A) mice"),
        ("<i>Kras</i><sup>G12D/+</sup>", "Kras(G12D/+)"),
        ("CCR6<sup>+</sup> cells", "CCR6+ cells"),
        ("Trp53<sup>-/-</sup>", "Trp53-/-"),
        ("CD44<sup>high</sup>CD24<sup>low </sup>cells", "CD44(high)CD24(low) cells"),
        ("p53<sup>R175H</sup> p53<sup>null</sup>", "p53(R175H) p53(null)"),
        ("p65<sup>Ser536</sup> p38<sup>fl/fl</sup>", "p65(Ser536) p38(fl/fl)"),
        ("MDM2<sub>25-109</sub>", "MDM2(25-109)"),
        ("AKT<sup>1</sup> and TP53<sup>12,13</sup>", "AKT^1 and TP53^12,13"),
    ],
)
def test_a_name_ends_at_an_allele_level_range_or_citation(markup, plain):
    assert text.from_xml(markup) == plain


@pytest.mark.parametrize(
    ("markup", "plain"),
    [
        ("Ca<sup>2+</sup>, CO<sub>2</sub>, H<sub>2</sub>O<sub>2</sub>", "Ca2+, CO2, H2O2"),
        ("10<sup>-5</sup> to 10<sup>6</sup> cm<sup>2</sup>", "10^-5 to 10^6 cm2"),
        ("SO<sub>4</sub><sup>2-</sup>, Fe<sup>III</sup>", "SO4^2-, Fe(III)"),
        ("the 21<sup>st</sup> <sup>18</sup>F scan", "the 21st 18F scan"),
        ("p &lt; 0.05 &amp; &amp;lt;i&gt;", "p < 0.05 & &lt;i>"),
        ("is <mml:math>\n <mml:mi>R</mml:mi>\n <mml:mn>2</mml:mn></mml:math>.", "is R2."),
        ("<p>One.</p><p>Two.</p>", "One. Two."),
    ],
)
def test_formulas_and_numbers_stay_readable(markup, plain):
    assert text.from_xml(markup) == plain


def test_an_export_loses_its_html_but_keeps_its_inequalities():
    exported = "SOD1<sup>G93A</sup> &amp; R&D, a<b and c>d, p<0.05&notes"
    assert text.from_export(exported) == "SOD1(G93A) & R&D, a<b and c>d, p<0.05&notes"


@given(st.text("aβ \n\r\t\xa0\u2009\u202f\u2028"))
def test_any_run_of_white_space_becomes_one_space(words):
    assert text.single_spaced(words) == " ".join(words.split())


@pytest.mark.parametrize(
    ("exported", "plain"),
    [
        ("BACKGROUND AND AIMS: One. STUDY DESIGN: Two? RESULTS: Three.", "One. Two? Three."),
        ('RATIONALE: A "sign." METHODS: Two.', 'A "sign." Two.'),
        ("AIM: To ask. EGFR: a receptor.", "To ask. EGFR: a receptor."),
        ("MAPKAP: a kinase. We ask why.", "MAPKAP: a kinase. We ask why."),
    ],
)
def test_section_labels_go_and_gene_names_stay(exported, plain):
    assert text.without_labels(exported) == plain

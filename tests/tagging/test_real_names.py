"""The rules hold with all of gene_info, where every short string is some gene's synonym."""

import pytest

from miner.reference.genes import gene_info_file, gene_table, read_gene_info
from miner.reference.organisms import find_organism
from tests.tagging.invented import make_tagger, symbols


@pytest.fixture(scope="module")
def human(data):
    file = gene_info_file(data / "biogrid/genes/Homo_sapiens.2022-11.gene_info.gz")
    return make_tagger(gene_table(read_gene_info(file, find_organism("human")), {}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("E-cadherin binds β-catenin and Parkin.", "CDH1 CTNNB1 PRKN"),
        ("Mdm2, 53BP1 and mTOR bind p53.", "MDM2 TP53BP1 MTOR TP53"),
        ("IKKα/β phosphorylate IκBα, freeing NF-κB.", "CHUK IKBKB NFKBIA"),
        ("ERK1/2 and p38α bind 14-3-3ζ and cyclin D1.", "MAPK3 MAPK1 MAPK14 YWHAZ CCND1"),
        ("TNFalpha raised c-Myc, TrkB and β1 integrin.", "TNF MYC NTRK2 ITGB1"),
        ("The IL-6 receptor binds TNF receptor-associated factor 6.", "IL6R TRAF6"),
        ("A BRCA1-interacting protein is an E3 ubiquitin ligase of the mRNA.", "BRCA1"),
        ("In COPD, Ca2+, CO2, NADPH, cAMP, eGFR, DBP and HRs was set for MDM2.", "MDM2"),
        ("Erk, HSP70, CCR4-NOT, SOX2-AS1 and Son of Sevenless bind GRB2.", "GRB2"),
        ("In cystic fibrosis (CF), CF cells lack CFTR.", "CFTR"),
    ],
)
def test_a_sentence_gives_just_its_proteins(human, text, expected):
    assert symbols(human, text) == expected.split()

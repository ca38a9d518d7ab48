"""A small gene table written for these tests. The ids are invented."""

import pyarrow as pa

from miner.tables import DOCUMENTS, GENES
from miner.tagging.dictionary import build_dictionary
from miner.tagging.tagger import Tagger

HUMAN, YEAST = 9606, 559292

# Symbol, synonyms, description and other long names.
_PROTEINS = """
TP53      | P53          | tumor protein p53
TP53BP1   | 53BP1        | tumor protein p53 binding protein 1 | p53-binding protein 1
MDM2      | HDMX         | MDM2 proto-oncogene
TNF       | TNF-alpha    | tumor necrosis factor
TRAF6     |              | TNF receptor associated factor 6
IL6       | HGF          | interleukin 6
IL6R      |              | interleukin 6 receptor
IL7       |              | interleukin 7
HGF       |              | hepatocyte growth factor
MTOR      |              | mechanistic target of rapamycin kinase
WAS       |              | WASP actin nucleation promoting factor
SET       |              | SET nuclear proto-oncogene
SON       |              | SON DNA and RNA binding protein
NFASC     | NF           | neurofascin
CCR4      |              | C-C motif chemokine receptor 4
NR4A2     | NOT          | nuclear receptor subfamily 4 group A member 2
SOX2      |              | SRY-box transcription factor 2
YAP1      | YAP          | Yes1 associated transcriptional regulator
TEAD1     |              | TEA domain transcription factor 1
ROS1      | ROS          | ROS proto-oncogene 1
DST       | BPA          | dystonin | bullous pemphigoid antigen
EPHB2     | ERK          | EPH receptor B2
MAPK3     | ERK1         | mitogen-activated protein kinase 3
MAPK1     | ERK2,ERK     | mitogen-activated protein kinase 1
HSPA4     | hsp70        | heat shock protein family A member 4
CTNNB1    |              | catenin beta 1
CDH1      |              | cadherin 1 | E-cadherin 1
FZR1      | CDH1         | fizzy and cell division cycle 20 related 1
GSK3B     |              | glycogen synthase kinase 3 beta
CHUK      | IKK-alpha    | component of the IKK complex
IKBKB     | IKK-beta     | inhibitor of NF-kappa-B kinase subunit beta
CASP3     |              | caspase 3
CASP9     |              | caspase 9
CA2       |              | carbonic anhydrase 2
CCL4      |              | C-C motif chemokine ligand 4
EGFR      |              | epidermal growth factor receptor
HGS       | HRS          | hepatocyte growth factor-regulated tyrosine kinase substrate
SRC       |              | SRC proto-oncogene, non-receptor tyrosine kinase
AR        |              | androgen receptor
AREG      | AR           | amphiregulin
NAP1L1    | NAP1         | nucleosome assembly protein 1 like 1
NCKAP1    | NAP1         | NCK associated protein 1
AZI2      | NAP1         | 5-azacytidine induced 2
SS18      | SSX          | synovial sarcoma translocation protein
SMARCA2   | BRM          | brahma homolog
MLH1      |              | mutL homolog 1
RAD51     |              | RAD51 recombinase
TRIM21    | SSA1         | tripartite motif containing 21
AGTR1     | AT1          | angiotensin II receptor type 1
AKAP1     | AKAP         | A-kinase anchoring protein 1
AKAP5     |              | A-kinase anchoring protein 5
TBATA     | spatial      | thymus, brain and testes associated
SCYL1     | NEAT1        | SCY1 like pseudokinase 1
"""


def _row(gene, line, gene_type="protein-coding"):
    symbol, synonyms, description, *designations = (cell.strip() for cell in line.split("|"))
    return {
        "gene": gene,
        "symbol": symbol,
        "synonyms": synonyms.split(",") if synonyms else [],
        "description": description,
        "designations": designations,
        "gene_type": gene_type,
    }


ROWS = [_row(gene, line) for gene, line in enumerate(_PROTEINS.strip().splitlines(), 101)]
ROWS += [_row(901, "NEAT1 | | nuclear paraspeckle assembly transcript 1", "ncRNA")]
ROWS += [_row(902, "PTENP1 | | phosphatase and tensin homolog pseudogene 1", "pseudo")]
TABLE = pa.Table.from_pylist(ROWS, GENES)
ID = {row["symbol"]: row["gene"] for row in ROWS}

# Makes a paper one about molecules, without naming any.
MOLECULAR = "Proteins and their genes."


def make_tagger(genes=TABLE, taxon=HUMAN, **changes):
    return Tagger(build_dictionary(genes, **changes), genes, taxon)


def documents(*abstracts, title=MOLECULAR, **columns):
    rows = [
        {"pmid": pmid, "title": title, "abstract": abstract, **columns}
        for pmid, abstract in enumerate(abstracts, 1)
    ]
    return pa.Table.from_pylist(rows, DOCUMENTS)


def read(tagger, abstract, title=MOLECULAR):
    """Each mention as written, with its gene's symbol."""
    mentions, _ = tagger.tag(documents(abstract, title=title))
    return [(row["mention"], row["symbol"]) for row in mentions.to_pylist()]


def symbols(tagger, abstract, title=MOLECULAR):
    return [symbol for _, symbol in read(tagger, abstract, title)]

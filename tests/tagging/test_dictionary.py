import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from miner.tables import GENES
from miner.tagging.dictionary import build_dictionary
from miner.tagging.tagger import Tagger
from tests.tagging.invented import HUMAN, ID, ROWS, TABLE, make_tagger, read, symbols


def test_rnas_and_pseudogenes_are_no_proteins_and_keep_their_symbols_from_proteins(tagger):
    assert symbols(tagger, "NEAT1 and PTENP1 bind MDM2.") == ["MDM2"]


def test_the_order_of_the_genes_does_not_matter():
    assert build_dictionary(TABLE).equals(build_dictionary(pa.Table.from_pylist(ROWS[::-1], GENES)))


def test_a_dictionary_works_after_a_trip_through_parquet(tmp_path):
    pq.write_table(build_dictionary(TABLE), tmp_path / "names.parquet", row_group_size=50)
    tagger = Tagger(pq.read_table(tmp_path / "names.parquet"), TABLE, HUMAN)
    assert symbols(tagger, "MDM2 binds β-catenin.") == ["MDM2", "CTNNB1"]


def test_symbols_and_synonyms_alone_are_enough():
    bare = [{key: row[key] for key in ("gene", "symbol", "synonyms")} for row in ROWS]
    tagger = make_tagger(pa.Table.from_pylist(bare, GENES))
    text = "The hepatocyte growth factor (HGF), Mdm2, p53 and reactive oxygen species (ROS) bind."
    assert symbols(tagger, text) == ["HGF", "MDM2", "TP53"]


def test_no_genes_give_no_mentions():
    assert read(make_tagger(GENES.empty_table()), "MDM2 binds p53.") == []


@pytest.mark.parametrize("name", ["Zorblin", "ERK", "ROS", "the ninth blue factor", "TRAF6", "Q"])
def test_an_added_name_outranks_sources_and_word_lists(name):
    tagger = make_tagger(added={name: ID["MDM2"]})
    assert read(tagger, f"We saw {name} today.", title="") == [(name, "MDM2")]


def test_a_blocked_name_is_no_gene_in_any_spelling_even_if_defined():
    tagger = make_tagger(blocked=["IL-6", "HGF"])
    text = "Il6, IL-6, Hgf, interleukin 6 (IL-6) and IL-6R."
    assert read(tagger, text) == [("interleukin 6", "IL6"), ("IL-6R", "IL6R")]


def test_blocking_a_word_spares_the_symbol_in_capitals():
    assert read(make_tagger(blocked=["Src"]), "Src and SRC rose.") == [("SRC", "SRC")]


def test_a_blocked_phrase_hides_the_gene_inside_it():
    assert symbols(make_tagger(blocked=["MDM2 meeting"]), "The MDM2 meeting on p53.") == ["TP53"]

import shutil

import pytest

from miner.errors import InputError
from tests.biogrid import MOUSE, Gene, Pair, as_text, biogrid_rows, write_biogrid, write_zip
from tests.reference.loading import load, pairs_of


def chain(length, **row):
    return [Pair(gene, gene + 1, **row) for gene in range(1, length + 1)]


def mouse(gene):
    return Gene(1000 + gene, f"Mm{gene}", taxon=MOUSE)


SUBSETS = {
    "multi-validated": chain(60, pmid=1) + chain(60, pmid=2, system="FRET"),
    "about one gene": [Pair(500, gene) for gene in range(1, 61)],
    "one experimental system": chain(200),
    "with a virus": [Pair(n, Gene(900 + n % 9, "V", taxon=2697049)) for n in range(1, 61)]
    + chain(5),
    "another organism": [Pair(mouse(n), mouse(n + 1)) for n in range(60)] + [Pair(1, mouse(1))],
}
RELEASES = {
    "a few pairs round one gene": [Pair(1, gene) for gene in range(2, 30)],
    "a typed list of one system": chain(150),
    "a few pairs with two papers each": chain(20, pmid=1) + chain(20, pmid=2),
    "no systems given": chain(300, system="-"),
    "rows repeated in two members": (chain(300) + chain(30, system="FRET")) * 2,
}


@pytest.mark.parametrize("kind", SUBSETS)
def test_a_renamed_subset_is_refused_unless_the_user_insists(tmp_path, caplog, kind):
    file = write_biogrid(tmp_path / "mine.txt", SUBSETS[kind])
    refusal = rf"mine\.txt: .*{kind}.*--allow-biogrid-subset"
    with pytest.raises(InputError, match=refusal):
        load(file)
    assert load(file, allow_subset=True).known_pairs.exists()
    assert "would look new" in caplog.text
    with pytest.raises(InputError, match=refusal):
        load(file)


@pytest.mark.parametrize("kind", RELEASES)
def test_other_files_pass(tmp_path, kind):
    assert (1, 2) in pairs_of(load(write_biogrid(tmp_path / "mine.txt", RELEASES[kind])))


@pytest.mark.parametrize(
    "subset", ["MV-Physical", "GENE-110043", "SYSTEM-FRET", "CORONAVIRUS", "PROJECT-kinome"]
)
def test_a_subset_is_known_by_its_name_or_its_members(tmp_path, subset):
    name = f"BIOGRID-{subset}-5.0.262.tab3.txt"
    plain = write_biogrid(tmp_path / name, chain(1))
    for file in (plain, write_zip(tmp_path / "mine.zip", {name: plain.read_bytes()})):
        with pytest.raises(InputError, match=f"the name {name} stands for"):
            load(file)


def test_the_archive_of_all_systems_is_a_release(tmp_path):
    members = {
        f"BIOGRID-SYSTEM-Kind{n}-5.0.262.tab3.txt": as_text(biogrid_rows(chain(1, system=f"K{n}")))
        for n in range(29)
    }
    assert pairs_of(load(write_zip(tmp_path / "BIOGRID-SYSTEM-LATEST.tab3.zip", members)))


@pytest.mark.parametrize(
    ("pattern", "organism"),
    [
        ("*CORONAVIRUS*", "human"),
        ("*-106931-*", "human"),
        ("*xlsx*", "human"),
        ("*-34410-*", "yeast"),
    ],
)
def test_real_subsets_are_refused_under_any_name(data, tmp_path, pattern, organism):
    file = shutil.copyfile(next((data / "biogrid/real").glob(pattern)), tmp_path / "mine.txt")
    with pytest.raises(InputError, match="only a part of BioGRID"):
        load(file, organism=organism)
    assert len(pairs_of(load(file, organism=organism, allow_subset=True))) > 20

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from miner.errors import InputError
from miner.reference import build
from miner.reference import compile as compiler
from tests.biogrid import Gene, Pair, write_biogrid, write_gene_info
from tests.reference.loading import load, pairs_of


@pytest.fixture
def biogrid(tmp_path):
    return write_biogrid(tmp_path / "b.txt", [(1, 2)])


@pytest.fixture
def builds(monkeypatch):
    calls, original = [], build.build
    monkeypatch.setattr(build, "build", lambda *files: calls.append(files) or original(*files))
    return calls


def test_runs_that_start_together_compile_once(biogrid, builds):
    with ThreadPoolExecutor(4) as pool:
        references = list(pool.map(load, [biogrid] * 4))
    assert references == [load(biogrid)] * 4
    assert len(builds) == 1


def test_a_later_run_imports_nothing_heavy(biogrid):
    load(biogrid)
    script = """
import sys
from miner.reference.compile import load_reference
from miner.reference.organisms import find_organism
load_reference(find_organism("human"), sys.argv[1], None, None)
print([name for name in ("pyarrow", "duckdb", "numpy", "urllib.request") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script, biogrid], text=True) == "[]\n"


def test_a_new_compiler_or_a_lost_file_means_compiling_again(biogrid, builds, monkeypatch):
    load(biogrid).genes.unlink()
    assert load(biogrid).genes.exists()
    monkeypatch.setattr(compiler, "COMPILER_VERSION", -1)
    load(biogrid)
    assert len(builds) == 3


def test_each_digest_follows_its_own_data(tmp_path, biogrid):
    genes = tmp_path / "g.txt"
    assert load(biogrid).genes_digest is None
    first = load(biogrid, write_gene_info(genes, [Gene(1, "ONE")]))
    new_genes = load(biogrid, write_gene_info(genes, [Gene(1, "UNO")]))
    new_paper = load(write_biogrid(biogrid, [Pair(1, 2, pmid=2)]), genes)
    assert first.genes_digest != new_genes.genes_digest == new_paper.genes_digest
    assert first.known_digest == new_genes.known_digest != new_paper.known_digest
    assert pairs_of(new_paper) == {(1, 2): ("physical", [2])}


def test_compilations_that_no_run_uses_are_removed(tmp_path):
    used, unused, new = (write_biogrid(tmp_path / f"{n}.txt", [(1, n)]) for n in (2, 3, 4))
    folders = [load(file).genes.parent for file in (used, unused)]
    for folder in folders:
        os.utime(folder, (0, 0))
    load(used)
    load(new)
    assert [folder.exists() for folder in folders] == [True, False]


def test_origins_can_be_used_again_from_another_folder(biogrid, monkeypatch):
    monkeypatch.chdir(biogrid.parent)
    assert load(biogrid.name).biogrid_origin == str(biogrid)


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such file"), (".", "not a regular")])
def test_a_wrong_path_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path / name)

import os

import pytest

from miner.cache import cache_dir
from miner.errors import ServiceError, UsageError
from miner.reference import origins
from miner.reference.organisms import find_organism
from tests.biogrid import (
    MOUSE,
    YEAST,
    Gene,
    as_text,
    biogrid_rows,
    write_biogrid,
    write_gene_info,
    write_orthologs,
    write_zip,
)
from tests.reference.loading import load, pairs_of

BIOGRID = "BIOGRID-ALL-LATEST.tab3.zip"
MOUSE_GENE = Gene(9, "Mm", taxon=MOUSE)


@pytest.fixture
def publish(server, tmp_path):
    """Fill the server with a first release, and give a way to put out later ones."""

    def publish(release, pairs):
        members = {f"BIOGRID-ALL-{release}.tab3.txt": as_text(biogrid_rows(pairs))}
        server.put(BIOGRID, write_zip(tmp_path / "served", members).read_bytes())

    publish("5.0.100", [(1, 2), (1, MOUSE_GENE)])
    genes = write_gene_info(tmp_path / "g.gz", [Gene(1, "ONE"), Gene(7, "YST", taxon=YEAST)])
    orthologs = write_orthologs(tmp_path / "o.gz", [[Gene(3, "THREE"), MOUSE_GENE]])
    server.put("gene_info.gz", genes.read_bytes())
    server.put("gene_orthologs.gz", orthologs.read_bytes())
    return publish


@pytest.fixture
def a_week_later(publish, server, monkeypatch):
    """After a first run, every later one finds its check overdue."""
    load()
    monkeypatch.setattr(origins, "CHECK_EVERY_SECONDS", 0)
    server.requests.clear()


@pytest.mark.usefixtures("publish")
def test_with_no_flags_all_three_files_are_downloaded_once(server):
    reference = load()
    assert pairs_of(reference) == {(1, 2): ("physical", [1]), (1, 3): ("ortholog", [])}
    assert (reference.biogrid_release, reference.stale) == ("5.0.100", [])
    again = reference.biogrid_origin, reference.genes_origin, reference.orthologs_origin
    assert load() == load(*again) == reference
    assert [request.outcome for request in server.requests] == [200] * 3


@pytest.mark.usefixtures("a_week_later")
def test_the_weekly_check_fetches_only_what_changed(server, publish):
    publish("5.0.101", [(4, 5)])
    reference = load()
    assert (reference.biogrid_release, list(pairs_of(reference))) == ("5.0.101", [(4, 5)])
    assert [request.outcome for request in server.requests] == [200, 304, 304]
    assert len(list(cache_dir().rglob("*.zip"))) == 1


@pytest.mark.usefixtures("a_week_later")
@pytest.mark.parametrize("fault", ["page", "short", "corrupt", "cut", "empty", 404, 503])
def test_a_bad_download_leaves_the_old_copy_in_use_and_says_so(server, publish, fault):
    publish("5.0.101", [(4, 5)])
    server.fail_always(BIOGRID, fault)
    reference = load()
    assert reference.biogrid_release == "5.0.100"
    [line] = reference.stale
    assert BIOGRID in line
    assert "using the copy of" in line


@pytest.mark.usefixtures("a_week_later")
def test_a_failed_check_is_made_again_by_the_next_run(server, publish, monkeypatch):
    for receipt in cache_dir().rglob(".receipt.json"):
        receipt.write_text('{"checked": 0}')
    monkeypatch.setattr(origins, "CHECK_EVERY_SECONDS", 3600)
    server.fail_always(BIOGRID, 503)
    assert load().stale
    server.heal()
    publish("5.0.101", [(4, 5)])
    reference = load()
    assert (reference.biogrid_release, reference.stale) == ("5.0.101", [])


@pytest.mark.usefixtures("publish")
@pytest.mark.parametrize(
    "fault", ["page", as_text(biogrid_rows([])).encode()], ids=["page", "header"]
)
def test_a_web_page_or_empty_table_is_never_cached_as_an_archive(server, fault):
    server.fail_always(BIOGRID, fault)
    with pytest.raises(ServiceError, match=rf"{BIOGRID}.*--biogrid"):
        load()
    assert [path for path in (cache_dir() / "downloads").rglob("*") if path.is_file()] == []
    server.heal()
    assert load().biogrid_release == "5.0.100"


@pytest.mark.usefixtures("a_week_later")
def test_abandoned_drafts_and_unused_downloads_are_removed(publish):
    draft = next(cache_dir().rglob(BIOGRID)).with_name(".killed.draft")
    draft.touch()
    unused = cache_dir() / "downloads" / "unused"
    unused.mkdir()
    os.utime(unused, (0, 0))
    publish("5.0.101", [(4, 5)])
    load()
    assert not draft.exists()
    assert not unused.exists()


@pytest.mark.usefixtures("publish")
def test_with_a_local_biogrid_only_what_is_asked_for_is_downloaded(server, tmp_path):
    biogrid = write_biogrid(tmp_path / "b.txt", [(1, 2)])
    reference = load(biogrid)
    assert (reference.genes_origin, reference.orthologs_origin, server.requests) == (None, None, [])
    assert load(biogrid, server.url + "gene_info.gz?key=1").genes_release.startswith("gene_info.gz")
    assert [request.path for request in server.requests] == ["gene_info.gz"]


def test_a_distant_organism_needs_no_orthologues(server, publish):
    publish("5.0.101", [[Gene(gene, "YST", taxon=YEAST) for gene in (7, 8)]])
    assert list(pairs_of(load(organism="yeast"))) == [(7, 8)]
    assert server.outcomes("gene_orthologs.gz") == []


def test_the_default_gene_info_follows_the_organism(monkeypatch):
    monkeypatch.delenv("MINER_GENES_URL", raising=False)
    default = origins.resolve_origins(find_organism("mouse"), None, None, None).genes
    assert default.endswith("/GENE_INFO/Mammalia/Mus_musculus.gene_info.gz")
    with pytest.raises(UsageError, match="--genes"):
        origins.resolve_origins(find_organism("2697049"), None, None, None)

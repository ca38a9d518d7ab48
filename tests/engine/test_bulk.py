"""`--source baseline` and `--source updates`."""

import gzip

from miner.sources.bulk import Bulk
from tests.lab import claim
from tests.pubmed import article, article_set

OLD, NEW = claim("TBK1", "OPTN"), claim("PLK1", "CEP55")


def publish(site, path, *articles, deleted=()):
    site.bulk.put_with_md5(path, gzip.compress(article_set(*articles, deleted=deleted)))


def downloads(site):
    return [request.path for request in site.bulk.requests if request.path.endswith(".xml.gz")]


def test_only_unmined_files_are_downloaded_and_one_at_a_time(lab, site, monkeypatch):
    download, on_disk = Bulk.download, []

    def counting(*arguments):
        path = download(*arguments)
        on_disk.append(len(list(path.parent.iterdir())))
        return path

    monkeypatch.setattr(Bulk, "download", counting)
    publish(site, "baseline/pubmed26n0001.xml.gz", article(1, abstract=OLD), article(2))
    publish(site, "baseline/pubmed26n0002.xml.gz", article(3))
    publish(site, "updatefiles/pubmed26n0003.xml.gz", article(1, abstract=NEW), deleted=[2])
    lab.run("updates", "baseline", options=site.options)
    publish(site, "updatefiles/pubmed26n0004.xml.gz", article(4))
    lab.run("baseline", "updates", options=site.options)
    assert len(downloads(site)) == len(set(downloads(site))) == 4
    assert on_disk == [1, 1, 1, 1]
    assert lab.rows("SELECT pmid FROM documents ORDER BY 1") == [(1,), (3,), (4,)]
    assert lab.pairs() == [(1, "CEP55", "PLK1")]


def test_a_file_that_fails_its_checksum_is_left_for_the_next_run(lab, site):
    for number in (1, 2):
        publish(site, f"updatefiles/pubmed26n000{number}.xml.gz", article(number))
    site.bulk.fail_always("updatefiles/pubmed26n0001.xml.gz", "corrupt")
    assert "MD5" in lab.run("updates", options=site.options, code=3)["left"][0]
    assert lab.rows("SELECT pmid FROM documents") == [(2,)]
    site.bulk.heal()
    assert lab.run("updates", options=site.options)["counts"]["documents"] == 1


def test_a_new_baseline_year_starts_its_numbers_again(lab, site):
    publish(site, "baseline/pubmed26n0001.xml.gz", article(1, abstract=OLD))
    publish(site, "updatefiles/pubmed26n0002.xml.gz", article(2))
    lab.run("baseline", "updates", options=site.options)
    site.bulk.files.clear()
    publish(site, "baseline/pubmed27n0001.xml.gz", article(1, abstract=NEW), article(2))
    publish(site, "updatefiles/pubmed27n0002.xml.gz", article(3))
    assert "2027 baseline" in lab.run("updates", options=site.options)["notes"][0]
    lab.run("baseline", options=site.options)
    assert lab.rows("SELECT pmid FROM documents ORDER BY 1") == [(1,), (2,), (3,)]
    assert lab.pairs() == [(1, "CEP55", "PLK1")]

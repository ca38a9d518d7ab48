import json

import duckdb

from miner import connect
from miner.store import sweep
from miner.store.writer import open_writer
from tests.command import miner
from tests.lab import QUICK, claim


def test_a_second_writer_is_refused_while_readers_carry_on(lab):
    source = lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN")})
    lab.run(source)
    with open_writer(lab.store):
        result = miner(*lab.arguments(source))
        assert result.code == 1
        assert "another run is writing" in result.err
        assert len(lab.pairs()) == 1


def test_open_readers_block_no_run_and_keep_their_commit(lab):
    lab.run(lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN")}))
    with connect(lab.store) as ours, duckdb.connect(lab.store / "store.duckdb") as plain:
        lab.run(lab.jsonl("b.jsonl", {2: claim("PLK1", "CEP55")}), options=(*QUICK, "--gate", "0"))
        lab.run(lab.jsonl("c.jsonl", {1: "Withdrawn."}))
        for reader in (ours, plain):
            assert reader.sql("SELECT pmid FROM interactions").fetchall() == [(1,)]
    assert lab.rows("SELECT pmid FROM interactions") == [(2,)]


def test_outdated_files_go_after_their_grace_and_nothing_else_does(lab, monkeypatch):
    source = lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN")})
    lab.run(source, options=(*QUICK, "--gate", "0"))
    lab.run(source)
    before, own = lab.contents(), [lab.store / n / "my.parquet" for n in ("tables", "downloads")]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert len(list((lab.store / "evidence").iterdir())) > 1
    monkeypatch.setattr(sweep, "GRACE_SECONDS", -1)
    lab.run(source)
    assert len(list((lab.store / "evidence").iterdir())) == 1
    assert lab.contents() == before
    assert all(path.exists() for path in own)


def test_a_store_whose_first_run_failed_can_be_queried(lab):
    result = miner(*lab.arguments(lab.jsonl("a.jsonl", {1: ""})), "--biogrid", lab.folder / "none")
    assert result.code == 1
    assert lab.rows("SELECT outcome, (SELECT count(*) FROM novel) FROM runs") == [("failed", 0)]
    assert (lab.ask("status").code, lab.ask("refresh").code) == (0, 1)


def test_a_folder_with_a_users_own_documents_is_not_taken_over(lab):
    (lab.store / "documents").mkdir(parents=True)
    result = miner(*lab.arguments(lab.jsonl("a.jsonl", {1: ""})))
    assert result.code == 1
    assert [path.name for path in lab.store.iterdir()] == ["documents"]


def test_a_store_of_a_later_format_is_neither_read_nor_changed(lab):
    source = lab.jsonl("a.jsonl", {1: ""})
    lab.run(source)
    path = lab.store / "manifest.json"
    path.write_text(later := json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    for result in (lab.ask("novel"), miner(*lab.arguments(source))):
        assert result.code == 1
        assert "format 99" in result.err
    assert path.read_text() == later

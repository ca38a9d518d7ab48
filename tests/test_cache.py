import hashlib
import os

from miner import cache


def test_the_environment_chooses_the_cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MINER_CACHE", str(tmp_path))
    assert cache.cache_dir() == tmp_path
    monkeypatch.delenv("MINER_CACHE")
    assert "ppi-miner" in cache.cache_dir().parts


def test_a_large_file_is_hashed_again_only_after_a_change(tmp_path, monkeypatch):
    reads, sha256 = [], cache._sha256
    monkeypatch.setattr(cache, "_sha256", lambda path: reads.append(path) or sha256(path))
    path = tmp_path / "large"
    for content in (b"a" * (9 << 20), b"b" * (9 << 20)):
        path.write_bytes(content)
        os.utime(path, (5, 5))  # As `cp -p` or `rsync` would leave it.
        digest = hashlib.sha256(content).hexdigest()
        assert cache.file_digest(path) == cache.file_digest(path) == digest
    assert len(reads) == 2


def test_removing_unused_entries_spares_other_folders():
    old, other = (cache.cache_dir() / shelf / "old" for shelf in ("shelf", "other"))
    for entry in (old, other):
        entry.mkdir(parents=True)
        os.utime(entry, (0, 0))
    cache.remove_unused("shelf")
    assert (old.exists(), other.exists()) == (False, True)

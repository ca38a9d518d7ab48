import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from miner.cli import mining
from miner.cli.job_file import MAX_CHARACTERS
from miner.engine.job import Job
from tests.command import miner

CLEAN = """source = ["pubmed"]
query = "β-catenin[tiab]"
since = 2026-01-02
prior = 0.1
rerank = false
device = "cpu"
allow-biogrid-subset = true
"""
MEANT = Job(
    Path("miner-store"),
    source=["pubmed"],
    query="β-catenin[tiab]",
    since=date(2026, 1, 2),
    prior=0.1,
    rerank=False,
    device="cpu",
    allow_biogrid_subset=True,
)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The job that a file and flags ask for, or the result of the command that refused them."""
    jobs = []
    monkeypatch.setattr(mining, "_execute", lambda job, as_json: jobs.append(job))

    def read(content, *flags):
        path = tmp_path / "job.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = miner("run", *flags, "--config", path)
        return result if result.code else jobs.pop()

    return read


def test_keys_are_the_options_of_run(read):
    assert read(CLEAN) == MEANT


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("source", "\ufeffsource"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ('["pubmed"]', '"pubmed"'),
        ('"pubmed"', '" pubmed "'),
        ("2026-01-02", '"2026-01-02"'),
        ("2026-01-02", '"2026/1/2"'),
        ("0.1", '"0.1"'),
        ("prior", "Prior"),
        ("prior", "--prior"),
        ('"cpu"', '"CPU"'),
        ("allow-biogrid-subset", "allow_biogrid_subset"),
        ("rerank = false", "no-rerank = true"),
        ("rerank = false", "NO_RERANK = true"),
        ("rerank = false", 'rerank = "False"'),
        ("rerank = false", 'rerank = "no"'),
    ],
)
def test_other_spellings_give_the_same_job(read, clean, typed):
    assert read(CLEAN.replace(clean, typed)) == MEANT


def test_a_negated_key_can_be_false(read):
    assert read('source = "a.xml"\nno-rerank = false').rerank is True


def test_a_taxon_id_needs_no_quotes(read):
    assert read('source = "a.xml"\norganism = 10090').organism == "10090"


def test_a_tilde_is_the_home_folder(read):
    job = read('source = "~/a.xml"\nstore = "~/store"\nencoder = "~/encoder"')
    expected = [Path.home() / name for name in ("a.xml", "store", "encoder")]
    assert list(map(Path, (*job.source, job.store, job.encoder))) == expected


def test_flags_win_even_when_they_give_the_default(read):
    job = read(CLEAN, "--prior", "0.05", "--rerank", "--since", "2025-05-06")
    assert job == replace(MEANT, prior=0.05, rerank=True, since=date(2025, 5, 6))


def test_a_source_flag_replaces_the_whole_list(read):
    assert read('source = ["baseline", "updates"]', "--source", "a.xml").source == ["a.xml"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("priors = 0.1", "priors: no such option; did you mean prior?"),
        ('config = "other.toml"', "config: no such option"),
        ("[run]\nprior = 0.1", "run: a job file has no [sections]"),
        ('prior = "0,05"', "prior: "),
        ("prior = [0.1]", "prior: takes a single value"),
        ("workers = 1.5", "workers: "),
        ("workers = -1", "workers: "),
        ("query = true", "query: takes a value, not true or false"),
        ('rerank = "maybe"', "rerank: "),
        ('device = "gpu"', "device: 'gpu' is not one of"),
        ('store = ""', "store: is empty"),
        ('since = "01/02/2026"', "since: '01/02/2026' is not a date written as YYYY-MM-DD"),
        ("since = 2026-01-02T03:04:05", "since: '2026-01-02 03:04:05' is not a date"),
        ("rerank = true\nno-rerank = true", "no-rerank: sets an option that is already set"),
    ],
)
def test_a_wrong_entry_is_named_on_one_line(read, line, cause):
    result = read(f'source = "pubmed"\n{line}')
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert f"job.toml: {cause}" in result.err


def test_an_api_key_is_refused_and_not_repeated(read):
    result = read('source = "pubmed"\nNCBI_API_KEY = "abc123"')
    assert result.code == 2
    assert "abc123" not in result.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param("\nsource = pubmed", "line 2, column 10", id="unquoted"),
        pytest.param(CLEAN.encode("utf-16"), "not a TOML file in UTF-8", id="utf-16"),
        pytest.param("source = " + "[" * 100_000, "not a TOML file", id="nested"),
        pytest.param("#" * (MAX_CHARACTERS + 1), "at most 1,000,000 characters", id="huge"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(read, content, cause):
    result = read(content)
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "job.toml: " in result.err
    assert cause in result.err


def test_a_missing_file_is_named(tmp_path):
    result = miner("run", "--config", tmp_path / "absent.toml")
    assert result.code == 1
    assert "absent.toml: No such file" in result.err


_SCALARS = st.booleans() | st.integers() | st.floats(-2, 2) | st.text("a1-/.~ \0", max_size=6)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    key=st.sampled_from(["source", "store", "since", "prior", "workers", "no-rerank", "device"]),
    value=st.recursive(_SCALARS, st.lists, max_leaves=3),
)
def test_any_value_gives_a_job_or_a_usage_error(read, key, value):
    entries = {"source": "pubmed", key: value}
    result = read("\n".join(f"{name} = {json.dumps(each)}" for name, each in entries.items()))
    assert isinstance(result, Job) or (result.code, result.err.count("\n")) == (2, 1)

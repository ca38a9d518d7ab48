"""The files in jobs/, and every command line that the deployment examples show."""

import configparser
import gzip
import re
import shlex
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest
import yaml

from miner.cli import mining
from miner.sources.scan import today
from tests.command import miner, rows
from tests.eutils_server import EutilsServer, VirtualClock
from tests.file_server import FileServer
from tests.pubmed import article, article_set

ROOT = Path(__file__).parents[1]
JOBS, SAMPLE = ROOT / "jobs", ROOT / "miner" / "sample"
BINDING = "MDM2 directly binds to p53 in human cells."
EXAMPLES = [
    *(f"jobs/{path.name}" for path in sorted(JOBS.glob("*.toml"))),
    *("jobs/crontab", "jobs/systemd/miner-nightly.service", "jobs/rayjob.yaml"),
    *("docker/compose.yaml", "docs/deployment.md"),
]


@pytest.fixture
def pubmed(monkeypatch):
    VirtualClock(monkeypatch)
    with EutilsServer() as server:
        yield server


@pytest.fixture
def site():
    with FileServer() as server:
        server.put("deleted.pmids.gz", gzip.compress(b"99\n"))
        yield server


@pytest.fixture
def run(pubmed, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name: miner(
        *("run", "--config", JOBS / name, "--no-rerank", "--workers", 0),
        *("--entrez-url", pubmed.url, "--bulk-url", site.url),
        *("--biogrid", SAMPLE / "synthetic-biogrid.tab3.txt"),
        *("--genes", SAMPLE / "synthetic.gene_info"),
    )


def papers_with_evidence(store):
    return [pmid for (pmid,) in rows(store, "SELECT DISTINCT pmid FROM evidence ORDER BY pmid")]


def test_the_nightly_job_follows_new_and_deleted_records(run, pubmed, site):
    pubmed.add(1, today() - timedelta(days=400), abstract=BINDING)
    pubmed.add(2, today(), abstract=BINDING)
    assert run("nightly.toml").code == 0
    assert papers_with_evidence("miner-store") == [2]

    pubmed.add(3, today(), abstract=BINDING)
    pubmed.delete(2)
    site.put("deleted.pmids.gz", gzip.compress(b"2\n99\n"))
    assert run("nightly.toml").code == 0
    assert papers_with_evidence("miner-store") == [3]


def test_the_topic_job_takes_its_hits_of_any_age_and_nothing_else(run, pubmed):
    pubmed.add(1, today() - timedelta(days=4_000), title="On mitophagy.", abstract=BINDING)
    pubmed.add(2, today(), title="On selective autophagy.", abstract=BINDING)
    pubmed.add(3, today(), title="On autophagy.", abstract=BINDING)
    assert run("topic.toml").code == 0
    assert papers_with_evidence("mitophagy-store") == [1, 2]


def test_the_backfill_mines_the_baseline_then_the_updates_and_each_once(run, site):
    files = {
        "baseline/pubmed26n0001.xml.gz": article_set(
            *(article(n, abstract=BINDING) for n in (1, 2))
        ),
        "updatefiles/pubmed26n0002.xml.gz": article_set(article(3, abstract=BINDING), deleted=[1]),
    }
    for path, content in files.items():
        site.put_with_md5(path, gzip.compress(content))
    assert [run("backfill.toml").code for _ in range(2)] == [0, 0]
    assert papers_with_evidence("miner-store") == [2, 3]
    assert [each.path for each in site.requests if each.path in files] == list(files)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_command_lines_of_the_examples_are_valid(example, monkeypatch):
    jobs = []
    monkeypatch.setattr(mining, "_execute", lambda job, as_json: jobs.append(job))
    lines = re.findall(r"\bminer (run --[^\n>`]*)", (ROOT / example).read_text())
    for line in lines:
        arguments = [re.sub(r".*jobs/", lambda _: f"{JOBS}/", word) for word in shlex.split(line)]
        assert miner(*arguments).err == ""
    assert len(jobs) == len(lines) > 0


@pytest.mark.parametrize("code", [0, 1, 3])
def test_cron_passes_the_key_and_mails_only_about_an_incomplete_run(code, tmp_path):
    command = tmp_path / "ppi-miner/.venv/bin/miner"
    command.parent.mkdir(parents=True)
    command.write_text(f'#!/bin/sh\necho "given $NCBI_API_KEY" >&2\nexit {code}\n')
    command.chmod(0o700)
    (tmp_path / ".config").mkdir()
    (tmp_path / ".config/miner.env").write_text("NCBI_API_KEY=abc\n")
    line = (JOBS / "crontab").read_text().splitlines()[-1].split(maxsplit=5)[5]
    assert "%" not in line  # Cron would end the command there.

    mail = subprocess.check_output(["/bin/sh", "-c", line], env={"HOME": tmp_path}, text=True)
    assert (tmp_path / "miner.log").read_text() == "given abc\n"
    assert f"exited with {code} " in mail if code else mail == ""


def test_the_service_is_not_root_hides_the_key_and_lets_miner_stop_itself():
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(JOBS / "systemd/miner-nightly.service")
    service = unit["Service"]
    assert service["User"] != "root"
    assert "EnvironmentFile" in service
    assert "NCBI" not in service["Environment"]
    assert (service["SuccessExitStatus"], service["KillMode"]) == ("3", "mixed")


@pytest.fixture
def kubernetes():
    manifests = yaml.safe_load_all((JOBS / "rayjob.yaml").read_text())
    return {manifest["kind"]: manifest for manifest in manifests}


def pods(kubernetes):
    """The head's first."""
    cluster = kubernetes["RayJob"]["spec"]["rayClusterSpec"]
    groups = [cluster["headGroupSpec"], *cluster["workerGroupSpecs"]]
    return [group["template"]["spec"] for group in groups]


def test_every_ray_pod_has_the_store_at_one_path_and_is_not_root(kubernetes):
    claim = kubernetes["PersistentVolumeClaim"]
    assert claim["spec"]["accessModes"] == ["ReadWriteMany"]
    store = Path(re.search(r"--store (\S+)", kubernetes["RayJob"]["spec"]["entrypoint"])[1])
    for pod in pods(kubernetes):
        (volume,), (mount,) = pod["volumes"], pod["containers"][0]["volumeMounts"]
        assert volume["persistentVolumeClaim"]["claimName"] == claim["metadata"]["name"]
        assert mount == {"name": volume["name"], "mountPath": str(store.parent)}
        assert pod["securityContext"]["runAsNonRoot"]


def test_only_the_ray_head_gets_the_key_and_only_cuda_workers_a_gpu(kubernetes):
    containers = [pod["containers"][0] for pod in pods(kubernetes)]
    assert ["secretRef" in str(each.get("envFrom")) for each in containers] == [True, False, False]
    gpus = [
        (each["image"], each["resources"]["limits"].get("nvidia.com/gpu")) for each in containers
    ]
    assert gpus == [("ppi-miner:cpu", None), ("ppi-miner:cpu", None), ("ppi-miner:cuda", "1")]


def test_the_ray_job_names_the_locked_ray(kubernetes):
    version = kubernetes["RayJob"]["spec"]["rayClusterSpec"]["rayVersion"]
    assert f"ray=={version}" in (ROOT / "requirements.lock").read_text().split()

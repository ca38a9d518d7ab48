"""Runs on real Ray: a local one, and a cluster of several nodes on loopback."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from ipaddress import ip_address

import psutil

from tests.command import finish, spawn
from tests.faults import actors_under
from tests.lab import claim, random_text

# Prints the address and each node's process, then keeps the cluster until its input closes.
_CLUSTER = """
import json, sys
from ray.cluster_utils import Cluster
from miner.engine.cluster import without_api_server
cluster, small = Cluster(), {"object_store_memory": 100 << 20, "include_dashboard": False}
with without_api_server():
    nodes = [
        cluster.add_node(num_cpus=cpus, num_gpus=gpus, **small)
        for cpus, gpus in json.loads(sys.argv[1])
    ]
cluster.wait_for_nodes()
raylets = [node.all_processes["raylet"][0].process.pid for node in nodes]
print(json.dumps([cluster.address, raylets]), flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@contextmanager
def cluster(monkeypatch, *nodes):
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_TOKEN", "0" * 64)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    command = [sys.executable, "-c", _CLUSTER, json.dumps(nodes)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        yield json.loads(process.stdout.readline())


def many_files(lab, count=12):
    rng = random.Random(3)
    return [
        lab.jsonl(f"{n}.jsonl", {100 * n + k: random_text(rng) for k in range(1, 30)})
        for n in range(count)
    ]


def in_process(lab, files):
    other = lab.other("in-process")
    other.run(*files, options=("--workers", "0"))
    return other.contents()


def has_torch(process):
    with suppress(psutil.Error):
        return any("libtorch" in region.path for region in process.memory_maps())
    return False


def test_a_default_run_uses_actors_on_loopback_and_gives_the_rows_of_no_workers(lab):
    files = many_files(lab)
    process = spawn(*lab.arguments(*files, options=()))
    listening, actors, family, programs = set(), set(), set(), set()
    while process.poll() is None:
        with suppress(psutil.Error):
            actors |= set(actors_under(process.pid))
            family |= {parent := psutil.Process(process.pid), *parent.children(recursive=True)}
        for member in family:
            with suppress(psutil.Error):
                programs |= {part.rpartition("/")[2] for part in member.cmdline()}
                listening |= {c.laddr.ip for c in member.net_connections() if c.status == "LISTEN"}
        time.sleep(0.2)
    assert finish(process).code == 0
    assert len(actors) >= min(2, len(os.sched_getaffinity(0)))
    assert "raylet" in programs
    assert "dashboard.py" not in programs  # It would ask the clouds' metadata addresses.
    assert listening
    assert all(ip_address(ip.removeprefix("::ffff:")).is_loopback for ip in listening), listening
    assert lab.rows("SELECT bool_and(rerank_probability IS NOT NULL) FROM evidence") == [(True,)]
    assert lab.contents() == in_process(lab, files)


def test_a_default_scan_of_pubmed_is_mined_on_ray(lab, site):
    site.add(1, claim("TBK1", "OPTN"))
    site.add(2, claim("MDM2", "p53"))
    arguments = lab.arguments("pubmed", options=(*site.urls, "--since", site.today))
    assert finish(spawn(*arguments, "--prior", "0.05")).code == 0
    assert lab.rows("SELECT pmid, sentence FROM novel") == [(1, claim("TBK1", "OPTN"))]


def test_a_node_killed_mid_run_costs_no_row(lab, monkeypatch):
    files = many_files(lab)
    with cluster(monkeypatch, (1, 0), (1, 0)) as (address, (_, second)):
        process = spawn(*lab.arguments(*files, options=("--ray-address", address)))
        while not any(map(has_torch, actors_under(second))):
            assert process.poll() is None, finish(process)
            time.sleep(0.05)
        node = psutil.Process(second)
        for member in (node, *node.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        result = finish(process)
    assert result.code == 0, result.err
    assert "A worker died" in result.err
    assert lab.contents() == in_process(lab, files)


def test_the_model_goes_only_to_the_node_that_declares_a_gpu(lab, monkeypatch):
    files = many_files(lab, 4)
    with cluster(monkeypatch, (2, 0), (0, 1)) as (address, raylets):
        process = spawn(*lab.arguments(*files, options=("--ray-address", address)))
        holders = {place: set() for place in ("CPU node", "GPU node", "driver")}
        while process.poll() is None:
            with suppress(psutil.Error):
                members = [*map(actors_under, raylets), [psutil.Process(process.pid)]]
                for found, candidates in zip(holders.values(), members, strict=True):
                    found |= set(filter(has_torch, candidates))
            time.sleep(0.2)
        assert finish(process).code == 0
    assert [len(found) for found in holders.values()] == [0, 1, 0]
    assert lab.pairs()


def test_asking_for_a_gpu_that_is_not_there_is_refused(lab, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    source = lab.jsonl("a.jsonl", {1: claim("TBK1", "OPTN")})
    result = finish(spawn(*lab.arguments(source, options=("--device", "cuda"))))
    assert result.code == 2
    assert "no GPU" in result.err.splitlines()[-1]

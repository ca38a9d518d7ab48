"""What can be checked of the images and the compose file without a Docker engine."""

import re
import tomllib
from importlib.metadata import requires
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
LOCKS = ("requirements.lock", "docker/ray-default.lock")
COMPOSE = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())
each_image = pytest.mark.parametrize("target", ["cpu", "cuda"])
each_service = pytest.mark.parametrize(
    "service", COMPOSE["services"].values(), ids=COMPOSE["services"]
)


def lines(file):
    text = (ROOT / file).read_text().replace("\\\n", "")
    return [" ".join(line.split()) for line in text.splitlines() if line and line[0] != "#"]


def steps(target, instruction):
    """The arguments of one kind of instruction in a stage, after those that it inherits."""
    stages = {}
    for line in lines("docker/Dockerfile"):
        name, _, arguments = line.partition(" ")
        if name == "FROM":
            parent, _, stage = arguments.partition(" AS ")
            stages[stage] = list(stages.get(parent, []))
        elif name == instruction:
            stages[stage].append(arguments)
    return stages[target]


@each_image
def test_an_image_runs_as_the_user_who_owns_its_volume(target):
    commands = " ".join(steps(target, "RUN"))
    uid, name = re.search(r"useradd --uid (\d+) --create-home (\w+)", commands).groups()
    assert steps(target, "USER")[-1] == uid != "0"
    assert f"--owner {name} --group {name} {steps(target, 'VOLUME')[0]}" in commands


@each_image
def test_an_image_keeps_its_caches_on_the_volume_and_sends_no_usage_data(target):
    environment, (volume,) = " ".join(steps(target, "ENV")), steps(target, "VOLUME")
    for setting in (f"MINER_CACHE={volume}/", f"HF_HOME={volume}/", "RAY_USAGE_STATS_ENABLED=0"):
        assert setting in environment


@each_image
def test_an_image_installs_under_the_locks(target):
    *copied, folder = steps(target, "COPY")[0].split()
    constraints = " ".join(folder + Path(lock).name for lock in LOCKS)
    assert tuple(copied) == LOCKS
    assert f'PIP_CONSTRAINT="{constraints}"' in " ".join(steps(target, "ENV"))


@pytest.mark.parametrize(("target", "build"), [("cpu", "cpu"), ("cuda", "cu130")])
def test_an_image_has_its_build_of_torch_before_pip_could_choose_another(target, build):
    first = next(step for step in steps(target, "RUN") if "pip install" in step)
    assert first.endswith(f"--index-url https://download.pytorch.org/whl/{build} torch")


def test_the_locks_pin_once_all_that_an_image_asks_for():
    pinned = [canonicalize_name(line.split("==")[0]) for lock in LOCKS for line in lines(lock)]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = {
        canonicalize_name(need.name)
        for need in map(Requirement, [*project["dependencies"], *requires("ray")])
        if not need.marker or need.marker.evaluate({"extra": "default"})
    }
    assert needed - set(pinned) == set()
    assert len(pinned) == len(set(pinned))


def test_a_build_sees_what_it_needs_and_nothing_else():
    first, *rules = lines(".dockerignore")
    allowed = {rule.removeprefix("!") for rule in rules if rule.startswith("!")}
    copied = {source for step in steps("cpu", "COPY") for source in step.split()[:-1]}
    assert first == "*"
    assert allowed == copied | {"miner", "pyproject.toml", "README.md", "LICENSE"}


@each_service
def test_a_service_is_reachable_only_on_its_own_network_and_with_the_token(service):
    assert not {"ports", "network_mode", "networks", "privileged", "user"} & set(service)
    assert service["environment"]["RAY_AUTH_TOKEN"].startswith("${RAY_AUTH_TOKEN:?")
    assert service["environment"]["RAY_USAGE_STATS_ENABLED"] == "0"


@each_service
def test_a_service_shares_the_volume_and_has_room_for_its_object_store(service):
    (volume,) = steps(service["build"]["target"], "VOLUME")
    assert service["volumes"] == [f"data:{volume}"]
    object_store = int(re.search(r"--object-store-memory=(\d+)", service["command"])[1])
    assert int(service["shm_size"].removesuffix("gb")) << 30 > object_store


def test_only_the_head_gets_the_api_key():
    services = COMPOSE["services"]
    assert [name for name in services if "NCBI_API_KEY" in services[name]["environment"]] == [
        "head"
    ]

"""The seeded fault test: break a run somewhere, run again, and compare with a clean run."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import duckdb
import psutil

from tests.command import finish, miner
from tests.lab import QUICK, random_text
from tests.pubmed import article

ON_RAY = ("--workers", "2")
FAULTS = {
    "kill -9": QUICK,
    "Ctrl-C": QUICK,
    "full disk": QUICK,
    "kill -9 on Ray": ON_RAY,
    "Ctrl-C on Ray": ON_RAY,
    "dead actor": ON_RAY,
    "GPU out of memory": ("--workers", "0"),
}
# Commits follow every file, so that faults often land inside one.
_LAUNCHER = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
from miner.cli.app import main
from miner.engine import assembly
assembly._COMMIT_SECONDS = assembly._WORK_FOR_EACH_COMMIT = 0
if room := int(sys.argv[1]):
    import torch
    from miner.rerank.model import Model
    forward, calls = Model.forward, iter(range(room))
    def crowded(*arguments):
        if next(calls, None) is None:
            raise torch.OutOfMemoryError
        return forward(*arguments)
    Model.forward = crowded
print("started", flush=True)
sys.exit(main(sys.argv[2:]))
"""


class FaultTrial:
    """Files that revise, delete and retract each other's papers, and runs over them."""

    def __init__(self, lab):
        self.lab, self._clean, rng = lab, {}, random.Random(0)
        self.files = [
            lab.xml(
                f"file{number}.xml",
                *(
                    article(pmid, abstract=random_text(rng), retracts=[pmid + 1] * (pmid % 37 == 0))
                    for pmid in rng.sample(range(1, 200), 40)
                ),
                deleted=rng.sample(range(1, 200), 2),
            )
            for number in range(8)
        ]

    def play(self, fault, seed):
        """Assert that the fault harms nothing. If the run ends first, strike earlier."""
        rng = random.Random(seed)
        delay = rng.uniform(0, self._clean_run(FAULTS[fault])[1])
        assert any(self._try(fault, delay * 0.7**tries, rng) for tries in range(8))

    def _try(self, fault, delay, rng):
        options = FAULTS[fault]
        expected, _ = self._clean_run(options)
        lab = self.lab.other("round")
        if rng.random() < 0.5:  # The run must then also redo stored shards for its gate.
            lab.run(*self.files[:3], options=(*QUICK, "--gate", "0.3"))
        process = self._launch(lab, options, fault, rng)
        struck = _strike(process, fault, delay)
        result = finish(process)
        assert "Traceback" not in result.err, result.err
        if (lab.store / "manifest.json").exists():
            assert lab.rows("SELECT count(*) = count(DISTINCT pmid) FROM documents") == [(True,)]
            lab.contents()
        if (lab.store / "store.duckdb").exists():
            with duckdb.connect(lab.store / "store.duckdb", read_only=True) as plain:
                plain.sql("FROM novel").fetchall()
        if fault == "dead actor":
            assert result.code == 0, result.err
        again = miner(*lab.arguments(*self.files, options=(*options, "--workers", "0")))
        assert again.code == 0, again.err
        assert lab.contents() == expected
        shutil.rmtree(lab.folder)
        return struck if fault == "dead actor" else result.code != 0

    def _clean_run(self, options):
        if options not in self._clean:
            lab = self.lab.other(f"clean{len(self._clean)}")
            self.lab.other("warm").run(self.files[0])  # Compiles the reference data.
            process, started = self._launch(lab, options), time.monotonic()
            result = finish(process)
            assert result.code == 0, result.err
            self._clean[options] = lab.contents(), time.monotonic() - started
        return self._clean[options]

    def _launch(self, lab, options, fault=None, rng=None):
        room = rng.randint(1, 7) if fault == "GPU out of memory" else 0
        arguments = map(str, lab.arguments(*self.files, options=options))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-c", _LAUNCHER, str(room), *arguments]
        process = subprocess.Popen(command, text=True, start_new_session=True, **pipes)
        process.stdout.readline()
        return process


def _strike(process, fault, delay):
    with suppress(subprocess.TimeoutExpired):
        process.wait(0 if fault == "GPU out of memory" else delay)
        return False
    with suppress(ProcessLookupError, psutil.NoSuchProcess):
        if fault.startswith("kill -9"):
            process.kill()
        elif fault.startswith("Ctrl-C"):
            os.killpg(process.pid, signal.SIGINT)
        elif fault == "full disk":  # From now on, writes fail partway through a file.
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        elif fault == "dead actor":
            while process.poll() is None:
                if found := actors_under(process.pid):
                    found[0].kill()
                    return True
                time.sleep(0.05)
    return False


def actors_under(pid):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * "".join(child.cmdline()).startswith("ray::_Actor")
    return found

"""Whole commands, timed by the wall clock."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from statistics import median

MINER = (sys.executable, "-m", "miner")


def time_command(command: Sequence[object], one_core: bool = False) -> float:
    def pin() -> None:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    started = time.perf_counter()
    done = subprocess.run(
        [str(part) for part in command],
        capture_output=True,
        text=True,
        preexec_fn=pin if one_core else None,
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - started


def describe(seconds: Sequence[float]) -> str:
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
    return f"{median(seconds):.2f} s (median of {len(seconds)}, {spread})"

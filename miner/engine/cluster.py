"""Workers as Ray actors. The only module that imports Ray."""

import logging
import os
import queue
import signal
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any
from unittest import mock

from miner.engine.job import Job
from miner.engine.worker import Outcome, Task, Worker
from miner.errors import MinerError, UsageError

log = logging.getLogger(__name__)

# A shard may meet every actor of a lost node. If it outlives this many more, it is the cause.
SPARE_ATTEMPTS = 3
# How long work may wait while no worker is up, as when a cluster scales from nothing.
PATIENCE_SECONDS = 600.0
# Room for a few chunks each. Ray's default, a third of all memory, may not fit a container's
# shared memory, and os.cpu_count() there is the host's. What does not fit spills to disk.
_OBJECT_STORE_BYTES_A_WORKER = 200 << 20
_MOST_OBJECT_STORE_BYTES = 2 << 30


class RayPool:
    """CPU actors mine. They rerank too, unless there are GPUs, which get one actor each."""

    def __init__(self, job: Job, worker: Worker) -> None:
        self._ray = ray = _start_ray(job)
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) if job.rerank and job.device != "cpu" else 0
        cpus = job.workers or max(1, int(resources.get("CPU", 0)))
        if job.rerank and job.device == "cuda" and not gpus:
            ray.shutdown()
            raise UsageError("--device cuda was asked for, but Ray finds no GPU")
        self._miners = _Crew(ray, worker, cpus, num_cpus=1)
        self._rerankers = _Crew(ray, worker, gpus, num_cpus=0, num_gpus=1) if gpus else self._miners
        self.capacity = 2 * (cpus + gpus)
        # Each thread sees one shard through, so that actors are fed while the driver fetches.
        self._threads = ThreadPoolExecutor(self.capacity)
        log.info("Ray is up, for %d CPU and %d GPU workers", cpus, gpus)

    def submit(self, task: Task) -> Future[Outcome]:
        return self._threads.submit(self._process, task)

    def close(self) -> None:
        self._miners.dismiss()
        self._rerankers.dismiss()
        self._threads.shutdown(cancel_futures=True)
        self._ray.shutdown()

    def _process(self, task: Task) -> Outcome:
        outcome = self._miners.call("mine", task)
        return self._rerankers.call("rerank", outcome) if outcome.survivors else outcome


class _Actor:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def ready(self) -> None:
        """Returns once the actor has a place in the cluster."""

    def call(self, method: str, argument: object) -> Outcome | Exception:
        try:
            return getattr(self._worker, method)(argument)
        except (MinerError, OSError) as error:
            return error  # Raised, it would come back wrapped in a traceback.


class _Crew:
    """Up to `size` like actors, started as they are needed and replaced when they die.

    Ray's own restarts would hold a shard for ever if the node's resources never came back.
    """

    def __init__(self, ray: Any, worker: Worker, size: int, **resources: int) -> None:
        self._ray, self._worker, self._size = ray, worker, size
        self._recruit = ray.remote(_Actor).options(scheduling_strategy="SPREAD", **resources)
        self._actors: list[Any] = []
        self._idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._busy, self._dismissed = 0, False

    def call(self, method: str, argument: object) -> Outcome:
        attempts = self._size + SPARE_ATTEMPTS
        for _ in range(attempts):
            actor = self._take()
            try:
                result = self._ray.get(actor.call.remote(method, argument))
            except self._ray.exceptions.RayTaskError:
                raise
            except self._ray.exceptions.RayError as error:
                cause = type(error).__name__
                self._replace(actor, cause)
                continue
            finally:
                with self._lock:
                    self._busy -= 1
            self._idle.put(actor)
            if isinstance(result, Exception):
                raise result
            return result
        raise MinerError(f"{attempts} workers in a row died on one shard ({cause})")

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            for actor in self._actors:
                self._ray.kill(actor)

    def _take(self) -> Any:
        waited, pause = 0.0, 0.2
        self._hire_if_short()
        while not self._dismissed:
            try:
                actor = self._idle.get(timeout=pause)
            except queue.Empty:
                waited = 0 if self._busy else waited + pause
                if waited > PATIENCE_SECONDS:
                    raise MinerError(f"Ray had no room for a worker in {waited:.0f} s") from None
                continue
            with self._lock:
                self._busy += 1
            return actor
        raise MinerError("the run was stopped")

    def _hire_if_short(self) -> None:
        with self._lock:
            if self._idle.empty() and len(self._actors) < self._size and not self._dismissed:
                self._actors.append(actor := self._recruit.remote(self._worker))
                actor.ready.remote().future().add_done_callback(lambda _: self._idle.put(actor))

    def _replace(self, actor: Any, cause: str) -> None:
        with self._lock:
            self._actors.remove(actor)
            self._ray.kill(actor)
            if not self._dismissed:
                log.warning("A worker died (%s); its shard goes to another", cause)


def without_api_server() -> AbstractContextManager[object]:
    """Start Ray without the process that is left of its dashboard when that is turned off.

    It serves only usage reports, and asks the clouds' metadata addresses where it is running even
    when those are disabled (usage_stats_head.py in Ray 2.61). Ray has no option to leave it out.
    """
    return mock.patch("ray._private.services.start_api_server", return_value=("", None))


def _start_ray(job: Job) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if job.ray_address is None:
        # Ray reads this as it is imported, and then listens on loopback only.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    if job.ray_address is None:
        room = _OBJECT_STORE_BYTES_A_WORKER * ((job.workers or os.cpu_count() or 1) + 1)
        options |= {
            "num_cpus": job.workers,
            "include_dashboard": False,
            "object_store_memory": min(room, _MOST_OBJECT_STORE_BYTES),
        }
    on_stop = signal.getsignal(signal.SIGTERM)
    try:
        with without_api_server():
            ray.init(job.ray_address or "local", **options)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise MinerError(
            f"cannot use Ray at {job.ray_address or 'this machine'}: {error}"
        ) from error
    signal.signal(signal.SIGTERM, on_stop)  # Ray's own handler would end the run with a stack dump.
    return ray

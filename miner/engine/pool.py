"""Where tasks run: in this process, or on Ray."""

from concurrent.futures import Future
from typing import Protocol

from miner.engine.cluster import RayPool
from miner.engine.job import Job
from miner.engine.worker import Outcome, Task, Worker
from miner.store.layers import Layers


class Pool(Protocol):
    capacity: int  # How many tasks may be under way.

    def submit(self, task: Task) -> Future[Outcome]: ...

    def close(self) -> None: ...


class LocalPool:
    capacity = 0

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def submit(self, task: Task) -> Future[Outcome]:
        outcome = self._worker.mine(task)
        future: Future[Outcome] = Future()
        future.set_result(self._worker.rerank(outcome) if outcome.survivors else outcome)
        return future

    def close(self) -> None:
        """Nothing was started."""


def start_pool(job: Job, layers: Layers) -> Pool:
    model = job.model and job.model.absolute()
    worker = Worker(layers, model, job.settings()["encoder"], job.device)
    return LocalPool(worker) if job.workers == 0 else RayPool(job, worker)

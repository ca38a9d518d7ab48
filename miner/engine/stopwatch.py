"""Seconds spent, by stage."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


class Stopwatch(dict[str, float]):
    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.add({name: time.perf_counter() - started})

    def timed(self, name: str, items: Iterable[Item]) -> Iterator[Item]:
        """Count the time that it takes to produce each item, but not to use it."""
        started = time.perf_counter()
        for item in items:
            self.add({name: time.perf_counter() - started})
            yield item
            started = time.perf_counter()
        self.add({name: time.perf_counter() - started})

    def add(self, seconds: dict[str, float]) -> None:
        for name, spent in seconds.items():
            self[name] = self.get(name, 0) + spent

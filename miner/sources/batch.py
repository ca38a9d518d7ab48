"""What every source hands to the engine."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Protocol

import pyarrow as pa


@dataclass(frozen=True)
class Batch:
    """Records in input order, as `tables.DOCUMENTS`, and an account of those left out."""

    documents: pa.Table
    skipped: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    def read(self) -> "Batch":
        return self


class Chunk(Protocol):
    """A shard's worth of input, cheap to cut and to send. A worker does the costly reading."""

    def read(self) -> Batch: ...

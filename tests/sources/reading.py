"""Reading a whole file as the engine does, for the tests of the readers."""

import pickle
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from miner import tables
from miner.sources import files
from miner.sources.pmid_list import PmidList


@dataclass
class Reading:
    rows: list = field(default_factory=list)
    pmids: list = field(default_factory=list)
    skipped: Counter = field(default_factory=Counter)
    problems: list = field(default_factory=list)
    chunks: int = 0

    def column(self, name):
        return [row[name] for row in self.rows]


def read_file(path):
    reading = Reading()
    for sent in files.cut(path):
        part = pickle.loads(pickle.dumps(sent))
        if isinstance(part, PmidList):
            reading.pmids += part.pmids
        else:
            part = part.read()
            assert part.documents.schema == tables.DOCUMENTS
            reading.rows += part.documents.to_pylist()
            reading.pmids += part.documents["pmid"].to_pylist()
        reading.skipped += part.skipped
        reading.problems += part.problems
        reading.chunks += 1
    return reading


def read(content):
    """Read text or bytes from a file whose name says nothing of its kind."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path)


def only_row(content):
    (row,) = read(content).rows
    return row

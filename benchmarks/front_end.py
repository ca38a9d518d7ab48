"""The front end against pubmed_parser merely reading the same files, each on one core."""

import argparse
import gzip
import re
import sys
import tempfile
from pathlib import Path
from statistics import median

import miner
from benchmarks.timing import MINER, describe, time_command

_PEER = """
import sys, pubmed_parser
for path in sys.argv[1:]:
    for record in pubmed_parser.parse_medline_xml(path):
        pass
"""


def write_copy(xml: bytes, number: int, folder: Path) -> Path:
    """The same records under other PMIDs, so that no copy hides or repeats another."""
    shifted = re.sub(
        rb"(<PMID[^>]*>)(\d+)", lambda m: b"%b%d" % (m[1], int(m[2]) + number * 10**8), xml
    )
    path = folder / f"copy{number}.xml.gz"
    path.write_bytes(gzip.compress(shifted, compresslevel=6))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="one of NLM's .xml.gz files")
    parser.add_argument("--biogrid", required=True, type=Path)
    parser.add_argument("--genes", required=True, type=Path)
    parser.add_argument("--copies", type=int, default=4)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    run = (*MINER, "run", "--no-rerank", "--workers", 0)
    run += ("--biogrid", options.biogrid, "--genes", options.genes)

    with tempfile.TemporaryDirectory() as scratch:
        folder, xml = Path(scratch), gzip.decompress(options.file.read_bytes())
        copies = [write_copy(xml, number, folder) for number in range(options.copies)]
        sources = [part for copy in copies for part in ("--source", copy)]
        # Compiles the reference data, as a user's first run does once and for all.
        time_command([*run, "--source", options.file, "--store", folder / "first"])
        ours, theirs = [], []
        for repeat in range(options.repeats):
            store = folder / f"store{repeat}"
            ours.append(time_command([*run, *sources, "--store", store], one_core=True))
            theirs.append(time_command([sys.executable, "-c", _PEER, *copies], one_core=True))
        [(documents,)] = miner.connect(store).sql("SELECT count(*) FROM documents").fetchall()

    print(f"documents stored       {documents:,}")
    print(f"miner run --no-rerank  {describe(ours)}")
    print(f"pubmed_parser, read    {describe(theirs)}")
    print(f"ratio                  {median(theirs) / median(ours):.2f}")


if __name__ == "__main__":
    main()

"""A user's folder: input files, a store, and runs on the demo's reference data."""

import json
from pathlib import Path

import miner as package
from tests.command import miner, rows
from tests.pubmed import article_set

SAMPLE = Path(package.__file__).parent / "sample"
BIOGRID, GENES = SAMPLE / "synthetic-biogrid.tab3.txt", SAMPLE / "synthetic.gene_info"
QUICK = ("--no-rerank", "--workers", "0")
_SYMBOLS = ("TBK1", "OPTN", "PLK1", "CEP55", "USP7", "FOXM1", "SIRT1", "FOXO3", "MDM2", "TP53")
_PHRASES = ("interacts with", "phosphorylates", "binds to", "was not associated with")


def claim(a, b):
    return f"We found that the protein {a} interacts with {b} in human cells."


def random_text(rng):
    pairs = (rng.sample(_SYMBOLS, 2) for _ in range(rng.randint(1, 3)))
    return " ".join(f"The protein {a} {rng.choice(_PHRASES)} {b} in cells." for a, b in pairs)


class Lab:
    def __init__(self, folder):
        self.folder, self.store = folder, folder / "store"
        folder.mkdir(exist_ok=True)

    def other(self, name):
        return Lab(self.folder / name)

    def xml(self, name, *articles, deleted=()):
        path = self.folder / name
        path.write_bytes(article_set(*articles, deleted=deleted))
        return path

    def jsonl(self, name, abstracts):
        path = self.folder / name
        papers = ({"pmid": n, "title": "A study.", "abstract": a} for n, a in abstracts.items())
        path.write_text("".join(json.dumps(paper) + "\n" for paper in papers))
        return path

    def arguments(self, *sources, options=QUICK):
        """Later flags win, so `options` can name other reference files."""
        named = [part for source in sources for part in ("--source", source)]
        return [
            "run",
            *named,
            "--store",
            self.store,
            "--biogrid",
            BIOGRID,
            "--genes",
            GENES,
            *options,
        ]

    def run(self, *sources, options=QUICK, code=0):
        """Return the run's summary."""
        result = miner(*self.arguments(*sources, options=options), "--json")
        assert result.code == code, result.err
        return json.loads(result.out)

    def ask(self, command, *arguments):
        return miner(command, "--store", self.store, *arguments)

    def rows(self, sql, **settings):
        return rows(self.store, sql, **settings)

    def pairs(self):
        """Each evidence row's paper and symbols, the symbols in alphabetical order."""
        found = self.rows("SELECT pmid, symbol_a, symbol_b FROM evidence")
        return sorted((pmid, *sorted(symbols)) for pmid, *symbols in found)

    def contents(self):
        """Every row that does not tell when it was mined."""
        views = ("documents", "mentions", "triplets", "evidence")
        queries = [f"FROM {view}" for view in views]
        queries.append("SELECT * EXCLUDE (first_seen, first_run) FROM interactions")
        with package.connect(self.store) as connection:
            return [connection.sql(f"{query} ORDER BY ALL").fetchall() for query in queries]

    def files(self, layer):
        """When each of a layer's files was written."""
        return {path: path.stat().st_mtime_ns for path in (self.store / layer).rglob("*.parquet")}

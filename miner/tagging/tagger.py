"""Documents to protein mentions."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from miner.tables import MENTIONS
from miner.tagging.grounding import Mention, Paper
from miner.tagging.lexicon import Lexicon
from miner.tagging.screening import Screen


class Tagger:
    """Finds the proteins of one organism. The result for a paper depends on that paper alone."""

    def __init__(self, dictionary: pa.Table, genes: pa.Table, taxon: int) -> None:
        self._screen = Screen(dictionary, taxon)
        self._lexicon = Lexicon(dictionary, genes)

    def tag(self, documents: pa.Table) -> tuple[pa.Table, Counter[str]]:
        """Return the `tables.MENTIONS` of a `tables.DOCUMENTS`, and counts of what was left out."""
        titles, abstracts = (pc.fill_null(documents[part], "") for part in ("title", "abstract"))
        texts = pc.binary_join_element_wise(titles, abstracts, " ").to_pylist()
        skipped: Counter[str] = Counter()
        found: dict[int, list[Mention]] = {}
        to_read = texts.copy()
        for record, given in enumerate(documents["given_mentions"].to_pylist()):
            if given is not None:
                found[record] = _as_given(given, len(texts[record]), skipped)
                to_read[record] = ""
        title_lengths = pc.utf8_length(titles).to_numpy()
        for record, findings in self._screen.papers(to_read, title_lengths, skipped):
            found[record] = Paper(texts[record], findings, self._lexicon, skipped).mentions()
        return self._table(documents["pmid"], texts, found), +skipped

    def _table(
        self, pmids: pa.ChunkedArray, texts: list[str], found: dict[int, list[Mention]]
    ) -> pa.Table:
        rows = [
            (record, start, end, texts[record][start:end], genes[0], genes)
            for record in sorted(found)
            for start, end, genes in found[record]
        ]
        if not rows:
            return MENTIONS.empty_table()
        names = "record", "start_offset", "end_offset", "mention", "gene", "candidates"
        columns = {
            name: pa.array(values, MENTIONS.field(name).type)
            for name, values in zip(names, zip(*rows, strict=True), strict=True)
        }
        columns["pmid"] = pmids.take(columns["record"])
        columns["symbol"] = pc.coalesce(self._lexicon.symbols(columns["gene"]), columns["mention"])
        return pa.table(columns, schema=MENTIONS)


def _as_given(given: list[dict[str, int]], length: int, skipped: Counter[str]) -> list[Mention]:
    mentions = [(span["start_offset"], span["end_offset"], (span["gene"],)) for span in given]
    inside = [mention for mention in mentions if 0 <= mention[0] < mention[1] <= length]
    skipped["given mentions outside their text"] += len(mentions) - len(inside)
    return sorted(inside)

"""Documents to protein mentions."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from miner.tables import MENTIONS
from miner.tagging.dictionary import Standing
from miner.tagging.grounding import Hit, Mention, Paper
from miner.tagging.lexicon import Lexicon
from miner.tagging.matching import Codes, Matcher, Matches
from miner.tagging.pieces import SPECIES_PREFIX, Flags, Indexes, Pieces
from miner.tagging.species import SpeciesRule
from miner.tagging.wordlists import read_entries

_MOLECULAR, _CUE_BEFORE, _CUE_AFTER, _BRACKET = 1, 2, 4, 8
_FEWEST_MOLECULAR_WORDS = 2
# How many pieces after a name a bracket may still close a long form that holds the name.
_LONG_FORM_REACH = 5


class Tagger:
    """Finds the proteins of one organism. The result for a paper depends on that paper alone."""

    def __init__(self, dictionary: pa.Table, genes: pa.Table, taxon: int) -> None:
        roles: Counter[str] = Counter({"(": _BRACKET, "[": _BRACKET})
        for name, role in [
            ("molecular", _MOLECULAR),
            ("cues_before", _CUE_BEFORE),
            ("cues_after", _CUE_AFTER),
        ]:
            roles.update(dict.fromkeys(read_entries(name), role))
        self._species = SpeciesRule(taxon)
        self._matcher = Matcher(dictionary, [*roles, *self._species.words])
        self._species.bind(self._matcher)
        self._roles = self._matcher.table(roles)
        self._lexicon = Lexicon(dictionary, genes)

    def tag(self, documents: pa.Table) -> tuple[pa.Table, Counter[str]]:
        """Return the `tables.MENTIONS` of a `tables.DOCUMENTS`, and counts of what was left out."""
        titles, abstracts = (pc.fill_null(documents[part], "") for part in ("title", "abstract"))
        texts = pc.binary_join_element_wise(titles, abstracts, " ").to_pylist()
        given = documents["given_mentions"].to_pylist()
        skipped: Counter[str] = Counter()
        unread = [
            "" if spans is not None else text for text, spans in zip(texts, given, strict=True)
        ]
        found = dict(self._read(unread, pc.utf8_length(titles).to_numpy(), skipped))
        for record, spans in enumerate(given):
            if spans:
                found[record] = _as_given(spans, len(texts[record]), skipped)
        return self._table(documents["pmid"], texts, found), +skipped

    def _read(
        self, texts: list[str], title_lengths: np.ndarray, skipped: Counter[str]
    ) -> Iterator[tuple[int, list[Mention]]]:
        pieces = Pieces(texts)
        codes = self._matcher.encode(pieces.folded)
        matches = self._matcher.find(pieces, codes)
        roles = self._roles[codes]
        record = pieces.text_of(matches.first)
        cued = (roles[matches.first - 1] & _CUE_BEFORE | roles[matches.last + 1] & _CUE_AFTER) > 0
        molecular_words = pieces.text_of(np.flatnonzero((roles & _MOLECULAR).view(np.bool_)))
        molecular = np.bincount(molecular_words, minlength=len(texts)) >= _FEWEST_MOLECULAR_WORDS
        promising = np.zeros(len(texts), np.bool_)
        promising[record[matches.standing + cued + molecular[record] >= Standing.SURE]] = True
        distant = self._species.distant(pieces, codes, title_lengths)
        skipped["papers about another organism"] += int(distant.sum())
        read = promising & ~distant
        kept = np.flatnonzero(read[record])
        start = pieces.starts[matches.first[kept]]
        start -= pieces.characters[start - 1] == SPECIES_PREFIX
        origin = pieces.text_starts[record[kept]]
        columns = (
            start - origin,
            pieces.ends[matches.last[kept]] - origin,
            matches.name[kept],
            matches.standing[kept],
            cued[kept],
        )
        hits: list[Hit] = list(zip(*(column.tolist() for column in columns), strict=True))
        near = np.concatenate(
            [
                matches.first[kept] - 1,
                *(matches.last[kept] + n for n in range(1, _LONG_FORM_REACH + 1)),
            ]
        )
        near = near[near < len(roles)]
        brackets = np.unique(near[roles[near] & _BRACKET > 0])
        bracket_record = pieces.text_of(brackets)
        positions = (pieces.starts[brackets] - pieces.text_starts[bracket_record]).tolist()
        edges = np.arange(len(texts) + 1)
        h = np.searchsorted(record[kept], edges).tolist()
        b = np.searchsorted(bracket_record, edges).tolist()
        for i in np.flatnonzero(read).tolist():
            paper = Paper(
                texts[i],
                hits[h[i] : h[i + 1]],
                positions[b[i] : b[i + 1]],
                bool(molecular[i]),
                self._lexicon,
                skipped,
            )
            yield i, paper.mentions()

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


def _as_given(spans: list[dict[str, int]], length: int, skipped: Counter[str]) -> list[Mention]:
    mentions = [(span["start_offset"], span["end_offset"], (span["gene"],)) for span in spans]
    inside = sorted(mention for mention in mentions if 0 <= mention[0] < mention[1] <= length)
    skipped["given mentions outside their text"] += len(mentions) - len(inside)
    return inside

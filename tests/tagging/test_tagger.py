from itertools import pairwise

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.tables import DOCUMENTS, MENTIONS
from tests.tagging.invented import ID, documents

PARTS = [
    *[
        "MDM2",
        "p53",
        "IL",
        "6",
        "TNF",
        "α",
        "ERK1",
        "2",
        "h",
        "ROS",
        "AR",
        "BRM",
        "Set",
        "beta-catenin",
        "BCat",
        "receptor",
        "protein",
    ],
    *["yeast", "human", "expressed in", "two", "androgen receptor", "reactive oxygen species"],
    *[" ", " ", " ", " (", ") ", "-", "/", ". ", "\0", "\1", "\n", "𝛂", "😀", "İ", "ﬁ", "e\u0301"],
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=2), max_size=30).map("".join)
papers = st.lists(st.fixed_dictionaries({"title": texts, "abstract": texts}), max_size=4)


def table(rows):
    return pa.Table.from_pylist([{"pmid": 1, **row} for row in rows], DOCUMENTS)


def given_mention(start, end, gene):
    return {"start_offset": start, "end_offset": end, "gene": gene}


def test_offsets_count_code_points_of_title_space_abstract(tagger):
    mentions, skipped = tagger.tag(documents("", "😀 é GSK3β.", title="𝛂 MDM2"))
    assert mentions.schema.equals(MENTIONS)
    assert not skipped
    assert [tuple(row.values()) for row in mentions.to_pylist()] == [
        (0, 1, 2, 6, "MDM2", ID["MDM2"], "MDM2", [ID["MDM2"]]),
        (1, 2, 2, 6, "MDM2", ID["MDM2"], "MDM2", [ID["MDM2"]]),
        (1, 2, 11, 16, "GSK3β", ID["GSK3B"], "GSK3B", [ID["GSK3B"]]),
    ]


@given(papers)
def test_mentions_are_ordered_slices_of_their_text_and_never_overlap(tagger, rows):
    mentions = tagger.tag(table(rows))[0].to_pylist()
    for mention in mentions:
        text = "{title} {abstract}".format(**rows[mention["record"]])
        assert text[mention["start_offset"] : mention["end_offset"]] == mention["mention"] != ""
        assert mention["gene"] == mention["candidates"][0]
    for one, other in pairwise(mentions):
        assert (one["record"], one["end_offset"]) <= (other["record"], other["start_offset"])


@given(papers)
def test_a_paper_gives_the_same_mentions_alone_as_in_a_batch(tagger, rows):
    alone = [
        mention | {"record": record}
        for record, row in enumerate(rows)
        for mention in tagger.tag(table([row]))[0].to_pylist()
    ]
    assert tagger.tag(table(rows))[0].to_pylist() == alone


def test_deletions_and_empty_batches_give_no_mentions(tagger):
    for batch in table([{"deleted": True}]), DOCUMENTS.empty_table():
        assert tagger.tag(batch) == (MENTIONS.empty_table(), {})


def test_given_mentions_are_used_past_the_dictionary_and_the_species_rule(tagger):
    spans = [given_mention(13, 17, 999_999), given_mention(7, 9, ID["TP53"])]
    mentions, skipped = tagger.tag(
        documents("Xy or Zorb, MDM2.", title="Yeast.", given_mentions=spans)
    )
    assert not skipped
    assert mentions.select(["mention", "symbol", "candidates"]).to_pylist() == [
        {"mention": "Xy", "symbol": "TP53", "candidates": [ID["TP53"]]},
        {"mention": "Zorb", "symbol": "Zorb", "candidates": [999_999]},
    ]


def test_an_empty_list_of_given_mentions_means_none(tagger):
    assert len(tagger.tag(documents("MDM2 binds p53.", given_mentions=[]))[0]) == 0


def test_given_mentions_outside_their_text_are_counted(tagger):
    mentions, skipped = tagger.tag(documents("x", given_mentions=[given_mention(5, 500, 1)]))
    assert (len(mentions), skipped) == (0, {"given mentions outside their text": 1})


# At this size a rule that took quadratic time would not finish.
@pytest.mark.parametrize(
    "unit", ["(", "MDM2 (", "AR (AR) ", "a", "p53-", "/2", "ERK1/2/1", "beta-catenin (BCat) ", " "]
)
def test_a_huge_repetitive_abstract_is_read_to_its_end(tagger, unit):
    abstract = "ERK1" + unit * (300_000 // len(unit)) + ". At last, TRAF6."
    assert tagger.tag(documents(abstract))[0]["symbol"][-1].as_py() == "TRAF6"

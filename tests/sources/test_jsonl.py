import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.errors import InputError
from miner.sources import lines
from miner.sources.records import MAX_RECORD
from tests.pubmed import article, article_set
from tests.sources.reading import only_row, read


def line(pmid=1, **fields):
    return json.dumps({"pmid": pmid, "title": "T.", "abstract": "A.", **fields}) + "\n"


def test_optional_fields_are_read():
    row = only_row(line(year="2020-03-01", journal="J", doi="10.1/x", other=[1]))
    assert (row["year"], row["journal"], row["doi"]) == (2020, "J", "10.1/x")
    assert (row["version"], row["revised"], row["given_mentions"]) == (1, None, None)
    assert row["publication_types"] == row["retracts"] == []


@pytest.mark.parametrize("pmid", [12, "12", " 12 ", 12.0, "PMID:12"])
def test_a_pmid_may_be_a_number_or_a_string(pmid):
    assert only_row(line(pmid))["pmid"] == 12


def test_keys_may_be_in_any_case_and_text_null_or_in_sections():
    row = only_row('{"PMID": 1, "Title": null, "Abstract": ["One.", "Two."]}')
    assert (row["title"], row["abstract"]) == ("", "One. Two.")


def test_text_equals_that_of_the_same_paper_in_xml():
    title = "SOD1<sup>G93A</sup> &amp; <i>co</i>"
    from_json = only_row(line(title=title, abstract="AIMS: One\xa0two.\nRESULTS: Three."))
    from_xml = only_row(article_set(article(1, title, {"AIMS": "One two.", "RESULTS": "Three."})))
    assert (from_json["title"], from_json["abstract"]) == (from_xml["title"], from_xml["abstract"])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'{"pmid": 2, "title": "cut', "not a JSON object"),
        (b"[2]", "not a JSON object"),
        (b'{"pmid": 2, "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", "not a JSON object"),
        (b'{"pmid": 2, "title": "caf\xe9"}', "not UTF-8"),
        (b'{"pmid": true, "title": "T"}', "no usable PMID"),
        (b'{"pmid": 2.5, "title": "T"}', "no usable PMID"),
        (b'{"pmid": 2, "text": "T"}', "no title or abstract field"),
        (b'{"pmid": 2, "abstract": {"a": "b"}}', "title or abstract is not text"),
        (b'{"pmid": 2, "title": "' + b"x" * MAX_RECORD + b'"}', "larger than 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_costs_only_itself(bad, reason):
    reading = read(line(1).encode() + b"\n" + bad + b"\n" + line(3).encode())
    assert (reading.pmids, reading.skipped) == ([1, 3], {reason: 1})
    assert reading.problems[0].endswith(f"line 3: {reason}")


def test_json_of_something_else_is_a_wrong_file():
    with pytest.raises(InputError, match=r"no record can be read \(line 1: no usable PMID\)"):
        read('{"error": "API rate limit exceeded"}')


@given(st.lists(st.text("ab\u2028\x85{}\n"), min_size=1, max_size=8), st.integers(1, 200))
def test_rows_and_line_numbers_do_not_depend_on_the_cuts(titles, size):
    records = [{"pmid": pmid, "title": title} for pmid, title in enumerate(titles, 1)]
    content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records) + "bad"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "CHUNK_CHARACTERS", size)
        reading = read(content)
    assert reading.column("title") == [" ".join(title.split()) for title in titles]
    assert reading.problems[0].endswith(f"line {len(titles) + 1}: not a JSON object")

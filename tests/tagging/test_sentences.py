from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.tagging.sentences import split_sentences


def sentences(title, abstract):
    return [f"{title} {abstract}"[start:end] for start, end in split_sentences(title, abstract)]


def test_a_title_ends_a_sentence_even_without_a_stop():
    assert sentences("A title", "and more.") == ["A title", "and more."]


def test_empty_parts_hold_no_sentence():
    assert split_sentences("", " ") == []
    assert split_sentences("", " One. ") == [(2, 6)]


@pytest.mark.parametrize(
    "parts",
    [
        ["It binds.", "Does it?", "Yes!"],
        ["It binds.", "p53 does not.", "mTOR does.", "beta-catenin too.", "β-TrCP too."],
        ["It binds cyclin A.", "This is new."],
        ["It rose (by half).", "14-3-3 did not."],
        ['It is "bound."', "So they say."],
        ["It was shown by Roe et al.", "We agree."],
    ],
)
def test_a_stop_ends_a_sentence(parts):
    assert sentences("", " ".join(parts)) == parts


@pytest.mark.parametrize("first", ["It binds.", "It binds (in mice)."])
def test_a_missing_space_does_not_join_sentences(first):
    assert sentences("", f"{first}This is new.") == [first, "This is new."]


@pytest.mark.parametrize(
    "sentence",
    [
        "It grows in E. coli and S. cerevisiae.",
        "Kinases, e.g. SRC, bind it (Fig. 2), i.e. ERK does.",
        "It was 2.5 vs. 3.1 in Jan. 2001.",
        "Roe et al. (2001) saw p.Arg175His and Cav1.2 at ClinicalTrials.gov today.",
    ],
)
def test_abbreviations_and_numbers_do_not_end_a_sentence(sentence):
    assert sentences("", sentence) == [sentence]


@pytest.mark.parametrize("unit", [".", ".)", ")", "a"])
def test_a_huge_run_of_marks_is_one_sentence(unit):
    text = "It." + unit * 300_000
    assert split_sentences(text, "") == [(0, len(text))]


texts = st.lists(st.sampled_from([*'.?!)" \n\u00a0', "It", "abc", "e.g", "p53", "α"])).map("".join)


@given(texts, texts)
def test_sentences_are_in_order_and_hold_all_but_the_white_space(title, abstract):
    found = sentences(title, abstract)
    assert all(sentence == sentence.strip() != "" for sentence in found)
    assert "".join("".join(found).split()) == "".join((title + abstract).split())
    assert all(one[1] <= other[0] for one, other in pairwise(split_sentences(title, abstract)))

import pytest

from miner.errors import InputError
from miner.triplets.lexicon import load_lexicon
from tests.triplets.invented import LEXICON, Shard


@pytest.fixture
def path(tmp_path):
    return tmp_path / "words.txt"


def test_the_shipped_words_are_physical_and_have_their_kinds():
    words = ["binds", "heterodimer", "dephosphorylates", "cleaved"]
    assert [LEXICON[word] for word in words] == [
        "binding",
        "complex",
        "dephosphorylation",
        "cleavage",
    ]
    assert not {"regulates", "activates", "expression", "induces"} & LEXICON.keys()


def test_every_shipped_word_can_be_found_in_a_sentence():
    shard = Shard(*(f"[A=1] {word} [B=2]" for word in LEXICON))
    assert dict(shard.rows("word", "kind")) == LEXICON


def test_a_users_words_are_added_and_their_kinds_win(path):
    path.write_text("lipid transfer: greases\ncomplex: binds\n")
    lexicon = load_lexicon(path)
    assert lexicon == LEXICON | {"greases": "lipid transfer", "binds": "complex"}
    assert Shard("[A=1] greases [B=2]", lexicon=lexicon).rows("kind") == [("lipid transfer",)]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffbinding: hugs grips\r\n",
        "# Mine\n\n  Binding : HUGS, Grips;  # Both seen.\n",
        "binding:hugs\nbinding:\tgrips",
    ],
)
def test_a_file_as_users_type_it_reads_like_a_clean_one(path, content):
    path.write_bytes(content.encode())
    assert load_lexicon(path) == LEXICON | {"hugs": "binding", "grips": "binding"}


@pytest.mark.parametrize("line", ["hugs", "binding:", ": hugs", "binding: co-binds", "a: b: c"])
def test_a_bad_line_is_named_with_its_file(path, line):
    path.write_text(f"binding: grips\n\n{line}\n")
    with pytest.raises(InputError, match=r"words\.txt: line 3 is not"):
        load_lexicon(path)


def test_a_missing_or_undecodable_file_is_named(path):
    with pytest.raises(InputError, match=r"words\.txt: .*No such file"):
        load_lexicon(path)
    path.write_bytes(b"binding: h\xfcgs")
    with pytest.raises(InputError, match=r"words\.txt: .*UTF-8"):
        load_lexicon(path)

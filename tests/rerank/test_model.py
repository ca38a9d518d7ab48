import shutil

import huggingface_hub
import pytest
import torch
import transformers
from torch.testing import assert_close

from miner.errors import InputError, MinerError
from miner.model_folder import RERANKER_FILES, SHIPPED_MODEL
from miner.rerank.decoding import NO_PARENT
from miner.rerank.encoder import MAX_PIECES
from miner.rerank.model import PARTS, Shape, load_model
from miner.rerank.reranker import Reranker
from miner.triplets.words import MASK, Sentence
from tests.rerank.trees import is_projective_tree, spans
from tests.tiny_model import new_model, write_encoder


def sentence(text):
    """Each P is a masked protein."""
    words = text.split()
    genes = [place if word == "P" else 0 for place, word in enumerate(words, 1)]
    return Sentence([MASK if word == "P" else word for word in words], genes)


@pytest.fixture(scope="module")
def model(folder):
    return load_model(folder)


def test_the_two_halves_equal_the_whole_pretrained_encoder(encoder):
    halves, whole = new_model(encoder).encoder, transformers.AutoModel.from_pretrained(encoder)
    pieces = halves.cut([sentence("the protein binds cells"), sentence("not")])
    expected = whole(pieces.ids, pieces.present).last_hidden_state
    found = halves.run_upper(halves.run_lower(pieces), pieces)
    assert_close(found[pieces.present], expected[pieces.present])


def test_a_word_is_the_mean_of_its_pieces(model):
    pieces = model.encoder.cut([sentence("the binds P"), sentence("not")])
    positions = torch.arange(6.0).expand(2, 6)[..., None]  # [CLS] the bind ##s protein [SEP]
    assert pieces.pool(positions).squeeze(-1).tolist() == [[1, 2.5, 4], [1, 0, 0]]


def test_the_parsers_scores_do_not_depend_on_padding(model):
    short, long = sentence("P binds P"), sentence("the P complex rose in cells")
    *_, alone = model.score_trees(model.encoder.cut([short]))
    *_, (arcs, roots, phrases) = model.score_trees(model.encoder.cut([short, long]))
    assert_close((arcs[:1, :3, :3], roots[:1, :3], phrases[:1, :3, :3]), tuple(alone))


def test_a_masked_name_differs_from_the_word_protein(model):
    masked, plain = model.parse([sentence("P binds"), sentence("protein binds")]).states
    assert not torch.allclose(masked, plain, atol=1e-3)


@pytest.mark.parametrize("mates", [[], ["P binds P"]])
def test_a_sentence_of_one_word_is_its_own_root(model, mates):
    parsed = model.parse([sentence(text) for text in ["P", *mates]])
    assert {*parsed.trees.heads[0].tolist(), *parsed.trees.constituents[0].tolist()} == {NO_PARENT}
    assert parsed.syntax.isfinite().all()


@pytest.mark.parametrize(
    "text",
    ["P \u200b P", "P " + "abcdefghij " * (MAX_PIECES // 10 + 1) + "P"],
    ids=["unseen", "cut"],
)
def test_words_that_get_no_pieces_are_still_parsed_and_scored(model, text):
    parsed = model.parse([sentence(text)])
    assert not parsed.pieces.membership().any(-1).all()
    assert is_projective_tree(parsed.trees.heads[0].tolist())
    assert model(parsed, torch.tensor([[0, 0, len(text.split()) - 1]]), 100).isfinite().all()


def test_both_tree_transformers_and_the_graph_shape_the_logit(model):
    parsed = model.parse([sentence("P binds P and not P")])
    weights = model.part("reranker")
    logit = model(parsed, torch.tensor([[0, 0, 2], [0, 0, 5], [0, 2, 5]]), 100).sum()
    gradients = torch.autograd.grad(logit, [*weights.values()])
    assert [name for name, slope in zip(weights, gradients, strict=True) if not slope.any()] == []


def test_every_weight_that_can_learn_is_saved_and_loaded(model, encoder):
    original = new_model(encoder)
    saved = {name: weight for part in PARTS for name, weight in original.part(part).items()}
    assert saved.keys() == {name for name, w in original.named_parameters() if w.requires_grad}
    for name, weight in saved.items():
        assert model.get_parameter(name).equal(weight.half().float())


def test_another_encoder_is_refused(folder, tmp_path):
    with pytest.raises(MinerError, match=r"is not the encoder that the model in .* was trained on"):
        load_model(folder, write_encoder(tmp_path, seed=1))


def test_a_half_precision_copy_of_the_encoder_is_accepted(model, folder, tmp_path):
    copy = load_model(folder, write_encoder(tmp_path, dtype=torch.float16))
    sentences = [sentence("P binds P")]
    assert_close(copy.parse(sentences).states, model.parse(sentences).states, atol=0.02, rtol=0)


def test_a_folder_that_holds_no_encoder_is_named(folder, tmp_path):
    with pytest.raises(MinerError, match=f"cannot load the encoder .*{tmp_path.name}"):
        load_model(folder, str(tmp_path))


@pytest.mark.parametrize("name", RERANKER_FILES)
@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda path: path.unlink(), id="missing"),
        pytest.param(lambda path: path.write_bytes(path.read_bytes()[:-9]), id="cut off"),
        pytest.param(lambda path: path.write_text("{}"), id="other content"),
    ],
)
def test_a_damaged_model_folder_is_one_clear_error(folder, tmp_path, name, damage):
    copy = shutil.copytree(folder, tmp_path / "copy")
    damage(copy / name)
    with pytest.raises(InputError, match=r"copy: not a whole model folder: [^\n]+\Z"):
        Reranker(copy, None, torch.device("cpu"))


@pytest.fixture(scope="module")
def shipped_parser():
    if not huggingface_hub.try_to_load_from_cache(Shape.encoder, "model.safetensors"):
        pytest.skip("the pretrained encoder has not been downloaded")
    return load_model(SHIPPED_MODEL, parts=["parser"])


@pytest.mark.parametrize(
    ("text", "heads", "phrases"),
    [
        ("P phosphorylates P .", [1, -1, 1, 1], {(1, 2)}),
        ("P interacts with P .", [1, -1, 1, 2, 1], {(1, 3), (2, 3)}),
        ("The kinase binds the receptor .", [1, 2, -1, 4, 2, 2], {(0, 1), (2, 4), (3, 4)}),
        ("P is cleaved by P .", [2, 2, -1, 2, 3, 2], {(1, 4), (2, 4), (3, 4)}),
        ("We found that P binds P .", [1, -1, 4, 4, 1, 4, 1], {(1, 5), (2, 5), (3, 5), (4, 5)}),
    ],
)
def test_the_shipped_parser_reads_plain_sentences(shipped_parser, text, heads, phrases):
    trees = shipped_parser.parse([sentence(text)]).trees
    assert trees.heads[0].tolist() == heads
    assert spans(trees.constituents[0].tolist(), len(heads)) == phrases | {(0, len(heads) - 1)}


def test_an_encoder_without_its_tokenizer_is_refused(folder, tmp_path):
    encoder = write_encoder(tmp_path / "bare")
    for file in (tmp_path / "bare").glob("tokenizer*"):
        file.unlink()
    with pytest.raises(MinerError, match="tokenizer"):
        load_model(folder, encoder)

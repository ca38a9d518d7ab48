"""A tiny BERT encoder and a model on it, both with random weights, made offline."""

import string

import torch
import transformers

from miner.rerank.model import PARTS, Model, Shape
from miner.rerank.reranker import Calibration

_CHARACTERS = string.ascii_lowercase + string.digits
_VOCABULARY = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
    *("protein", "bind", "with", "and", "not", "the", "cells", "complex", "rose"),
    *_CHARACTERS,
    *string.punctuation,
    *(f"##{character}" for character in _CHARACTERS),
]
CALIBRATION = Calibration(alone=[2.0, -1.0], combined=[0.5, 0.25, 3.0])


def write_encoder(folder, seed=0, dtype=torch.float32):
    """One seed gives one encoder. It has a layer more than the default parser takes."""
    config = transformers.BertConfig(
        vocab_size=len(_VOCABULARY),
        hidden_size=16,
        num_hidden_layers=Shape.parser_layers + 1,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.2,  # With the usual 0.02, attention is too even to show a wrong mask.
    )
    torch.manual_seed(seed)
    transformers.BertModel(config).to(dtype).save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(_VOCABULARY)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return str(folder)


def new_model(encoder):
    torch.manual_seed(0)
    return Model(Shape(encoder, parser_size=8, size=16)).eval()


def write_model(folder, encoder):
    """All that a reranker reads from a model folder."""
    model = new_model(encoder)
    for part in PARTS:
        model.save(folder, part)
    CALIBRATION.save(folder)
    return folder

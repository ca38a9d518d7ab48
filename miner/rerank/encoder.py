"""A pretrained encoder, cut in two: the parser reads its lower layers, the reranker its upper."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer
from torch import Tensor, nn

from miner.errors import MinerError
from miner.triplets.words import CUES, NO_CUE, NO_GENE, Sentence

MAX_PIECES = 512
_CUE_SCALE = (
    10  # Lets vectors that start at zero grow to the size of the states in a short training.
)
_HUB_FILES = ["config.json", "model.safetensors", "tokenizer*.json", "vocab.*", "merges.txt"]


class Pieces(NamedTuple):
    """B sentences of at most W words, as T word pieces each."""

    ids: Tensor  # [B, T]
    present: Tensor  # [B, T], false in the padding
    word: Tensor  # [B, T], the word that a piece belongs to, or -1
    genes: Tensor  # [B, W]
    cues: Tensor  # [B, W]
    lengths: Tensor  # [B], in words

    def spread(self, values: Tensor) -> Tensor:
        """Give each piece its word's value [B, W]; those of no word get 0."""
        return values.gather(1, self.word.clamp(min=0)) * (self.word >= 0)

    def membership(self) -> Tensor:
        """[B, W, T]: whether a piece belongs to a word."""
        words = torch.arange(self.genes.shape[1], device=self.word.device)
        return self.word[:, None, :] == words[None, :, None]

    def pool(self, states: Tensor) -> Tensor:
        """Average piece states [B, T, d] into word states [B, W, d]."""
        members = self.membership().to(states.dtype)
        return (members / members.sum(-1, keepdim=True).clamp(min=1)) @ states


class Encoder(nn.Module):
    def __init__(self, source: str, parser_layers: int) -> None:
        super().__init__()
        pretrained, self.tokenizer = _load_pretrained(source)
        if len(getattr(getattr(pretrained, "encoder", None), "layer", ())) <= parser_layers:
            raise MinerError(f"{source} is no BERT-like encoder of over {parser_layers} layers")
        self.size: int = pretrained.config.hidden_size
        self.embeddings = pretrained.embeddings.requires_grad_(False)
        self.lower = pretrained.encoder.layer[:parser_layers]
        self.upper = pretrained.encoder.layer[parser_layers:]
        # Tells a masked name from the ordinary word that stands in for it.
        self.marker = nn.Parameter(torch.randn(self.size) * 0.02)
        # A general vocabulary cuts "deacetylates" into scraps, and has never seen a user's words,
        # so the upper layers are told what the lexicon knows.
        self.cues = nn.Parameter(torch.zeros(len(CUES), self.size))

    def fingerprint(self) -> str:
        """Identifies the pretrained encoder, whether it was saved as float32 or float16."""
        weights = self.embeddings.word_embeddings.weight.detach().half().cpu().numpy()
        return hashlib.sha256(weights.tobytes()).hexdigest()[:16]

    def cut(self, sentences: Sequence[Sentence]) -> Pieces:
        encodings = self.tokenizer.encode_batch(
            [sentence.words for sentence in sentences], is_pretokenized=True
        )
        lengths = np.array([len(sentence.words) for sentence in sentences])
        genes = np.full((len(sentences), lengths.max()), NO_GENE)
        cues = np.full_like(genes, NO_CUE)
        for row, sentence in enumerate(sentences):
            genes[row, : len(sentence.genes)] = sentence.genes
            for position, cue in sentence.cues:
                cues[row, position] = cue
        word = np.array([encoding.word_ids for encoding in encodings], dtype=float)
        arrays = (
            np.array([encoding.ids for encoding in encodings]),
            np.array([encoding.attention_mask for encoding in encodings], dtype=bool),
            np.nan_to_num(word, nan=-1).astype(np.int64),
            genes,
            cues,
            lengths,
        )
        return Pieces(*(torch.from_numpy(array).to(self.marker.device) for array in arrays))

    def run_lower(self, pieces: Pieces) -> Tensor:
        """Piece states [B, T, d] after the parser's layers."""
        masked = pieces.spread(pieces.genes) != NO_GENE
        vectors = self.embeddings.word_embeddings(pieces.ids) + masked[..., None] * self.marker
        return _run(self.lower, self.embeddings(inputs_embeds=vectors), pieces)

    def run_upper(self, states: Tensor, pieces: Pieces) -> Tensor:
        """Piece states [B, T, d] after the remaining layers."""
        return _run(self.upper, states + _CUE_SCALE * self.cues[pieces.spread(pieces.cues)], pieces)


def _run(layers: nn.ModuleList, states: Tensor, pieces: Pieces) -> Tensor:
    for layer in layers:
        states = layer(states, pieces.present[:, None, None, :])
    return states


def _load_pretrained(source: str) -> tuple[Any, Tokenizer]:
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        folder = source if Path(source).is_dir() else _download(source)
        model = transformers.AutoModel.from_pretrained(
            folder,
            attn_implementation="sdpa",
            dtype=torch.float32,
            attention_probs_dropout_prob=0.0,  # Any more rules out the fused kernel in training.
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    except (OSError, ValueError, SafetensorError) as error:
        raise MinerError(f"cannot load the encoder {source}: {error}") from error
    # With no tokenizer files, transformers makes up one to which every word is unknown.
    if len(tokenizer) < model.config.vocab_size / 2:
        raise MinerError(f"cannot load the encoder {source}: its tokenizer's files are missing")
    backend = tokenizer.backend_tokenizer
    backend.enable_padding(pad_id=tokenizer.pad_token_id)
    backend.enable_truncation(MAX_PIECES)
    return model, backend


def _download(name: str) -> str:
    """Return the folder of a hub model, with no request to the hub once it is cached."""
    cached = [
        huggingface_hub.try_to_load_from_cache(name, file)
        for file in ("config.json", "model.safetensors", "tokenizer.json")
    ]
    if all(isinstance(path, str) for path in cached):
        return str(Path(str(cached[0])).parent)
    return huggingface_hub.snapshot_download(name, allow_patterns=_HUB_FILES)

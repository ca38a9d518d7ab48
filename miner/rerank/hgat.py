"""The heterogeneous graph attention network: equations 10 to 20 of Singha Roy and Mercer (2023).

The graph joins one sentence node to each word node.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu


class HGAT(nn.Module):
    def __init__(self, size: int, heads: int, iterations: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.iterations = heads, iterations
        self.to_words = nn.Linear(size, size, bias=False)  # ω_v, sentence to word
        self.to_sentence = nn.Linear(size, size, bias=False)  # ω_v, word to sentence
        # ω_a [ω_q h_i ; ω_k h_j] is one linear map of h_i plus one of h_j, for each head.
        self.query = nn.Linear(size, heads, bias=False)
        self.key = nn.Linear(size, heads, bias=False)
        self.word_ffn = _FeedForward(size, dropout)
        self.sentence_ffn = _FeedForward(size, dropout)

    def forward(self, words: Tensor, sentence: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """Update words [B, W, d] and sentence [B, d] in turn; `present` [B, W] marks real words."""
        for _ in range(self.iterations):
            # Equations 17 and 18. A word has one neighbour, whose attention weight is thus 1.
            words = self.word_ffn(elu(self.to_words(sentence))[:, None] + words)
            sentence = self.sentence_ffn(self._attend(sentence, words, present) + sentence)  # 20
        return words, sentence

    def _attend(self, sentence: Tensor, words: Tensor, present: Tensor) -> Tensor:
        """Equation 19, by equations 10 to 13."""
        scores = leaky_relu(self.query(sentence)[:, None] + self.key(words))  # [B, W, heads]
        weights = scores.masked_fill(~present[..., None], -torch.inf).softmax(1)
        values = self.to_sentence(words).unflatten(-1, (self.heads, -1))
        return elu((weights[..., None] * values).sum(1)).flatten(1)


class _FeedForward(nn.Module):
    """Two linear maps, with the residual and normalisation of Wang et al. (2020)."""

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size), nn.Dropout(dropout)
        )
        self.norm = nn.LayerNorm(size)

    def forward(self, states: Tensor) -> Tensor:
        return self.norm(states + self.layers(states))

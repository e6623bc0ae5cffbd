"""BERT in NumPy, for a few texts: importing Transformers takes far longer than encoding them."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from goeswith.encoders import hub
from goeswith.encoders.activation import gelu
from goeswith.encoders.base import unit
from goeswith.encoders.spec import TextEncoderSpec


class NumPyBert:
    batch_size = 64

    def __init__(self, spec: TextEncoderSpec) -> None:
        folder, self.config, self.pooling = hub.folder(spec), hub.config(spec), spec.pooling
        file = safe_open(folder / "model.safetensors", "np")
        self.words = file.get_slice("embeddings.word_embeddings.weight")  # Too large to read whole.
        self.weight = cache(lambda name: file.get_tensor(name).astype(np.float32, copy=False))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(
            min(spec.max_tokens, self.config["max_position_embeddings"])
        )

    def __call__(self, inputs: Sequence[str]) -> np.ndarray:
        """All texts' tokens lie end to end, and only attention takes them apart."""
        texts = [self.tokenizer.encode(text).ids for text in inputs]
        starts = np.cumsum(list(map(len, texts)))[:-1]
        places = np.concatenate([np.arange(len(ids)) for ids in texts])
        tokens = np.concatenate([self.words[at : at + 1] for ids in texts for at in ids])
        tokens = tokens + self.weight("embeddings.position_embeddings.weight")[places]
        tokens += self.weight("embeddings.token_type_embeddings.weight")[0]
        tokens = self._norm(tokens, "embeddings")
        for depth in range(self.config["num_hidden_layers"]):
            tokens = self._layer(tokens, starts, f"encoder.layer.{depth}")
        counted = slice(1 if self.pooling == "first" else None)
        return unit(np.stack([own[counted].sum(0) for own in np.split(tokens, starts)]))

    def _layer(self, tokens: np.ndarray, starts: np.ndarray, at: str) -> np.ndarray:
        parts = (
            np.split(self._linear(tokens, f"{at}.attention.self.{part}"), starts)
            for part in ("query", "key", "value")
        )
        mixed = np.concatenate(list(map(self._attend, *parts)))
        tokens = tokens + self._linear(mixed, f"{at}.attention.output.dense")
        tokens = self._norm(tokens, f"{at}.attention.output")
        hidden = gelu(self._linear(tokens, f"{at}.intermediate.dense"))
        return self._norm(tokens + self._linear(hidden, f"{at}.output.dense"), f"{at}.output")

    def _attend(self, *parts: np.ndarray) -> np.ndarray:
        heads = self.config["num_attention_heads"]
        query, key, value = (part.reshape(len(part), heads, -1).swapaxes(0, 1) for part in parts)
        logits = query @ key.mT / query.shape[-1] ** 0.5
        shares = np.exp(logits - logits.max(-1, keepdims=True))
        mixed = shares @ value / shares.sum(-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(parts[0].shape)

    def _linear(self, tokens: np.ndarray, name: str) -> np.ndarray:
        return tokens @ self.weight(f"{name}.weight").T + self.weight(f"{name}.bias")

    def _norm(self, tokens: np.ndarray, at: str) -> np.ndarray:
        spread = np.sqrt(tokens.var(1, keepdims=True) + self.config["layer_norm_eps"])
        normed = (tokens - tokens.mean(1, keepdims=True)) / spread
        return normed * self.weight(f"{at}.LayerNorm.weight") + self.weight(f"{at}.LayerNorm.bias")

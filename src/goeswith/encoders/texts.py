"""The sentence encoder and SigLIP's text tower, in ONNX Runtime."""

from collections.abc import Callable, Sequence

import numpy as np

from goeswith import hardware
from goeswith.encoders import hub
from goeswith.encoders.base import unit
from goeswith.encoders.runtime import USUAL_SIGLIP, Session
from goeswith.encoders.spec import DEFAULT_TEXT_ENCODER, PhotoEncoderSpec, TextEncoderSpec
from goeswith.encoders.tokens import Tokens, UnigramTokens
from goeswith.encoders.weights import Weights

TOKENS_AT_ONCE = 256
MOST_THREADS = 4  # For one caption.
Spans = Sequence[tuple[int, int]]
Kept = Callable[[np.ndarray, np.ndarray], np.ndarray]  # Of some texts' embeddings and states.


class OnnxSentences:
    """BERT. Texts of one length run together, a group on each core."""

    def __init__(self, spec: TextEncoderSpec, in_integers: bool) -> None:
        folder, config = hub.folder(spec), hub.config(spec)
        self.weights, self.pooling = Weights(folder), spec.pooling
        self.batch_size = 512 * hardware.threads()
        most = min(spec.max_tokens, config["max_position_embeddings"])
        is_large = spec.name == DEFAULT_TEXT_ENCODER
        self.tokens = UnigramTokens(spec, most) if is_large else Tokens(folder, most)

        def build() -> bytes:
            from goeswith.encoders.text_graphs import Graph, bert_graph

            return bert_graph(Graph(self.weights, config), in_integers)

        self.session = Session(spec, f"sentences {in_integers}", self.weights, build)

    def __call__(self, inputs: Sequence[str]) -> np.ndarray:
        def pooled(_: np.ndarray, states: np.ndarray) -> np.ndarray:
            return states[:, 0] if self.pooling == "first" else states.sum(1)

        return unit(np.array(self._each(self.tokens(inputs), pooled)))

    def of_words(self, texts: Sequence[str], spans: Sequence[Spans]) -> list[np.ndarray]:
        """For the default encoder: each word's embedding, and its state within its text."""
        assert isinstance(self.tokens, UnigramTokens)
        pieces, found = self.tokens.with_lengths(texts), []
        ids = [[number for number, _ in own] for own in pieces]
        both = self._each(ids, lambda *parts: np.concatenate(parts, -1, dtype=np.float16))
        for text, own, words, vectors in zip(texts, pieces, spans, both, strict=True):
            letters = np.cumsum([letter != " " for letter in text])
            ends = np.cumsum([length for _, length in own])
            by_letter = vectors[ends.searchsorted(letters).clip(max=len(own) - 2)]
            found.append(np.array([by_letter[start:end].mean(0, "f") for start, end in words]))
        return found

    def _each(self, texts: list[list[int]], kept: Kept) -> list[np.ndarray]:
        lengths, groups = np.array(list(map(len, texts))), []
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            groups += np.array_split(rows, min(len(rows) * length // TOKENS_AT_ONCE + 1, len(rows)))

        def encode(rows: np.ndarray) -> np.ndarray:
            ids = np.array([texts[row] for row in rows])
            words = self.weights.rows("embeddings.word_embeddings.weight", ids)
            places = self.weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
            return kept(words, self.session(words=words + places)[0])

        found = [each for own in hardware.on_every_core(encode, groups) for each in own]
        return [found[at] for at in np.argsort(np.concatenate(groups))]


class OnnxCaptions:
    """Captions in the space of a SigLIP model's photo vectors."""

    batch_size = 8

    def __init__(self, spec: PhotoEncoderSpec) -> None:
        folder = hub.folder(spec, ("tokenizer.json",))
        self.weights = Weights(folder, "text_model.")
        self.places = self.weights["embeddings.position_embedding.weight"]
        self.tokens = Tokens(folder, len(self.places))
        padding = hub.read_json(folder / "tokenizer_config.json")["pad_token"]
        self.padding = self.tokens.tokenizer.token_to_id(padding)

        def build() -> bytes:
            from goeswith.encoders.text_graphs import Graph, caption_graph

            config = USUAL_SIGLIP | hub.config(spec).get("text_config", {})
            return caption_graph(Graph(self.weights, config))

        threads = min(hardware.threads(), MOST_THREADS)
        self.session = Session(spec, "captions", self.weights, build, threads)

    def __call__(self, inputs: Sequence[str]) -> np.ndarray:
        """SigLIP learned with its padding in sight, and so needs all of it."""
        ids = np.full((len(inputs), len(self.places)), self.padding)
        for row, own in zip(ids, self.tokens(inputs), strict=True):
            row[: len(own)] = own
        words = self.weights.rows("embeddings.token_embedding.weight", ids) + self.places
        return unit(self.session(words=words)[0])

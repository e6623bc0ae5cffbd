"""Texts as the ids of their tokens."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models

from goeswith.cache import Cache, digest
from goeswith.encoders import hub
from goeswith.encoders.spec import EncoderSpec

FILE = "tokenizer.json"


class Tokens:
    def __init__(self, folder: Path, most: int) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / FILE))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(most)

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        return [self.tokenizer.encode(text).ids for text in texts]


class UnigramTokens:
    """The same ids, from only those of a vocabulary's pieces that the texts hold.

    Loading all 250,000 of the default encoder's takes over a second, and 250 MB.
    """

    def __init__(self, spec: EncoderSpec, most: int) -> None:
        cache, key = Cache("vocabularies"), digest(f"{spec.name} {spec.revision}")
        if (stored := cache.get(key)) is None:
            cache.put(key, stored := _sorted_vocabulary(hub.folder(spec)))
        arrays = dict(np.load(io.BytesIO(stored)))
        self.pieces, self.ids, self.scores = arrays["pieces"], arrays["ids"], arrays["scores"]
        self.always, self.longest = arrays["always"], int(arrays["longest"])
        self.steps = Tokenizer.from_str(arrays["steps"].item().decode())
        self.first, self.last = arrays["ends"].tolist()
        self.room = max(most - 2, 0)

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        return [[number for number, _ in own] for own in self.with_lengths(texts)]

    def with_lengths(self, texts: Sequence[str]) -> list[list[tuple[int, int]]]:
        """Each id with the number of letters that it stands for, spaces aside."""
        normal, apart = self.steps.normalizer.normalize_str, self.steps.pre_tokenizer
        split = [[word for word, _ in apart.pre_tokenize_str(normal(text))] for text in texts]
        ids_of = self._ids_of({word for words in split for word in words})
        own = ([each for word in words for each in ids_of[word]] for words in split)
        return [[(self.first, 0), *ids[: self.room], (self.last, 0)] for ids in own]

    def _ids_of(self, words: set[str]) -> dict[str, list[tuple[int, int]]]:
        parts = {
            word[start:end].encode()
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(start + self.longest, len(word)) + 1)
        }
        sought = np.array(sorted(parts), self.pieces.dtype)
        places = np.searchsorted(self.pieces, sought).clip(max=len(self.pieces) - 1)
        held = np.setdiff1d(places[self.pieces[places] == sought], self.always)
        places = np.append(self.always, held)
        pieces = map(bytes.decode, self.pieces[places].tolist())
        model = models.Unigram(list(zip(pieces, self.scores[places].tolist(), strict=True)), 0)
        ids = self.ids[places].tolist()
        return {
            word: [
                (ids[each.id], len(each.value.lstrip("\u2581"))) for each in model.tokenize(word)
            ]
            for word in words
        }


def _sorted_vocabulary(folder: Path) -> bytes:
    whole = hub.read_json(folder / FILE)
    pieces, scores = zip(*whole["model"]["vocab"], strict=True)
    encoded = np.array([piece.encode() for piece in pieces])
    ids = np.argsort(encoded)
    # The unknown piece, and the rarest, from whose score that of an unknown letter follows.
    always = np.argsort(ids)[[whole["model"]["unk_id"], np.argmin(scores)]]
    whole["model"] |= {"vocab": [["", 0]], "unk_id": 0}
    steps = json.dumps(whole | {"added_tokens": [], "padding": None})
    np.savez(
        buffer := io.BytesIO(),
        pieces=encoded[ids],
        ids=ids.astype(np.int32),
        scores=np.array(scores)[ids],
        always=always,
        longest=max(map(len, pieces)),
        steps=steps.encode(),
        ends=Tokenizer.from_str(steps).encode("").ids,
    )
    return buffer.getvalue()

"""A small network that reads a title, a category or a tag, in any language and with no download.

A word is the sum of its runs of letters, so plurals, compounds and slips read like the word. Each
word then sees those on its left and on its right: a shirt dress is a dress, a dress shirt a top.
The text encoder's vector joins in where there is one. `scripts/build_describer.py` trains it.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
import regex
from safetensors.numpy import load_file

from goeswith.catalog.kinds import KINDS, MATERIALS, PATTERNS
from goeswith.catalog.values import COLORS
from goeswith.catalog.words import UNSPACED
from goeswith.encoders.activation import softmax
from goeswith.encoders.layers import Layers

WEIGHTS = Path(__file__).with_name("word_net.safetensors")
MOST_TOKENS = 32
MOST_CHARACTERS = 300
LONGEST_RUN = 5
TOKENS_AT_ONCE = 2048  # Small enough to stay in the processor's cache.
# What a text may say when it names no kind.
VAGUE = ("accessories", "clothing", "nothing")
HEADS = {
    "kind": (*(kind.name for kind in KINDS), *VAGUE),
    "color": (*COLORS, ""),
    "pattern": (*PATTERNS, ""),
    "material": (*MATERIALS, ""),
    "wearer": ("women", "men", "girls", "boys", "child", ""),
    "shift": ("warmth", "formality"),
}
_ENDS = np.cumsum([len(labels) for labels in HEADS.values()])
SPANS = {name: slice(end - len(HEADS[name]), end) for name, end in zip(HEADS, _ENDS, strict=True)}
_PART = regex.compile(
    rf"([{UNSPACED}\u30fc]+)|([[\p{{L}}\p{{M}}]--[{UNSPACED}]]+)|(\p{{N}}+)|([&+/])|[,;:|(\[]|^-$",
    regex.V1,
)
_ACCENTS = regex.compile("[\u0300-\u036f]")


def tokens(text: str) -> list[str]:
    found: list[str] = []
    for chunk in text[:MOST_CHARACTERS].split():
        found += "0" if chunk.isdigit() else _tokens_of(chunk)
    return found[:MOST_TOKENS]


@lru_cache(100_000)
def _tokens_of(chunk: str) -> list[str]:
    if chunk.isascii() and chunk.isalpha():
        return [f"<{chunk.lower()}>"]
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", chunk).casefold())
    bare = unicodedata.normalize("NFC", bare).replace("\u0131", "i").replace("\u2013", "-")
    found = []
    for run, word, number, joint in _PART.findall(bare):
        if run:  # Each character is a token, and holds those just before it.
            found += [run[max(end - LONGEST_RUN, 0) : end] for end in range(1, len(run) + 1)]
        else:
            found.append(f"<{word}>" if word else "0" if number else "&" if joint else ",")
    return found


def runs(token: str) -> list[str]:
    if not token.startswith("<"):
        return [token[start:] for start in range(len(token))]
    # A Korean letter is a whole syllable.
    sizes = range(2 if token[1] >= "\uac00" else 3, min(LONGEST_RUN + 1, len(token)))
    return [token, *(token[at : at + n] for n in sizes for at in range(len(token) - n + 1))]


@dataclass
class Reading:
    """What the network makes of some texts, a row each."""

    outputs: np.ndarray

    def __getitem__(self, rows: np.ndarray | list[int]) -> "Reading":
        return Reading(self.outputs[rows])

    def belief(self, head: str) -> np.ndarray:
        return softmax(self.outputs[:, SPANS[head]])

    @property
    def shifts(self) -> np.ndarray:
        """What the words add to the logits of their kind's usual warmth and formality."""
        return self.outputs[:, SPANS["shift"]]


def read(texts: Sequence[str], sentences: np.ndarray | None = None) -> Reading:
    """`sentences` are the default text encoder's vectors, and zero for a text that has none."""
    return Reading(_net()(texts, sentences))


class Spellings:
    """A token's vector, which is the sum of those of its runs of letters."""

    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        """It takes its own arrays out of `stored`."""
        self.table, known = stored.pop("table"), stored.pop("runs").tobytes().decode().split("\n")
        number_of = dict(zip(known, range(len(known)), strict=True))
        self.numbers_of = lru_cache(100_000)(lambda t: [number_of.get(run, 0) for run in runs(t)])
        self.scale = stored.pop("scale")

    def __call__(self, distinct: list[str]) -> np.ndarray:
        """A run that is not known has the first row, which is zero."""
        each = list(map(self.numbers_of, distinct))
        counts = np.array([len(own) for own in each], np.int64)
        numbers = np.fromiter(chain.from_iterable(each), np.int64)
        sums = np.add.reduceat(self.table[numbers], counts.cumsum() - counts, dtype=np.float32)
        return sums * (self.scale / np.sqrt(counts, dtype=np.float32))[:, None]


class WordNet(Layers):
    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.spellings = Spellings(stored)
        super().__init__({name: array.astype(np.float32) for name, array in stored.items()})

    def __call__(self, texts: Sequence[str], sentences: np.ndarray | None) -> np.ndarray:
        codes: dict[str, int] = {}
        rows_of, coded = defaultdict(list), defaultdict(list)
        for row, text in enumerate(texts):
            found = [codes.setdefault(token, len(codes)) for token in tokens(text) or [","]]
            rows_of[len(found)].append(row)
            coded[len(found)].append(found)
        vectors, outputs = self.spellings(list(codes)), np.zeros((len(texts), _ENDS[-1]), "f")
        for length, rows in rows_of.items():
            step = TOKENS_AT_ONCE // length
            for start in range(0, len(rows), step):
                part = rows[start : start + step]
                pooled = self._pooled(vectors[np.array(coded[length][start : start + step]).T])
                hidden = self.linear(pooled, "text")
                if sentences is not None:
                    hidden += sentences[part].astype(np.float32) @ self.weights["sentence.weight"].T
                outputs[part] = self.linear(hidden.clip(0), "heads")
        return outputs

    def _pooled(self, words: np.ndarray) -> np.ndarray:
        """From vectors by place and text to one vector a text."""
        padded = np.pad(words, ((1, 1), (0, 0), (0, 0)))
        near = self.linear(np.concatenate([padded[:-2], words, padded[2:]], -1), "near").clip(0)
        before, after = np.zeros_like(near), np.zeros_like(near)
        for at in range(1, len(near)):
            np.maximum(before[at - 1], near[at - 1], out=before[at])
            np.maximum(after[-at], near[-at], out=after[-at - 1])
        return self.linear(np.concatenate([before, near, after], -1), "far").max(0).clip(0)


@cache
def _net() -> WordNet:
    return WordNet(load_file(WEIGHTS))

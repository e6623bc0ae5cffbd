"""A small network that says what each word of a phrase is there for.

It reads a word's letters, and what the sentence encoder makes of it in its phrase. Two recurrent
layers then see the phrase from both ends. `scripts/build_tagger.py` trains it on `labels/phrases`.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import regex
from safetensors.numpy import load_file

from goeswith.attributes.word_net import Spellings
from goeswith.catalog.fields import DRESS_CODES
from goeswith.catalog.words import UNSPACED, fold
from goeswith.encoders.activation import softmax
from goeswith.encoders.layers import Layers
from goeswith.language.day import DAY_STYLES, SKIES

WEIGHTS = Path(__file__).with_name("tagger.safetensors")
DAY, WANTED, REFUSED, OR, PRICE, LEAST, UNUSABLE = "day", "+", "-", "/", "price", "least", "?"
DEGREES, IMPLIED = "deg", "~"
SURE = 0.95
LEVELS = {"freezing": -5, "cold": 4, "cool": 11, "mild": 18, "warm": 24, "hot": 31}
# The first label of each is for a word that says nothing of it.
HEADS = {
    "role": ("", DAY, WANTED, REFUSED, OR, PRICE, LEAST, UNUSABLE),
    "dress_code": ("", *DRESS_CODES),
    "warmth": ("", *LEVELS, *(IMPLIED + level for level in LEVELS), DEGREES),
    "sky": ("", *SKIES),
    "style": ("", *DAY_STYLES),
}
ENDS = np.cumsum([len(labels) for labels in HEADS.values()])
_WORD = regex.compile(
    rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\d+(?:[.,]\d+)*|\S", regex.V1
)
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]").match
Span = tuple[int, int]
Beliefs = dict[str, np.ndarray]  # For each head, a row for each word.


def plain(text: str) -> str:
    """The form in which a phrase is read."""
    return fold(
        regex.sub(r"[º˚]", "°", text.replace("\u2019", "'")).encode(errors="replace").decode()
    )


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text)]


def tokens(text: str, spans: Sequence[Span]) -> list[str]:
    """As `Spellings` takes them. Of a number, only its size matters."""
    found = []
    for start, end in spans:
        word = text[start:end]
        if _IS_UNSPACED(word):
            found.append(text[max(start - 2, 0) : end].rpartition(" ")[2].lstrip("<"))
        else:
            found.append(f"<{'0' * min(len(word), 4) if word[0].isdigit() else word}>")
    return found


def beliefs(words: list[str], meanings: np.ndarray | None, is_wish: bool) -> Beliefs:
    """`meanings` are the default sentence encoder's vectors of the words, where it is at hand."""
    spellings, layers = _network()
    flags = np.tile(np.array([is_wish, meanings is not None], np.float32), (len(words), 1))
    hidden = layers.linear(np.hstack([spellings(words), flags]), "letters")
    if meanings is not None:
        hidden += layers.linear(meanings, "meanings")
    hidden = hidden.clip(0)
    for name in layers.numbered("passes"):
        forward, back = _recurrent(layers, hidden, name), _recurrent(layers, hidden[::-1], name, 1)
        hidden = hidden + np.hstack([forward, back[::-1]])
    logits = np.split(layers.linear(hidden, "heads"), ENDS[:-1], 1)
    return dict(zip(HEADS, map(softmax, logits), strict=True))


def is_sure(words: list[str], found: Beliefs) -> bool:
    """Whether it has learned each of these words, and has no doubt about any."""
    is_known = all(_network()[0].numbers_of(word)[0] for word in words)
    return is_known and all(own.max(1).min() > SURE for own in found.values())


def _recurrent(layers: Layers, inputs: np.ndarray, name: str, way: int = 0) -> np.ndarray:
    """PyTorch's GRU."""
    weight, bias = (layers.weights[f"{name}.{way}.state.{part}"] for part in ("weight", "bias"))
    size = weight.shape[1]
    states = [np.zeros(size, np.float32)]
    for own in layers.linear(inputs, f"{name}.{way}.input"):
        held = weight @ states[-1] + bias
        gates = 0.5 + 0.5 * np.tanh((own[: 2 * size] + held[: 2 * size]) / 2)
        new = np.tanh(own[2 * size :] + gates[:size] * held[2 * size :])
        states.append(new + gates[size:] * (states[-1] - new))
    return np.array(states[1:])


@cache
def _network() -> tuple[Spellings, Layers]:
    stored = load_file(WEIGHTS)
    return Spellings(stored), Layers({name: own.astype(np.float32) for name, own in stored.items()})

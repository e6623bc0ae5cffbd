"""Splitting text into words, in any letter case and script."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex

# These scripts have no spaces, so each character is a word and a phrase is a run of them.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.V1)


def fold(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    # Turkish has two i's, and its capitals fold to the wrong one.
    return " ".join(folded.replace("i\u0307", "i").replace("\u0131", "i").split())


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def word_ids(texts: Sequence[str], vocabulary: Sequence[str], length: int) -> np.ndarray:
    """Each text's known words in order, without repeats. Zero pads."""
    number = {word: at for at, word in enumerate(vocabulary, 1)}
    ids = np.zeros((len(texts), length), np.int32)
    for row, text in enumerate(texts if number else ()):
        found = [number[word] for word in dict.fromkeys(words(text)) if word in number][:length]
        ids[row, : len(found)] = found
    return ids

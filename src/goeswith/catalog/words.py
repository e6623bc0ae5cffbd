"""Splitting text into words, in any letter case and script."""

import unicodedata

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

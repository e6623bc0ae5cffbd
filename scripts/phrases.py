"""The phrases of `labels/phrases`, and more that are made of their parts and of the lexicon."""

import random
import re
import string
import unicodedata
from collections import Counter, defaultdict
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from made_up_titles import NO_SPACES, NOUN_FIRST, SLOT_OF, read_lexicon

from goeswith.language import tagger
from goeswith.language.tagger import HEADS, REFUSED, WANTED

FOLDER = Path(__file__).parents[1] / "labels" / "phrases"
RARE = 150
_MARK = re.compile(r"\[([^]|]+)\|([^]]+)\]")
_HEAD_OF = {label: head for head, labels in HEADS.items() for label in labels[1:]}
Part = tuple[str, str]  # Some text, and its tags.


class Phrase(NamedTuple):
    language: str
    parts: tuple[Part, ...]

    @property
    def tags(self) -> set[str]:
        return {tag for _, tags in self.parts for tag in tags.split()}

    def labelled(self) -> tuple[str, list[tagger.Span], list[list[int]]]:
        """Its text, its words, and each word's label for each head."""
        text, by_letter = "", []
        for own, tags in self.parts:
            labels = {
                _HEAD_OF[tag]: tag
                for tag in tags.replace("!", "not_").split()
                for tag in [tag.replace("_", " ")]
            }
            labels = labels and {"role": tagger.DAY} | labels
            # A letter at each end keeps the spaces there.
            own = tagger.plain(f"#{own}#")[1:-1]
            own = own.lstrip() if text[-1:] in ("", " ") else own
            text += own
            by_letter += [[HEADS[head].index(labels.get(head, "")) for head in HEADS]] * len(own)
        spans = tagger.word_spans(text)
        return text.rstrip(), spans, [by_letter[start] for start, _ in spans]


def written() -> list[Phrase]:
    lines = (
        line
        for path in sorted(FOLDER.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    )
    found = []
    for line in filter(str.strip, lines):
        cuts = [*_MARK.split(line[3:]), "", ""]
        own = (
            part
            for at in range(0, len(cuts), 3)
            for part in ((cuts[at], ""), (cuts[at + 1], cuts[at + 2]))
        )
        found.append(Phrase(line[:2], tuple(part for part in own if part[0])))
    return found


class PhraseMaker:
    """Swaps a phrase's parts for others of their sort, and joins phrases."""

    def __init__(self, phrases: list[Phrase], seed: int) -> None:
        self.phrases, self.random, self.lexicon = phrases, random.Random(seed), read_lexicon()
        counts = Counter(tag for phrase in phrases for tag in phrase.tags)
        # A phrase with a rare tag is drawn more often.
        self.odds = list(
            accumulate(max([1, *(RARE / counts[tag] for tag in p.tags)]) for p in phrases)
        )
        self.by_language, self.parts = defaultdict(list), defaultdict(list)
        for phrase in phrases:
            self.by_language[phrase.language].append(phrase)
            for part in phrase.parts:
                self.parts[phrase.language, _sort_of(part[1])].append(part)

    def __call__(self) -> Phrase:
        draw, phrase = self.random, self.random.choices(self.phrases, cum_weights=self.odds)[0]
        language, way = phrase.language, draw.random()
        if way < 0.1:
            parts = [
                draw.choice(
                    [part for part in phrase.parts if part[1] not in ("", REFUSED, "/")]
                    or [(self._garment(language), WANTED)]
                )
            ]
        elif way < 0.15:
            parts = [(self._garment(language), WANTED)]
        elif way < 0.23:
            parts = self._in_a_row(language) or self._swapped(phrase)
        else:
            parts = self._swapped(phrase)
            while draw.random() < 0.35 and len(parts) < 9:
                joint = draw.choice([", ", ", ", ", ", ". ", " - ", " "])
                more = self._swapped(draw.choice(self.by_language[language]))
                is_apart = joint != " " or not {WANTED, REFUSED} & {
                    tags for _, tags in parts + more
                }
                parts += [(joint if is_apart else ", ", ""), *more]
        if draw.random() < 0.06:
            nonsense = "".join(draw.choices(string.ascii_lowercase, k=draw.randint(3, 8)))
            parts = draw.choice(
                [[(f"{nonsense}, ", ""), *parts], [*parts, (f", {nonsense}", "")], [(nonsense, "")]]
            )
        if draw.random() < 0.15:
            parts = [(self._mistyped(text), tags) for text, tags in parts]
        return Phrase(language, tuple(parts))

    def _swapped(self, phrase: Phrase) -> list[Part]:
        draw, parts = self.random, []
        for text, tags in phrase.parts:
            sort = _sort_of(tags)
            if sort == "piece" and draw.random() < 0.35:
                text = self._garment(phrase.language)
            elif sort and draw.random() < 0.5:
                text, own = draw.choice(self.parts[phrase.language, sort])
                tags = tags if sort == "piece" else own
            if sort == tagger.DEGREES:
                text = re.sub(r"\d+", lambda n: str(max(int(n[0]) + draw.randint(-4, 4), 0)), text)
            if sort == tagger.PRICE and draw.random() < 0.2:
                text = re.sub(r"\d+", r"\g<0>.99", text, count=1)
            parts.append((text, tags))
        return parts

    def _in_a_row(self, language: str) -> list[Part]:
        """A cold June wedding."""
        draw, parts = self.random, [("a ", "")] * (language == "en" and self.random.random() < 0.5)
        for sort in ("warmth", "sky", "implied", "style", "dress_code"):
            short = (
                part
                for part in draw.choices(self.parts[language, sort] or [("", "")], k=6)
                if " " not in part[0]
            )
            if draw.random() < (0.9 if sort == "dress_code" else 0.4):
                parts += [each for part in islice(short, 1) for each in (part, (" ", ""))]
        if language == "en" and draw.random() < 0.1:
            parts.insert(-2, ("casual ", "casual"))
        return parts

    def _garment(self, language: str) -> str:
        draw, names = self.random, self.lexicon.get(language) or self.lexicon["en"]
        kinds = [label for label in names if label in SLOT_OF]
        traits = [label for label in names if label.startswith(("color", "pattern", "material"))]
        chosen = draw.choices([[kinds], [traits], [traits, kinds]], [4, 2, 4])[0]
        words = [draw.choice(names[draw.choice(each)]) for each in chosen]
        return ("" if language in NO_SPACES else " ").join(
            words[:: -1 if language in NOUN_FIRST else 1]
        )

    def _mistyped(self, text: str) -> str:
        """With no accents or apostrophes, and now and then a letter lost or doubled."""
        bare = re.sub("[\u0300-\u036f']", "", unicodedata.normalize("NFD", text))

        def slip(word: re.Match[str]) -> str:
            at, times = self.random.randrange(1, len(word[0])), self.random.choice([0, 1, 1, 1, 2])
            return word[0][:at] + word[0][at] * times + word[0][at + 1 :]

        return re.sub("[a-z]{6,}", slip, unicodedata.normalize("NFC", bare))


def _sort_of(tags: str) -> str:
    """Parts of one sort can stand in each other's place."""
    if tags in (WANTED, REFUSED):
        return "piece"
    first = tags.partition(" ")[0]
    if first in ("", "/", tagger.DEGREES, tagger.PRICE, tagger.LEAST, tagger.UNUSABLE):
        return first
    return "implied" if first[0] == "~" else "style" if first[0] == "!" else _HEAD_OF[first]

"""Titles and categories as shops write them, made up from the lexicon, with what each one means."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from goeswith.attributes.word_net import VAGUE, tokens
from goeswith.catalog.kinds import KINDS

LEXICON = Path(__file__).with_name("lexicon")
NOUN_FIRST = {"fr", "es", "it", "pt", "ar", "id"}
EITHER_WAY = {"ru", "pl", "xx"}
NO_SPACES = {"ja", "zh"}
COMPOUNDING = {"de", "nl", "sv", "ko"}
SHARES = {
    "en": 44, "de": 7, "fr": 6, "es": 7, "it": 4, "pt": 5, "nl": 3, "ru": 4, "pl": 2, "tr": 2,
    "sv": 2, "ko": 5, "ja": 3, "zh": 3, "ar": 4, "id": 3, "xx": 7,
}  # fmt: skip
SLOT_OF = {kind.name: kind.slot for kind in KINDS}


@dataclass
class Example:
    text: str
    kinds: list[str]  # Several share the belief equally.
    traits: dict[str, str] = field(default_factory=dict)
    shifts: tuple[float, float] = (0, 0)

    def add(self, label: str) -> None:
        trait, value, warmth, formality = label.split()
        self.traits[trait] = value
        self.shifts = self.shifts[0] + float(warmth), self.shifts[1] + float(formality)


def read_lexicon() -> dict[str, dict[str, list[str]]]:
    """Names by language and label."""
    names: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for path in sorted(LEXICON.glob("*.txt")):
        for line in path.read_text("utf-8").replace("\n  ", " ").splitlines():
            if line and not line.startswith("#"):
                label, _, entry = line.partition(": ")
                for part in entry.split("|"):
                    language, _, listed = part.strip().partition(" ")
                    names[language].setdefault(label, []).extend(listed.split(", "))
    return names


class TitleMaker:
    def __init__(self, any_words: list[str], seed: int) -> None:
        """`any_words` stand for brands and names. Those that the lexicon knows are left out."""
        self.random, self.names = random.Random(seed), read_lexicon()
        self.phrases = [n for own in self.names.values() for each in own.values() for n in each]
        alone = {tuple(tokens(name + end)) for name in self.phrases for end in ("", "s")}
        self.any_words = [word for word in any_words if tuple(tokens(word)) not in alone]
        self.kinds, self.traits, self.meaning = {}, {}, {}
        self.in_names = {
            names[0]: tuple(label.split()[:2])
            for label, names in self.names["en"].items()
            if label.startswith("material") and "jersey" not in label
        }
        for language, own in self.names.items():
            kinds = [label for label in own if label in SLOT_OF or label in VAGUE]
            self.kinds[language] = kinds, [(len(own[label]) + 3) ** 0.7 for label in kinds]
            self.traits[language] = [label for label in own if label[-1].isdigit()]
            self.meaning[language] = {name: label for label in kinds for name in own[label]}

    def __call__(self) -> Example:
        language = self.random.choices(list(SHARES), list(SHARES.values()))[0]
        make = self.random.choices(
            [self._title, self._category, self._mixed_category, self._nameless, self._occasion],
            [61, 18, 4, 13, 4],
        )[0]
        example = make(language)
        # A kind's own name may hold a trait, as "wool coat" does. Its warmth is the kind's.
        for word in example.text.split()[:-1]:
            if word in self.in_names:
                example.traits.setdefault(*self.in_names[word])
        if language in NO_SPACES and self._chance(0.7):
            example.text = example.text.replace(" ", "")
        return example

    def with_a_start(self, example: Example) -> Example:
        """Some titles start with a brand or a line, set apart: "Norvik - Women - Black Boots"."""
        if not self._chance(0.18):
            return example
        example = replace(example, traits=dict(example.traits))
        for _ in range(self.random.randint(1, 2)):
            words = self._any(2) + self._modifiers("en", example, self._chance(0.6))
            if self.meaning["en"].keys().isdisjoint(words):
                mark = self.random.choice([" - ", " - ", "'s - ", " | ", ", ", " / "])
                example.text = " ".join(words or self._any(1)) + mark + example.text
        return example

    def _chance(self, share: float) -> bool:
        return self.random.random() < share

    def _name(self, language: str, label: str) -> str:
        names = self.names[language].get(label) or self.names["en"][label]
        # A garment's first name is most of what shops write. Things have no such name.
        is_usual = SLOT_OF.get(label, "other") != "other" and self._chance(0.15)
        return names[0 if is_usual else int(len(names) * self.random.random() ** 1.4)]

    def _kind(self, language: str) -> str:
        return self.random.choices(*self.kinds[language])[0]

    def _garment(self, language: str) -> str:
        while SLOT_OF.get(kind := self._kind(language), "other") == "other":
            pass
        return kind

    def _inflected(self, name: str, language: str, share: float) -> str:
        if not self._chance(share) or re.search("[^s]s$", name) or not name[-1].isascii():
            return name
        if language in ("de", "nl"):
            return name + ("n" if name.endswith("e") else "en")
        return name + ("es" if name.endswith(("ch", "x", "sh", "ss")) else "s")

    def _any(self, most: int) -> list[str]:
        """Words that mean nothing here: real ones, and codes."""
        return [
            self.random.choice(self.any_words)
            if self._chance(0.88)
            else "".join(self.random.choices("abcdefghiklmnoprstuvwxyz0123", k=3))
            for _ in range(self.random.randint(0, most))
        ]

    def _modifiers(self, language: str, example: Example, most: int) -> list[str]:
        found = []
        for _ in range(self.random.randint(0, most)):
            spoken = language if self.traits[language] and self._chance(0.85) else "en"
            if self._chance(0.35):
                found.append(self._name(spoken, "filler"))
                continue
            label = self.random.choice(self.traits[spoken])
            if (trait := label.split()[0]) not in example.traits or trait == "style":
                example.add(label)
                found.append(self._name(spoken, label))
        return found

    def _category(self, language: str) -> Example:
        example = Example("", [kind := self._kind(language)])
        parts = [self._inflected(self._name(language, kind), language, 0.45)]
        if self._chance(0.35):
            parts += self._modifiers(language, example, 1) or [self._name(language, "filler")]
        example.text = " ".join(parts if language in NOUN_FIRST else parts[::-1])
        return example

    def _mixed_category(self, language: str) -> Example:
        kinds = [self._garment(language), self._garment(language)]
        names = (self._inflected(self._name(language, kind), language, 0.9) for kind in kinds)
        return Example(" & ".join(names), kinds)

    def _nameless(self, language: str) -> Example:
        example = Example("", ["nothing"])
        modifiers = self._modifiers(language, example, 3)
        # By itself, "knit" or "flannel" does name a kind.
        if any(each in self.meaning[language] or each in self.meaning["en"] for each in modifiers):
            return self._nameless(language)
        parts = self._any(3) + modifiers or self.random.choices(self.any_words)
        self.random.shuffle(parts)
        example.text = self.random.choice([" ", " ", " ", " - "]).join(parts)
        return example

    def _occasion(self, language: str) -> Example:
        """What a look is wanted for, as in "a cold wet day"."""
        example, parts = Example("", ["nothing"]), []
        for _ in range(self.random.choice([1, 1, 2])):
            styles = [label for label in self.traits[language] if label.startswith("style")]
            label = self.random.choice(styles or [""])
            if not label or (name := self._name(language, label)) in self.meaning[language]:
                return self._occasion("en")
            parts += [self._name("en", "occasion filler") * (language == "en"), name]
            example.add(label)
        example.text = " ".join(parts[self._chance(0.5) :] + self._any(self._chance(0.3)))
        return example

    def _title(self, language: str) -> Example:
        spoken = language if self._chance(0.9) else "en"
        while (kind := self._kind(spoken)) == "nothing":
            pass
        example = Example("", [kind])
        is_first = spoken in NOUN_FIRST or (spoken in EITHER_WAY and self._chance(0.5))
        noun = self._compound(self._name(spoken, kind), spoken, is_first, example)
        near = self._modifiers(language, example, 3) + self._any(1)
        self.random.shuffle(near)
        parts = self._any(2) + ([noun, *near] if is_first else [*near, noun])
        if language in COMPOUNDING and near and not is_first and self._chance(0.2):
            parts[-2:] = ["".join(parts[-2:])]
        for _ in range(self.random.choices([0, 1, 2, 5], [45, 35, 14, 6])[0]):
            parts += self._tail(language, example)
        example.text = " ".join(parts)
        return example

    def _compound(self, name: str, language: str, is_first: bool, example: Example) -> str:
        """The name, or the name with another noun that does or does not change its meaning."""
        name, is_garment = self._inflected(name, language, 0.1), example.kinds[0] in SLOT_OF
        if is_garment and SLOT_OF[example.kinds[0]] != "other" and self._chance(0.07):
            labels = [each for each in self.names[language] if each.startswith(("before", "after"))]
            if labels:
                side, _, kind = (label := self.random.choice(labels)).partition(" ")
                example.kinds, word = [kind], self._name(language, label)
                return f"{word} {name}" if side == "before" else f"{name} {word}"
        if is_garment and self._chance(0.2):
            other = self._name(language, self._kind(language))
            joined = f"{name} {other}" if is_first else f"{other} {name}"
            if " " not in other and joined not in self.meaning[language]:
                return joined
        return name

    def _tail(self, language: str, example: Example) -> list[str]:
        """What follows the name: a colour, a code, a list of uses, or what it comes with."""
        if self._chance(0.2):
            other = self._name(language, self._kind(language))
            joint = "," if self._chance(0.15) else self._name(language, "with")
            return [joint, *self._any(1), other]
        parts = self._modifiers(language, example, 2) + self._any(1)
        if any(each in self.meaning[language] or each in self.meaning["en"] for each in parts):
            return [",", *parts]
        return [self.random.choice(["", "", "", "-", ",", "in"]), *parts] if parts else []

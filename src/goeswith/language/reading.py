"""The one reader of phrases. It serves `--for`, `--like` and search."""

import logging
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex

from goeswith.catalog.kinds import KIND_NUMBERS
from goeswith.catalog.values import COLORS
from goeswith.errors import InputError
from goeswith.language import numbers, tagger
from goeswith.language.day import DRY, RAIN, SNOW, Day
from goeswith.language.tagger import HEADS, IMPLIED, LEVELS

if TYPE_CHECKING:
    from goeswith.encoders.texts import OnnxSentences

log = logging.getLogger(__name__)
MAX_TEXT = 300
CLEAR = 0.6  # Of the belief that a part is wanted, or else refused. Less is reported.
PLAIN = 0.75  # Of the belief in a word's label.
FAR = 9  # Degrees by which a word must differ from the numbers, to be about another hour.
IN_SNOW = -1
# A casual wedding is a wedding, and a sunny day with showers is wet.
_ASKS_LITTLE = ("casual", DRY)
_ASKS = dict.fromkeys(_ASKS_LITTLE, -2) | dict.fromkeys(("home", "outdoors", "beach", RAIN), -1)
_CLAUSE = regex.compile(r"(?:[^,;、。]|(?<=\d),(?=\d))+")
_IDEA = regex.compile(
    r"(?:an? )?(?:\L<colors> )?\L<kinds>", colors=COLORS, kinds=list(KIND_NUMBERS)
)
_SAYS_SOMETHING = regex.compile(r"[\p{L}\p{N}]").search


class Prices(NamedTuple):
    least: float | None = None
    most: float | None = None

    @property
    def words(self) -> list[str]:
        return [
            f"{word} {own:.10g}" for word, own in zip(("over", "under"), self, strict=True) if own
        ]

    @property
    def filters(self) -> list[str]:
        return [
            f"price{sign}{own:.2f}" for sign, own in zip((">=", "<="), self, strict=True) if own
        ]


class Reading(NamedTuple):
    day: Day = Day()
    wanted: tuple[tuple[str, ...], ...] = ()  # Each is some phrases, of which any will do.
    refused: tuple[str, ...] = ()
    prices: Prices = Prices()
    unused: tuple[str, ...] = ()
    asks_in_vain: bool = False  # Some of the unused words ask for something, such as comfort.
    place: str = ""  # Whose forecast gave some parts of the day,
    foreseen: tuple[str, ...] = ()  # and which.

    def __bool__(self) -> bool:
        return bool(self.day or self.wanted or self.refused or any(self.prices))

    def with_more(self, other: "Reading") -> "Reading":
        """Where both speak of the same thing, this one holds and the other's is unused."""
        ours, theirs = self.day._asdict(), other.day._asdict()
        day = Day(
            **{name: theirs[name] if own in (None, "") else own for name, own in ours.items()}
        )
        lost = [word for word in other.day.words if word not in day.words]
        prices = Prices(*(own or more for own, more in zip(self.prices, other.prices, strict=True)))
        lost += [word for word in other.prices.words if word not in prices.words]
        lists = self.wanted + other.wanted, self.refused + other.refused
        unused, asks = (*self.unused, *other.unused, *lost), self.asks_in_vain or other.asks_in_vain
        return Reading(day, *lists, prices, unused, asks)


class _Part(NamedTuple):
    label: str
    belief: float
    start: int
    end: int


@lru_cache(256)  # One page of the app asks about the same words several times.
def read(typed: str, is_wish: bool, may_encode: bool = True) -> Reading:
    """`is_wish` tells a black tie from black tie."""
    if len(typed) > MAX_TEXT:
        raise InputError(f"say it in at most {MAX_TEXT} characters")
    return _Phrase(tagger.plain(typed), is_wish, may_encode).reading()


class _Phrase:
    def __init__(self, text: str, is_wish: bool, may_encode: bool) -> None:
        self.text, self.spans = text, tagger.word_spans(text)
        self.said, self.unused = list[_Part](), list[_Part]()  # Of the day, and left over.
        self.used = np.zeros(len(text), bool)
        self.clauses = [each.span() for each in _CLAUSE.finditer(text)]
        exact = {span: own for span in self.clauses if (own := _exact(self.words(*span), is_wish))}
        self.beliefs = {h: np.eye(len(own))[[0] * len(self.spans)] for h, own in HEADS.items()}
        if len(self.clauses) > 1:  # After "no jeans," a garment's name need not be a wish.
            exact = {span: own for span, own in exact.items() if own["role"] == tagger.DAY}
        if len(exact) < len(self.clauses):
            words = tagger.tokens(text, self.spans)
            self.beliefs = tagger.beliefs(words, None, is_wish)
            # Common phrases need neither the encoder's time nor its download.
            if may_encode and not tagger.is_sure(words, self.beliefs) and (encoder := _encoder()):
                [meanings] = encoder.of_words([text], [self.spans])
                self.beliefs = tagger.beliefs(words, meanings, is_wish)
        for (start, end), labels in exact.items():
            inside = [start <= first < end for first, _ in self.spans]
            for head, names in HEADS.items():
                self.beliefs[head][inside] = np.eye(len(names))[names.index(labels.get(head, ""))]

    def words(self, start: int, end: int) -> str:
        return self.text[start:end].strip(" ,.;:!?-")

    def reading(self) -> Reading:
        pieces = list(self._pieces())  # First, so that a rain jacket is not taken for rain.
        sky, code, style = map(self._only, ("sky", "dress_code", "style"))
        day = Day(*self._temperatures(sky), sky, code, style)
        wanted, refused, joins = list[tuple[str, ...]](), list[str](), False
        least, most = list[float](), list[float]()
        for part in pieces:
            words = self.words(part.start, part.end)
            if part.label == tagger.WANTED:
                wanted += [(*wanted.pop(), words)] if joins and wanted else [(words,)]
            elif part.label == tagger.REFUSED:
                refused.append(words)
            elif part.label in (tagger.PRICE, tagger.LEAST) and (amounts := numbers.amounts(words)):
                is_range = len(amounts) > 1
                least += amounts[:1] * (is_range or part.label == tagger.LEAST)
                most += amounts[-1:] * (is_range or part.label == tagger.PRICE)
            elif part.label != tagger.OR:
                self.unused.append(part)
            joins = part.label == tagger.OR
        prices = Prices(max(least, default=None), min(most, default=None))
        return Reading(
            day, tuple(wanted), tuple(refused), prices, self._unused(), bool(self.unused)
        )

    def _runs(self, head: str, is_in: np.ndarray) -> Iterator[_Part]:
        """Each stretch of these words, with its likeliest label and that label's share.

        A stretch also ends between two words that plainly differ, as in a cold June.
        """
        beliefs = self.beliefs[head][:, 1:]
        labels, is_plain = beliefs.argmax(1), beliefs.max(1) > PLAIN
        differs = (labels[1:] != labels[:-1]) & is_plain[1:] & is_plain[:-1]
        stretches = np.cumsum([True, *(differs | ~is_in[:-1])])
        for _, group in groupby(np.flatnonzero(is_in).tolist(), stretches.__getitem__):
            places = list(group)
            votes = beliefs[places].sum(0)
            span = self.spans[places[0]][0], self.spans[places[-1]][1]
            yield _Part(HEADS[head][1 + votes.argmax()], votes.max() / votes.sum(), *span)

    def _pieces(self) -> Iterator[_Part]:
        """The parts that are not about the day, in order."""
        of = dict(zip(HEADS["role"], self.beliefs["role"].T, strict=True))
        kinds = [of[""], of[tagger.DAY], of[tagger.WANTED] + of[tagger.REFUSED]]
        kinds += [of[tagger.OR], of[tagger.PRICE] + of[tagger.LEAST], of[tagger.UNUSABLE]]
        best = np.argmax(kinds, 0)
        parts = (part for at in range(2, len(kinds)) for part in self._runs("role", best == at))
        for part in sorted(parts, key=lambda part: part.start):
            if _SAYS_SOMETHING(self.text[part.start : part.end]) or part.label == tagger.OR:
                self.used[part.start : part.end] = True
                yield part if part.belief > CLEAR else part._replace(label=tagger.UNUSABLE)

    def _of_the_day(self, head: str) -> list[_Part]:
        is_free = np.array([not self.used[start] for start, _ in self.spans], bool)
        return list(self._runs(head, is_free & (self.beliefs[head][:, 0] < 0.5)))

    def _only(self, head: str) -> str:
        """Of several, the one that asks most of a look. The others are reported."""
        if not (parts := self._of_the_day(head)):
            return ""
        best = max(parts, key=lambda part: (_ASKS.get(part.label, 0), part.belief))
        self.unused += [p for p in parts if p.label != best.label and p.label not in _ASKS_LITTLE]
        self.said += parts
        return best.label

    def _temperatures(self, sky: str) -> tuple[float | None, float | None]:
        """Numbers go before words that state one, and those before words that imply one."""
        parts = self._of_the_day("warmth")
        stated = [LEVELS[part.label] for part in parts if part.label in LEVELS]
        implied = [LEVELS[part.label[1:]] for part in parts if part.label.startswith(IMPLIED)]
        marked = [part for part in parts if part.label == tagger.DEGREES]
        is_cold = sky == SNOW or max(stated or implied or [99]) <= LEVELS["cool"]
        found = numbers.temperatures(
            self.text, lambda at: any(part.start <= at < part.end for part in marked), is_cold
        )
        degrees = [each for own in found for each in own.celsius]
        self.unused += [
            p for p in marked if not any(f.start < p.end and p.start < f.end for f in found)
        ]
        self.said += [*parts, *(_Part("", 1, own.start, own.end) for own in found)]
        degrees += [own for own in stated if all(abs(own - each) > FAR for each in degrees)]
        degrees += [] if degrees else [IN_SNOW] if sky == SNOW else implied[-1:]
        return (float(min(degrees)), float(max(degrees))) if degrees else (None, None)

    def _unused(self) -> tuple[str, ...]:
        """With each clause of which nothing was taken, and each part that gave no value."""
        for part in self.said:
            self.used[part.start : part.end] = True
        days = self._runs("role", self.beliefs["role"].argmax(1) == 1)
        spans = [(part.start, part.end) for part in self.unused]
        for start, end in (*self.clauses, *((part.start, part.end) for part in days)):
            if not self.used[start:end].any():
                spans.append((start, end))
                self.used[start:end] = True
        return tuple(filter(_SAYS_SOMETHING, (self.words(*span) for span in sorted(spans))))


def _exact(clause: str, is_wish: bool) -> dict[str, str]:
    """The labels of a clause in our own words: one of `Day.words`, or an idea's name."""
    if is_wish and _IDEA.fullmatch(clause):
        return {"role": tagger.WANTED}
    named = {head: clause for head in ("sky", "dress_code", "style") if clause in HEADS[head][1:]}
    named |= {"warmth": tagger.DEGREES} if numbers.is_only_degrees(clause) else {}
    return named and named | {"role": tagger.DAY}


@cache
def _encoder() -> "OnnxSentences | None":
    from goeswith.encoders import choice

    try:
        return choice.word_encoder()
    except InputError as error:
        log.warning("Reading words by their letters alone, which is less exact: %s", error)
        return None

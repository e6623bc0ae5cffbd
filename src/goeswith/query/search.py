"""Searching a catalogue by a phrase, which may also refuse pieces and name a day or a price."""

import numpy as np

from goeswith.attributes.roles import KEEPS_OFF_RAIN
from goeswith.language.day import RAIN, Day
from goeswith.language.reading import MAX_TEXT, Reading, read
from goeswith.language.wishes import named_in, telling_words
from goeswith.models.trained import TrainedModel
from goeswith.query import word_search
from goeswith.query.occasion import PLAINLY_WRONG, TOLERABLE, Occasion
from goeswith.query.order import best_first
from goeswith.query.view import View
from goeswith.query.wish import wish_of


def quickly(view: View, text: str) -> np.ndarray | None:
    """The rows of words that say no more than what to find. None if an encoder must read them."""
    if len(text) > MAX_TEXT or word_search.is_written(view, text) or not text.strip():
        return word_search.by_words(view, text)
    by_letters = read(text, True, False)
    return None if _says_more(by_letters) else word_search.by_words(view, text)


def thoroughly(
    trained: TrainedModel, view: View, text: str
) -> tuple[np.ndarray, Reading | None, bool]:
    """With the reading, if it is more than words to find, and whether meaning was used."""
    reading, encoded = read(text[:MAX_TEXT], True), view.encoded
    if not _says_more(reading):
        rows, by_meaning = _found(trained, view, text)
        return rows, None, by_meaning
    found = [_found(trained, view, words) for words in _alternatives(reading)]
    rows = np.array(list(dict.fromkeys(row for own, _ in found for row in own.tolist())), np.int64)
    if slots := named_in(*_alternatives(reading)).get("slot"):  # A dress is no dress shirt.
        rows = rows[np.isin(encoded.embeddings.slot[rows], slots)]
    if wish := wish_of(reading._replace(wanted=()), trained, view)[0]:
        rows = rows[~wish.is_excluded[rows]]
    prices, (least, most) = encoded.columns["price"].numbers[rows], reading.prices
    rows = rows[~((prices < (least or 0)) | (prices > (most or np.inf)))]
    if reading.day == Day(sky=RAIN) and not reading.wanted:  # Most things merely do no harm in it.
        rows = rows[encoded.wear["rain"][rows] > KEEPS_OFF_RAIN]
    if reading.day:
        costs = Occasion(reading.day).costs(encoded.wear[rows], is_alone=True)
        suit = np.flatnonzero(costs < min(costs.min(initial=np.inf) + 2 * TOLERABLE, PLAINLY_WRONG))
        rows = rows[suit[best_first(-costs[suit], len(suit))]]
    return rows, reading, any(by_meaning for _, by_meaning in found)


def _says_more(reading: Reading) -> bool:
    has_choice = any(len(group) > 1 for group in reading.wanted)
    return bool(reading.day or reading.refused or any(reading.prices) or has_choice)


def _alternatives(reading: Reading) -> list[str]:
    """The last of "black or navy trousers" lends its noun to the others."""
    found = []
    for *others, last in reading.wanted:
        noun = last.split()[-1] if "slot" in named_in(last) else ""
        found += [
            *(each if "slot" in named_in(each) else f"{each} {noun}" for each in others),
            last,
        ]
    return found or [""]


def _found(trained: TrainedModel, view: View, text: str) -> tuple[np.ndarray, bool]:
    rows = word_search.by_words(view, " ".join(telling_words(text)) or text)
    return (word_search.by_meaning(trained, view, text), True) if rows is None else (rows, False)

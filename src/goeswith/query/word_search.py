"""Searching a catalogue by words, and by what they mean."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from goeswith.attributes import word_net
from goeswith.attributes.style import NAMES, NOTABLE
from goeswith.catalog.items import FAMILY, LIST_SEPARATOR, ItemTable
from goeswith.catalog.kinds import KIND_NUMBERS, KINDS, WILL_DO, related
from goeswith.catalog.lookup import Column
from goeswith.catalog.slots import SLOTS, slot_named
from goeswith.catalog.tags import TAGS, tags_in
from goeswith.catalog.values import COLORS
from goeswith.catalog.words import words
from goeswith.language.wishes import SURE
from goeswith.models.embeddings import CHUNK, widened
from goeswith.models.trained import TrainedModel
from goeswith.query.order import best_first
from goeswith.query.view import View
from goeswith.store.encoded import EncodedCatalog

SEARCHED = (
    "title",
    "category",
    "kind",
    "color",
    "pattern",
    "material",
    "brand",
    "slot",
    "id",
    "skus",
    TAGS,
)
MOST_WORDS, MOST_TAGS = 10, 60
# How far an item's cosine with the search must lead the median, and how far it may trail the best.
LEADS = {"photo": (0.042, 0.02), "sentence": (0.2, 0.1)}
MOST_BY_MEANING = 96
CLEAR_SHIFT = 0.9  # Of warmth or formality, by which a word such as "cosy" picks items.


def by_words(view: View, text: str) -> np.ndarray | None:
    """The rows that have every word or its meaning: `pants` finds jeans, and `gray` grey.

    None if a word is neither in the catalogue nor understood, or several find nothing together.
    """
    encoded, is_shown = view.encoded, view.encoded.catalog.public | (not view.is_public)
    columns = _searched(view)
    found, written = encoded.described & is_shown, is_shown.copy()
    asked = list(filter(None, map(words, text.split())))[:MOST_WORDS]
    for parts in asked:
        word = " ".join(parts)  # `t-shirt` is one.
        is_plural = len(word) > 3 and word != "dresses"  # Which must not find dress shirts.
        forms = {word, *(word.removesuffix(end) for end in ("s", "es") if is_plural)}
        has_it = is_shown & np.logical_or.reduce([column.has(forms) for column in columns])
        is_whole = bool(has_it.any())
        has_it |= is_shown & np.logical_or.reduce([column.has_start(word) for column in columns])
        may_mean = is_whole or len(word) > 3 or not has_it.any()
        meant = _meant(encoded, word, is_whole) if may_mean else None
        if meant is None and not has_it.any():
            return None
        if word in (*COLORS, "gray") and meant is not None and (meant & is_shown).any():
            others = [" ".join(each) for each in asked if each is not parts]
            has_it &= meant | _may_be_so_named(view, word, others)
        written &= has_it
        found &= has_it if meant is None else has_it | meant
    if len(asked) > 1 and not found.any():
        return None
    return np.append(np.flatnonzero(found & written), np.flatnonzero(found & ~written))


def _may_be_so_named(view: View, color: str, others: list[str]) -> np.ndarray:
    """Items of another colour that a colour's name may find. Blue Harbour needs both its words."""
    encoded, brand = view.encoded, view.encoded.columns["brand"]
    is_unknown = (encoded.codes["color"] == len(COLORS)) & ~brand.has_start(color)
    return (
        encoded.columns["color"].has([color])
        | is_unknown
        | (brand.has(others) & brand.has([color]))
    )


def is_written(view: View, word: str) -> bool:
    shown, word = view.rows(), " ".join(words(word))
    return any(column.has_start(word)[shown].any() for column in _searched(view))


def _searched(view: View, names: Sequence[str] = SEARCHED) -> list[Column]:
    encoded = view.encoded
    return [encoded.columns[n] for n in names if n in encoded.catalog.columns and view.shows(n)]


def _meant(encoded: EncodedCatalog, word: str, is_whole: bool) -> np.ndarray | None:
    """What a word is taken for. One that some item has may be a brand's, and is widened less."""
    reading, slot = word_net.read([word]), slot_named(word)
    if slot and (word.startswith(slot[:4]) or word == "footwear"):
        return encoded.embeddings.slot == SLOTS.index(slot)
    for trait in () if slot else NAMES:
        belief = reading.belief(trait)[0, :-1]
        if belief.max() > SURE and (
            not is_whole or word in (NAMES[trait][belief.argmax()], "gray")
        ):
            name = NAMES[trait][belief.argmax()]
            alike = [NAMES[trait].index(each) for each in (name, *["navy"] * (name == "blue"))]
            return np.isin(encoded.codes[trait], alike)
    belief = reading.belief("kind")[0, : len(KINDS)]
    if belief.max() > (SURE / 2 if slot else SURE) and (slot or not is_whole):
        kind = int(belief.argmax())
        is_alike = np.isin(encoded.codes["kind"], related([kind], WILL_DO))
        is_alike &= encoded.embeddings.slot == SLOTS.index(KINDS[kind].slot)
        return is_alike if slot or is_alike.any() else None
    # A warm day calls for light clothes, but a warm top is thick.
    shifts = np.array([1.0, 0]) if word == "warm" else reading.shifts[0]
    if abs(shifts).max() > CLEAR_SHIFT:
        scale = abs(shifts).argmax()
        return encoded.offsets[:, scale] * np.sign(shifts[scale]) > NOTABLE
    return None


def by_meaning(trained: TrainedModel, view: View, text: str) -> np.ndarray:
    """The rows whose photo or text is closest to this, best first. It runs the encoders."""
    from goeswith.attributes.guesses import caption_reader
    from goeswith.encoders.vectors import search_vector, sentence_vectors

    encoded, shown = view.encoded, view.rows()
    asked, found = {}, list[int]()
    if (reader := caption_reader(trained.spec)) and encoded.features["has_photo"].any():
        asked["photo"] = search_vector(reader, f"a photo of {text.lower()}.")
    if (encoder := trained.spec.text_encoder) and encoded.features["has_text"].any():
        [asked["sentence"]] = sentence_vectors(encoder, [text.lower()], keep=False)
    for name, vector in asked.items():
        stored, (lead, lag) = encoded.features[name], LEADS[name]
        parts = range(0, len(stored), CHUNK)
        likeness = np.concatenate(
            [widened(stored[at : at + CHUNK]) @ widened(vector) for at in parts]
        )
        if len(rows := shown[likeness[shown] != 0]):
            least = max(np.median(likeness[rows]) + lead, likeness[rows].max() - lag)
            rows = rows[best_first(likeness[rows], MOST_BY_MEANING)]
            found += rows[likeness[rows] > least].tolist()
    return np.array(list(dict.fromkeys(found)), np.int64)


def facets(view: View) -> dict[str, Any]:
    """What there is to filter by."""
    whole, rows = view.encoded.catalog, view.rows().tolist()
    counted = ("id", "slot", "price", "in_stock", "title")
    catalog = ItemTable({name: [whole.column(name)[row] for row in rows] for name in counted})
    families = view.encoded.columns[FAMILY]
    listed = (families.values[code] for code in np.unique(families.codes[rows]))
    return {
        "slots": catalog.slot_counts(),
        "colors": sorted({name for cell in listed for name in cell.split(LIST_SEPARATOR)} - {""}),
        "tags": _tags(view),
        "kinds": sorted(KIND_NUMBERS),
        "has_prices": any(catalog.column("price")),
        "has_stock": any(catalog.column("in_stock")),
        "has_retired": not view.is_public and not whole.published.all(),
        "is_wardrobe": 2 * sum(map(bool, catalog.column("title"))) < len(catalog) + 1,
        "synthetic": whole.is_synthetic,
    }


def _tags(view: View) -> list[str]:
    """The commonest."""
    cells = view.encoded.catalog.column(TAGS) if view.shows(TAGS) else []
    counts = Counter(
        tag for row in view.rows().tolist() * bool(cells) for tag in tags_in(cells[row])
    )
    return sorted(
        tags_in(",".join(tag for tag, _ in counts.most_common(MOST_TAGS))), key=str.casefold
    )

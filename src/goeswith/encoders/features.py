"""The arrays that a model reads, one row an item."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from goeswith.data.album import Album
from goeswith.data.catalog import Catalog
from goeswith.data.photos import decode
from goeswith.data.splits import Styled
from goeswith.data.words import words
from goeswith.encoders.cached import Vectors, photo_vectors, sentence_vectors
from goeswith.encoders.history import history_features
from goeswith.encoders.pixels import pixel_features
from goeswith.encoders.recipe import Recipe

MAX_VOCABULARY = 6000
TEXT_LENGTHS = (5, 24)

Features = dict[str, np.ndarray]


def learn_recipe(recipe: Recipe, catalog: Catalog, album: Album) -> None:
    """Note the photos' shape, and drop what the catalogue cannot feed."""
    if shapes := [decode(small, 8).size for small in list(filter(None, album.thumbnails))[:50]]:
        recipe.aspect = float(np.median([width / height for width, height in shapes]))
    else:
        recipe.photo_encoder, recipe.picture_side = "", 0
    if not any(catalog.texts):
        recipe.text_encoder = ""


def learn_vocabulary(recipe: Recipe, training_texts: Sequence[str]) -> None:
    texts = [set(words(text)) for text in training_texts]
    counts = Counter(word for text in texts for word in text)
    least = 1 if len(texts) < 200 else 3
    common = sorted((w for w in counts if counts[w] >= least), key=lambda w: (-counts[w], w))
    recipe.vocabulary = common[:MAX_VOCABULARY]
    recipe.text_length = int(np.clip(np.percentile(list(map(len, texts)), 95), *TEXT_LENGTHS))


def content_features(
    recipe: Recipe,
    catalog: Catalog,
    album: Album,
    known_photos: Vectors | None = None,
    keep: bool = True,
) -> Features:
    """What comes from an item's own photo and text."""
    size = len(catalog)
    photo = np.zeros((size, recipe.photo_width), np.float16)
    sentence = np.zeros((size, recipe.sentence_width), np.float16)
    if recipe.photo_encoder and any(album.digests):
        photo = photo_vectors(
            recipe.photo_encoder, recipe.merge_patches, album, known_photos or {}, keep
        )
    if recipe.text_encoder and any(catalog.texts):
        sentence = sentence_vectors(recipe.text_encoder, catalog.texts, keep)
    features = {
        "has_photo": np.array([bool(key) for key in album.digests], bool),
        "has_text": np.array([bool(text) for text in catalog.texts], bool),
        "photo": photo,
        "sentence": sentence,
    }
    if recipe.reads_pixels:
        features["pixels"] = pixel_features(album.thumbnails, recipe.picture_side, recipe.crop)
    return features


def learned_features(recipe: Recipe, catalog: Catalog, styled: Styled) -> Features:
    """What depends on the training outfits."""
    features = {"words": word_ids(catalog.texts, recipe.vocabulary, recipe.text_length)}
    return features | history_features(styled) if recipe.reads_history else features


def extract(
    recipe: Recipe,
    catalog: Catalog,
    album: Album,
    styled: Styled,
    known_photos: Vectors | None = None,
    keep: bool = True,
) -> Features:
    """Everything but the slot, which may yet be named from these."""
    content = content_features(recipe, catalog, album, known_photos, keep)
    return content | learned_features(recipe, catalog, styled)


def word_ids(texts: Sequence[str], vocabulary: Sequence[str], length: int) -> np.ndarray:
    """Each text's known words in order, without repeats. Zero pads."""
    number = {word: at for at, word in enumerate(vocabulary, 1)}
    ids = np.zeros((len(texts), length), np.int32)
    for row, text in enumerate(texts if number else ()):
        found = [number[word] for word in dict.fromkeys(words(text)) if word in number][:length]
        ids[row, : len(found)] = found
    return ids

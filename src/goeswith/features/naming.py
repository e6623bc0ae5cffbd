"""Naming an item's slot, kind and colour from its photo."""

from dataclasses import replace
from typing import Any

import numpy as np

from goeswith.catalog.items import ItemTable
from goeswith.catalog.values import COLORS, color_in
from goeswith.features.cached import caption_vectors, photo_vectors
from goeswith.features.encoders.choosing import is_siglip
from goeswith.features.spec import DEFAULT_PHOTO_ENCODER, FeatureSpec, PhotoEncoderSpec
from goeswith.readers.photo_set import PhotoSet

# Model-labelled.
_KINDS = {
    "top": "t-shirt, shirt, blouse, sweater, long-sleeved top, tank top, sweatshirt, hoodie, "
    "polo shirt, cardigan, bodysuit",
    "bottom": "trousers, jeans, leggings, sweatpants, shorts, denim shorts, skirt, mini skirt, "
    "long skirt",
    "dress": "dress, summer dress, long dress, mini dress, sleeveless dress, long-sleeved dress, "
    "knitted dress, jumpsuit",
    "outerwear": "jacket, coat, blazer, puffer jacket, denim jacket, rain jacket, gilet",
    "shoes": "shoes, sneakers, boots, sandals, high heels",
    "bag": "handbag, backpack, tote bag",
    "accessory": "hat, cap, beanie, belt, scarf, sunglasses, earrings, necklace, bracelet, ring, "
    "gloves, watch, wallet, tie",
    "other": "bra, bikini, socks, cat, dog, face, food, room, landscape, car, screenshot, "
    "document, mug, album cover, gift card",
}
KINDS = [(slot, kind) for slot, kinds in _KINDS.items() for kind in kinds.split(", ")]
KIND_CAPTIONS = ("a photo of a {}.", "{}")
COLOR_CAPTIONS = ("a photo of a {} piece of clothing.", "the color {}")
CAPTIONS = [form.format(kind) for _, kind in KINDS for form in KIND_CAPTIONS]
CAPTIONS += [form.format(color) for color in COLORS for form in COLOR_CAPTIONS]
SHARPNESS = 100
SURE = 0.7
_IN_SLOT = np.array([[slot == its for its, _ in KINDS] for slot in _KINDS])


def _label_vectors(encoder: PhotoEncoderSpec) -> np.ndarray:
    """A unit vector for each kind, then each colour."""
    forms = caption_vectors(encoder, CAPTIONS).reshape(len(KINDS) + len(COLORS), 2, -1)
    vectors = forms.astype(np.float32).sum(1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _evidence(encoder: PhotoEncoderSpec, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each photo's probability of each kind, and its likeness to each colour."""
    likeness = vectors.astype(np.float32) @ _label_vectors(encoder).T
    by_kind = likeness[:, : len(KINDS)]
    belief = np.exp(SHARPNESS * (by_kind - by_kind.max(1, keepdims=True)))
    return belief / belief.sum(1, keepdims=True), likeness[:, len(KINDS) :]


def name_photos(encoder: PhotoEncoderSpec, vectors: np.ndarray) -> list[tuple[str, str, str]]:
    """Slot, kind and colour of each photo. A slot's evidence is the sum over its kinds."""
    belief, by_color = _evidence(encoder, vectors)
    kinds = (belief * _IN_SLOT[(belief @ _IN_SLOT.T).argmax(1)]).argmax(1)
    return [
        (KINDS[kind][0], KINDS[kind][1], COLORS[color])
        for kind, color in zip(kinds, by_color.argmax(1), strict=True)
    ]


def _second_look(
    encoder: PhotoEncoderSpec, vectors: np.ndarray, photo_set: PhotoSet, open_slot: np.ndarray
) -> np.ndarray:
    """Where the slot is in doubt, encode the photo again with every patch."""
    sure = (_evidence(encoder, vectors)[0] @ _IN_SLOT.T).max(1) > SURE
    every: dict[str, Any] = {"fewer": "all", "merged": "whole"}
    if encoder.patches not in every:
        return vectors
    if doubtful := np.flatnonzero(open_slot & ~sure).tolist():
        vectors = vectors.copy()
        thorough = replace(encoder, patches=every[encoder.patches])
        vectors[doubtful] = photo_vectors(thorough, photo_set.take(doubtful), {})
    return vectors


def naming_encoder(spec: FeatureSpec) -> PhotoEncoderSpec | None:
    """The model's own photo encoder, if it reads captions too."""
    own = spec.photo_encoder
    return own if own and (own.name == DEFAULT_PHOTO_ENCODER or is_siglip(own)) else None


def named(
    catalog: ItemTable, photo_set: PhotoSet, spec: FeatureSpec, photo: np.ndarray
) -> ItemTable:
    """Fill the empty slot and colour cells, and name items that have no text at all.

    This comes after the features are made, so a guess is never read as the user's text.
    """
    cells = {name: list(catalog.column(name)) for name in ("slot", "title", "category", "color")}
    cells["color"] = [c or color_in(t) for c, t in zip(cells["color"], cells["title"], strict=True)]
    # Colours alone are not worth running a second encoder for.
    own = naming_encoder(spec) if any(photo_set.digests) else None
    encoder = own or PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)
    rows = [
        row
        for row, key in enumerate(photo_set.digests)
        if key and not (cells["slot"][row] and (cells["color"][row] or not own))
    ]
    guesses = []
    if rows:
        chosen, open_slot = photo_set.take(rows), np.array([not cells["slot"][row] for row in rows])
        vectors = photo[rows] if own else photo_vectors(encoder, chosen, {})
        guesses = name_photos(encoder, _second_look(encoder, vectors, chosen, open_slot))
    for row, (slot, kind, color) in zip(rows, guesses, strict=True):
        cells["slot"][row] = cells["slot"][row] or slot
        if cells["slot"][row] != "other":
            cells["color"][row] = cells["color"][row] or color
        if not catalog.texts[row] and slot == cells["slot"][row]:
            cells["category"][row] = kind
    cells["slot"] = [slot or "other" for slot in cells["slot"]]
    return catalog.with_columns(**cells)

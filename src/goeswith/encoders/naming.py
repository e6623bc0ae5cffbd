"""Naming an item's slot, kind and colour from its photo."""

import numpy as np

from goeswith.cache import Cache, digest
from goeswith.data.album import Album
from goeswith.data.catalog import Catalog
from goeswith.data.values import COLORS, color_in
from goeswith.encoders.cached import encoder_key, photo_vectors
from goeswith.encoders.recipe import DEFAULT_PHOTO_ENCODER, Recipe

# Model-labelled.
_KINDS = {
    "top": "t-shirt, shirt, blouse, sweater, long-sleeved top, tank top, sweatshirt, hoodie, "
    "polo shirt, cardigan, bodysuit",
    "bottom": "trousers, jeans, leggings, sweatpants, shorts, denim shorts, skirt, mini skirt, "
    "long skirt",
    "dress": "dress, summer dress, long dress, jumpsuit",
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
SHARPNESS = 100


def _label_vectors(encoder: str) -> np.ndarray:
    """A unit vector for each kind, then each colour."""
    captions = [form.format(kind) for _, kind in KINDS for form in KIND_CAPTIONS]
    captions += [form.format(color) for color in COLORS for form in COLOR_CAPTIONS]
    cache, key = Cache(f"captions {encoder_key(encoder)}"), digest(str(captions))
    if (stored := cache.get(key)) is None:
        from goeswith.encoders.pretrained import caption_vectors

        cache.put(key, stored := caption_vectors(encoder, captions).tobytes())
    forms = np.frombuffer(stored, np.float16).reshape(len(KINDS) + len(COLORS), 2, -1)
    vectors = forms.astype(np.float32).sum(1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def name_photos(encoder: str, vectors: np.ndarray) -> list[tuple[str, str, str]]:
    """Slot, kind and colour of each photo. A slot's evidence is the sum over its kinds."""
    likeness = vectors.astype(np.float32) @ _label_vectors(encoder).T
    by_kind, by_color = likeness[:, : len(KINDS)], likeness[:, len(KINDS) :]
    belief = np.exp(SHARPNESS * (by_kind - by_kind.max(1, keepdims=True)))
    member = np.array([[slot == its for its, _ in KINDS] for slot in _KINDS])
    kinds = (belief * member[(belief @ member.T).argmax(1)]).argmax(1)
    return [
        (*KINDS[kind], COLORS[color]) for kind, color in zip(kinds, by_color.argmax(1), strict=True)
    ]


def can_name(recipe: Recipe) -> bool:
    if recipe.photo_encoder in ("", DEFAULT_PHOTO_ENCODER):
        return bool(recipe.photo_encoder)
    from goeswith.encoders.pretrained import reads_captions

    return reads_captions(recipe.photo_encoder)


def named(catalog: Catalog, album: Album, recipe: Recipe, photo: np.ndarray) -> Catalog:
    """Fill the empty slot and colour cells, and name items that have no text at all.

    This comes after the features are made, so a guess is never read as the user's text.
    """
    cells = {name: list(catalog.column(name)) for name in ("slot", "title", "category", "color")}
    cells["color"] = [c or color_in(t) for c, t in zip(cells["color"], cells["title"], strict=True)]
    rows = [row for row, key in enumerate(album.digests) if key and not cells["slot"][row]]
    colorless = [row for row, key in enumerate(album.digests) if key and not cells["color"][row]]
    guesses = []
    if (rows or colorless) and can_name(recipe):
        rows = sorted({*rows, *colorless})
        guesses = name_photos(recipe.photo_encoder, photo[rows])
    elif rows:
        vectors = photo_vectors(DEFAULT_PHOTO_ENCODER, True, album.take(rows), {})
        guesses = name_photos(DEFAULT_PHOTO_ENCODER, vectors)
    for row, (slot, kind, color) in zip(rows, guesses, strict=True):
        cells["slot"][row] = cells["slot"][row] or slot
        if cells["slot"][row] != "other":
            cells["color"][row] = cells["color"][row] or color
        if not catalog.texts[row] and slot == cells["slot"][row]:
            cells["category"][row] = kind
    cells["slot"] = [slot or "other" for slot in cells["slot"]]
    return catalog.with_columns(**cells)

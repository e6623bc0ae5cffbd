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
SHARPNESS = 100
SURE = 0.85
_IN_SLOT = np.array([[slot == its for its, _ in KINDS] for slot in _KINDS])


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


def _evidence(encoder: str, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each photo's probability of each kind, and its likeness to each colour."""
    likeness = vectors.astype(np.float32) @ _label_vectors(encoder).T
    by_kind = likeness[:, : len(KINDS)]
    belief = np.exp(SHARPNESS * (by_kind - by_kind.max(1, keepdims=True)))
    return belief / belief.sum(1, keepdims=True), likeness[:, len(KINDS) :]


def name_photos(encoder: str, vectors: np.ndarray) -> list[tuple[str, str, str]]:
    """Slot, kind and colour of each photo. A slot's evidence is the sum over its kinds."""
    belief, by_color = _evidence(encoder, vectors)
    kinds = (belief * _IN_SLOT[(belief @ _IN_SLOT.T).argmax(1)]).argmax(1)
    return [
        (KINDS[kind][0], KINDS[kind][1], COLORS[color])
        for kind, color in zip(kinds, by_color.argmax(1), strict=True)
    ]


def _second_look(
    encoder: str, vectors: np.ndarray, album: Album, open_slot: np.ndarray
) -> np.ndarray:
    """Where the slot is in doubt, encode the photo again with none of its patches merged."""
    sure = (_evidence(encoder, vectors)[0] @ _IN_SLOT.T).max(1) > SURE
    if doubtful := np.flatnonzero(open_slot & ~sure).tolist():
        vectors = vectors.copy()
        vectors[doubtful] = photo_vectors(encoder, False, album.take(doubtful), {})
    return vectors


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
    # Colours alone are not worth running a second encoder for.
    is_own = any(album.digests) and can_name(recipe)
    encoder = recipe.photo_encoder if is_own else DEFAULT_PHOTO_ENCODER
    rows = [
        row
        for row, key in enumerate(album.digests)
        if key and not (cells["slot"][row] and (cells["color"][row] or not is_own))
    ]
    guesses = []
    if rows:
        chosen, open_slot = album.take(rows), np.array([not cells["slot"][row] for row in rows])
        vectors = photo[rows] if is_own else photo_vectors(encoder, True, chosen, {})
        guesses = name_photos(encoder, _second_look(encoder, vectors, chosen, open_slot))
    for row, (slot, kind, color) in zip(rows, guesses, strict=True):
        cells["slot"][row] = cells["slot"][row] or slot
        if cells["slot"][row] != "other":
            cells["color"][row] = cells["color"][row] or color
        if not catalog.texts[row] and slot == cells["slot"][row]:
            cells["category"][row] = kind
    cells["slot"] = [slot or "other" for slot in cells["slot"]]
    return catalog.with_columns(**cells)

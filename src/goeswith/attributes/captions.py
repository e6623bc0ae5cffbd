"""What a photo shows, by its likeness to model-labelled captions.

With the default encoder, the learned heads then mend what the captions say.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from goeswith.attributes import heads
from goeswith.attributes.slot_evidence import CLASS_OF, THING
from goeswith.catalog.kinds import KINDS, MATERIALS, PATTERNS
from goeswith.catalog.values import COLORS
from goeswith.encoders.activation import softmax
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, PhotoEncoderSpec
from goeswith.encoders.vectors import caption_vectors

SHARPNESS = 100
_NEXT_TO_NOTHING = 1e-30
_THINGS = """cat, dog, dog wearing a sweater, face, food, drink, room, landscape, car, screenshot,
    document, mug, water bottle, album cover, book, notebook, pen, poster, candle, vase, lamp,
    chair, stool, table, sofa, shelf, cushion, blanket, rug, towel, plate, kitchen utensil, plant,
    box, perfume bottle, lipstick, jar of cream, nail polish, bar of soap, hairbrush, phone case,
    phone, camera, headphones, cable, flashlight, knife, wrench, machine part, bicycle,
    bicycle part, helmet, snowboard, skateboard, ball, yoga mat, dumbbell, tent, camping gear,
    suitcase, luggage tag, keychain, umbrella, doll, teddy bear, stroller, baby bottle, sticker,
    logo"""
THINGS = [" ".join(thing.split()) for thing in _THINGS.split(",")]
_PHOTOGRAPHED = [at for at, kind in enumerate(KINDS) for _ in kind.captions]
_KIND_OF = np.eye(len(KINDS), dtype=np.float32)[_PHOTOGRAPHED]
GARMENTS = np.array([kind.slot != "other" for kind in KINDS])
_PATTERNS = {"plain": "plain solid-colored", "dotted": "polka dot", "animal": "leopard print"}
_PATTERNS |= {"checked": "plaid checked", "graphic": "logo graphic", "printed": "patterned"}
_MATERIALS = {"down": "quilted padded", "synthetic": "nylon", "knit": "knitted"}
WEARERS = {
    "men": ("a photo of a man.", "a male model"),
    "women": ("a photo of a woman.", "a female model"),
    "child": ("a photo of a small child.", "a child model"),
    "": ("a product photo of clothing, with no person.", "clothes laid flat or on a hanger"),
}


def _of(name: str) -> tuple[str, str]:
    return f"a photo of a {name}.", name


def _in(trait: str, noun: str) -> tuple[str, str]:
    return f"a photo of a {trait} piece of clothing.", noun.format(trait)


# Each label has two captions, whose vectors are added.
_GROUPS = {
    "kind": [_of(name) for name in (*(c for kind in KINDS for c in kind.captions), *THINGS)],
    "color": [_in(color, "the color {}") for color in COLORS],
    "pattern": [_in(_PATTERNS.get(each, each), "{} fabric") for each in PATTERNS],
    "material": [_in(_MATERIALS.get(each, each), "made of {}") for each in MATERIALS],
    "wearer": list(WEARERS.values()),
}
CAPTIONS = [caption for labels in _GROUPS.values() for pair in labels for caption in pair]


@cache
def label_vectors(encoder: PhotoEncoderSpec) -> dict[str, np.ndarray]:
    pairs = caption_vectors(encoder, CAPTIONS).astype(np.float32)
    vectors = pairs[::2] + pairs[1::2]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    ends = np.cumsum([len(labels) for labels in _GROUPS.values()])
    return dict(zip(_GROUPS, np.split(vectors, ends[:-1]), strict=True))


@dataclass
class Sight:
    """What some items' photos show. An item with no photo has a zero vector, which says nothing."""

    encoder: PhotoEncoderSpec
    vectors: np.ndarray

    def __post_init__(self) -> None:
        self.vectors = self.vectors.astype(np.float32)
        self.seen = np.asarray(self.vectors.any(1))
        self.has_heads = self.encoder.name == DEFAULT_PHOTO_ENCODER

    def likeness(self, group: str) -> np.ndarray:
        return SHARPNESS * self.vectors @ label_vectors(self.encoder)[group].T

    def belief(self, group: str) -> np.ndarray:
        return softmax(self.likeness(group))

    def trait(self, group: str, *more: np.ndarray) -> np.ndarray:
        """A belief in each colour, pattern or material. The head of colours also reads `more`."""
        if not self.has_heads or group == "material":
            return self.belief(group)
        return heads.seen(group, self.likeness(group), self.vectors, *more)

    def kinds(self, among: np.ndarray) -> np.ndarray:
        """A belief over the kinds that `among` allows each item."""
        fit = (self._kinds + _NEXT_TO_NOTHING) * among
        return fit / fit.sum(1, keepdims=True) * self.seen[:, None]

    @property
    def classes(self) -> np.ndarray:
        classes = self._kinds @ CLASS_OF[: len(KINDS)]
        classes[:, THING] += (1 - classes.sum(1)).clip(0)
        return np.where(self.seen[:, None], classes, 1 / classes.shape[1])

    @cached_property
    def kinds_by_captions(self) -> np.ndarray:
        """What a row lacks of 1 is the belief that it shows some other thing."""
        return self.belief("kind")[:, : len(_PHOTOGRAPHED)] @ _KIND_OF

    @property
    def garment_logits(self) -> np.ndarray:
        return np.log(self.kinds_by_captions[:, GARMENTS] + _NEXT_TO_NOTHING)

    @cached_property
    def _kinds(self) -> np.ndarray:
        """The head saw only garments, so it says which one, and not whether."""
        kinds = self.kinds_by_captions.copy()
        if self.has_heads:
            which = heads.seen("kind", self.garment_logits, self.vectors)
            kinds[:, GARMENTS] = which * kinds[:, GARMENTS].sum(1, keepdims=True)
        return kinds

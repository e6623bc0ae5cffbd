"""What a photo shows, by its likeness to captions. The captions are model-labelled."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from goeswith.attributes.slot_evidence import CLASS_OF, THING
from goeswith.catalog.kinds import KINDS, MATERIALS, PATTERNS
from goeswith.catalog.values import COLORS
from goeswith.encoders.activation import softmax
from goeswith.encoders.spec import PhotoEncoderSpec
from goeswith.encoders.vectors import caption_vectors

SHARPNESS = 100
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
_PATTERNS = {"plain": "plain solid-colored", "dotted": "polka dot", "animal": "leopard print"}
_PATTERNS |= {"checked": "plaid checked", "graphic": "logo graphic", "printed": "patterned"}
_MATERIALS = {"down": "quilted padded", "synthetic": "nylon", "knit": "knitted"}
WEARERS = {
    "men": ("a photo of a man.", "a male model"),
    "women": ("a photo of a woman.", "a female model"),
    "child": ("a photo of a small child.", "a child model"),
    "": ("a product photo of clothing, with no person.", "clothes laid flat or on a hanger"),
}
# From the lowest to the highest. A photo's place on a scale is where its likeness rises.
SCALES = {
    "warmth": (
        *("clothes for a heatwave on the beach", "light summer clothes", "spring clothes"),
        *("autumn clothes", "warm winter clothes", "thick clothes for snow and freezing cold"),
    ),
    "formality": (
        *("sportswear for the gym", "casual streetwear", "everyday casual clothes"),
        *("smart casual clothes", "business clothes for the office", "elegant formal evening wear"),
    ),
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
    **{name: [(f"a photo of {step}.", step) for step in steps] for name, steps in SCALES.items()},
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

    def likeness(self, group: str) -> np.ndarray:
        return SHARPNESS * self.vectors @ label_vectors(self.encoder)[group].T

    def belief(self, group: str) -> np.ndarray:
        return softmax(self.likeness(group))

    def kinds(self, among: np.ndarray) -> np.ndarray:
        """A belief over the kinds that `among` allows each item."""
        logits = self.likeness("kind")[:, : len(_PHOTOGRAPHED)] - 1e4 * ~among[:, _PHOTOGRAPHED]
        return softmax(logits) @ _KIND_OF * self.seen[:, None]

    @property
    def classes(self) -> np.ndarray:
        belief = self.belief("kind")
        classes = belief[:, : len(_PHOTOGRAPHED)] @ CLASS_OF[_PHOTOGRAPHED]
        classes[:, THING] += belief[:, len(_PHOTOGRAPHED) :].sum(1)
        return np.where(self.seen[:, None], classes, 1 / classes.shape[1])

    def place_on(self, scale: str) -> np.ndarray:
        """The slope of its likeness along a scale's captions."""
        steps = np.linspace(-1, 1, len(SCALES[scale]))
        return self.likeness(scale) @ steps / np.square(steps).sum()

"""General style: the part of the default model's score that holds in any shop.

It is the starter's whole knowledge, and what a shop's own taste is added to. Warmth, formality,
pattern and loud colours are absolute. The other parts are measured from their catalogue's own
centre, so that what all its photos or titles share counts for nothing.
`scripts/general_style.py` fits it.
"""

from collections.abc import Mapping

import numpy as np

from goeswith.attributes.style import SCALES, boldness, codes_of, scale_offsets, spelling
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import SLOTS
from goeswith.catalog.values import COLORS
from goeswith.catalog.words import word_ids
from goeswith.encoders.spec import FeatureSpec
from goeswith.models.embeddings import Embeddings, Scoring

STYLE = "style"  # The feature that holds what this reads of an item.
# The centred parts, and the block of the score that each belongs to.
PARTS = {
    "color": "color",
    "kind": "pairing",
    "words": "pairing",
    "captions": "likeness",
    "photo": "likeness",
    "sentence": "likeness",
    "spelling": "likeness",
}
COSINES = ("words", "captions", "photo", "sentence", "spelling")
SCALE_WEIGHTS, PATTERN_WEIGHT = (11.0, 7.0), 2.4
# At 0.5 the term is a distance. Below it, two pieces for deep winter beat two for any season.
CLOSENESS = 0.25
LOUD = ("green", "yellow", "orange", "red", "pink", "purple")  # One in a look is enough.
LOUD_WEIGHT = 0.7
# Photo and words tell of the same likeness, so each counts for less where there are both.
BESIDE_EACH_OTHER = 0.7
USUAL_BOLDNESS = 0.08
PRIOR_ITEMS = 10  # A catalogue's own centre counts as much as the usual one at this many items.
MOST_WORDS = 16
CENTRE_SAMPLE = 4000
Arrays = Mapping[str, np.ndarray]


class GeneralStyle:
    def __init__(self, stored: Arrays, spec: FeatureSpec) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in stored.items()}
        self.vocabulary = stored["vocabulary"].tobytes().decode().split("\n")
        self.reads = {
            "photo": spec.has_default_photo_encoder,
            "sentence": spec.has_default_text_encoder,
        }
        widths = [len(stored[f"{part}.scale"]) for part in PARTS]
        self.ends = np.cumsum([len(SCALES) + 2, *widths])[:-1]
        self.blocks = dict.fromkeys(SCALES, 3) | {"pattern": 1, "color": 1}
        for block, width in zip(PARTS.values(), widths, strict=True):
            self.blocks[block] = self.blocks.get(block, 0) + width

    def read(self, catalog: ItemTable, content: Arrays) -> np.ndarray:
        """The `STYLE` feature. A part is zero for an item that lacks what it reads."""
        parts = catalog.in_parts(np.arange(len(catalog)))
        return np.vstack([self._read(items, content, rows) for rows, items in parts])

    def _read(self, catalog: ItemTable, content: Arrays, rows: np.ndarray) -> np.ndarray:
        def mapped(part: str, source: str) -> np.ndarray:
            if not self.reads[source]:
                return np.zeros((len(catalog), self.weights[part].shape[1]), np.float32)
            is_photo = source == "photo"
            vectors = self._without_backdrops(content, rows) if is_photo else content[source][rows]
            return vectors.astype(np.float32) @ self.weights[part]

        codes, weights = codes_of(catalog), self.weights
        known = word_ids(catalog.column("title"), self.vocabulary, MOST_WORDS)
        counts = np.count_nonzero(known, axis=1).clip(1)[:, None]
        parts = {
            "color": weights["color"][codes["color"]],
            "kind": weights["kind"][codes["kind"]] + weights["material"][codes["material"]],
            "words": sum(weights["words"][column] for column in known.T) / np.sqrt(counts),
            "captions": mapped("captions", "photo"),
            "photo": mapped("photo", "photo"),
            "sentence": mapped("sentence", "sentence"),
            "spelling": spelling(catalog.column("title"), len(weights["spelling.scale"])),
        }
        absolute = [scale_offsets(catalog), boldness(codes["pattern"])[:, None]]
        absolute.append(np.isin(codes["color"], list(map(COLORS.index, LOUD)))[:, None])
        return np.hstack([*absolute, *parts.values()]).astype(np.float16)

    def _without_backdrops(self, content: Arrays, rows: np.ndarray) -> np.ndarray:
        """On a plain ground, the directions that a backdrop would move tell of the garment."""
        photos, directions = content["photo"][rows].astype(np.float32), self.weights["backdrop"]
        away = (photos - self.weights["backdrop.usual"]) * content["has_backdrop"][rows, None]
        return photos - away @ directions @ directions.T

    def centres(self, catalog_features: Arrays) -> list[np.ndarray]:
        """Each part's centre for each slot: the usual one, moved as far as the items warrant."""
        step = max(len(catalog_features["slot"]) // CENTRE_SAMPLE, 1)
        slots, centres = catalog_features["slot"][::step], []
        for part, values in self.parts(catalog_features[STYLE][::step]).items():
            usual, present = self.weights[f"{part}.centre"], values.any(1)
            members = np.eye(len(SLOTS), dtype=np.float32)[slots[present]]
            away = values[present] - usual[slots[present]]
            shared = away.sum(0) / (len(away) + PRIOR_ITEMS)
            own = members.T @ (away - shared) / (members.sum(0)[:, None] + PRIOR_ITEMS)
            centres.append(usual + shared + own)
        return centres

    def vectors(self, items: Arrays, centres: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Each item as a query and as a candidate. The score is the same both ways round."""
        style = items[STYLE].astype(np.float32)
        queries, candidates = [], []
        for at, weight in enumerate(SCALE_WEIGHTS):
            place = style[:, at, None]
            one, away = np.ones_like(place), -CLOSENESS * np.square(place)
            queries += [weight * np.hstack([place, one, away])]
            candidates += [np.hstack([place, away, one])]
        bold = style[:, len(SCALES), None] - USUAL_BOLDNESS
        queries.append(-PATTERN_WEIGHT * bold)
        candidates.append(bold)
        loud = style[:, len(SCALES) + 1, None]
        queries.append(-LOUD_WEIGHT * loud)
        candidates.append(loud)
        parts = self.parts(style)
        has_both = np.logical_and(parts["photo"].any(1), parts["sentence"].any(1))
        length = np.where(has_both, BESIDE_EACH_OTHER, 1).astype(np.float32)[:, None]
        for (part, values), centre in zip(parts.items(), centres, strict=True):
            centred = (values - centre[items["slot"]]) * values.any(1, keepdims=True)
            if part in COSINES:
                centred *= length / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-4)
            queries.append(centred * self.weights[f"{part}.scale"])
            candidates.append(centred)
        return np.hstack(queries), np.hstack(candidates)

    def alone(self, catalog: ItemTable, content: Arrays) -> tuple[Scoring, Embeddings]:
        """A catalogue under this score, with nothing added to it."""
        items = {"slot": catalog.slots, STYLE: self.read(catalog, content)}
        vectors = Embeddings(catalog.slots, *self.vectors(items, self.centres(items)))
        return Scoring(self.blocks, any_slots=True), vectors

    def parts(self, style: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(PARTS, np.split(style.astype(np.float32), self.ends, 1)[1:], strict=True))

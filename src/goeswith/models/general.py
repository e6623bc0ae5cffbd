"""General style: the part of the default model's score that holds in any shop.

It is the starter's whole knowledge, and what a shop's own taste is added to. Its core is a student
network that learned a stylist's ratings of pairs. A rating is an inner product of two items'
vectors, plus each one's versatility. Looks are judged by that rating as it is. A ranking measures
it from the catalogue's own centre, and adds how alike two items are.
`scripts/build_starter.py` fits it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from goeswith.attributes import heads
from goeswith.attributes.style import marks_of, spelling
from goeswith.attributes.wear import SCALES, scales_feature
from goeswith.catalog.items import ItemTable
from goeswith.catalog.slots import CORE, SLOTS
from goeswith.catalog.words import word_ids
from goeswith.encoders.layers import Layers
from goeswith.encoders.spec import FeatureSpec
from goeswith.models.embeddings import Embeddings, Scoring, widened

STYLE = "style"  # The feature that holds what this reads of an item.
# The stretches of the student's vector. Each but the last reads only what it is named for.
ASPECTS = {"warmth": 3, "formality": 6, "style": 8, "color": 8, "pattern": 3, "pairing": 24}
STUDENT = sum(ASPECTS.values()) + 1  # The last number is the item's versatility.
# The other parts are cosines. Each reads one input, and belongs to one block of the score.
COSINES = {
    "words": ("words", "pairing"),
    "mood": ("photo", "likeness"),
    "captions": ("photo", "likeness"),
    "sentence": ("sentence", "likeness"),
    "spelling": ("spelling", "likeness"),
}
# All of it would put the same jeans first for every top, and none of it the oddest piece.
VERSATILITY = 0.45
# Much of a clash of prints lies in each one's versatility, so a ranking must make up for that.
EMPHASIS = np.repeat([2.5 if name == "pattern" else 1 for name in ASPECTS], [*ASPECTS.values()])
# Photo and words tell of the same likeness, so each counts for less where there are both.
BESIDE_EACH_OTHER = 0.7
PRIOR_ITEMS = 10  # A catalogue's own centre counts as much as the usual one at this many items.
MOST_WORDS = 16
CENTRE_SAMPLE = 4000
Arrays = Mapping[str, np.ndarray]


def student_inputs(items: ItemTable, scales: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(heads.SCALES, widened(scales).T[..., None], strict=True)) | marks_of(items)


def student_of(features: Arrays, rows: Any) -> np.ndarray:
    """The student's vectors, which have no width where the model has no general style."""
    return features[STYLE][rows, :STUDENT] if STYLE in features else np.zeros((len(rows), 0), "e")


class GeneralStyle:
    def __init__(self, stored: Arrays, spec: FeatureSpec) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in stored.items()}
        self.vocabulary, self.spec = stored["vocabulary"].tobytes().decode().split("\n"), spec
        widths = [len(stored[f"{part}.scale"]) for part in COSINES]
        self.ends, self.blocks = np.cumsum([STUDENT, *widths])[:-1], dict(ASPECTS)
        for (_, block), width in zip(COSINES.values(), widths, strict=True):
            self.blocks[block] = self.blocks.get(block, 0) + width
        self.blocks["versatility"] = 2
        self.look_scale = self.weights["look_scale"].tolist()

    def read(self, catalog: ItemTable, content: Arrays) -> np.ndarray:
        """The `STYLE` feature. A cosine's part is zero for an item that lacks what it reads."""
        scales = (
            content[SCALES] if SCALES in content else scales_feature(catalog, self.spec, content)
        )
        parts = catalog.all_in_parts()
        own = (
            self._read(items, scales[r], heads.known_vectors(self.spec, content, r))
            for r, items in parts
        )
        return np.vstack(list(own))

    def _read(self, items: ItemTable, scales: np.ndarray, vectors: Arrays) -> np.ndarray:
        weights, titles = self.weights, items.column("title")
        vectors = {name: widened(own) for name, own in vectors.items()}
        student = Layers(weights)
        hidden = student.linear(np.hstack(list(student_inputs(items, scales).values())), "hidden")
        for name, own in vectors.items():
            hidden += student.linear(own, f"{name}.hidden") * own.any(1, keepdims=True)
        known = word_ids(titles, self.vocabulary, MOST_WORDS)
        counts = np.count_nonzero(known, axis=1).clip(1)[:, None]
        parts = {
            "words": sum(weights["words"][column] for column in known.T) / np.sqrt(counts),
            "spelling": spelling(titles, len(weights["spelling.scale"])),
        }
        for part, (source, _) in COSINES.items():
            if part not in parts:
                nothing = np.zeros((len(items), len(weights[part])), np.float32)
                parts[part] = vectors.get(source, nothing) @ weights[part]
        own = student.linear(hidden.clip(0), "out")
        return np.hstack([own, *map(parts.__getitem__, COSINES)]).astype(np.float16)

    def ratings(self, student: np.ndarray) -> np.ndarray:
        """The stylist's rating of every two items, as log-odds. Zero is just good enough."""
        vectors, versatility = np.split(widened(student), [-1], 1)
        return (vectors * self.weights["signs"]) @ vectors.T + versatility + versatility.T

    def centres(self, catalog_features: Arrays) -> dict[str, np.ndarray]:
        """Each part's centre for each slot: the usual one, moved as far as the items warrant."""
        step = max(len(catalog_features["slot"]) // CENTRE_SAMPLE, 1)
        slots, centres = catalog_features["slot"][::step], {}
        for part, values in self.parts(catalog_features[STYLE][::step]).items():
            usual, present = self.weights[f"{part}.centre"], values.any(1)
            members = np.eye(len(SLOTS), dtype=np.float32)[slots[present]]
            away = values[present] - usual[slots[present]]
            shared = away.sum(0) / (len(away) + PRIOR_ITEMS)
            own = members.T @ (away - shared) / (members.sum(0)[:, None] + PRIOR_ITEMS)
            centres[part] = usual + shared + own
        return centres

    def vectors(self, items: Arrays, centres: Arrays) -> tuple[np.ndarray, np.ndarray]:
        """Each item as a query and as a candidate. The score is the same both ways round."""
        parts, slots, signs = self.parts(items[STYLE]), items["slot"], self.weights["signs"]
        own, versatility = np.split(parts.pop("student") - centres["student"][slots], [-1], 1)
        partners = _PARTNERS[slots] @ centres["student"][:, :-1]
        versatility = VERSATILITY * (versatility + (own * signs * partners).sum(1, keepdims=True))
        queries, candidates, one = (
            [own * signs * EMPHASIS.astype("f")],
            [own],
            np.ones_like(versatility),
        )
        has_both = np.logical_and(parts["captions"].any(1), parts["sentence"].any(1))
        length = np.where(has_both, BESIDE_EACH_OTHER, 1).astype(np.float32)[:, None]
        for part, values in parts.items():
            centred = (values - centres[part][slots]) * values.any(1, keepdims=True)
            centred *= length / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-4)
            queries.append(centred * self.weights[f"{part}.scale"])
            candidates.append(centred)
        return np.hstack([*queries, versatility, one]), np.hstack([*candidates, one, versatility])

    def alone(self, catalog: ItemTable, content: Arrays) -> tuple[Scoring, Embeddings]:
        """A catalogue under this score, with nothing added to it."""
        items = {"slot": catalog.slots, STYLE: self.read(catalog, content)}
        vectors = Embeddings(catalog.slots, *self.vectors(items, self.centres(items)))
        return Scoring(self.blocks, any_slots=True), vectors

    def parts(self, style: np.ndarray) -> dict[str, np.ndarray]:
        own = np.split(widened(style), self.ends, 1)
        return dict(zip(("student", *COSINES), own, strict=True))


# For each slot, the share of its partners that each slot holds.
_PARTNERS = np.isin(range(len(SLOTS)), CORE) * (1 - np.eye(len(SLOTS), dtype=np.float32))
_PARTNERS /= _PARTNERS.sum(1, keepdims=True)

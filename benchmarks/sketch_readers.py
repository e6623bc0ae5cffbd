"""What encoders see in a sketch of a bottom."""

import numpy as np

from goeswith import Stylist
from goeswith.attributes.captions import Sight
from goeswith.catalog.kinds import IN_SLOT, KINDS
from goeswith.catalog.slots import BOTTOM
from goeswith.encoders.base import unit
from goeswith.encoders.spec import PhotoEncoderSpec
from goeswith.encoders.vectors import photo_vectors
from goeswith.models.metrics import choice_metrics
from goeswith.readers.photo_set import PhotoSet

FAMILIES = ("trousers", "jeans", "skirt", "shorts", "leggings")
FAMILY_OF = np.eye(len(FAMILIES))[
    [next((at for at, name in enumerate(FAMILIES) if name in k.name), 0) for k in KINDS]
]
STRANGER = "facebook/dinov2-small"


class Reader:
    def __init__(self, stylist: Stylist) -> None:
        self.encoder, self.encoded = stylist.trained.spec.photo_encoder, stylist.encoded
        self.photos = self.encoded.features["photo"].astype(np.float32)

    def vectors(self, pictures: list[bytes]) -> np.ndarray:
        return photo_vectors(self.encoder, PhotoSet.of_uploads(pictures), {}).astype(np.float32)

    def seen(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The slot; the family, taking it for a bottom; and the colour."""
        sight, anything = Sight(self.encoder, vectors), np.ones((len(vectors), len(KINDS)), bool)
        families = sight.kinds(anything & np.isin([k.name for k in KINDS], FAMILIES)) @ FAMILY_OF
        slots = sight.kinds(anything) @ IN_SLOT
        return slots.argmax(1), families.argmax(1), sight.belief("color").argmax(1)

    def stated(self, rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
        codes = self.encoded.codes
        return FAMILY_OF[codes["kind"][rows]].argmax(1), codes["color"][rows]

    def auc(self, vectors: np.ndarray, choices: np.ndarray, is_centred: bool) -> float:
        bottoms = self.photos[self.encoded.rows_of[BOTTOM]]
        candidates = self.photos[choices] - is_centred * bottoms.mean(0)
        candidates /= np.linalg.norm(candidates, axis=2, keepdims=True)
        return auc_of(vectors - is_centred * vectors.mean(0), candidates)


class Stranger:
    """An encoder that the generator was not trained to please, taught the kinds on real bottoms."""

    def __init__(self, reader: Reader) -> None:
        self.encoder, rows = (
            PhotoEncoderSpec(STRANGER, patches="whole"),
            reader.encoded.rows_of[BOTTOM],
        )
        real = self.vectors([reader.encoded.thumbnails[row] for row in rows])
        self.photos = np.zeros((len(reader.photos), real.shape[1]), np.float32)
        self.photos[rows], kinds = real, np.eye(len(FAMILIES))[reader.stated(rows)[0]]
        self.kinds = np.linalg.solve(real.T @ real + np.eye(real.shape[1]), real.T @ kinds)

    def vectors(self, pictures: list[bytes]) -> np.ndarray:
        return unit(photo_vectors(self.encoder, PhotoSet.of_uploads(pictures), {}).astype("f"))

    def figures(self, pictures: list[bytes], kinds: np.ndarray, choices: np.ndarray) -> dict:
        vectors = self.vectors(pictures)
        return {
            "stranger_kind": np.mean((vectors @ self.kinds).argmax(1) == kinds),
            "stranger_auc": auc_of(vectors, self.photos[choices]),
        }


def auc_of(vectors: np.ndarray, candidates: np.ndarray) -> float:
    return float(choice_metrics(np.einsum("qw,qcw->qc", vectors, candidates))["auc"].mean())

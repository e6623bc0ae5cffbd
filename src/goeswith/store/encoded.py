"""A catalogue as one model sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from safetensors.numpy import load, save

from goeswith.cache import Cache, digest
from goeswith.catalog.corrections import Corrections, corrected, guessed_anew, merged
from goeswith.catalog.items import ItemTable
from goeswith.catalog.lookup import Columns
from goeswith.catalog.slots import SLOTS
from goeswith.catalog.splits import OutfitRows
from goeswith.models.embeddings import Embeddings
from goeswith.training.trained import WEIGHTS, TrainedModel


@dataclass
class Thumbnails:
    """JPEGs end to end in one array, which may be mapped from a file."""

    content: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, jpegs: Sequence[bytes]) -> "Thumbnails":
        return cls(np.frombuffer(b"".join(jpegs), np.uint8), np.cumsum([0, *map(len, jpegs)]))

    def __getitem__(self, row: int) -> bytes:
        return self.content[self.offsets[row] : self.offsets[row + 1]].tobytes()


@dataclass
class EncodedCatalog:
    catalog: ItemTable
    outfit_rows: OutfitRows
    embeddings: Embeddings
    features: dict[str, np.ndarray]  # Without pixels, which the thumbnails give again.
    digests: np.ndarray
    thumbnails: Thumbnails
    corrections: Corrections = field(default_factory=dict)
    search_indexes: dict[int, np.ndarray] = field(default_factory=dict)  # By slot, serialised.

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.catalog.columns)

    @cached_property
    def described(self) -> np.ndarray:
        return self.features["has_photo"] | self.features["has_text"]

    @cached_property
    def rows_of(self) -> list[np.ndarray]:
        """Each slot's items, less those with neither a photo nor text."""
        return [
            np.flatnonzero(self.described & (self.embeddings.slot == s)) for s in range(len(SLOTS))
        ]

    def features_of(self, rows: Sequence[int], trained: TrainedModel) -> dict[str, np.ndarray]:
        features = {name: array[list(rows)] for name, array in self.features.items()}
        if trained.spec.reads_pixels:
            from goeswith.features.pixels import pixel_features

            photos = [self.thumbnails[row] for row in rows]
            features["pixels"] = pixel_features(
                photos, trained.spec.picture_side, trained.spec.crop
            )
        return features

    def corrected(self, corrections: Corrections, trained: TrainedModel) -> "EncodedCatalog":
        """With these cells changed. An item's vectors depend on its slot."""
        catalog = corrected(guessed_anew(self.catalog, corrections), corrections)
        encoded = replace(self, catalog=catalog, corrections=merged(self.corrections, corrections))
        if corrections and (rows := np.flatnonzero(catalog.slots != self.embeddings.slot).tolist()):
            encoded.features = self.features | {"slot": encoded.catalog.slots}
            fresh = _encoded_once(trained, encoded.features_of(rows, trained)).arrays()
            arrays = {name: np.array(array) for name, array in self.embeddings.arrays().items()}
            for name, array in arrays.items():
                array[rows] = fresh[name]
            encoded.embeddings = Embeddings(**arrays)
            moved = {*self.embeddings.slot[rows].tolist(), *fresh["slot"].tolist()}
            encoded.search_indexes = {
                s: i for s, i in self.search_indexes.items() if s not in moved
            }
        return encoded


def _encoded_once(trained: TrainedModel, features: Mapping[str, np.ndarray]) -> Embeddings:
    """Corrections are applied at every load, which must not wait for PyTorch each time."""
    if trained.encodes_without_torch:
        return trained.encode(features)
    inputs = b"".join(features[name].tobytes() for name in sorted(features))
    cache, key = Cache("corrected items"), digest(trained.files[WEIGHTS] + inputs)
    if (stored := cache.get(key)) is None:
        cache.put(key, stored := save(trained.encode(features).arrays()))
    return Embeddings(**load(stored))

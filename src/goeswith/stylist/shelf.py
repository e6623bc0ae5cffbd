"""A catalogue as one model sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from goeswith.data.catalog import SKU_SEPARATOR, Catalog
from goeswith.data.lookup import Columns
from goeswith.data.slots import SLOTS
from goeswith.data.splits import Styled
from goeswith.models.codes import Codes
from goeswith.stylist.trained import Trained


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
class Shelf:
    catalog: Catalog
    styled: Styled
    codes: Codes
    features: dict[str, np.ndarray]  # Without pixels, which the thumbnails give again.
    digests: np.ndarray
    thumbnails: Thumbnails
    corrections: dict[str, str] = field(default_factory=dict)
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
        return [np.flatnonzero(self.described & (self.codes.slot == s)) for s in range(len(SLOTS))]

    def features_of(self, rows: Sequence[int], trained: Trained) -> dict[str, np.ndarray]:
        features = {name: array[list(rows)] for name, array in self.features.items()}
        if trained.recipe.reads_pixels:
            from goeswith.encoders.pixels import pixel_features

            photos = [self.thumbnails[row] for row in rows]
            features["pixels"] = pixel_features(
                photos, trained.recipe.picture_side, trained.recipe.crop
            )
        return features

    def card(self, row: int) -> dict[str, Any]:
        """What results say of an item."""
        return item_card(self.catalog.item(row)) | {
            "has_photo": bool(self.features["has_photo"][row])
        }

    def corrected(self, slots: Mapping[str, str], trained: Trained) -> "Shelf":
        """With these items in other slots. An item's vectors depend on its slot."""
        current, row_of = self.catalog.columns["slot"], self.catalog.row_of
        rows = [
            row_of[i] for i, slot in slots.items() if i in row_of and current[row_of[i]] != slot
        ]
        shelf = replace(self, corrections=self.corrections | dict(slots))
        if rows:
            shelf.catalog = self.catalog.with_slots(slots)
            shelf.features = self.features | {"slot": shelf.catalog.slots}
            fresh = trained.network.encode(shelf.features_of(rows, trained)).arrays()
            arrays = {name: np.array(array) for name, array in self.codes.arrays().items()}
            for name, array in arrays.items():
                array[rows] = fresh[name]
            shelf.codes = Codes(**arrays)
            moved = {*self.codes.slot[rows].tolist(), *fresh["slot"].tolist()}
            shelf.search_indexes = {s: i for s, i in self.search_indexes.items() if s not in moved}
        return shelf


def item_card(item: Mapping[str, str]) -> dict[str, Any]:
    guessed = f"{item.get('color', '')} {item.get('category', item['slot'])}".strip()
    card: dict[str, Any] = {
        "id": item["id"],
        "slot": item["slot"],
        "title": item.get("title", guessed),
    }
    card |= {name: item[name] for name in ("color", "handle") if name in item}
    if "price" in item:
        card["price"] = float(item["price"])
    if "in_stock" in item:
        card["in_stock"] = item["in_stock"] == "true"
    if "skus" in item:
        card["skus"] = item["skus"].split(SKU_SEPARATOR)
    return card

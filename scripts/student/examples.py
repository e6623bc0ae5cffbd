"""The labelled items as the product sees them: by their photo, by their words, or by both."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from labels.answers import DRESS_CODES, LAYERS, SCALES

from goeswith.attributes.description import DescribedCatalog, describe
from goeswith.attributes.features import Features, content_features
from goeswith.attributes.stated import settled
from goeswith.catalog.items import ItemTable
from goeswith.catalog.kinds import KIND_NUMBERS, KINDS
from goeswith.encoders.spec import FeatureSpec
from goeswith.readers.photo_set import PhotoSet, with_photos
from labels import sources, tables

PHOTO, WORDS, BOTH = "photo", "words", "both"
TOPS = dict.fromkeys(SCALES, 9) | dict.fromkeys(DRESS_CODES.values(), 2)


@dataclass
class Examples:
    """A row is one view of one item."""

    keys: list[str]
    views: list[str]
    stated: ItemTable
    labels: dict[str, list[dict[str, str]]]  # Each time that an item was labelled.
    spec: FeatureSpec

    @classmethod
    def read(cls, data: Path, spec: FeatureSpec, split: str = "train") -> "Examples":
        known = {item.key: item for item in (*sources.photos(data), *sources.titles(data))}
        labels, rows = defaultdict(list), []
        for row in tables.read("items"):
            if row["split"] == split and row["kind"] != "none":
                labels[row["key"]].append(row)
        for key, own in labels.items():
            kinds = Counter(row["kind"] for row in own if row["kind"]).most_common(1)
            slot = KINDS[KIND_NUMBERS[kinds[0][0]]].slot if kinds else known[key].slot
            text = own[0]["text"] or known[key].text
            image = "" if "#" in key else str(data / key)
            views = {PHOTO: (image, ""), WORDS: ("", text), BOTH: (image, text)}
            for view in views if image and text else [PHOTO if image else WORDS]:
                rows.append((key, view, str(len(rows)), slot, *views[view]))
        keys, views, *cells = map(list, zip(*rows, strict=True))
        table = ItemTable(dict(zip(("id", "slot", "image", "title"), cells, strict=True)))
        return cls(keys, views, settled(table), labels, spec)

    @cached_property
    def photo_set(self) -> PhotoSet:
        return with_photos(self.stated)[1]

    @cached_property
    def content(self) -> Features:
        return content_features(self.spec, self.stated, self.photo_set)

    @cached_property
    def described(self) -> DescribedCatalog:
        return describe(self.spec, self.stated, self.photo_set, {})

    def votes(self, field: str, names: Sequence[str]) -> np.ndarray:
        """The share of an item's labels that each name got. A row of zeros has no label."""
        own = ([row[field] for row in self.labels[key]] for key in self.keys)
        counts = np.array([[each.count(name) for name in names] for each in own], np.float32)
        return counts / counts.sum(1, keepdims=True).clip(1)

    def scale(self, name: str) -> np.ndarray:
        """From 0 to 1, and NaN where there is no label. A layer's name gives its share."""
        if name in LAYERS.values():
            votes = self.votes("layer", [name, *(set(LAYERS.values()) - {name})])
            return np.where(votes.any(1), votes[:, 0], np.nan)
        own = ([int(row[name]) for row in self.labels[key] if row[name]] for key in self.keys)
        return np.array([np.mean(each) if each else np.nan for each in own], "f") / TOPS[name]

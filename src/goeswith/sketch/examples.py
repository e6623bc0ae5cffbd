"""The garments that a template takes after."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from goeswith.attributes import word_net
from goeswith.attributes.captions import Sight
from goeswith.catalog.kinds import IN_SLOT, KINDS, plainest
from goeswith.catalog.values import COLORS
from goeswith.encoders.spec import FeatureSpec
from goeswith.models.sketcher import space

PHOTO_WIDTH = 768
Arrays = Mapping[str, np.ndarray]


@dataclass
class Examples:
    """A row each. A photo's vector is zero unless the default encoder gave one."""

    codes: Arrays
    photos: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, codes: Arrays, features: Arrays, spec: FeatureSpec) -> "Examples":
        photos = np.zeros((len(rows), PHOTO_WIDTH), np.float32)
        if spec.has_default_photo_encoder and features["photo"].size:
            photos[:] = features["photo"][rows]
        return cls({trait: own[rows] for trait, own in codes.items()}, photos)

    @cached_property
    def has_photo(self) -> np.ndarray:
        return np.asarray(self.photos.any(1))

    @cached_property
    def departures(self) -> np.ndarray:
        """How each photo differs from what is typical of its description."""
        typical = sum(space.typical(trait)[self.codes[trait]] for trait in space.TRAITS)
        return (space.places_of(self.photos) - typical) * self.has_photo[:, None]

    def settled(self, slot: int, texts: Sequence[str], spec: FeatureSpec) -> "Examples":
        """A sketch must show something, so the likeliest stands for an unknown kind or colour."""
        in_slot = IN_SLOT[:, slot] > 0
        has_kind = np.append(in_slot, False)[self.codes["kind"]]
        has_color = self.codes["color"] < len(COLORS)
        if has_kind.all() and has_color.all():
            return self
        reading = word_net.read(list(texts))
        kinds = reading.belief("kind")[:, : len(KINDS)].copy()
        kinds[:, plainest(slot)] += 0.01
        colors = reading.belief("color") * np.append(np.ones(len(COLORS)), 0.1)
        if spec.photo_encoder and self.photos.any():
            sight = Sight(spec.photo_encoder, self.photos)
            kinds += sight.kinds(np.tile(in_slot, (len(texts), 1)))
            colors[:, :-1] += sight.belief("color") * sight.seen[:, None]
        codes = {
            "kind": np.where(has_kind, self.codes["kind"], (kinds * in_slot).argmax(1)),
            "color": np.where(has_color, self.codes["color"], colors.argmax(1)),
        }
        return Examples({**self.codes, **codes}, self.photos)

"""Where a wish takes a template. The sketch is drawn there, and matches are sought there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from goeswith.catalog.kinds import KINDS
from goeswith.catalog.slots import SLOTS
from goeswith.encoders.spec import PhotoEncoderSpec
from goeswith.models.sketcher import space

WORDS_GAIN, LONGEST_SHIFT = 0.8, 0.65


@dataclass(frozen=True)
class Move:
    traits: Mapping[str, Sequence[int]] = field(default_factory=dict)
    words: Sequence[str] = ()  # Those that tell more than the traits, such as `pleated`.
    encoder: PhotoEncoderSpec | None = None  # The default one, if the catalogue's photos need it.

    @cached_property
    def shift(self) -> np.ndarray:
        """What the words add to a garment's caption. It runs the encoder."""
        if not (self.words and self.encoder):
            return np.zeros(space.FEATURES, np.float32)
        from goeswith.encoders.vectors import search_vector

        names = [KINDS[kind].name for kind in self.traits.get("kind", ())]
        names += [*(SLOTS[slot] for slot in self.traits.get("slot", ())), "clothing"]
        wished, plain = (
            search_vector(self.encoder, f"a photo of {' '.join(said)}.").astype(np.float32)
            for said in ([*self.words, names[0]], names[:1])
        )
        return space.at_most(WORDS_GAIN * space.shift_of(wished - plain), LONGEST_SHIFT)

    def remoteness(self, photos: np.ndarray, misses: Mapping[str, np.ndarray]) -> np.ndarray:
        """Among these, from 0 for the photo that is nearest to where it leads to 1.

        `misses` is zero for an item that has a wished trait, whose photo need not show it.
        """
        seen, remoteness = photos.any(1), np.full(len(photos), 0.5, np.float32)
        if self.encoder and seen.sum() > 1:
            nearness = np.zeros(seen.sum())
            for trait, sign in self._signs(photos[seen], self.encoder).items():
                sign = space.standardised(sign)
                nearness += np.where(misses[trait][seen], sign, sign.max()) if trait else sign
            remoteness[seen] = (nearness.max() - nearness) / (np.ptp(nearness) or 1)
        return remoteness

    def _signs(self, photos: np.ndarray, encoder: PhotoEncoderSpec) -> dict[str | None, np.ndarray]:
        """How near each photo is by the words, and in each trait to any of its wished values."""
        from goeswith.attributes.captions import Sight

        places = space.places_of(photos)
        signs: dict[str | None, np.ndarray] = {None: places @ self.shift}
        for trait in filter(self.traits.get, space.TRAITS):
            wished = space.typical(trait)[self.traits[trait]]
            if trait == "kind":  # A place, where the others are directions.
                signs[trait] = -np.linalg.norm(places[:, None] - wished, axis=2).min(1)
            else:
                signs[trait] = (places @ wished.T).max(1)
        if colors := self.traits.get("color"):
            likeness = Sight(encoder, photos).likeness("color")
            signs["color"] = likeness[:, colors].max(1) - likeness.mean(1)
        return signs

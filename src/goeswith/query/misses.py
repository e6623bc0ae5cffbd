"""Which items have a kind, a colour, a pattern or a material, and which nearly do."""

import numpy as np

from goeswith.attributes.style import NAMES
from goeswith.catalog.kinds import AKIN, KINDS, SAME, WILL_DO, related
from goeswith.catalog.values import COLORS
from goeswith.language.wishes import Named
from goeswith.models.trained import TrainedModel
from goeswith.store.encoded import EncodedCatalog

# Shares of a cost: for what will do, such as a cap for a hat, and for a near miss.
LOOSE, NEAR = 0.25, 0.55
SEEN = 0.2  # The belief at which a photo bears out its item's colour.
NEAR_COLORS = (  # Model-labelled.
    *({"black", "navy", "grey"}, {"white", "beige"}, {"grey", "silver"}, {"navy", "blue"}),
    *({"beige", "brown", "khaki"}, {"green", "khaki"}, {"yellow", "gold", "orange"}),
    *({"red", "orange"}, {"red", "pink", "purple"}),
)


def accepted(trait: str, codes: list[int]) -> list[int]:
    return related(codes, SAME) if trait == "kind" else codes


def misses_of(encoded: EncodedCatalog, trait: str, codes: list[int]) -> np.ndarray:
    """For each item, from 0 if it has one of these to 1 if it has nothing like them."""
    loose, near = [], []
    if trait == "kind":
        loose, near = related(codes, WILL_DO), related(codes, AKIN)
    elif trait == "color":
        groups = (group for group in NEAR_COLORS for code in codes if COLORS[code] in group)
        near = [COLORS.index(name) for group in groups for name in group]
    tests = [np.isin(encoded.codes[trait], each) for each in (loose, near)]
    return np.select([_has(encoded, trait, codes), *tests], [0, LOOSE, NEAR], 1)


def _has(encoded: EncodedCatalog, trait: str, codes: list[int]) -> np.ndarray:
    """An item with no value for the trait has it if its title or category names it."""
    own = encoded.codes[trait]
    names = [kind.name for kind in KINDS] if trait == "kind" else NAMES[trait]
    said = [encoded.columns[name].has(names[c] for c in codes) for name in ("title", "category")]
    return np.where(own < len(names), np.isin(own, accepted(trait, codes)), np.any(said, 0))


def unseen_colors(
    trained: TrainedModel, encoded: EncodedCatalog, colors: list[int], misses: np.ndarray
) -> np.ndarray:
    """Which items are filed under these colours though their photos show another."""
    unseen = (misses == 0) & encoded.features["has_photo"]
    reader = trained.spec.photo_encoder
    if not (unseen.any() and reader and trained.spec.has_default_photo_encoder):
        return np.zeros_like(unseen)
    from goeswith.attributes.captions import Sight

    belief = Sight(reader, encoded.features["photo"][unseen]).belief("color")
    unseen[unseen] = belief[:, colors].sum(1) < SEEN
    return unseen


def with_traits(named: Named, encoded: EncodedCatalog) -> list[np.ndarray]:
    return [
        np.isin(encoded.embeddings.slot, own) if trait == "slot" else _has(encoded, trait, own)
        for trait, own in named.items()
    ]

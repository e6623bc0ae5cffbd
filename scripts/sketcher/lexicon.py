"""The space that the generator reads, and where each kind, pattern and material lies in it."""

import numpy as np
import torch
from sketcher.cutouts import Cutouts

from goeswith.attributes.captions import SHARPNESS, Sight, label_vectors
from goeswith.attributes.style import NAMES
from goeswith.catalog.kinds import IN_SLOT, KINDS
from goeswith.catalog.slots import ACCESSORY, BOTTOM, SLOTS
from goeswith.catalog.values import COLORS
from goeswith.encoders.layers import Layers
from goeswith.encoders.vectors import photo_vectors
from goeswith.models.sketcher.generator import generated
from goeswith.models.sketcher.space import FEATURES, TRAITS
from goeswith.readers.photo_set import PhotoSet
from goeswith.readers.photos import encode
from goeswith.sketch.outline import painted
from goeswith.store.contents import starter
from goeswith.training.networks.layers.projection import Principal

FEWEST, MOST, TRIED, CLEAR = 3, 60, 10, 0.3
PLAIN_CLOTH = 9  # The spread of its pixels.
SHADE = np.array([0.45, 0.35, 0.25])


def _ridge(inputs: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    return np.linalg.solve(
        inputs.T @ inputs + penalty * np.eye(inputs.shape[1]), inputs.T @ targets
    )


def feature_space(cutouts: Cutouts) -> dict[str, np.ndarray]:
    """Principal components, less what colour moves: the generator is told the colour apart."""
    vectors = cutouts.vectors
    colors = Sight(starter().spec.photo_encoder, vectors).belief("color")
    given = np.hstack([colors, np.eye(len(KINDS) + 1)[cutouts.kind]])
    effects = _ridge(given, vectors - vectors.mean(0), 10)[: colors.shape[1]]
    directions = np.linalg.svd(effects - effects.mean(0), full_matrices=False)[2][:-1]
    colorless = np.eye(vectors.shape[1]) - directions.T @ directions
    principal = Principal(vectors.shape[1], FEATURES)
    principal.fit(torch.tensor(vectors @ colorless))
    return {"mean": vectors.mean(0), "basis": (colorless @ principal.basis.numpy()).astype("f")}


def _legible(
    net: Layers, kind: int, mean: np.ndarray, photos: np.ndarray
) -> tuple[np.ndarray, bool]:
    """Unlike shapes average to a blob. A few alike photos then stand for the kind."""
    slot, encoder = SLOTS.index(KINDS[kind].slot), starter().spec.photo_encoder

    def belief(options: list[np.ndarray]) -> np.ndarray:
        drawn = (painted(generated(net, each, slot, SHADE), SHADE, 0.75) for each in options)
        uploads = PhotoSet.of_uploads([encode(each, "BMP") for each in drawn])
        sight = Sight(encoder, photo_vectors(encoder, uploads, {}, keep=False))
        return sight.kinds(np.ones((len(options), len(KINDS)), bool))[:, kind]

    if slot == BOTTOM or not KINDS[kind].captions or belief([mean])[0] > CLEAR:
        return mean, True
    nearest = np.linalg.norm(photos[:TRIED, None] - photos, axis=2).argsort(1)[:, :FEWEST]
    beliefs = belief(options := list(np.average(photos[nearest], 1, [3, 1, 1])))
    if beliefs.max() > CLEAR:
        return options[beliefs.argmax()], True
    return mean, slot != ACCESSORY  # A plain top will do for a tunic, but no blob for a watch.


def typical(cutouts: Cutouts, features: np.ndarray, net: Layers) -> dict[str, np.ndarray]:
    """What each trait adds to a garment's features. The last row, for none, adds nothing."""
    sight = Sight(starter().spec.photo_encoder, cutouts.vectors)
    kinds = np.eye(len(KINDS) + 1)[cutouts.kind]
    others = [np.eye(len(NAMES[t]) + 1)[getattr(cutouts, t)][:, :-1] for t in TRAITS[1:]]
    effects = _ridge(np.hstack([10 * kinds, *others]), features, 5)[kinds.shape[1] :]
    plain = features - np.hstack(others) @ effects
    by_kind = np.zeros((len(KINDS) + 1, FEATURES))
    legible = np.zeros(len(KINDS))
    chests = cutouts.pictures[:, 35:70, 40:72, :3].std((1, 2)).max(1)
    is_printed = chests > PLAIN_CLOTH
    likeness = sight.kinds(IN_SLOT.T[cutouts.slot] > 0)
    for at, kind in enumerate(KINDS):
        # Its clearest photos. Where a kind has few or none, those that look most like it stand in.
        rows = np.flatnonzero(cutouts.slot == SLOTS.index(kind.slot))
        is_called_so = cutouts.kind[rows] == at
        merit = likeness[rows, at] + 0.3 * is_called_so
        count = np.clip(max(is_called_so.sum(), (merit > 0.5).sum()) // 2, FEWEST, MOST)
        if kind.slot == "top":  # Or every t-shirt would bear the ghost of a slogan.
            merit -= is_printed[rows]
        clearest = rows[np.argsort(-merit)]
        by_kind[at] = plain[clearest[:count]].mean(0)
        if kind.slot != "other":
            by_kind[at], legible[at] = _legible(
                net, at, by_kind[at], plain[clearest[: max(count, TRIED)]]
            )
    patterns, materials = np.split(effects, [len(NAMES["pattern"])])
    tables = by_kind, *(np.pad(each, ((0, 1), (0, 0))) for each in (patterns, materials))
    return {f"typical.{trait}": table for trait, table in zip(TRAITS, tables, strict=True)} | {
        "legible": legible
    }


def shades(cutouts: Cutouts) -> dict[str, np.ndarray]:
    """Each colour's usual shade and range, and a map to it from a photo's likeness to colours."""
    encoder, seen = starter().spec.photo_encoder, cutouts.colors
    captions = label_vectors(encoder)["color"]
    captions = SHARPNESS * (captions - captions.mean(0)).T
    belief = Sight(encoder, cutouts.vectors).belief("color")
    is_plain = np.isin(cutouts.pattern, (0, len(NAMES["pattern"])))
    palette, weights, biases = [], [], []
    for color in range(len(COLORS)):
        rows = np.flatnonzero((cutouts.color == color) & is_plain)
        clearest = rows[np.argsort(-belief[rows, color])[: len(rows) // 3]]
        palette.append([np.median(seen[clearest], 0), *np.percentile(seen[rows], (3, 97), 0)])
        likeness = cutouts.vectors[rows] @ captions
        slope = _ridge(likeness - likeness.mean(0), seen[rows] - seen[rows].mean(0), 5)
        weights.append(captions @ slope)
        biases.append(seen[rows].mean(0) - likeness.mean(0) @ slope)
    found = {"palette": palette, "shade.weight": weights, "shade.bias": biases}
    return {name: np.array(values) for name, values in found.items()}

"""Training the heads that describe an item. Their settings were chosen by cross-validation."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from goeswith.attributes import heads, word_net
from goeswith.attributes.captions import GARMENTS, Sight
from goeswith.attributes.style import NAMES, marks_of
from goeswith.catalog.items import ItemTable
from goeswith.catalog.kinds import KINDS
from goeswith.encoders.palette import palettes
from student.examples import PHOTO, Examples

Weights = dict[str, np.ndarray]
DECAYS = {"kind": 5, "color": 5, "pattern": 1}
PALETTE_SCALE = 15
HIDDEN, BATCH = 192, 256
HIDING = {"photo": 0.12, "sentence": 0.3, "shifts": 0.4}  # So that any of them may be missing.
# The labels' two scales onto those of the table of kinds, which looks and users' cells are on.
STRETCH = {
    "warmth": {
        0: 0.06,
        0.11: 0.14,
        0.22: 0.31,
        0.4: 0.48,
        0.5: 0.57,
        0.63: 0.75,
        0.8: 0.87,
        1: 0.97,
    },
    "formality": {0: 0.04, 0.2: 0.26, 0.35: 0.4, 0.5: 0.58, 0.72: 0.82, 1: 0.98},
}
KEEPS_OFF_RAIN = 6 / 9


def descend(groups: Iterable, steps: int, loss: Callable[[], torch.Tensor], rate: float) -> None:
    optimiser = torch.optim.AdamW(groups, rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()


def folded(name: str, layer: nn.Linear, mean: np.ndarray | float = 0, scale: object = 1) -> Weights:
    """A layer that learned on `(inputs - mean) * scale`, as one that reads the inputs."""
    weight = layer.weight.detach().numpy() * scale
    bias = layer.bias.detach().numpy() - (weight * mean).sum(1)
    return {f"{name}.weight": weight, f"{name}.bias": bias}


def fit_photos(examples: Examples) -> Weights:
    rows = np.flatnonzero(np.array(examples.views) == PHOTO)
    sight = Sight(examples.spec.photo_encoder, examples.content["photo"][rows])
    colors = palettes([examples.photo_set.thumbnails[row] for row in rows])
    scale = np.full(sight.vectors.shape[1], 1 / (sight.vectors - sight.vectors.mean(0)).std())
    with_colors = np.append(scale, [PALETTE_SCALE] * colors.shape[1])
    garments = [kind.name for kind, is_one in zip(KINDS, GARMENTS, strict=True) if is_one]
    groups = {
        "kind": (garments, sight.garment_logits, sight.vectors, scale),
        "color": (
            NAMES["color"],
            sight.likeness("color"),
            np.hstack([sight.vectors, colors]),
            with_colors,
        ),
        "pattern": (NAMES["pattern"], sight.likeness("pattern"), sight.vectors, scale),
    }
    weights: Weights = {}
    for group, (names, *inputs) in groups.items():
        weights |= fit_group(group, examples.votes(group, names)[rows], *inputs)
    return weights


def fit_group(
    group: str, votes: np.ndarray, logits: np.ndarray, vectors: np.ndarray, scale: np.ndarray
) -> Weights:
    """The head starts at zero, so a name that has few labels is left to its captions."""
    torch.manual_seed(0)
    mean, layer = vectors.mean(0), nn.Linear(vectors.shape[1], votes.shape[1])
    layer.weight.data *= 0
    share = torch.tensor([0.7], requires_grad=True)
    arrays = (vectors - mean) * scale, heads.relative(logits), votes
    inputs, captions, truth = (torch.tensor(each, dtype=torch.float32) for each in arrays)

    def loss() -> torch.Tensor:
        at = torch.randint(len(truth), (BATCH,))
        own = layer(functional.dropout(inputs[at], 0.1))
        return functional.cross_entropy(own + share * captions[at], truth[at])

    decayed = {"params": layer.parameters(), "weight_decay": DECAYS[group]}
    descend([decayed, {"params": [share], "weight_decay": 0}], 600, loss, 3e-3)
    return folded(group, layer, mean, scale) | {f"{group}.captions": share.detach().numpy()}


def targets_of(examples: Examples) -> np.ndarray:
    def target(name: str) -> np.ndarray:
        if name == "rainproof":
            rain = examples.scale("rain")
            return np.where(np.isnan(rain), np.nan, rain > KEEPS_OFF_RAIN - 0.01)
        own = examples.scale(name)
        return np.interp(own, *zip(*STRETCH[name].items(), strict=True)) if name in STRETCH else own

    return np.stack(list(map(target, heads.SCALES)), 1).astype(np.float32)


def fit_scales(examples: Examples, rows: np.ndarray | None = None) -> Weights:
    """Half of the time an item has the kind that was guessed, and otherwise its labelled one."""
    torch.manual_seed(0)
    guessed, every = examples.described.catalog, np.arange(len(examples.keys))
    votes = examples.votes("kind", [kind.name for kind in KINDS])
    pairs = zip(votes, guessed.column("kind"), strict=True)
    kinds = [KINDS[own.argmax()].name if own.any() else guess for own, guess in pairs]
    tables: list[ItemTable] = [guessed, guessed.with_columns(kind=kinds)]
    marks = torch.tensor(
        np.stack([heads.inputs_of(marks_of(each), {})["marks"] for each in tables])
    )
    vectors = heads.known_vectors(examples.spec, examples.content, every)
    titles = guessed.column("title")
    vectors["shifts"] = word_net.read(titles).shifts * np.array(list(map(bool, titles)))[:, None]
    has = {name: own.any(1) for name, own in vectors.items()}
    means = {name: own[has[name]].mean(0, np.float32) for name, own in vectors.items()}
    centred = {name: own - means[name] for name, own in vectors.items()}
    scales = {name: 0.3 / own[has[name]].std() for name, own in centred.items()}
    inputs = {name: torch.tensor(own * scales[name]).float() for name, own in centred.items()}
    layers = nn.ModuleDict({name: nn.Linear(own.shape[1], HIDDEN) for name, own in inputs.items()})
    layers.update({"marks": nn.Linear(marks.shape[2], HIDDEN)})
    layers.update({"scales": nn.Linear(HIDDEN, len(heads.SCALES))})
    truth = torch.tensor(targets_of(examples))
    used = torch.tensor(every if rows is None else rows)

    def loss() -> torch.Tensor:
        at = used[torch.randint(len(used), (BATCH,))]
        hidden = layers["marks"](marks[torch.randint(2, (BATCH,)), at])
        for name, own in inputs.items():
            is_seen = torch.tensor(has[name])[at] & (torch.rand(BATCH) > HIDING[name])
            hidden = hidden + layers[name](functional.dropout(own[at], 0.2)) * is_seen[:, None]
        logits = layers["scales"](functional.dropout(hidden.relu(), 0.1))
        is_known = ~truth[at].isnan()
        return functional.binary_cross_entropy_with_logits(logits[is_known], truth[at][is_known])

    descend([{"params": layers.parameters(), "weight_decay": 0.1}], 3000, loss, 4e-3)
    found = (folded(n, own, means.get(n, 0), scales.get(n, 1)) for n, own in layers.items())
    return {name: array for own in found for name, array in own.items()}

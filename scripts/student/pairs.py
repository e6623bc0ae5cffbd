"""Teaching the student the stylist's ratings of pairs, its composed looks and its rated looks."""

import numpy as np
import torch
from scipy.optimize import brentq, isotonic_regression
from torch import nn
from torch.nn import functional

from goeswith.attributes import heads
from goeswith.attributes.wear import scales_of
from goeswith.catalog.fields import SHARES, STYLES
from goeswith.looks.policy import POLICY
from goeswith.looks.scale import LookScale
from goeswith.models.general import ASPECTS, student_inputs
from student.examples import Examples
from student.heads import Weights, descend
from student.ratings import MOST_PIECES, NONE, Ratings

# What each aspect may read beside the slot, so that its share of a score means what it says.
READS = {
    "warmth": ("warmth", "sleeves", "length"),
    "formality": ("formality", "polish", *heads.CODE_SCALES),
    "style": (*STYLES, "womens", "child"),
    "color": ("color", "lightness", "loudness"),
    "pattern": ("pattern", "loudness"),
}
# These were chosen on an eighth of the items, which was held out.
COMPONENTS = {"photo": 96, "sentence": 48}
HIDDEN, HIDDEN_FOR_THE_REST = 32, 192
SCALE_NOISE, VECTOR_NOISE, HIDING = 0.35, 0.5, 0.2
CELL_NOISE = 0.15  # Less, so that it leans on the fields that a user can correct.
STEPS, BOARDS_A_STEP, LOOKS_A_STEP = 2500, 10, 32
COMPOSED_WEIGHT, LOOK_WEIGHT, REST_COST = 0.03, 0.15, 0.004
ENOUGH = 1.0  # The log-odds of a rating of 6.6 out of 9. A pair below it counts as a clash.
POOR, GOOD = 0.375, 0.75  # Between a clash and passable, and a rating of 4.
MIDDLE, STRETCH = 0.4, 4  # Of the scales.


class Student(nn.Module):
    def __init__(self, owners: np.ndarray) -> None:
        """`owners` names what each column of the input is part of."""
        super().__init__()
        reads = [np.isin(owners, (*READS.get(name, owners), "slot")) for name in ASPECTS]
        sizes = [HIDDEN if name in READS else HIDDEN_FOR_THE_REST for name in ASPECTS]
        first = torch.tensor(np.repeat(reads, sizes, 0)).float()
        second = torch.block_diag(*map(torch.ones, ASPECTS.values(), sizes))
        self.masks = first, torch.vstack([second, torch.ones(sum(sizes))])
        self.layers = nn.ModuleList(nn.Linear(*mask.shape[::-1]) for mask in self.masks)
        for layer, mask, size in zip(self.layers, self.masks, (0.7, 0.3), strict=True):
            layer.weight.data = size * torch.randn_like(mask) / mask.sum(1, keepdim=True).sqrt()
        # Along one direction in three, opposites go together.
        signs = [-1.0 if at % 3 == 2 else 1.0 for width in ASPECTS.values() for at in range(width)]
        self.signs = torch.tensor(signs)

    def weight(self, at: int) -> torch.Tensor:
        return self.layers[at].weight * self.masks[at]

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The ratings of every two items along the last axis but one, and the items' vectors."""
        hidden = functional.linear(inputs, self.weight(0), self.layers[0].bias).relu()
        out = functional.linear(hidden, self.weight(1), self.layers[1].bias)
        vectors, versatility = out[..., :-1], out[..., -1:]
        return (vectors * self.signs) @ vectors.mT + versatility + versatility.mT, vectors


def harmony(ratings: torch.Tensor, looks: torch.Tensor) -> torch.Tensor:
    """As `looks.scale.Pairs` has it."""
    is_there, lead = looks != NONE, ratings - ENOUGH
    counts = (
        is_there[:, :, None]
        & is_there[:, None]
        & torch.ones(MOST_PIECES, MOST_PIECES).triu(1).bool()
    )
    agreement = torch.where(lead < 0, POLICY.clash * lead, lead.abs().log1p())
    return (agreement * counts).sum((1, 2)) / counts.sum((1, 2))


def fit(examples: Examples) -> Weights:
    ratings, catalog = Ratings.read(examples), examples.described.catalog
    vectors = heads.known_vectors(examples.spec, examples.content, np.arange(len(catalog)))
    maps = {name: _principal(own, COMPONENTS[name]) for name, own in vectors.items()}
    named = student_inputs(catalog, scales_of(catalog, vectors))
    named |= {name: (named[name] - MIDDLE) * STRETCH for name in heads.SCALES}
    for name, (mean, basis) in maps.items():
        named[name] = (vectors[name] - mean) @ basis * vectors[name].any(1, keepdims=True)
    owners = np.repeat(list(named), [own.shape[1] for own in named.values()])
    inputs = torch.tensor(np.hstack(list(named.values()))).float()
    student = _trained(inputs, owners, ratings, torch.arange(len(ratings.looks)))

    first, second = (student.weight(at).detach().numpy() for at in range(2))
    biases = [layer.bias.detach().numpy().copy() for layer in student.layers]
    is_scale = np.isin(owners, heads.SCALES)
    biases[0] -= MIDDLE * STRETCH * first[:, is_scale].sum(1)
    biases[1][-1] -= ENOUGH / 2
    weights = {"out.weight": second, "out.bias": biases[1], "signs": student.signs.numpy()}
    weights["hidden.weight"] = (first * np.where(is_scale, STRETCH, 1))[
        :, ~np.isin(owners, list(maps))
    ]
    weights["hidden.bias"] = biases[0]
    for name, (mean, basis) in maps.items():
        own = weights[f"{name}.hidden.weight"] = first[:, owners == name] @ basis.T
        weights[f"{name}.hidden.bias"] = -own @ mean
    return weights | {"look_scale": _look_scale(inputs, owners, ratings)}


def _principal(vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Half whitened, so that the weak directions stay weaker than the noise."""
    present = vectors[vectors.any(1)].astype(np.float32)
    spread, axes = (each[..., -count:] for each in np.linalg.eigh(np.cov(present.T)))
    return present.mean(0), axes * 0.5 * (spread * spread.mean()) ** -0.25


def _trained(
    inputs: torch.Tensor, owners: np.ndarray, ratings: Ratings, looks: torch.Tensor
) -> Student:
    torch.manual_seed(0)
    student, line = Student(owners), torch.tensor([1.0, 1.0], requires_grad=True)
    groups = (heads.SCALES, list(COMPONENTS), ("kind", "material"))
    is_scale, is_vector, is_kind = (torch.tensor(np.isin(owners, own)).float() for own in groups)
    noise = SCALE_NOISE * is_scale + VECTOR_NOISE * is_vector
    noise[np.isin(owners, SHARES)] = CELL_NOISE
    rated = ratings.pairs.isfinite().any(2).any(1).nonzero()[:, 0]

    def noisy(rows: torch.Tensor) -> torch.Tensor:
        own = inputs[rows]
        for part in (is_vector, is_kind):
            own = own * (1 - part * (torch.rand(*rows.shape, 1) < HIDING))
        return own + noise * torch.randn_like(own)

    def loss() -> torch.Tensor:
        boards = rated[torch.randint(len(rated), (BOARDS_A_STEP,))]
        view = torch.randint(ratings.views.shape[1], (BOARDS_A_STEP, 1))
        table, vectors = student(noisy(ratings.views[ratings.boards[boards], view]))
        is_rated = ratings.pairs[boards].isfinite()
        whole = looks[torch.randint(len(looks), (LOOKS_A_STEP,))]
        pieces = ratings.looks[whole]
        odds = (
            line[0] * harmony(student(noisy(ratings.views[pieces, 0]))[0], pieces).asinh() + line[1]
        )
        error = functional.binary_cross_entropy_with_logits
        return (
            error(table[is_rated], ratings.pairs[boards][is_rated])
            + COMPOSED_WEIGHT * _composing_loss(table, ratings.composed[boards])
            + LOOK_WEIGHT * error(odds, ratings.verdicts[whole])
            + REST_COST * vectors[..., -ASPECTS["pairing"] :].square().sum(-1).mean()
        )

    descend([{"params": [*student.parameters(), line], "weight_decay": 0.1}], STEPS, loss, 5e-3)
    return student


def _composing_loss(table: torch.Tensor, composed: torch.Tensor) -> torch.Tensor:
    """Each composed look against all 64 that hold its given piece."""
    board, look = (composed[..., 0] != NONE).nonzero().T
    given, choice, first, second = composed[board, look].split([1, 1, 8, 8], 1)
    board, given, first, second = (
        board[:, None, None],
        given[..., None],
        first[..., None],
        second[:, None],
    )
    sums = table[board, given, first] + table[board, given, second] + table[board, first, second]
    sums = sums - 1e4 * ((first == NONE) | (second == NONE))
    return functional.cross_entropy(
        1.5 * sums.flatten(1), choice[:, 0], reduction="none"
    ).sum() / max(len(look), 1)


def _look_scale(inputs: torch.Tensor, owners: np.ndarray, ratings: Ratings) -> np.ndarray:
    """Seven in ten looks that score 70 were rated good, and below 40 most of them clash.

    It is measured on looks that a second student has not learned.
    """
    every = torch.arange(len(ratings.looks))
    student, held = _trained(inputs, owners, ratings, every[every % 2 > 0]), every[::2]
    with torch.no_grad():
        pieces, truth = ratings.looks[held], ratings.verdicts[held].numpy()
        values = harmony(student(inputs[ratings.views[pieces, 0]])[0], pieces).numpy()
    print(f"Held-out looks correlate at {np.corrcoef(values, truth)[0, 1]:.3f}.")
    bins = np.array_split(values.argsort(), 30)

    def where(shares: np.ndarray, wanted: float) -> float:
        rising = isotonic_regression([shares[own].mean() for own in bins]).x
        return float(np.interp(wanted, rising, [values[own].mean() for own in bins]))

    mean, poor = where(truth >= GOOD, POLICY.good / 100), where(truth, POOR)
    spread = brentq(lambda own: LookScale(mean, own).score(poor) - POLICY.poor, 0.05, 20)
    return np.array([mean, spread])

"""Does the default model's template help within one year, and can it be made to?

    python benchmarks/template_study.py MANGO_DIR [SEEDS]

A head without a template is trained once a seed. The template has weights and a loss of its
own, so each variant is trained apart on top-bottom pairs and added to that head, with its weight
alpha chosen on the validation questions (0 is allowed). The control adds a second plain head
instead: a gain that it matches comes from having more heads, and not from the template.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from common import report
from study import difference, fitted, prepared
from torch import nn

from goeswith import Catalog, Outfits
from goeswith.evaluation.evaluate import choice_scores
from goeswith.features.pixels import pixel_features
from goeswith.models.base import softmax_loss
from goeswith.models.nets.projection import Principal
from goeswith.models.registry import DEFAULT_MODEL, entry
from goeswith.readers.questions import read_questions
from goeswith.training.metrics import choice_metrics
from goeswith.training.sampling import Sampler

ALPHAS = (0, 0.125, 0.25, 0.5, 1, 2)
folder, seeds = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3
settings = entry(DEFAULT_MODEL).settings().changed({"template": False})
data = prepared(Catalog.read(folder / "items.csv"), Outfits.read(folder / "outfits.csv"), settings)
asked = {
    name: read_questions(folder / f"questions/{name}.csv", data.catalog)
    for name in ("valid_same_year", "test_same_year", "test_any_year")
}
sampler = Sampler(
    data.catalog, data.outfit_rows, [[0, 1]], np.ones(len(data.catalog), bool), settings
)


def principal(vectors: np.ndarray, width: int) -> torch.Tensor:
    given = torch.tensor(vectors).flatten(1).float()
    projection = Principal(given.shape[1], width)
    projection.fit(given[np.unique(sampler.pairs)])
    return projection(given, torch.ones(len(given)))


photo, text = principal(data.features["photo"], 256), principal(data.features["sentence"], 128)
both = torch.cat([photo, text], 1)
whole, cropped = (
    principal(pixel_features(data.photo_set.thumbnails, 16, crop), 96) for crop in (False, True)
)
# What the template is predicted from, the space that it is compared in, and how many there are.
VARIANTS = {
    "from the photo": (photo, photo[:, :96], 1),
    "from photo and text": (both, photo[:, :96], 1),
    "four templates": (both, photo[:, :96], 4),
    "in pixels": (both, whole, 1),
    "in pixels, cropped to the garment": (both, cropped, 1),
    "control: one more plain head": (both, None, 1),
}


def template_scores(
    source: torch.Tensor, space: torch.Tensor | None, count: int, seed: int
) -> dict[str, np.ndarray]:
    def network(outputs: int) -> nn.Module:
        return nn.Sequential(
            nn.Dropout(0.3),
            nn.Linear(source.shape[1], 192),
            nn.GELU(),
            nn.Dropout(0.3),
            nn.Linear(192, outputs),
        )

    def scores(query: np.ndarray, choices: np.ndarray) -> torch.Tensor:
        rows, places = np.unique(choices, return_inverse=True)
        candidates = networks[1](source[rows]) if space is None else space[rows]
        products = networks[0](source[query]).unflatten(1, (count, 96)) @ candidates.T / 96**0.5
        return products.logsumexp(1).gather(1, torch.tensor(places.reshape(choices.shape)))

    torch.manual_seed(seed)
    networks = nn.ModuleList([network(96 * count), network(96)])
    optimizer = torch.optim.AdamW(networks.parameters(), 2e-3, weight_decay=0.1)
    for epoch in range(10):
        for draw in sampler.epoch(seed, epoch):
            optimizer.zero_grad()
            softmax_loss(
                scores(draw.query, draw.choices), torch.tensor(draw.usable)
            ).mean().backward()
            optimizer.step()
    networks.eval().requires_grad_(False)
    return {
        name: scores(np.ravel(q.queries), np.array(q.choices)).numpy() for name, q in asked.items()
    }


def auc(scores: np.ndarray) -> np.ndarray:
    return choice_metrics(scores)["auc"]


results = {
    variant: {name: [] for name in asked}
    for variant in ("no template", "the default model", *VARIANTS)
}
for seed in range(seeds):
    heads = fitted(DEFAULT_MODEL, settings, data, seed).ranker
    base = {name: choice_scores(heads, questions) for name, questions in asked.items()}
    default = fitted(DEFAULT_MODEL, settings.changed({"template": True}), data, seed).ranker
    tables = {
        "no template": base,
        "the default model": {name: choice_scores(default, q) for name, q in asked.items()},
    }
    for variant, plan in VARIANTS.items():
        added = template_scores(*plan, seed)
        alpha = max(
            ALPHAS, key=lambda a: auc(base["valid_same_year"] + a * added["valid_same_year"]).mean()
        )
        tables[variant] = {name: base[name] + alpha * added[name] for name in asked}
    for variant, own in tables.items():
        for name in asked:
            results[variant][name].append(auc(own[name]))
for variant, own in results.items():
    gaps = {n: difference(own[n], results["no template"][n], asked[n], data) for n in asked}
    report(variant=variant, **{name: f"{np.mean(own[name]):.3f} {gaps[name]}" for name in asked})

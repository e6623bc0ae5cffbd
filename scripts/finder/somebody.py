"""Telling from a whole photo's vector whether somebody is in it, by logistic regression."""

import random
from pathlib import Path

import backdrops
import numpy as np
import torch
from finder.street import photos_of, views
from PIL import Image
from torch.nn import functional as F

from goeswith.attributes.captions import SHARPNESS, label_vectors
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, PhotoEncoderSpec
from goeswith.encoders.vectors import photo_vectors
from goeswith.readers import photos
from goeswith.readers.photo_set import PhotoSet

ENCODER = PhotoEncoderSpec(DEFAULT_PHOTO_ENCODER)
PEOPLE, ON_BACKDROPS, PENALTY = 300, 150, 1e-4
# The fit has seen no shop's model, whom captions do tell. Chosen on shops' and phones' photos.
CAPTIONS, LENIENCE = 0.3, 2.5


def vectors_of(contents: list[bytes]) -> np.ndarray:
    return photo_vectors(ENCODER, PhotoSet.of_uploads(contents), {}).astype(np.float32)


def fit(street: Path, flat_photos: list[Path]) -> dict[str, np.ndarray]:
    draw, people, streets = random.Random(0), [], []
    for path, mask in photos_of(street, "train")[:PEOPLE]:
        photo = Image.open(path).convert("RGB")
        people += [view for (view, _), _ in views(photo, mask, draw)][2:]
        streets.append(photo.crop((0, 0, photo.width // 5, photo.height // 2)))
    worn, empty = (
        vectors_of([photos.encode(p, "JPEG") for p in own]) for own in (people, streets[::3])
    )
    flat = vectors_of([path.read_bytes() for path in flat_photos])
    at_home = np.vstack(backdrops.redrawn(draw.sample(flat_photos, ON_BACKDROPS), ENCODER))
    inputs = torch.tensor(np.vstack([worn, flat, at_home, empty]))
    targets = (torch.arange(len(inputs)) < len(worn)).float()
    layer = torch.nn.Linear(inputs.shape[1], 1)
    optimizer = torch.optim.LBFGS(layer.parameters(), max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = F.binary_cross_entropy_with_logits(layer(inputs)[:, 0], targets)
        (value := value + PENALTY * layer.weight.square().sum()).backward()
        return value

    optimizer.step(loss)
    man, woman, _, nobody = SHARPNESS * label_vectors(ENCODER)["wearer"]
    weight = layer.weight.detach().numpy() + CAPTIONS * ((man + woman) / 2 - nobody)
    return {"somebody.weight": weight, "somebody.bias": layer.bias.detach().numpy() + LENIENCE}

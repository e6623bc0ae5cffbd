"""Do the ways that different machines encode photos give the same vectors and rankings?

    python benchmarks/paths.py PHOTO_DIR [ENCODER]

Each is set against float32 on the CPU. The starter then ranks half of the photos, as bottoms,
for each of the others, as tops. A path that this machine has no hardware for is left out.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from common import report, report_hardware, timed

from goeswith import Catalog, hardware
from goeswith.attributes.features import learned_features
from goeswith.encoders import hub, torch_models
from goeswith.encoders.siglip import Int8Photos
from goeswith.encoders.spec import DEFAULT_PHOTO_ENCODER, PhotoEncoderSpec
from goeswith.store.contents import starter

photos = [path.read_bytes() for path in sorted(Path(sys.argv[1]).iterdir())]
spec = hub.pinned(PhotoEncoderSpec(sys.argv[2] if sys.argv[2:] else DEFAULT_PHOTO_ENCODER))
trained, count = starter(), len(photos)


def encoded(encoder) -> tuple[np.ndarray, float]:
    batches = [photos[at : at + encoder.batch_size] for at in range(0, count, encoder.batch_size)]
    encoder(batches[0][:8])
    found = []
    seconds = timed(lambda: found.extend(map(encoder, batches)))
    return np.concatenate(found).astype(np.float32), count / seconds


def by_pytorch(device: str, bfloat16: bool) -> tuple[np.ndarray, float]:
    torch_models._shared.cache_clear()
    with (
        patch.object(hardware, "device", lambda: torch.device(device)),
        patch.object(hardware, "has_bfloat16", lambda _: bfloat16),
    ):
        return encoded(torch_models.TransformersPhotos(spec))


def scores(vectors: np.ndarray) -> np.ndarray:
    catalog = Catalog({"id": [""] * count})
    features = learned_features(trained.spec, catalog, trained.history) | {
        "photo": vectors,
        "sentence": np.zeros((count, trained.spec.sentence_width), np.float32),
        "has_photo": np.ones(count, bool),
        "has_text": np.zeros(count, bool),
        "slot": np.arange(count) * 2 // count,
    }
    found = trained.encode(features | trained.style_of(catalog, features))
    return found.query[found.slot == 0].astype(float) @ found.candidate[found.slot == 1].T


paths = {"cpu float32": by_pytorch("cpu", False), "cpu int8": encoded(Int8Photos(spec))}
for device in ["cpu"] + ["cuda"] * torch.cuda.is_available():
    if hardware.has_bfloat16(torch.device(device)):
        paths[f"{device} bfloat16"] = by_pytorch(device, True)
report_hardware()
exact = paths["cpu float32"][0]
expected = np.argsort(-scores(exact))
for name, (vectors, speed) in paths.items():
    order = np.argsort(-scores(vectors))
    report(
        path=name,
        photos_per_second=speed,
        mean_cosine=float((vectors * exact).sum(1).mean()),
        least_cosine=float((vectors * exact).sum(1).min()),
        rank_correlation=float(
            np.corrcoef(order.argsort().ravel(), expected.argsort().ravel())[0, 1]
        ),
        same_top_10=float(np.mean(list(map(np.isin, order[:, :10], expected[:, :10])))),
    )

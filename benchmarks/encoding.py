"""Encoding photos from files: ours against a plain float32 Transformers loop.

python benchmarks/encoding.py PHOTO_DIR [COUNT]
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from common import report, report_hardware, timed
from PIL import Image
from transformers import AutoProcessor, SiglipVisionModel

from goeswith import Catalog, hardware
from goeswith.data.album import gather
from goeswith.encoders.cached import photo_vectors
from goeswith.encoders.pretrained import photo_encoder
from goeswith.encoders.recipe import DEFAULT_PHOTO_ENCODER as NAME

count = int(sys.argv[2]) if sys.argv[2:] else 64
files = sorted(Path(sys.argv[1]).iterdir())
files = files[:: max(len(files) // count, 1)][:count]
network = SiglipVisionModel.from_pretrained(NAME).eval().to(hardware.device())
processor, vectors = AutoProcessor.from_pretrained(NAME), {}


@torch.no_grad()
def plain() -> None:
    found = []
    for start in range(0, len(files), 16):
        pixels = processor(
            images=[Image.open(f).convert("RGB") for f in files[start : start + 16]],
            return_tensors="pt",
        )
        found.append(network(pixels["pixel_values"].to(network.device)).pooler_output)
    vectors["plain"] = torch.nn.functional.normalize(torch.cat(found)).cpu().numpy()


def ours(merge: bool) -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["GOESWITH_CACHE"] = cache
        album = gather(Catalog({"id": list(map(str, files)), "image": list(map(str, files))}))[0]
        vectors["ours"] = photo_vectors(NAME, merge, album, {})


report_hardware()
baseline = timed(plain)
report(job="plain loop", photos_per_second=len(files) / baseline)
for merge in (True, False):
    photo_encoder(NAME, merge)
    seconds = timed(lambda merge=merge: ours(merge))
    cosine = float(np.mean((vectors["ours"] * vectors["plain"]).sum(1)))
    report(
        merge_patches=merge,
        photos_per_second=len(files) / seconds,
        speedup=baseline / seconds,
        cosine=cosine,
    )

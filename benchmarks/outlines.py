"""Cut-outs against the outlines that were kept from training: `outlines.py DATA valid|test`.

A photo that is kept whole counts with the IoU of its whole frame. `index` of the same photos is
timed with and without the outliner, each with an empty cache.
"""

import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import report, timed
from PIL import Image

import goeswith
from goeswith.cutouts import outlines

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from outliner import stored

data, split = Path(sys.argv[1]), sys.argv[2]
scenes = stored.read(data, split)
rows = [{"id": key, "image": data / key} for key in scenes]


def iou(stylist: goeswith.Stylist, key: str) -> float:
    truth = scenes[key].mask
    ours = stylist.cutout(key).getchannel("A").resize(truth.size, Image.Resampling.BILINEAR)
    first, second = (np.asarray(each) > 127 for each in (ours, truth))
    return (first & second).sum() / (first | second).sum()


def seconds_to_index() -> float:
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, GOESWITH_CACHE=cache):
        return timed(lambda: goeswith.index(rows))


stylist = goeswith.index(rows)
for name, keys in (("all", scenes), ("shoes", [k for k in scenes if scenes[k].slot == "shoes"])):
    found = np.array([iou(stylist, key) for key in keys])
    whole = sum(bool(stylist.why_whole(key)) for key in keys)
    shares = {f"from_{least}": float(np.mean(found >= least)) for least in (0.9, 0.95)}
    report(of=name, photos=len(keys), median=float(np.median(found)), **shares, kept_whole=whole)
seconds_to_index()
outlined = min(seconds_to_index() for _ in range(3))
with patch.object(outlines, "_drawn", lambda _: outlines.UNSURE):
    plain = min(seconds_to_index() for _ in range(3))
report(plain=plain, outlined=outlined, added=outlined / plain - 1)

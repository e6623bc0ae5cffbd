"""Train the heads that describe an item, from `labels/`: `python scripts/build_heads.py DATA`.

Run `build_starter.py` afterwards, since general style reads what they say.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from student import heads as training
from student.examples import Examples

from goeswith.attributes import heads
from goeswith.store.contents import starter

torch.set_flush_denormal(True)
examples = Examples.read(Path(sys.argv[1]), starter().spec)
for fit in (training.fit_photos, training.fit_scales):  # The second reads the first one's guesses.
    weights = load_file(heads.WEIGHTS) | fit(examples)
    halves = {name: np.ascontiguousarray(own, np.float16) for name, own in weights.items()}
    save_file(halves, heads.WEIGHTS)

"""An `atgcm` training step: ours against the same network in eager float32, channels first.

python benchmarks/training_step.py DATA_DIR
"""

import sys
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import report, report_hardware, timed
from study import prepared

from goeswith import Catalog, Outfits, hardware
from goeswith.models.registry import entry
from goeswith.training.networks.layers import images
from goeswith.training.run import build_trainer

folder, settings = Path(sys.argv[1]), entry("atgcm").settings(hardware.device().type)
data = prepared(Catalog.read(folder / "items.csv"), Outfits.read(folder / "outfits.csv"), settings)
ours, plain = (build_trainer("atgcm", settings, data, None, 0)[0] for _ in range(2))
for weight in plain.live.parameters():
    weight.data = weight.data.contiguous()
for group in plain.optimizer.param_groups:
    group.update(foreach=False, fused=False)
seconds = {"ours": [], "plain": []}
for number, draw in enumerate(islice(ours.data.sampler.epoch(0, 1), 14)):

    def step(trainer, draw=draw, number=number):
        return timed(lambda: trainer.step(trainer.live, draw, 1, number)["ranking"].item())

    seconds["ours"].append(step(ours))
    with (
        patch.object(hardware, "has_bfloat16", lambda _: False),
        patch.object(images, "as_input", lambda p: p / 127.5 - 1),
    ):
        seconds["plain"].append(step(plain))
medians = {name: float(np.median(values[2:])) for name, values in seconds.items()}
report_hardware()
report(
    seconds=medians["ours"],
    plain_seconds=medians["plain"],
    speedup=medians["plain"] / medians["ours"],
)

"""Train the generator that draws sketches. It takes about two hours of one core with bfloat16.

python scripts/build_sketcher.py MANGO_DIR WORKSPACE    # it goes on from what WORKSPACE holds
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from sketcher import lexicon
from sketcher.cutouts import Cutouts
from sketcher.network import Generator
from sketcher.training import Training, batches

from goeswith.features.layers import Layers
from goeswith.sketcher.generator import generated
from goeswith.sketcher.imagining import WEIGHTS

STEPS, STEPS_WITHOUT_CRITIC = 13_000, 600


def features_of(cutouts: Cutouts, space: dict[str, np.ndarray]) -> np.ndarray:
    return (cutouts.vectors - space["mean"]) @ space["basis"]


def ship(network: Generator, cutouts: Cutouts, space: dict[str, np.ndarray]) -> None:
    features = features_of(cutouts, space)
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    given = features[:1], cutouts.slot[:1].astype(np.int64), np.full((1, 3), 0.3, np.float32)
    trained = network(*map(torch.tensor, given))[0].permute(1, 2, 0)
    run = generated(Layers(weights), *(each[0] for each in given))
    np.testing.assert_allclose(run, trained, atol=1e-3)
    weights |= space | lexicon.typical(cutouts, features, Layers(weights)) | lexicon.shades(cutouts)
    save_file({name: np.ascontiguousarray(w, np.float16) for name, w in weights.items()}, WEIGHTS)


if __name__ == "__main__":
    mango, workspace = map(Path, sys.argv[1:])
    workspace.mkdir(exist_ok=True)
    cutouts = Cutouts.read(mango, workspace)
    cutouts = cutouts.take(~cutouts.is_held_out)
    space, training = lexicon.feature_space(cutouts), Training()
    source = batches(cutouts, features_of(cutouts, space))
    training.run(source, STEPS, STEPS_WITHOUT_CRITIC, workspace / "state.pt")
    ship(training.average, cutouts, space)

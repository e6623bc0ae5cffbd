"""Train the generator that draws sketches. It takes about five hours of one core with bfloat16.

python scripts/build_sketcher.py MANGO_DIR MODEL WORKSPACE    # it goes on from what WORKSPACE holds

MODEL is the default model, trained on Mango. Its templates are what the generator practises on.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from sketcher import lexicon
from sketcher.cutouts import Cutouts
from sketcher.network import Generator
from sketcher.templates import Practice
from sketcher.training import Training, batches

from goeswith.encoders.layers import Layers
from goeswith.models.sketcher.generator import generated
from goeswith.models.sketcher.space import FEATURES, WEIGHTS, net

STEPS, STEPS_WITHOUT_CRITIC, STEPS_OF_PRACTICE = 13_000, 600, 5400


def checked(network: Generator, features: np.ndarray) -> dict[str, np.ndarray]:
    """Its weights, once NumPy is seen to draw the same with them."""
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    del weights["lean.weight"]
    given = features[:1], np.ones(1, np.int64), np.full((1, 3), 0.3, np.float32)
    trained = network(*map(torch.tensor, given), torch.zeros(1, FEATURES))[0].permute(1, 2, 0)
    run = generated(Layers(weights), *(each[0] for each in given))
    np.testing.assert_allclose(run, trained, atol=1e-3)
    return weights


def ship(weights: dict[str, np.ndarray]) -> None:
    save_file({name: np.ascontiguousarray(w, np.float16) for name, w in weights.items()}, WEIGHTS)
    net.cache_clear()


if __name__ == "__main__":
    mango, model, workspace = map(Path, sys.argv[1:])
    workspace.mkdir(exist_ok=True)
    cutouts = Cutouts.read(mango, workspace)
    cutouts = cutouts.take(~cutouts.is_held_out)
    space, training = lexicon.feature_space(cutouts), Training()
    features = (cutouts.vectors - space["mean"]) @ space["basis"]
    source = batches(cutouts, features)
    training.redraw(source, STEPS, STEPS_WITHOUT_CRITIC, workspace / "redrawing.pt")
    weights = checked(training.average, features)
    space |= lexicon.typical(cutouts, features, Layers(weights)) | lexicon.shades(cutouts)
    ship(weights | space)  # Templates are made with what is shipped.
    training.practise(source, Practice(mango, model), STEPS_OF_PRACTICE, workspace / "practice.pt")
    ship(checked(training.average, features) | space)

"""Pictures of a training run: its curves, and its templates epoch by epoch."""

import io

import numpy as np
from PIL import Image

from goeswith.features.extraction import Features
from goeswith.features.pixels import picture
from goeswith.models.base import Model
from goeswith.readers.photos import encode
from goeswith.training.checkpoint import TrainingLog

EXAMPLES = 12


def templates(model: Model, features: Features, pairs: np.ndarray) -> bytes:
    """Three rows: queries, their templates and their true partners."""
    pairs = pairs[np.random.default_rng(0).permutation(len(pairs))[:EXAMPLES]]
    side = features["pixels"].shape[-1]
    sheet = Image.new("RGB", (len(pairs) * side, 3 * side))
    for column, (query, partner) in enumerate(pairs):
        own = {name: array[[query]] for name, array in features.items()}
        drawn = model.sketch(model.encode(own), own, int(features["slot"][partner]))[0]
        for row, pixels in enumerate((own["pixels"][0], drawn, features["pixels"][partner])):
            sheet.paste(picture(pixels, 1, side), (column * side, row * side))
    return encode(sheet, "JPEG")


def curves(history: TrainingLog) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.6), layout="constrained")
    losses, quality = figure.subplots(1, 2)
    epochs = range(1, len(history.epochs) + 1)
    for name in history.epochs[0]:
        if name != "seconds":
            axes = quality if name == "valid_auc" else losses
            axes.plot(epochs, [record[name] for record in history.epochs], ".-", label=name)
    losses.set(title="Training losses", xlabel="epoch")
    losses.legend(fontsize="small")
    quality.set(title="Validation AUC (dotted: the epoch kept)", xlabel="epoch")
    quality.axvline(history.best_epoch, color="grey", linestyle=":")
    figure.savefig(buffer := io.BytesIO(), format="png", dpi=90)
    return buffer.getvalue()

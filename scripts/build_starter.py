"""Rebuild the starter. Run it whenever the default model, its encoders or the describing change.

python scripts/build_starter.py DATA    # holds each source's folder, with a split in outfits.csv
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path

import general_style
import numpy as np
from general_style import Source
from safetensors.numpy import load, save

from goeswith import train
from goeswith.attributes.history import ItemHistory
from goeswith.looks import scale
from goeswith.models.trained import GENERAL, STARTER, WEIGHTS, TrainedModel
from goeswith.store.card import model_card
from goeswith.store.contents import CARD, CONFIG, STARTER_FOLDER, config_text
from goeswith.training.taste import with_general

SOURCES = ("mango", "polyvore", "fashionvc", "musinsa", "street")
# Of what the network learns from Mango, only the template is kept.
ONLY_THE_TEMPLATE = {"heads": 1, "latent": 1, "sketch_size": 0}
TEMPLATE_WEIGHT = 0.005  # More of it gained nothing on the other sources.
# Whole outfits, in photos or in words, that the look's score is measured against.
WHOLE_OUTFITS = ("polyvore", "street")


def template_of(mango: Path) -> TrainedModel:
    files = mango / "items.csv", mango / "outfits.csv"
    trained = train(*files, start_from="none", settings=ONLY_THE_TEMPLATE).trained
    weights = load(trained.files[WEIGHTS])
    weights["weights"] = np.array(
        [TEMPLATE_WEIGHT * (b == "template") for b in trained.scoring.blocks]
    )
    halved = {n: w.astype(np.float16) if w.dtype.kind == "f" else w for n, w in weights.items()}
    facts = trained.facts | {
        STARTER: True,
        "is_starter": True,
        "catalog": "MANGO",
        "valid_auc": None,
    }
    return replace(trained, facts=facts, files={WEIGHTS: save(halved)}, history=ItemHistory())


def with_style_of(sources: list[Source], trained: TrainedModel) -> TrainedModel:
    starter = with_general(trained, general_style.fit(sources, trained.spec))
    scales = [
        scale.measure(*starter.general.alone(s.catalog, s.content), s.outfit_rows.of("valid"))
        for s in sources
        if s.name in WHOLE_OUTFITS
    ]
    return replace(starter, facts=starter.facts | {"look_scale": np.mean(scales, 0).tolist()})


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    data = Path(sys.argv[1])
    network = template_of(data / "mango")
    starter = with_style_of([Source.read(data / name, network.spec) for name in SOURCES], network)
    for name in (WEIGHTS, GENERAL):
        (STARTER_FOLDER / name).write_bytes(starter.files[name])
    (STARTER_FOLDER / CONFIG).write_text(config_text(starter), encoding="utf-8")
    (STARTER_FOLDER / CARD).write_text(model_card(starter), encoding="utf-8")

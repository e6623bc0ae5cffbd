"""Rebuild the starter model. Run it whenever the default model or its encoders change.

python scripts/build_starter.py MANGO_DIR    # holds items.csv and outfits.csv, with a split
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from safetensors.torch import load, save

from goeswith import train
from goeswith.store.card import model_card
from goeswith.store.contents import CARD, CONFIG, STARTER_FOLDER, config_text
from goeswith.training.trained import STARTER, WEIGHTS

logging.basicConfig(level=logging.INFO, format="%(message)s")
data = Path(sys.argv[1])
trained = train(data / "items.csv", data / "outfits.csv").trained
weights = load(trained.files[WEIGHTS])
halved = {
    name: value.half() if value.is_floating_point() else value for name, value in weights.items()
}
facts = trained.facts | {STARTER: True, "is_starter": True, "catalog": "MANGO, UPC Datathon 2023"}
starter = replace(trained, facts=facts)
(STARTER_FOLDER / WEIGHTS).write_bytes(save(halved))
(STARTER_FOLDER / CONFIG).write_text(config_text(starter), encoding="utf-8")
(STARTER_FOLDER / CARD).write_text(model_card(starter), encoding="utf-8")

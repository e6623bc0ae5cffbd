"""Rebuild the starter model. Run it whenever the default model or its encoders change.

python scripts/build_starter.py MANGO_DIR    # holds items.csv and outfits.csv, with a split
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from safetensors.torch import load, save

from goeswith import train
from goeswith.stylist.card import model_card
from goeswith.stylist.trained import STARTER, STARTER_FOLDER

logging.basicConfig(level=logging.INFO, format="%(message)s")
data = Path(sys.argv[1])
trained = train(data / "items.csv", data / "outfits.csv").trained
weights = load(trained.files["weights.safetensors"])
halved = {
    name: value.half() if value.is_floating_point() else value for name, value in weights.items()
}
facts = trained.facts | {STARTER: True, "is_starter": True, "catalog": "MANGO, UPC Datathon 2023"}
starter = replace(trained, facts=facts, files={"weights.safetensors": save(halved)})
STARTER_FOLDER.mkdir(exist_ok=True)
for name, content in (starter.to_files() | {"README.md": model_card(starter).encode()}).items():
    (STARTER_FOLDER / name).write_bytes(content)

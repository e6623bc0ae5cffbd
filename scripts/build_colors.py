"""Fit what reads a worn piece's colour: `python scripts/build_colors.py DATA`.

DATA holds street/ and myntra/. Run it again after `build_finder.py`, whose masks it reads.
"""

import sys
from pathlib import Path

import numpy as np
from finder import colors
from safetensors.numpy import save_file

from goeswith.cutouts.own_colors import WEIGHTS

if __name__ == "__main__":
    data = Path(sys.argv[1])
    worn = colors.shop_pieces(data / "myntra", "train")
    weights = colors.fit(colors.examples(worn + colors.street_pieces(data / "street", "train")))
    save_file({name: values.astype(np.float16) for name, values in weights.items()}, WEIGHTS)

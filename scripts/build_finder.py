"""Train what finds worn pieces: `python scripts/build_finder.py DATA`, with street/ and mango/.

Validation and test photos are left out, and so are the flat ones that the benchmark uses.
"""

import sys
from itertools import chain
from pathlib import Path

import numpy as np
from finder import head, somebody
from safetensors.numpy import save_file

from goeswith.cutouts.segmenter import FINE, WEIGHTS

if __name__ == "__main__":
    data = Path(sys.argv[1])
    street, flat_photos = data / "street", sorted((data / "mango/images").iterdir())[4::9]
    examples = head.examples(chain(head.worn_views(street), head.harder_views(street, flat_photos)))
    weights = head.weights_of(head.trained(examples), examples[FINE[0]][0][0])
    weights |= somebody.fit(street, flat_photos)
    save_file({name: values.astype(np.float16) for name, values in weights.items()}, WEIGHTS)

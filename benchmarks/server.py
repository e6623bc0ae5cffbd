"""Load on a server of our own, over loopback. The clients share its cores.

python benchmarks/server.py MODEL_DIR PHOTO_DIR
"""

import random
import sys
from itertools import cycle
from pathlib import Path
from urllib.parse import quote

import numpy as np
from common import ask, load, report, serving

from goeswith import Stylist

encoded = Stylist.load(sys.argv[1]).encoded
tops = [quote(encoded.catalog.ids[row]) for row in encoded.rows_of[0]]
random.shuffle(tops)
with serving(sys.argv[1]) as server:
    own = server.connect()
    # The extra bytes keep a photo that was once indexed from being found in the cache.
    uploads = [
        ask(own, "/api/recommend/photo", path.read_bytes() + random.randbytes(8))
        for path in sorted(Path(sys.argv[2]).iterdir())[:12]
    ][2:]
    report(
        job="photo",
        median_seconds=float(np.median([took for took, _ in uploads])),
        slowest=max(uploads)[0],
        statuses=sorted({s for _, s in uploads}),
    )
    for clients, seconds, options in (
        (4, 10, "&slot=bottom"),
        (4, 10, ""),
        (32, 60, "&slot=bottom"),
    ):
        paths = cycle([f"/api/recommend?item={top}{options}" for top in tops])
        report(options=options, seconds=seconds, **load(server, paths, clients, seconds))

"""`index` of photos on models against as many flat ones of the same shop, with no colour stated.

    python benchmarks/worn.py MYNTRA_DIR [COUNT]

Each is indexed from a table that gives its slot, and as a bare folder of photos.
"""

import csv
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import report, run

from goeswith.cutouts.segmenter import shows_somebody
from goeswith.encoders.vectors import photo_vectors
from goeswith.readers.photo_set import PhotoSet
from goeswith.store.contents import starter

source, count = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 300
with (source / "labels.csv").open(encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))
photo_set = PhotoSet.of_uploads([(source / row["image"]).read_bytes() for row in rows])
is_worn = shows_somebody(photo_vectors(starter().spec.photo_encoder, photo_set, {}))
with tempfile.TemporaryDirectory() as scratch:
    seconds = {}
    for name, chosen in (("flat", ~is_worn), ("worn", is_worn)):
        (photos := Path(scratch, name, "photos")).mkdir(parents=True)
        own = [rows[at] for at in np.flatnonzero(chosen)[:count]]
        for row in own:
            shutil.copy(source / row["image"], photos)
        lines = (f"{n},{row['slot']},{row['image']}\n" for n, row in enumerate(own))
        (table := photos.with_name("items.csv")).write_text("id,slot,image\n" + "".join(lines))
        for form, catalog in (("table", table), ("folder", photos)):
            os.environ["GOESWITH_CACHE"] = str(Path(scratch, name, f"cache-{form}"))
            run("download")
            seconds[name, form] = run("index", catalog, "--out", Path(scratch, name, form))[0]
    for form in ("table", "folder"):
        flat, worn = seconds["flat", form], seconds["worn", form]
        report(form=form, photos=count, flat=flat, worn=worn, times=worn / flat)

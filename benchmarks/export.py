"""`export` on a model's catalogue, and on ten times as many items.

    python benchmarks/export.py MODEL_DIR

Each further copy of an item is blended with a random other of its slot, so that none are equal.
Recall is the share of `recommend`'s exact top 10 that the export has, for 200 items.
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import report, run

from goeswith import Catalog, Stylist
from goeswith.attributes.twins import TWINS
from goeswith.attributes.wear import SCALES
from goeswith.catalog.splits import OutfitRows
from goeswith.store.encoded import EncodedCatalog, Pictures

source, random = Stylist.load(sys.argv[1]), np.random.default_rng(0)
size, slots = 10 * len(source.encoded.catalog), np.tile(source.encoded.embeddings.slot, 10)
embeddings, others = source.encoded.embeddings.take(np.arange(size) % (size // 10)), np.arange(size)
for slot in np.unique(slots):
    others[slots == slot] = random.permutation(others[slots == slot])
embeddings.query, embeddings.candidate = (
    0.8 * side + 0.4 * side[others] for side in (embeddings.query, embeddings.candidate)
)
columns = {name: cells * 10 for name, cells in source.encoded.catalog.columns.items()}
columns["id"] = [f"{row}-{item}" for row, item in enumerate(columns["id"])]
features = {"slot": slots, "has_photo": np.zeros(size, bool), "has_text": np.ones(size, bool)}
features |= {TWINS: np.arange(size), SCALES: np.tile(source.encoded.features[SCALES], (10, 1))}
encoded = EncodedCatalog(
    Catalog(columns),
    OutfitRows([], [], size),
    embeddings,
    features,
    np.zeros(size, "S32"),
    *[Pictures.of([b""] * size)] * 2,
)
large = Stylist(source.trained, encoded)
with tempfile.TemporaryDirectory() as scratch:
    large.save(Path(scratch, "model"))
    out = Path(scratch, "matches.csv")
    small_seconds = run("export", sys.argv[1], "--out", out)[0]
    seconds, gigabytes = run("export", Path(scratch, "model"), "--out", out)
    asked = {columns["id"][row] for row in random.choice(np.concatenate(encoded.rows_of[:-1]), 200)}
    with out.open(newline="", encoding="utf-8") as file:
        exported = {(row[0], row[3]) for row in csv.reader(file) if row[0] in asked}
recall = np.mean(
    [(item, match["id"]) in exported for item in asked for match in large.recommend(item, k=10)]
)
report(
    small_seconds=small_seconds,
    seconds=seconds,
    times=seconds / small_seconds,
    gigabytes=gigabytes,
    recall=float(recall),
)
